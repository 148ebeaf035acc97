//! Holds each model in `models/classic/` to an optimum found by plain enumeration or dynamic
//! programming.

use crate::Folder;

fn assert_optimum(model: &str, expected: f64) {
    let folder = Folder::new();
    for logic in ["auto", "bigm", "hull"] {
        let answer = folder.json(&format!("solve classic/{model} --strict --logic {logic}"));
        assert_eq!(answer["status"], "optimal", "{answer}");
        let objective = answer["objective"].as_f64().unwrap();
        assert!((objective - expected).abs() < 1e-6, "{model}: {answer}, not {expected}");
    }
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

fn most(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::NEG_INFINITY, f64::max)
}

fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << count).map(move |bits| (0..count).filter(|index| bits >> index & 1 == 1).collect())
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let mut orders = Vec::new();
    for &first in items {
        let rest: Vec<_> = items.iter().copied().filter(|&item| item != first).collect();
        for tail in permutations(&rest) {
            orders.push([vec![first], tail].concat());
        }
    }
    orders
}

/// `[a, b, c, d]` stands for `a x + b y + c z <= d`.
type Plane = [f64; 4];

fn determinant(rows: [Plane; 3], columns: [usize; 3]) -> f64 {
    let at = |row: usize, column: usize| rows[row][columns[column % 3]];
    let cofactor = |c: usize| at(1, c + 1) * at(2, c + 2) - at(1, c + 2) * at(2, c + 1);
    (0..3).map(|column| at(0, column) * cofactor(column)).sum()
}

/// Where three planes meet, by Cramer's rule.
fn vertex(planes: [Plane; 3]) -> [f64; 3] {
    let divisor = determinant(planes, [0, 1, 2]);
    [[3, 1, 2], [0, 3, 2], [0, 1, 3]].map(|columns| determinant(planes, columns) / divisor)
}

fn is_under(plane: &Plane, point: &[f64; 3]) -> bool {
    (0..3).map(|axis| plane[axis] * point[axis]).sum::<f64>() <= plane[3] + 1e-9
}

/// By duality, the optimum is the most that the needs are worth at prices which undercut no food.
#[test]
fn diet() {
    let planes: [Plane; 7] = [
        // Each food's energy, protein, iron and cost.
        [8.0, 2.0, 1.0, 3.0],
        [3.0, 4.0, 0.0, 4.0],
        [5.0, 6.0, 2.0, 6.0],
        [1.0, 1.0, 4.0, 5.0],
        // No price is negative.
        [-1.0, 0.0, 0.0, 0.0],
        [0.0, -1.0, 0.0, 0.0],
        [0.0, 0.0, -1.0, 0.0],
    ];
    let triples = subsets(planes.len()).filter(|chosen| chosen.len() == 3);
    let vertices =
        triples.map(|chosen| vertex([planes[chosen[0]], planes[chosen[1]], planes[chosen[2]]]));
    let feasible = vertices.filter(|prices| planes.iter().all(|plane| is_under(plane, prices)));
    let worth = |[energy, protein, iron]: [f64; 3]| 40.0 * energy + 24.0 * protein + 12.0 * iron;
    assert_optimum("diet", most(feasible.map(worth)));
}

#[test]
fn joinery() {
    let mixes = (0..144).map(|pair| [pair / 12, pair % 12].map(f64::from));
    let possible = mixes.filter(|[x, y]| 2.0 * x + 5.0 * y <= 23.0 && 4.0 * x + 3.0 * y <= 23.0);
    assert_optimum("joinery", most(possible.map(|[x, y]| 5.0 * x + 7.0 * y)));
}

#[test]
fn knapsack() {
    const ROOM: i32 = 20;
    let weight = [11, 7, 4, 5, 3, 2];
    let value = [23.0, 16.0, 7.0, 12.0, 5.0, 3.0];
    let fitting =
        subsets(6).filter(|items| items.iter().map(|&item| weight[item]).sum::<i32>() <= ROOM);
    let totals = fitting.map(|items| items.iter().map(|&item| value[item]).sum::<f64>());
    assert_optimum("knapsack", most(totals));
}

#[test]
fn assignment() {
    let hours =
        [[9.0, 2.0, 7.0, 8.0], [6.0, 4.0, 3.0, 7.0], [5.0, 8.0, 1.0, 8.0], [7.0, 6.0, 9.0, 4.0]];
    let total = |jobs: Vec<usize>| (0..4).map(|team| hours[team][jobs[team]]).sum::<f64>();
    assert_optimum("assignment", least(permutations(&[0, 1, 2, 3]).into_iter().map(total)));
}

#[test]
fn covering() {
    const REACH: f64 = 3.2;
    let east = [1., 3., 6., 9., 2., 5., 8., 1., 4., 8.];
    let north = [1., 2., 1., 2., 5., 4., 5., 8., 7., 8.];
    let reaches = |a: usize, b: usize| f64::hypot(east[a] - east[b], north[a] - north[b]) <= REACH;
    let covers = subsets(10)
        .filter(|sites| (0..10).all(|village| sites.iter().any(|&site| reaches(site, village))));
    assert_optimum("covering", least(covers.map(|sites| sites.len() as f64)));
}

/// The cost of opening these depots, and of each customer's trip to the nearest.
fn cost_of_depots(open: &[usize]) -> f64 {
    const DEPOTS: [[f64; 2]; 4] = [[2., 2.], [8., 2.], [5., 6.], [9., 8.]];
    const OPENING_COSTS: [f64; 4] = [9., 8., 10., 7.];
    const CUSTOMERS: [[f64; 2]; 8] =
        [[0., 1.], [1., 4.], [4., 0.], [7., 0.], [10., 3.], [3., 8.], [7., 9.], [10., 6.]];
    let mut cost: f64 = open.iter().map(|&depot| OPENING_COSTS[depot]).sum();
    for [x, y] in CUSTOMERS {
        let places = open.iter().map(|&depot| DEPOTS[depot]);
        cost += least(places.map(|[east, north]| (east - x).abs() + (north - y).abs()));
    }
    cost
}

#[test]
fn facility_location() {
    let optimum = least(subsets(4).map(|open| cost_of_depots(&open)));
    assert_optimum("facility-weak", optimum);
    assert_optimum("facility-strong", optimum);
}

/// Wagner and Whitin: each run covers a whole number of months.
#[test]
fn lot_sizing() {
    const SETUP: f64 = 100.0;
    let demand = [20.0, 50.0, 10.0, 50.0, 50.0, 10.0];
    let storage = |run: usize, end: usize| {
        (run..end).map(|month| (month - run) as f64 * demand[month]).sum::<f64>()
    };
    // The least cost of the first so many months.
    let mut best: Vec<f64> = vec![0.0];
    for end in 1..=6 {
        let cost = least((0..end).map(|run| best[run] + SETUP + storage(run, end)));
        best.push(cost);
    }
    assert_optimum("lot-sizing", best[6]);
}

/// Each job's steps, as a machine and a time.
const JOBS: [[(usize, f64); 3]; 4] = [
    [(0, 3.), (1, 2.), (2, 2.)],
    [(0, 2.), (2, 1.), (1, 4.)],
    [(1, 4.), (0, 3.), (2, 1.)],
    [(2, 2.), (1, 3.), (0, 3.)],
];

#[derive(Clone, Copy, Default)]
struct Schedule {
    steps_done: [usize; 4],
    job_free_at: [f64; 4],
    machine_free_at: [f64; 3],
}

impl Schedule {
    fn with_next_step_of(mut self, job: usize) -> Self {
        let (machine, time) = JOBS[job][self.steps_done[job]];
        let end = self.job_free_at[job].max(self.machine_free_at[machine]) + time;
        self.steps_done[job] += 1;
        self.job_free_at[job] = end;
        self.machine_free_at[machine] = end;
        self
    }

    fn earliest_end(self) -> f64 {
        let unfinished = (0..JOBS.len()).filter(|&job| self.steps_done[job] < JOBS[job].len());
        let ends = unfinished.map(|job| self.with_next_step_of(job).earliest_end());
        ends.reduce(f64::min).unwrap_or(most(self.job_free_at.into_iter()))
    }
}

#[test]
fn job_shop() {
    assert_optimum("job-shop", Schedule::default().earliest_end());
}

/// Whether the rectangles fit in a strip of this length. `taken` has a bit for each of its cells.
fn fits(rectangles: &[(u32, u32)], length: u32, taken: u128) -> bool {
    const WIDTH: u32 = 6;
    let Some((&(long, wide), rest)) = rectangles.split_first() else { return true };
    let column: u128 = (1 << wide) - 1;
    let cells: u128 = (0..long).map(|x| column << (WIDTH * x)).sum();
    for x in 0..=length - long {
        for y in 0..=WIDTH - wide {
            let place = cells << (WIDTH * x + y);
            if place & taken == 0 && fits(rest, length, taken | place) {
                return true;
            }
        }
    }
    false
}

#[test]
fn strip_packing() {
    let rectangles = [(4, 3), (3, 3), (5, 2), (2, 4), (3, 2), (2, 1)];
    let shortest: u32 = (5..20).find(|&length| fits(&rectangles, length, 0)).unwrap();
    assert_optimum("strip-packing", shortest.into());
}

#[test]
fn salesman() {
    let east = [0., 4., 9., 10., 6., 5., 1., 3.];
    let north = [0., 1., 0., 6., 4., 9., 7., 4.];
    let distance = |a: usize, b: usize| f64::hypot(east[a] - east[b], north[a] - north[b]);
    let length = |visits: Vec<usize>| {
        let tour = [vec![0], visits, vec![0]].concat();
        tour.windows(2).map(|leg| distance(leg[0], leg[1])).sum::<f64>()
    };
    let lengths = permutations(&[1, 2, 3, 4, 5, 6, 7]).into_iter().map(length);
    assert_optimum("salesman", least(lengths));
}

/// Tries each colouring, as a number in base `colours` with a digit for each vertex.
fn can_colour(vertices: u32, edges: &[(u32, u32)], colours: u32) -> bool {
    let colour = |code: u32, vertex: u32| code / colours.pow(vertex) % colours;
    let mut codes = 0..colours.pow(vertices);
    codes.any(|code| edges.iter().all(|&(v, w)| colour(code, v) != colour(code, w)))
}

#[test]
fn colouring() {
    let edges: Vec<(u32, u32)> = (0..5)
        .flat_map(|v| [(v, (v + 1) % 5), (5 + v, (v + 1) % 5), (5 + v, (v + 4) % 5), (10, 5 + v)])
        .collect();
    let fewest: u32 = (1..).find(|&colours| can_colour(11, &edges, colours)).unwrap();
    assert_optimum("colouring", fewest.into());
}

/// Whether two cells of a sudoku share a row, a column or a box.
fn see_each_other(a: usize, b: usize) -> bool {
    let box_of = |cell: usize| (cell / 27, cell % 9 / 3);
    a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b)
}

/// Adds to `found` each way to fill the cells that hold 0.
fn complete(grid: &mut [u8], found: &mut Vec<Vec<u8>>) {
    let Some(cell) = grid.iter().position(|&digit| digit == 0) else {
        found.push(grid.to_vec());
        return;
    };
    for digit in 1..=9 {
        if (0..81).all(|other| grid[other] != digit || !see_each_other(cell, other)) {
            grid[cell] = digit;
            complete(grid, found);
            grid[cell] = 0;
        }
    }
}

#[test]
fn sudoku() {
    let folder = Folder::new();
    let text = folder.run("models classic/sudoku").stdout;
    let given = text.split(['[', ']']).nth(1).unwrap();
    let mut grid: Vec<u8> =
        given.split_whitespace().map(|cell| cell.parse().unwrap_or(0)).collect();
    let mut found = Vec::new();
    complete(&mut grid, &mut found);

    let answer = folder.json("solve classic/sudoku --all");
    let output = answer["output"].as_str().unwrap();
    let digits: Vec<u8> = output.split_whitespace().map(|digit| digit.parse().unwrap()).collect();
    assert_eq!(found, vec![digits]);
    assert_eq!(answer["solutions"].as_array().unwrap().len(), 1);
}

#[test]
fn queens() {
    let is_peaceful = |columns: &Vec<usize>| {
        (0..8).all(|a| (0..a).all(|b| columns[a].abs_diff(columns[b]) != a - b))
    };
    let placements = permutations(&[0, 1, 2, 3, 4, 5, 6, 7]).into_iter().filter(is_peaceful);
    let answer = Folder::new().json("solve classic/queens --count --strict");
    assert_eq!(answer["count"], placements.count());
}

#[test]
fn purchasing() {
    // For each supplier: the freight, and each tier's size and price.
    let suppliers = [
        (30, [(20, 12), (30, 10), (30, 7)]),
        (45, [(30, 11), (30, 8), (10, 7)]),
        (25, [(10, 14), (30, 9), (20, 7)]),
    ];
    let bills = suppliers.map(|(freight, tiers)| {
        let prices: Vec<usize> =
            tiers.iter().flat_map(|&(size, price)| vec![price; size]).collect();
        let bill =
            |tonnes: usize| prices[..tonnes].iter().sum::<usize>() + freight * tonnes.div_ceil(12);
        (0..=prices.len()).map(|tonnes| (tonnes, bill(tonnes))).collect::<Vec<_>>()
    });
    let mut totals = Vec::new();
    for (a, b) in bills[0].iter().flat_map(|a| bills[1].iter().map(move |b| (a, b))) {
        let enough = bills[2].iter().filter(|c| a.0 + b.0 + c.0 >= 125);
        totals.extend(enough.map(|c| (a.1 + b.1 + c.1) as f64));
    }
    assert_optimum("purchasing", least(totals.into_iter()));
}

/// The days, workers and cranes of each task of the project, and the tasks that it waits for.
const TASKS: [(usize, u32, u32, &[usize]); 11] = [
    (2, 1, 0, &[]),
    (3, 3, 1, &[0]),
    (4, 3, 0, &[1]),
    (3, 4, 0, &[1]),
    (5, 4, 1, &[3]),
    (4, 3, 1, &[4]),
    (4, 3, 0, &[4]),
    (3, 2, 0, &[6]),
    (2, 2, 1, &[6]),
    (5, 2, 0, &[2]),
    (3, 3, 0, &[5, 7]),
];

/// Takes the tasks in every order, each as early as it fits. One such order is optimal.
fn shortest_project(ends: [Option<usize>; 11], free: [(u32, u32); 40]) -> usize {
    let with_next = |task: usize| {
        let (days, workers, cranes, earlier) = TASKS[task];
        let ready = earlier.iter().try_fold(0, |ready, &other| Some(ends[other]?.max(ready)))?;
        let fits = |start: &usize| {
            free[*start..start + days].iter().all(|day| day.0 >= workers && day.1 >= cranes)
        };
        let start = (ready..).find(fits)?;
        let mut ends = ends;
        let mut free = free;
        ends[task] = Some(start + days);
        for day in &mut free[start..start + days] {
            *day = (day.0 - workers, day.1 - cranes);
        }
        Some(shortest_project(ends, free))
    };
    let open = (0..11).filter(|&task| ends[task].is_none());
    open.filter_map(with_next).min().or(ends.into_iter().flatten().max()).unwrap()
}

#[test]
fn project() {
    assert_optimum("project", shortest_project([None; 11], [(6, 1); 40]) as f64);
}
