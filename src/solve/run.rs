//! What one method made of one problem: a puzzle's search, say, or an engine on a model file.

use std::fmt;

use dashu_ratio::RBig;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::count::Count;
use crate::base::fraction::read;
use crate::base::options::Logic;
use crate::base::text::number;
use crate::base::tolerance::{CONJECTURE_MATCHES, ENGINES_AGREE, SOLVER_GAP, difference, is_whole};
use crate::mip::Size;
use crate::model::{Dominance, Status};

/// What one method made of one instance. A puzzle's optimum is a count of moves, and a model's a
/// number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run<C = Count> {
    /// The method.
    pub method: Method,
    /// What it claims.
    pub status: Status,
    /// The cost of its solution, which is the least if the status says so.
    pub optimum: Option<C>,
    /// Its time, with the replay.
    pub seconds: f64,
    /// What stands behind that cost.
    pub evidence: Option<Evidence>,
    /// Of a MIP or the CP engine, the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formulation: Option<String>,
    /// The name of the user's model that stood in for that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// How the model was linearised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logic: Option<Logic>,
    /// Of the model's rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// The LP bound, in the units of `optimum`.
    pub relaxation: Option<f64>,
    /// Of branch and bound, or the CP engine's decisions.
    pub nodes: Option<u64>,
    /// The positions or placements that a search looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
    /// The last horizon that a time-indexed model was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u64>,
    /// The longest horizon that a time-indexed model has shown to be too short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_plan_within: Option<u64>,
    /// What dominance dropped, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dominance: Option<Dominance>,
    /// Why the method's answer is not a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Why it has no proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A larger optimum is the better one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maximises: bool,
    /// What looked like a slip in a model file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Default for Run {
    fn default() -> Self {
        Self::blank(Method::default())
    }
}

impl<C> Run<C> {
    pub(crate) fn blank(method: Method) -> Self {
        Self {
            method,
            status: Status::Unknown,
            optimum: None,
            seconds: 0.0,
            evidence: None,
            formulation: None,
            model: None,
            logic: None,
            size: None,
            relaxation: None,
            nodes: None,
            states: None,
            horizon: None,
            no_plan_within: None,
            dominance: None,
            fault: None,
            note: None,
            maximises: false,
            warnings: Vec::new(),
        }
    }

    /// "search", "mip grid", or "mip mine.lpl".
    pub fn name(&self) -> String {
        match self.model.as_ref().or(self.formulation.as_ref()) {
            Some(model) => format!("{} {model}", self.method),
            None => self.method.to_string(),
        }
    }

    pub(crate) fn lp_gap(&self) -> Option<f64>
    where
        C: Cost,
    {
        let optimum = self.optimum.as_ref().filter(|_| self.status == Status::Optimal)?.to_f64();
        let sign = if self.maximises { -1.0 } else { 1.0 };
        Some((sign * (optimum - self.relaxation?) / optimum.abs().max(1.0)).max(0.0))
    }

    /// What it found, in a word or three.
    pub(crate) fn answer(&self) -> String
    where
        C: Cost,
    {
        if self.fault.is_some() {
            return "wrong".to_owned();
        }
        match (self.status, &self.optimum, self.no_plan_within) {
            (Status::Optimal, Some(optimum), _) => optimum.brief(),
            (_, Some(cost), _) if self.maximises => format!("at least {}", cost.brief()),
            (_, Some(cost), _) => format!("at most {}", cost.brief()),
            (Status::Unknown, _, Some(horizon)) => format!("none in {horizon} steps"),
            (Status::Unknown, ..) => "stopped".to_owned(),
            (status, ..) => status.to_string(),
        }
    }
}

/// A way to solve a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A model file, solved as a MIP
    #[default]
    Mip,
    /// A combinatorial search
    Search,
    /// A closed form or a recursion
    Formula,
    /// The same model file as the MIP, by clause learning; only when asked for
    Cp,
    /// In a comparison of models: the engine that suits each
    #[cfg_attr(feature = "cli", value(skip))]
    Auto,
    /// In a comparison of models: the MIP, by microlp
    #[cfg_attr(feature = "cli", value(skip))]
    Microlp,
    /// In a comparison: a program of the user's
    #[cfg_attr(feature = "cli", value(skip))]
    Program,
}

/// What stands behind a method's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// The moves were played by the rules.
    Replayed,
    /// There were too many to play, and the end position was checked and counted in integers.
    Recounted,
    /// A formula that is proved.
    Formula,
    /// A formula that is checked on small cases, not proved.
    Conjectured,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a run's optimum is counted in: a puzzle's moves, or a model's objective.
pub trait Cost: Clone + PartialOrd + Serialize + DeserializeOwned {
    fn to_f64(&self) -> f64;
    /// None if it may have been rounded.
    fn exact(&self) -> Option<RBig>;
    /// For people.
    fn brief(&self) -> String;
    /// For a file.
    fn in_full(&self) -> String;
    /// From what a program printed.
    fn read(text: &str) -> Option<Self>;
    /// Whether a program's answer is this optimum.
    fn is_met_by(&self, answer: &Self) -> bool;

    /// Doubles this large skip whole numbers, so that only the leading digits can be compared.
    fn is_beyond_doubles(&self) -> bool {
        self.to_f64().fract() == 0.0 && !is_whole(2.0 * self.to_f64())
    }

    /// The same for a conjecture's value. An optimum that is not whole has a solver's noise.
    fn is_near(&self, guess: f64) -> bool {
        let optimum = self.to_f64();
        let tolerance = match optimum {
            _ if self.is_beyond_doubles() => CONJECTURE_MATCHES * optimum.abs(),
            _ if optimum.fract() != 0.0 => {
                SOLVER_GAP * optimum.abs().min(1.0) + ENGINES_AGREE * optimum.abs()
            }
            _ => CONJECTURE_MATCHES,
        };
        difference(guess, optimum).abs() <= tolerance
    }
}

impl Cost for Count {
    fn to_f64(&self) -> f64 {
        Count::to_f64(self)
    }

    fn exact(&self) -> Option<RBig> {
        Some(self.0.clone().into())
    }

    fn brief(&self) -> String {
        Count::brief(self)
    }

    fn in_full(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.strip_suffix(".0").unwrap_or(text).parse().ok()
    }

    fn is_met_by(&self, answer: &Self) -> bool {
        self == answer
    }
}

impl Cost for f64 {
    fn to_f64(&self) -> f64 {
        *self
    }

    fn exact(&self) -> Option<RBig> {
        Some(read(*self)).filter(|reading| reading.doubt.is_zero()).map(|reading| reading.value)
    }

    fn brief(&self) -> String {
        number(*self)
    }

    fn in_full(&self) -> String {
        (self + 0.0).to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn is_met_by(&self, answer: &Self) -> bool {
        self.is_near(*answer)
    }
}
