//! A MIP in; out comes one that other programs can read, with names that they all accept, each
//! used once.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Format;
use crate::mip::problem::Origin;
use crate::mip::simplify::RowSense;
use crate::mip::{Linear, Mip};
use crate::model::{Domain, Model, Part};

/// CBC takes 100 characters, and a suffix may follow.
const LONGEST: usize = 88;
const KEYWORDS: &str = "bin binaries binary bound bounds end free gen general generals inf \
    infinity int integer integers lazy max maximise maximize maximum min minimise minimize \
    minimum pwl s.t. semi semis sos sos1 sos2 st st. subject such";
/// HiGHS takes these for the name of a vector or a section, wherever they stand.
const MPS_KEYWORDS: &str = "marker bnd rhs name objsense qsection qcmatrix csection";
const LONGEST_KEYWORD: usize = 8;

/// What each byte of a name is written as.
const PORTABLE: [u8; 256] = {
    let mut table = [b'_'; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'[' | b'(' => b'(',
            b']' | b')' => b')',
            b'-' => b'~',
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b',' | b'.' | b'#' | b'~' => byte,
            _ => b'_',
        };
        byte += 1;
    }
    table
};

/// Many names in one string.
#[derive(Default)]
pub struct NameList {
    text: String,
    ends: Vec<usize>,
}

pub struct Names {
    pub columns: NameList,
    /// The objective follows the rows.
    pub rows: NameList,
}

impl NameList {
    pub fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.text[start..self.ends[index]]
    }

    fn of(count: usize, format: Format, mut write: impl FnMut(usize, &mut String)) -> Self {
        let mut list = Self::default();
        let mut name = String::new();
        for index in 0..count {
            name.clear();
            write(index, &mut name);
            push_portable(&name, format, &mut list.text);
            list.ends.push(list.text.len());
        }
        // Sorting finds a repeat far sooner than a hash table of this size does.
        let mut hashes: Vec<u64> =
            (0..count).map(|index| FxBuildHasher.hash_one(list.get(index))).collect();
        hashes.sort_unstable();
        if hashes.is_sorted_by(|a, b| a < b) { list } else { list.without_repeats() }
    }

    fn without_repeats(&self) -> Self {
        // Equal hashes of different names only cost a needless suffix.
        let mut list = Self::default();
        let mut taken = FxHashSet::default();
        for index in 0..self.ends.len() {
            let start = list.text.len();
            list.text += self.get(index);
            while !taken.insert(FxBuildHasher.hash_one(&list.text[start..])) {
                _ = write!(list.text, "#{}", index + 1);
            }
            list.ends.push(list.text.len());
        }
        list
    }
}

/// `x[3,a b]` becomes `x(3,a_b)`.
fn push_portable(name: &str, format: Format, out: &mut String) {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if is_reserved(name, format) || !starts_well {
        out.push('_');
    }
    // One byte stands for each character.
    for byte in name.bytes().filter(|&byte| !continues_character(byte)).take(LONGEST) {
        // The mask changes nothing, but shows the compiler that this is ASCII.
        out.push(char::from(PORTABLE[usize::from(byte)] & 0x7f));
    }
}

/// In UTF-8, each byte of a character but the first starts with the bits 10.
fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn is_reserved(name: &str, format: Format) -> bool {
    if is_among(name, KEYWORDS) {
        return true;
    }
    match format {
        Format::Lp => looks_like_number(name),
        Format::Mps => is_among(name, MPS_KEYWORDS),
    }
}

fn is_among(name: &str, keywords: &str) -> bool {
    // The first two tests spare most names the search.
    name.len() <= LONGEST_KEYWORD
        && !name.ends_with(']')
        && keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name))
}

/// CPLEX takes `e`, `ee` and `e1` for an exponent, and HiGHS the start of `inflow` or `nano` for a
/// number.
fn looks_like_number(name: &str) -> bool {
    let is_exponent =
        matches!(name.as_bytes(), [b'e' | b'E'] | [b'e' | b'E', b'0'..=b'9' | b'e' | b'E', ..]);
    let starts = |prefix: &str| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    is_exponent || starts("inf") || starts("nan")
}

pub fn portable(model: &Model, original: &Mip, format: Format) -> (Mip, Names) {
    let mip = with_stand_ins(original);
    let size = mip.size();
    let (columns, rows) = rayon::join(
        || column_names(model, original, size.columns, format),
        || row_names(model, original, size.rows, format),
    );
    (mip, Names { columns, rows })
}

/// GLPK takes no constant in the objective, no empty section, and no bounds that cross. A column
/// fixed at 1 and extra rows stand in for them.
fn with_stand_ins(original: &Mip) -> Mip {
    let mut mip = original.clone();
    let size = original.size();
    if mip.objective.constant != 0.0 || mip.columns.is_empty() || size.rows == 0 {
        let one = size.columns as u32;
        let constant = std::mem::take(&mut mip.objective.constant);
        mip.objective.terms.push((one, constant));
        mip.columns.push(Domain::continuous(1.0, 1.0));
        if size.rows == 0 {
            mip.add_row(&Linear::column(one), RowSense::Ge, Origin::EXTRA);
        }
    }
    for (column, domain) in original.columns.iter().enumerate() {
        if domain.lower > domain.upper {
            let excess = Linear::column(column as u32).shifted(-domain.upper);
            mip.add_row(&excess, RowSense::Le, Origin::EXTRA);
            mip.columns[column].upper = domain.lower;
        }
    }
    mip
}

/// `count` includes the stand-in, if there is one.
fn column_names(model: &Model, original: &Mip, count: usize, format: Format) -> NameList {
    NameList::of(count, format, |column, name| {
        if column < original.columns.len() {
            original.write_column_name(model, column, name);
        } else {
            name.push_str("_one");
        }
    })
}

/// `count` includes the stand-ins, but not the objective, whose name comes last.
fn row_names(model: &Model, original: &Mip, count: usize, format: Format) -> NameList {
    let original_rows = original.size().rows;
    NameList::of(count + 1, format, |row, name| {
        if row < original_rows {
            write_row_name(model, original.row(row).origin.part, name);
        } else if row < count {
            name.push_str("_extra");
        } else {
            name.push_str(&model.part_name(Part::Objective));
        }
    })
}

fn write_row_name(model: &Model, part: Part, name: &mut String) {
    match part {
        Part::Constraint(index) => model.constraint_names.write(index as usize, name),
        Part::Objective => {
            name.push_str(&model.part_name(part));
            name.push_str("_row");
        }
    }
}
