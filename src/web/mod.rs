//! Pages and the local server. Every asset is embedded, and maud escapes every text.

pub mod game;
pub mod pages;
pub mod server;

const STYLE: &str = include_str!("assets/style.css");
