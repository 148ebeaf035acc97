//! `solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::input::{Loaded, ModelArgs};
use super::report::{Exit, Report, assignment, object};
use super::run_context::Context;
use crate::analysis::conflict::conflict;
use crate::analysis::duals::{Price, prices};
use crate::analysis::named_values;
use crate::analysis::optima::optima;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::options::{Options, Solver};
use crate::base::table::{aligned, row};
use crate::base::text::{abridged, counted, number, some_of};
use crate::lang::Output;
use crate::model::{Model, Part};
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Lp, Outcome, Presolve, Solution, Solved, Status, solve_lp, solve_plainly};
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
        let (idle, mut warnings) = (Model::new(), loaded.warnings().to_vec());
        let is_idle = loaded.program().is_some_and(|program| !program.asks_to_solve());
        if is_idle && !loaded.model().domains.is_empty() {
            warnings.push(
                crate::Error::invalid(
                    "without `minimize`, `maximize` or `solve;` nothing is solved, and all variables are 0",
                )
                .in_file(loaded.name()),
            );
        }
        let model = if is_idle { &idle } else { loaded.model() };
        let mip = reformulate(model, options)?;
        let solved =
            if self.relax { relaxed(model, &mip, options)? } else { solve_plainly(model, &mip, options)? };
        on_answer();

        let (status, solution) = (solved.outcome.status(), solved.outcome.solution());
        let zeros = vec![0.0; if is_idle { loaded.model().domains.len() } else { 0 }];
        let output = solution
            .map(|solution| output(loaded, if is_idle { &zeros } else { &solution.values }, options))
            .transpose()?
            .unwrap_or_default();
        let variables: Vec<_> =
            solution.into_iter().flat_map(|solution| named_values(model, &solution.values)).collect();
        let mut text = if is_idle { String::new() } else { self.headline(model, &mip, &solved) };
        if !output.text.is_empty() {
            text += &format!("{}{}\n", if is_idle { "" } else { "\n" }, output.text.trim_end_matches('\n'));
        } else if !variables.is_empty() {
            text += &format!(
                "\n{}",
                listing(variables.iter().map(|(name, value)| row![name, "=", number(*value)]).collect())
            );
        }
        let json = json!({
            "status": status,
            "objective": solution.map(Solution::objective),
            "bound": solved.bound,
            "variables": object(variables),
            "size": mip.size(),
            "nodes": solved.nodes,
            "output": output.text,
            "epsilon": mip.trace.epsilon,
        });
        let mut report = Report::new(status.into(), json, text);
        report.warn(&[warnings, output.warnings].concat());
        report.picture =
            (!output.drawing.shapes.is_empty()).then(|| output.drawing.svg(loaded.name()).into_string());
        self.follow_up(model, &mip, &solved.outcome, options, &mut report)?;
        let (size, seconds) = (mip.size(), started.elapsed().as_secs_f64());
        report.json["seconds"] = json!(seconds);
        if !is_idle {
            let counts = [
                (size.rows as u64, "row"),
                (size.columns as u64, "column"),
                (size.nonzeros as u64, "nonzero"),
                (solved.nodes, "node"),
            ];
            report.text += &format!(
                "\n{}, {seconds:.3} s\n",
                some_of(counts.map(|(count, noun)| counted(count, noun)), 4)
            );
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
            Outcome::Unknown => format!("Unknown: stopped before a solution was found{bound}"),
        };
        format!("{answer}{epsilon}\n")
    }

    fn follow_up(
        &self,
        model: &Model,
        mip: &Mip,
        outcome: &Outcome,
        options: &Options,
        report: &mut Report,
    ) -> Result<()> {
        if let Some(solution) = outcome.solution().filter(|_| self.duals) {
            let fixed = mip.has_integers() && !self.relax;
            match add_duals(
                model,
                &if fixed { mip.with_integers_fixed(&solution.values) } else { mip.relaxed() },
                fixed,
                options,
                report,
            ) {
                Err(error) if error.is_stop() => {
                    report.warnings.push("there was no time left for the duals".into())
                }
                result => result?,
            }
        }
        if self.all {
            add_optima(model, mip, outcome, self.max_solutions.map(|most| most as usize), options, report)?;
        }
        if self.why && outcome.status() == Status::Infeasible {
            add_conflict(model, options, report)?;
        }
        Ok(())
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
    Ok(Solved { outcome, bound, relaxation: bound, nodes: 0 })
}

fn output(loaded: &Loaded, values: &[f64], options: &Options) -> Result<Output> {
    let Some(program) = loaded.program() else { return Ok(Output::default()) };
    let is_late = options.control.check("writing").is_err();
    let control = if is_late { Control::default().within(Some(OVERTIME)) } else { options.control.clone() };
    program.output(values, &Options { control, ..options.clone() }).or_else(|error| match error.is_stop() {
        true => Ok(Output {
            warnings: vec![crate::Error::invalid("the output statements were stopped")],
            ..Output::default()
        }),
        false => Err(error),
    })
}

/// A table that is cut short for the terminal.
fn listing(rows: Vec<Vec<String>>) -> String {
    let rest = rows.len().saturating_sub(MOST_LISTED);
    aligned(&rows[..rows.len() - rest])
        + &if rest > 0 { format!("... and {rest} more; --json has them all\n") } else { String::new() }
}

fn add_duals(
    model: &Model,
    lp: &Mip,
    integers_fixed: bool,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let found = prices(model, lp, options)?;
    if integers_fixed {
        report.text += "\nThese are for the LP that is left with the integer variables fixed.\n";
    }
    for (head, prices) in [
        (["constraint", "dual", "right side"], &found.constraints),
        (["variable", "reduced cost", "cost"], &found.variables),
    ] {
        let line = |price: &Price| {
            row![
                price.name,
                number(price.price),
                number(price.number),
                number(price.range[0]),
                number(price.range[1])
            ]
        };
        let rows =
            [row![head[0], head[1], head[2], "valid from", "to"]].into_iter().chain(prices.iter().map(line));
        report.text += &format!("\n{}", listing(rows.collect()));
    }
    let by_name = |prices: &[Price], value: fn(&Price) -> Value| {
        object(prices.iter().map(|price| (price.name.clone(), value(price))))
    };
    let (price, range) = (|price: &Price| json!(price.price), |price: &Price| json!(price.range));
    report.extend(json!({
        "duals": by_name(&found.constraints, price),
        "reduced_costs": by_name(&found.variables, price),
        "ranges": {"right_sides": by_name(&found.constraints, range), "costs": by_name(&found.variables, range)},
        "integers_fixed": integers_fixed,
    }));
    Ok(())
}

fn add_optima(
    model: &Model,
    mip: &Mip,
    outcome: &Outcome,
    most: Option<usize>,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let Outcome::Optimal(first) = outcome else {
        report.extend(json!({"solutions": [], "complete": outcome.status().is_proved()}));
        return Ok(());
    };
    let found = optima(model, mip, first.clone(), most, options)?;
    let ending = if found.complete { "and no more" } else { "and there may be more" };
    report.text += &format!("\n{}, {ending}:\n", counted(found.solutions.len(), "optimal solution"));
    let lines = (1..).zip(&found.solutions).map(|(count, solution)| {
        row![format!("{count}."), assignment(named_values(model, &solution.values), 30)]
    });
    report.text += &listing(lines.collect());
    if !found.complete && most != Some(found.solutions.len()) {
        report.exit = Exit::Undecided;
    }
    let solutions: Vec<_> =
        found.solutions.iter().map(|solution| object(named_values(model, &solution.values))).collect();
    report.extend(json!({"solutions": solutions, "complete": found.complete}));
    Ok(())
}

fn add_conflict(model: &Model, options: &Options, report: &mut Report) -> Result<()> {
    let found = conflict(model, options)?;
    let names = |indices: &[usize]| {
        indices.iter().map(|&index| model.constraint_names.get(index)).collect::<Vec<_>>()
    };
    let is_empty =
        |index: &usize| model.domains[*index].rounded().lower > model.domains[*index].rounded().upper;
    let empty: Vec<_> =
        (0..model.domains.len()).filter(is_empty).map(|index| model.variable_names.get(index)).collect();
    report.text += &match found.minimal {
        _ if !empty.is_empty() => {
            format!("\nThe declared bounds leave no value for {}.\n", some_of(&empty, 5))
        }
        true => "\nThese cannot hold together within the declared bounds, and can if any one is dropped:\n"
            .to_owned(),
        false => "\nThese cannot hold together; time ran out before the list was as short as it can be:\n"
            .to_owned(),
    };
    let line = |&index: &usize| {
        let text = model
            .source
            .as_ref()
            .zip(model.constraint_names.span(index))
            .map_or("", |(source, span)| source.slice(span));
        let remark =
            if found.for_bounds.contains(&index) { "(kept for a bound that it implies)" } else { "" };
        row![
            format!("  {}", model.constraint_names.get(index)),
            abridged(text.split_once(':').map_or("", |parts| parts.1), 70),
            remark
        ]
    };
    report.text += &listing(found.constraints.iter().map(line).collect());
    report.extend(json!({"conflict": names(&found.constraints), "kept_for_bounds": names(&found.for_bounds), "empty_bounds": empty, "minimal": found.minimal}));
    Ok(())
}
