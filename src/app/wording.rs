//! How each front end writes its controls: `--epsilon 0.001` on the command line, `epsilon=0.001`
//! in Python, and the field Epsilon in the workbench.

use crate::base::remedy::Wording;
use crate::base::text::joined;

/// The Python package sets this in the environment.
pub const FOR_PYTHON: &str = "PUZZLEMIP_FOR_PYTHON";

pub const CONTROLS: Wording = Wording(workbench_control);

/// The package says so in the environment, which workers inherit.
pub fn is_called_by_python() -> bool {
    std::env::var_os(FOR_PYTHON).is_some()
}

pub fn for_the_caller() -> Wording {
    Wording(if is_called_by_python() { keyword } else { flag })
}

fn flag(name: &str, values: &[String]) -> String {
    if values.is_empty() {
        return format!("--{name}");
    }
    joined(values.iter().map(|value| format!("--{name} {}", quoted(value))), " ")
}

/// A student's name for a variable must stay one word when the marker pastes it into a shell.
fn quoted(word: &str) -> String {
    let is_plain =
        word.chars().all(|character| character.is_alphanumeric() || "_=.,-".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn keyword(name: &str, values: &[String]) -> String {
    let name = if name == "set" { "data".to_owned() } else { name.replace('-', "_") };
    let member = |pair: &String| match pair.split_once('=') {
        Some((key, "N" | "VALUE" | "FILE")) => format!("{key:?}: ..."),
        Some((key, value)) => format!("{key:?}: {value:?}"),
        None => format!("{pair:?}"),
    };
    match (&*name, values) {
        ("json", _) => "the result".to_owned(),
        ("why" | "strict", _) => format!("{name}=True"),
        (_, []) => name,
        (_, [value]) if value.parse::<f64>().is_ok() => format!("{name}={value}"),
        (_, [value]) if !value.contains('=') => format!("{name}={value:?}"),
        _ => format!("{name}={{{}}}", joined(values.iter().map(member), ", ")),
    }
}

fn workbench_control(name: &str, values: &[String]) -> String {
    match (name, values) {
        ("epsilon", []) => "Epsilon".to_owned(),
        ("epsilon" | "map", _) => {
            format!(
                "`{}` under {}",
                values.join(", "),
                if name == "map" { "Pairs" } else { "Epsilon" }
            )
        }
        ("data", []) | ("set", _) => "Add files or Paste, under Data".to_owned(),
        ("data", _) => "Fills, under Data".to_owned(),
        ("horizon", _) => format!("`{}` under Horizon", values.join(" ")),
        ("rounds", _) => "Rounds".to_owned(),
        ("on", _) => "Compare only".to_owned(),
        ("why", _) => "Solve without LP relaxation".to_owned(),
        ("json", _) => "Download CSV".to_owned(),
        _ => flag(name, values) + " on the command line",
    }
}
