//! A document in; cuts for its LP relaxation out, round after round, with the working for each.
//!
//! Everything is done in exact fractions, so each cut is valid by its derivation.

mod cover;
mod gomory;
mod text;

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize, Serializer};

use super::Document;
use super::lp::spell::Notation;
use super::lp::{LinearProgram, Row, dense, sparse};
use super::simplex::last_tableau;
use super::simplex::standard::StandardForm;
use crate::base::error::{Error, Result};
use crate::base::fraction::{Fraction, in_whole_numbers, weight};
use crate::base::options::Options;
use crate::mip::reformulate;
use crate::mip::simplify::RowSense;
use crate::model::Status;
use crate::render::json::{Object, Whole};

/// Each round makes the numbers longer. The rounds end once one has about 300 digits.
const HEAVIEST: usize = 24;

/// Which cuts [`Document::cutting_planes`] derives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CutKind {
    /// One from each row of the last tableau whose integer variable is fractional
    #[default]
    Gomory,
    /// A lifted cover for each knapsack constraint, if the LP optimum breaks it
    Cover,
}

/// How [`Document::cutting_planes`] derives cuts.
#[derive(Clone, Debug)]
#[must_use]
pub struct CutOptions {
    kind: CutKind,
    rounds: usize,
}

impl Default for CutOptions {
    fn default() -> Self {
        Self { kind: CutKind::default(), rounds: 1 }
    }
}

impl CutOptions {
    /// One round of Gomory cuts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the kind of cut.
    pub fn kind(self, kind: CutKind) -> Self {
        Self { kind, ..self }
    }

    /// Adds the cuts and solves again, this many times at most.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }
}

/// What [`Document::cutting_planes`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct CuttingPlanes {
    document: Document,
    /// Without the cuts.
    lp: LinearProgram,
    kind: CutKind,
    first: Optimum,
    /// Each round's cuts, and the LP's optimum with them.
    rounds: Vec<(Vec<Derivation>, Optimum)>,
    end: End,
}

/// The point, or why the LP has none.
type Optimum = std::result::Result<Vec<RBig>, Status>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    NoOptimum,
    Whole,
    NoCut,
    OutOfRounds,
    LongNumbers,
    Stopped,
}

#[derive(Clone, Debug)]
struct Derivation {
    /// The basic variable of the tableau's row, or the knapsack constraint.
    from: String,
    /// What each step does, and what it gives.
    working: Vec<[String; 2]>,
    cut: Row,
}

/// One cut: `Σ coefficient × variable <= right`, in whole numbers with no common factor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DerivedCut {
    /// From 1 on.
    pub round: usize,
    /// The basic variable of the tableau's row, or the knapsack constraint.
    pub from: String,
    /// As it would stand in a model.
    pub inequality: String,
    /// Each variable that is in it, with its coefficient.
    pub terms: Vec<(String, Fraction)>,
    /// The right side.
    pub right: Fraction,
}

impl Document {
    /// Derives cuts that every solution satisfies, and that the optimum of the LP relaxation
    /// breaks.
    ///
    /// ```
    /// use puzzlemip::{CutOptions, Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let crates = model.integer("crates", 0..);
    /// model.require("weight", (2 * crates).le(7));
    /// model.maximize(crates);
    ///
    /// let planes = Document::from(model).cutting_planes(&CutOptions::new(), &Options::new())?;
    /// assert_eq!(planes.cuts()[0].inequality, "crates <= 3");
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, is too large for a tableau, or has a number that is no
    /// fraction.
    pub fn cutting_planes(
        &self,
        how: &CutOptions,
        options: &Options,
    ) -> Result<CuttingPlanes, Error> {
        let options = options.started();
        let lp = LinearProgram::readable(self.model(), &reformulate(self.model(), &options)?)?;
        let mut tightened = lp.clone();
        let (first, mut cuts) = separate(&tightened, how.kind, &options)?;
        let (document, kind, end) = (self.clone(), how.kind, End::OutOfRounds);
        let mut planes = CuttingPlanes { document, lp, kind, first, rounds: Vec::new(), end };
        planes.end = loop {
            let Ok(point) = planes.last() else { break End::NoOptimum };
            let is_heavy =
                |cut: &Derivation| cut.cut.terms.iter().any(|term| weight(&term.1) > HEAVIEST);
            if planes
                .lp
                .variables
                .iter()
                .zip(point)
                .all(|(variable, x)| !variable.integer || x.is_int())
            {
                break End::Whole;
            } else if planes.rounds.len() >= how.rounds {
                break End::OutOfRounds;
            } else if cuts.is_empty() {
                break End::NoCut;
            } else if !planes.rounds.is_empty() && cuts.iter().any(is_heavy) {
                break End::LongNumbers;
            }
            // Old cuts that have become slack do not bear on the optimum, and would fill the
            // tableau.
            let old = tightened.rows.split_off(planes.lp.rows.len());
            let is_crowded = old.len() > MOST_KEPT;
            tightened
                .rows
                .extend(old.into_iter().filter(|cut| !is_crowded || cut.slack_at(point).is_zero()));
            planes.name(&mut cuts, &mut tightened);
            match separate(&tightened, how.kind, &options) {
                Ok((optimum, next)) => {
                    planes.rounds.push((std::mem::replace(&mut cuts, next), optimum));
                }
                Err(_) => break End::Stopped,
            }
        };
        Ok(planes)
    }
}

/// Up to this many earlier cuts stay in the LP whether they bind or not.
const MOST_KEPT: usize = 20;

/// The LP's optimum, and the cuts that it breaks.
fn separate(
    lp: &LinearProgram,
    kind: CutKind,
    options: &Options,
) -> Result<(Optimum, Vec<Derivation>)> {
    let form = StandardForm::of(lp);
    let (status, mut tableau) = last_tableau(&form, &options.control)?;
    if status != Status::Optimal {
        return Ok((Err(status), Vec::new()));
    }
    gomory::make_free_variables_basic(&form, &mut tableau);
    let point = form.point(&tableau.vertex());
    let cuts = match kind {
        CutKind::Gomory => gomory::cuts(lp, &form, &tableau),
        CutKind::Cover => cover::cuts(lp, &point),
    };
    Ok((Ok(point), cuts))
}

/// `Σ a x ≤ right`, scaled to whole numbers with no factor common to all.
fn in_lowest_terms(terms: &[(usize, RBig)], right: RBig, variables: usize) -> Row {
    let mut numbers = in_whole_numbers(&[dense(terms, variables), vec![right]].concat());
    let right = numbers.pop().unwrap_or_default();
    Row { name: String::new(), terms: sparse(numbers), sense: RowSense::Le, right }
}

impl CuttingPlanes {
    /// In the order in which they were derived.
    pub fn cuts(&self) -> Vec<DerivedCut> {
        let names = self.lp.names();
        let named = |round: usize, Derivation { from, cut, .. }: &Derivation| DerivedCut {
            round,
            from: from.clone(),
            inequality: Notation::Model.row(cut, &names),
            terms: cut
                .terms
                .iter()
                .map(|(x, a)| (names[*x].to_owned(), a.clone().into()))
                .collect(),
            right: cut.right.clone().into(),
        };
        let of_round = |(round, (cuts, _)): (usize, &(Vec<Derivation>, _))| {
            cuts.iter().map(|cut| named(round, cut)).collect::<Vec<_>>()
        };
        (1..).zip(&self.rounds).flat_map(of_round).collect()
    }

    /// The LP bound at first, and after each round. It is None where the LP has no optimum.
    pub fn bounds(&self) -> Vec<Option<Fraction>> {
        let optima = [&self.first].into_iter().chain(self.rounds.iter().map(|round| &round.1));
        optima
            .map(|optimum| optimum.as_ref().ok().map(|point| self.lp.value_at(point).into()))
            .collect()
    }

    /// Whether each integer variable is whole at the last LP optimum.
    pub fn is_whole(&self) -> bool {
        self.end == End::Whole
    }

    fn last(&self) -> &Optimum {
        self.rounds.last().map_or(&self.first, |round| &round.1)
    }

    /// Numbers the cuts, and adds them to the LP. Two rows can give the same cut.
    fn name(&self, cuts: &mut [Derivation], lp: &mut LinearProgram) {
        let mut count: usize = self.rounds.iter().map(|round| round.0.len()).sum();
        for Derivation { cut, .. } in cuts {
            count += 1;
            cut.name = format!("Cut{count}");
            if !lp.rows.iter().any(|row| {
                (&row.terms, row.sense, &row.right) == (&cut.terms, cut.sense, &cut.right)
            }) {
                lp.rows.push(cut.clone());
            }
        }
    }
}

impl Serialize for CuttingPlanes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct CutJson {
            kind: CutKind,
            round: usize,
            from: String,
            inequality: String,
            terms: Object<String, Whole>,
            right: Whole,
        }
        #[derive(Serialize)]
        struct Json {
            cuts: Vec<CutJson>,
            relaxation: Option<f64>,
            relaxation_with_cut: Option<f64>,
            bounds: Vec<Option<Fraction>>,
            whole: bool,
        }
        let cut = |DerivedCut { round, from, inequality, terms, right }| {
            let terms = terms.into_iter().map(|(name, a)| (name, Whole(a))).collect();
            CutJson { kind: self.kind, round, from, inequality, terms, right: Whole(right) }
        };
        let bounds = self.bounds();
        let [relaxation, relaxation_with_cut] =
            [bounds.first(), bounds.last()].map(|bound| Some(bound?.as_ref()?.to_f64()));
        let cuts = self.cuts().into_iter().map(cut).collect();
        Json { cuts, relaxation, relaxation_with_cut, bounds, whole: self.is_whole() }
            .serialize(serializer)
    }
}
