//! `solve`

mod follow_up;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::input::{Loaded, ModelArgs};
use super::report::{Exit, Report, object};
use super::run_context::Context;
use crate::analysis::named_values;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Solver};
use crate::base::table::{aligned, row};
use crate::base::text::{counted, number, some_of};
use crate::lang::Output;
use crate::model::{Model, Part, Point};
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Dropped, Lp, Outcome, Presolve, Proof, Solution, Solved, solve_lp, solve_plainly};
use crate::web::pages;

const MOST_LISTED: usize = 60;
/// What the output statements get, once time has run out.
const OVERTIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    questions: Questions,
    /// Write the picture that the model's Draw calls make
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page with the model, the answer and the picture
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Which solver to ask
    #[arg(long, value_enum, default_value_t)]
    solver: Solver,
    /// Threads for HiGHS
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// The seed for HiGHS, which changes its path and its time, but not the optimum
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u16,
}

#[derive(clap::Args, Default)]
pub struct Questions {
    /// Solve the LP relaxation of the generated rows
    #[arg(long, conflicts_with_all = ["all", "why"])]
    pub relax: bool,
    /// Add duals, reduced costs and their ranges
    #[arg(long)]
    pub duals: bool,
    /// List every optimal assignment of the integer variables
    #[arg(long)]
    pub all: bool,
    /// With --all: stop after this many
    #[arg(long, value_name = "N", requires = "all", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_solutions: Option<u32>,
    /// If the model is infeasible, name constraints that cannot hold together
    #[arg(long)]
    pub why: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let loaded = self.model.load(context, [&self.svg, &self.html])?;
        let options =
            Options { seed: self.seed, ..context.options.clone().solver(self.solver).threads(self.threads) };
        let mut report =
            self.questions.answer(&loaded, &options, context.started, || context.backstop.disarm())?;
        match (&self.svg, &report.picture) {
            (Some(path), Some(picture)) => context.files.write_text(path, picture)?,
            (Some(path), None) => {
                report.warnings.push(format!("nothing was drawn, so `{}` is not written", path.display()))
            }
            _ => {}
        }
        if let Some((path, source)) = self.html.as_ref().zip(loaded.model().source.as_ref()) {
            context.files.write_text(path, &pages::model(source, &report.text, report.picture.as_deref()))?;
        }
        // Freeing a large model piece by piece takes longer than exiting does.
        std::mem::forget(loaded);
        Ok(report)
    }
}

impl Questions {
    /// `on_answer` is called once the solver has returned.
    pub fn answer(
        &self,
        loaded: &Loaded,
        options: &Options,
        started: Instant,
        on_answer: impl FnOnce(),
    ) -> Result<Report> {
        if loaded.program().is_some_and(|program| !program.asks_to_solve()) {
            return output_alone(loaded, options, started, on_answer);
        }
        let model = loaded.model();
        let mip = reformulate(model, options)?;
        let (mut solved, dropped) = if self.relax {
            (relaxed(model, &mip, options)?, None)
        } else {
            solve_plainly(model, &mip, options)?
        };
        on_answer();
        let duals = self.duals.then(|| self.ranged(model, &mip, &mut solved.outcome, options)).flatten();

        let solution = solved.outcome.solution();
        let output = solution.map(|solution| output(loaded, &solution.values, options)).transpose()?;
        let output = output.unwrap_or(Some(Output::default()));
        let mut text = self.headline(model, &mip, &solved);
        let variables: Vec<_> =
            solution.into_iter().flat_map(|solution| named_values(model, &solution.values)).collect();
        if let Some(written) = output.as_ref().filter(|output| !output.text.is_empty()) {
            text += &format!("\n{}\n", written.text.trim_end_matches('\n'));
        } else if !variables.is_empty() {
            let rows = variables.iter().map(|(name, value)| row![name, "=", number(*value)]);
            text += &format!("\n{}", listing(rows.collect()));
        }
        let mut report = Report::new(solved.outcome.status().into(), json(&solved, &mip, variables), text);
        report.explain_doubt(solved.doubt.as_ref());
        report.warn(loaded.warnings());
        add_output(&mut report, loaded, output);
        self.follow_up(model, &mip, &solved.outcome, duals, options, &mut report)?;

        let size = mip.size();
        let seconds = started.elapsed().as_secs_f64();
        let counts = [
            (size.rows as u64, "row"),
            (size.columns as u64, "column"),
            (size.nonzeros as u64, "nonzero"),
            (solved.nodes, "node"),
        ];
        report.text +=
            &format!("\n{}, {seconds:.3} s\n", some_of(counts.map(|(count, noun)| counted(count, noun)), 4));
        report.json["seconds"] = json!(seconds);
        if let Some(Dropped { part, dropped, branches }) = dropped {
            let name = model.part_name(part);
            report.text += &format!(
                "Dominance dropped {dropped} of the {branches} branches of {name}; --without dominance keeps them.\n"
            );
            report.json["dominance"] = json!({"source": name, "dropped": dropped, "branches": branches});
        }
        if solved.proof == Some(Proof::Exact) {
            report.text += "Proved in exact arithmetic.\n";
        }
        Ok(report)
    }

    fn headline(&self, model: &Model, mip: &Mip, solved: &Solved) -> String {
        let value = |solution: &Solution| {
            model.objective.as_ref().map_or("every constraint holds".to_owned(), |goal| {
                format!("{} = {}", goal.name, number(solution.objective))
            })
        };
        let bound = solved
            .bound
            .filter(|_| model.objective.is_some())
            .map_or(String::new(), |bound| format!("; nothing is better than {}", number(bound)));
        let epsilon =
            mip.trace.epsilon.map_or(String::new(), |epsilon| format!(", for epsilon = {}", number(epsilon)));
        let answer = match &solved.outcome {
            Outcome::Optimal(solution) if self.relax => format!("LP relaxation: {}", value(solution)),
            Outcome::Optimal(solution) => format!("Optimal: {} (solution verified)", value(solution)),
            Outcome::Feasible(solution) if solved.doubt.is_some() => {
                format!("Feasible: {} (solution verified){bound}", value(solution))
            }
            Outcome::Feasible(solution) => {
                format!("Feasible: stopped at {} (solution verified){bound}", value(solution))
            }
            Outcome::Infeasible if self.why || self.relax => {
                "Infeasible: the constraints cannot all hold".to_owned()
            }
            Outcome::Infeasible => {
                "Infeasible: the constraints cannot all hold; --why names a conflict".to_owned()
            }
            Outcome::Unbounded => {
                format!("Unbounded: `{}` can be improved without end", model.part_name(Part::Objective))
            }
            Outcome::Unknown if solved.doubt.is_some() => format!("Unknown: no solution was found{bound}"),
            Outcome::Unknown => format!("Unknown: stopped before a solution was found{bound}"),
        };
        format!("{answer}{epsilon}\n")
    }
}

fn relaxed(model: &Model, mip: &Mip, options: &Options) -> Result<Solved> {
    let lp = solve_lp(model, mip, Presolve::On, options)?;
    let bound = lp.objective();
    let outcome = match lp {
        Lp::Optimal { values, objective } => {
            Outcome::Optimal(Solution { values, objective, bound, epsilon: None })
        }
        Lp::Infeasible => Outcome::Infeasible,
        Lp::Unbounded => Outcome::Unbounded,
    };
    Ok(Solved { bound, relaxation: bound, outcome, ..Solved::open(None, None) })
}

fn json(solved: &Solved, mip: &Mip, variables: Vec<(String, f64)>) -> Value {
    json!({
        "status": solved.outcome.status(),
        "objective": solved.outcome.solution().map(Solution::objective),
        "bound": solved.bound,
        "variables": object(variables),
        "size": mip.size(),
        "nodes": solved.nodes,
        "output": "",
        "epsilon": mip.trace.epsilon,
        "proof": solved.proof,
        "dominance": null,
        "reason": null,
        "hint": null,
    })
}

/// For a text that asks for no solve: its output statements run with all variables at 0.
fn output_alone(
    loaded: &Loaded,
    options: &Options,
    started: Instant,
    on_answer: impl FnOnce(),
) -> Result<Report> {
    on_answer();
    let model = loaded.model();
    let zeros = vec![0.0; model.domains.len()];
    let output = output(loaded, &zeros, options)?;
    let text = match output.as_ref().filter(|output| !output.text.is_empty()) {
        Some(output) => format!("{}\n", output.text.trim_end_matches('\n')),
        None => String::new(),
    };
    let has_question = !model.constraints.is_empty() || !Point::new(&zeros, None).satisfies(model);
    let nothing = Solution { values: Vec::new(), objective: 0.0, bound: None, epsilon: None };
    let solved = match has_question {
        true => Solved::open(None, None),
        false => Solved { proof: None, ..Solved::proved(Outcome::Optimal(nothing), Proof::Exact) },
    };
    let mut report =
        Report::new(solved.outcome.status().into(), json(&solved, &Mip::default(), Vec::new()), text);
    report.warn(loaded.warnings());
    if has_question || !model.domains.is_empty() {
        let reason = "without `minimize`, `maximize` or `solve;` nothing is solved, and all variables are 0";
        report.warn(&[Error::invalid(reason).in_file(loaded.name())]);
        report.json["reason"] = json!(has_question.then_some(reason));
    }
    add_output(&mut report, loaded, output);
    report.json["seconds"] = json!(started.elapsed().as_secs_f64());
    Ok(report)
}

/// What the output statements make, unless they were stopped.
fn output(loaded: &Loaded, values: &[f64], options: &Options) -> Result<Option<Output>> {
    let Some(program) = loaded.program() else { return Ok(Some(Output::default())) };
    let is_late = options.control.check("writing").is_err();
    let control = if is_late { Control::default().within(Some(OVERTIME)) } else { options.control.clone() };
    match program.output(values, &Options { control, ..options.clone() }) {
        Err(error) if error.is_stop() => Ok(None),
        output => output.map(Some),
    }
}

fn add_output(report: &mut Report, loaded: &Loaded, output: Option<Output>) {
    let Some(Output { text, drawing, warnings }) = output else {
        report.exit = Exit::Undecided;
        return report.warnings.push("the output statements were stopped".into());
    };
    report.json["output"] = json!(text);
    report.warn(&warnings);
    report.picture = (!drawing.shapes.is_empty()).then(|| drawing.svg(loaded.name()).into_string());
}

/// A table that is cut short for the terminal.
fn listing(rows: Vec<Vec<String>>) -> String {
    let rest = rows.len().saturating_sub(MOST_LISTED);
    aligned(&rows[..rows.len() - rest])
        + &if rest > 0 { format!("... and {rest} more; --json has them all\n") } else { String::new() }
}
