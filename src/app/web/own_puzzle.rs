//! A puzzle file in the Models screen: its solution, and one turn of playing it.

use maud::{PreEscaped, html};

use super::bench::Shown;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::lang::Data;
use crate::puzzles::game::{Turn, View};
use crate::puzzles::{Instance, Request};
use crate::questions::Inputs;
use crate::render::Present;

const MOST_OFFERED: usize = 300;

pub fn solve(source: Source, data: &Data, options: &Options) -> Result<Shown> {
    let instance = Instance::load(source, data, options)?;
    let checked = instance.solve(&Request::new(), options)?;
    let inputs = Inputs { warnings: instance.warnings().to_vec(), ..Inputs::default() };
    let page = html! { (checked.markup(checked.film().ok().as_ref())) (inputs.markup()) };
    Ok(Shown::of(checked.text(options.wording), page, &inputs))
}

/// The page's script fills in the score, since only the first turn has the optimum.
pub fn play(source: Source, data: &Data, turn: &Turn, options: &Options) -> Result<Shown> {
    let instance = Instance::load(source, data, options)?;
    instance.check_drawable()?;
    let view = instance.inner.view(turn, options)?;
    let View { offered, hint, solved, length, cost, optimum, .. } = &view;
    let page = html! {
        div #own-game data-length=(length) data-cost=(cost)
            data-optimum=[optimum.as_ref()] data-solved[*solved] {
            p.rules { (view.rules) }
            figure.stage { (PreEscaped(&view.picture)) }
            p.answer.right[*solved] .score {}
            p.message { (remark(&view, turn)) }
            div.bar role="group" aria-label="The legal moves" {
                @for name in offered.iter().filter(|_| !solved).take(MOST_OFFERED) {
                    button.primary[hint.as_ref() == Some(name)] data-move=(name) { (name) }
                }
            }
            div.bar {
                button data-undo disabled[*length == 0] { "Undo" }
                button data-hint disabled[*solved] { "Hint" }
                button data-restart disabled[*length == 0] { "Restart" }
            }
        }
    };
    Ok(Shown::of(remark(&view, turn), page, &Inputs::default()))
}

fn remark(view: &View, turn: &Turn) -> String {
    match (&view.refused, &view.hint) {
        (Some(rule), _) => format!("Not allowed: {rule}."),
        _ if view.solved => String::new(),
        (_, Some(hint)) => format!("Hint: {hint} begins a cheapest way to finish."),
        _ if view.offered.is_empty() => {
            "No move is legal here. Undo a move, or restart.".to_owned()
        }
        _ if turn.hint => "The goal cannot be reached from here.".to_owned(),
        _ if view.offered.len() > MOST_OFFERED => {
            format!("These are the first {MOST_OFFERED} legal moves.")
        }
        _ => "Choose a move.".to_owned(),
    }
}
