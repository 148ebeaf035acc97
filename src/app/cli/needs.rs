//! A model in, the sets and tables that data can fill out. The Python package asks this.

use std::path::Path;

use serde::Serialize;

use super::context::Context;
use super::reply::Reply;
use crate::base::error::Result;
use crate::input::lang::{Declared, data_names};

#[derive(Serialize)]
struct Needs {
    names: Vec<Declared>,
}

pub fn run(model: &Path, context: &mut Context) -> Result<Reply> {
    let names = data_names(&context.files.source(model)?, &context.options)?;
    Ok(context.form.done(&Needs { names }, String::new, &[]))
}
