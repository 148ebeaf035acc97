//! A puzzle's parameters as arguments of a command, and what was typed for them as [`Arguments`].

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::files::Files;
use crate::base::error::Result;
use crate::puzzles::{Arguments, Parameter, ParameterKind, Puzzle};

pub fn argument(parameter: &Parameter) -> Arg {
    let name = parameter.name;
    let plain = Arg::new(name).help(parameter.help).value_name(name.to_uppercase());
    let mut argument = match parameter.kind {
        ParameterKind::Size { .. } => plain,
        ParameterKind::Variant { .. } => plain.long(name),
        ParameterKind::Text { form } => plain.long(name).value_name(form),
        ParameterKind::OneOf(words) => {
            plain.long(name).value_parser(PossibleValuesParser::new(words))
        }
        ParameterKind::Switch => {
            Arg::new(name).long(name).help(parameter.help).action(ArgAction::SetTrue)
        }
        ParameterKind::Picture => {
            let help =
                format!("{}: a file, a bundled picture's name, or - for stdin", parameter.help);
            plain.long(name).help(help).value_name("FILE").value_parser(value_parser!(PathBuf))
        }
    };
    if let Some(default) = parameter.default() {
        argument = argument.default_value(default);
    }
    if let Some(other) = parameter.needs {
        argument = argument.requires(other);
    }
    argument.conflicts_with_all(parameter.excludes)
}

/// Pictures are read here. What was not typed is left to its default.
pub fn typed<'p>(
    parameters: impl IntoIterator<Item = &'p Parameter>,
    matches: &ArgMatches,
    files: &mut Files,
) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    for &Parameter { name, ref kind, .. } in parameters {
        if matches.value_source(name) != Some(ValueSource::CommandLine) {
            continue;
        }
        let value = matches.get_raw(name).into_iter().flatten().next().unwrap_or_default();
        arguments = match kind {
            ParameterKind::Switch => arguments.switch(name),
            ParameterKind::Picture => arguments.picture(name, files.source(value.as_ref())?),
            _ => arguments.set(name, value.to_string_lossy()),
        };
    }
    Ok(arguments)
}

/// The formulations of all puzzles. One that a puzzle lacks gets an error that lists its own.
pub fn formulations() -> PossibleValuesParser {
    let mut names = Vec::new();
    for name in Puzzle::all().flat_map(Puzzle::formulations) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    PossibleValuesParser::new(names)
}
