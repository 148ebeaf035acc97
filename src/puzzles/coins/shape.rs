//! Sets of lattice points, kept as runs along the rows, so that millions of coins cost only their
//! outline.

/// A row, and a position along it. Neighbours in a row are 1 apart, on either lattice.
pub type Point = [i64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub row: i64,
    pub first: i64,
    pub last: i64,
}

/// The runs are in reading order, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape(Vec<Run>);

/// The runs of a shape that a pass in reading order has yet to leave behind.
pub struct Sweep<'a>(&'a [Run]);

impl Run {
    pub fn at([row, first]: Point) -> Self {
        Self { row, first, last: first }
    }

    pub fn len(&self) -> u64 {
        (self.last - self.first + 1) as u64
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.first..=self.last).map(move |position| [self.row, position])
    }

    fn shifted(self, [down, right]: Point) -> Self {
        Self { row: self.row + down, first: self.first + right, last: self.last + right }
    }
}

impl Shape {
    pub fn from_runs(runs: impl IntoIterator<Item = Run>) -> Self {
        let mut runs: Vec<Run> = runs.into_iter().collect();
        runs.sort_unstable();
        // A run that touches the one before it is merged into that one.
        runs.dedup_by(|next, kept| {
            let touches = next.row == kept.row && next.first <= kept.last + 1;
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        Self(runs)
    }

    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Self {
        Self::from_runs(points.into_iter().map(Run::at))
    }

    pub fn inverted_triangle(rows: i64) -> Self {
        Self((0..rows).map(|row| Run { row, first: row, last: rows - 1 }).collect())
    }

    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(Run::len).sum()
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        self.0.clone().into_iter().flat_map(Run::points)
    }

    /// The top left corner of the bounding box.
    pub fn corner(&self) -> Point {
        let top = self.0.first().map_or(0, |run| run.row);
        let left = self.0.iter().map(|run| run.first).min().unwrap_or(0);
        [top, left]
    }

    /// The height and width of the bounding box.
    pub fn size(&self) -> Point {
        let [top, left] = self.corner();
        let height = self.0.last().map_or(0, |run| run.row - top + 1);
        let width = self.0.iter().map(|run| run.last - left + 1).max().unwrap_or(0);
        [height, width]
    }

    pub fn shifted(&self, by: Point) -> Self {
        Self(self.0.iter().map(|run| run.shifted(by)).collect())
    }

    pub fn at_origin(&self) -> Self {
        self.shifted(self.corner().map(|coordinate| -coordinate))
    }

    pub fn sweep(&self) -> Sweep<'_> {
        Sweep(&self.0)
    }

    pub fn minus(&self, other: &Shape) -> Self {
        let mut rest = Vec::new();
        let mut holes = other.sweep();
        for &run in &self.0 {
            let mut first = run.first;
            for hole in holes.within(run) {
                rest.push(Run { first, last: hole.first - 1, ..run });
                first = hole.last + 1;
            }
            rest.push(Run { first, ..run });
        }
        rest.retain(|run| run.first <= run.last);
        Self(rest)
    }

    pub fn union(&self, other: &Shape) -> Self {
        Self::from_runs(self.0.iter().chain(&other.0).copied())
    }
}

impl Sweep<'_> {
    /// The parts of `run` that are in the shape. Runs must be asked for in reading order.
    pub fn within(&mut self, run: Run) -> impl Iterator<Item = Run> {
        let passed =
            self.0.iter().take_while(|own| (own.row, own.last) < (run.row, run.first)).count();
        self.0 = &self.0[passed..];
        let overlapping =
            self.0.iter().take_while(move |own| own.row == run.row && own.first <= run.last);
        overlapping.map(move |own| Run {
            first: own.first.max(run.first),
            last: own.last.min(run.last),
            ..run
        })
    }
}
