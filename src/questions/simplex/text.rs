//! The steps of the simplex method for a terminal.

use super::Simplex;
use super::method::Ending;
use crate::base::remedy::Wording;
use crate::questions::lp::spell::Notation;
use crate::render::report::display_as_text;
use crate::render::table::aligned;
use crate::render::{Conclusion, Present};

display_as_text!(Simplex);

impl Present for Simplex {
    fn text(&self, _: Wording) -> String {
        let mut text = format!("{}\n\n{}\n", self.headline(), self.opening().join("\n"));
        for number in 0..self.steps.len() {
            let table = aligned(&self.cells(number, Notation::Text, |pivot| format!("[{pivot}]")));
            text += &format!(
                "\n{}\n{table}\n{}\n",
                self.title(number),
                self.remarks(number).join("\n")
            );
        }
        text
    }

    fn conclusion(&self) -> Conclusion {
        if matches!(self.ending, Ending::Mistake(_)) {
            Conclusion::No
        } else {
            self.status().into()
        }
    }
}
