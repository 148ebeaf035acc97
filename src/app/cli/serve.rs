//! `serve`: starts the workbench, and says where it is.

use serde::Serialize;

use super::context::Context;
use super::reply::{Form, Reply, note, print};
use crate::app::web;
use crate::base::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The port on this computer; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7171)]
    port: u16,
}

#[derive(Serialize)]
struct Ended {}

impl Args {
    pub fn run(self, context: &Context) -> Result<Reply> {
        let announce = |address: &str| {
            let line = format!("The workbench is at {address} (Ctrl-C ends it)");
            match context.form {
                Form::Json => note(&line),
                Form::Text => _ = print(&(line + "\n")),
            }
        };
        web::serve(self.port, context.options.clone(), announce).map_err(|error| {
            Error::invalid(format!("cannot serve on port {}: {error}", self.port))
                .advise("choose another with --port")
        })?;
        Ok(context.form.done(&Ended {}, String::new, &[]))
    }
}
