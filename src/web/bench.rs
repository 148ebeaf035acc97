//! The Models screen: the bundled models, and a question about the text in the editor.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::bundled::{self, Bundled};
use crate::document::Document;
use crate::document::inquiry::Questions;
use crate::document::tree::TreeOptions;
use crate::lang::Data;
use crate::present::Present;
use crate::present::failure::LeftOpen;
use crate::process::child::{self, Task};

const TIME_FOR_EACH: Duration = Duration::from_secs(30);
const MOST_OUTPUT: u64 = 10_000_000;
const MOST_NODES: usize = 200;

#[derive(Serialize)]
pub struct Listed {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
    data: String,
}

pub fn models() -> Vec<Listed> {
    let listed = |model: Bundled| Listed {
        name: model.name,
        summary: model.summary(),
        text: model.text,
        data: model.sample_data().unwrap_or_default(),
    };
    bundled::models().into_iter().map(listed).collect()
}

#[derive(Serialize, Deserialize)]
pub struct BenchTask {
    action: Action,
    text: String,
    #[serde(default)]
    data: String,
    #[serde(default)]
    logic: Logic,
    #[serde(default)]
    epsilon: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Solve,
    Explain,
    Tree,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    text: String,
    /// As SVG.
    picture: Option<String>,
    warnings: Vec<String>,
}

impl BenchTask {
    pub(super) fn run_apart(
        &self,
        options: &Options,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Shown> {
        let mut settings = options.settings.clone();
        settings.time_limit.get_or_insert(TIME_FOR_EACH);
        settings.limits.set(Limit::Bytes, settings.limits.get(Limit::Bytes).min(MOST_OUTPUT));
        settings.logic = self.logic;
        settings.epsilon = self.epsilon;
        match child::run(self, &settings, is_cancelled) {
            Ok(shown) => shown.ok_or_else(|| child::crash::<Self>("the run")),
            Err(error) if error.is_stop() => {
                let text = LeftOpen::stopped().text(options.wording);
                Ok(Shown { text, picture: None, warnings: Vec::new() })
            }
            Err(error) => Err(error),
        }
    }
}

impl Task for BenchTask {
    const NAME: &str = "workbench";
    const MOST_BYTES: Option<u64> = Some(2 << 30);
    type Output = Shown;

    fn perform(self, options: &Options) -> Result<Shown> {
        let started = Instant::now();
        let has_data = !self.data.trim().is_empty();
        let data = if has_data { Data::new().bytes("data", self.data) } else { Data::new() };
        let document = Document::load(Source::new("model", &self.text), &data, options)?;
        let mut warnings = document.warnings().to_vec();
        let (text, picture) = match self.action {
            Action::Solve => {
                let questions = Questions { why: true, ..Questions::default() };
                let inquiry = document.inquire(&questions, options, started, || ())?;
                warnings.extend(inquiry.warnings());
                (inquiry.text(options.wording), inquiry.main.output().picture.clone())
            }
            Action::Explain => (document.explain(None, options)?.text(options.wording), None),
            Action::Tree => {
                let tree = document.tree(&TreeOptions::new().max_nodes(MOST_NODES), options)?;
                (tree.text(options.wording), Some(tree.svg()))
            }
        };
        Ok(Shown { text, picture, warnings: warnings.iter().map(Error::one_line).collect() })
    }
}
