//! Prepares a MIP for other programs: names that they all accept, each used once.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Format;
use crate::model::{Domain, Model, Part};
use crate::reformulate::{Linear, Mip, Origin, RowSense};

/// CBC takes 100 characters, and a suffix may follow.
const LONGEST: usize = 88;
const KEYWORDS: &str = "bin binaries binary bound bounds end free gen general generals inf infinity int integer integers lazy \
    max maximise maximize maximum min minimise minimize minimum pwl s.t. semi semis sos sos1 sos2 st st. subject such";
/// HiGHS takes these for the name of a vector or a section, wherever they stand.
const MPS_KEYWORDS: &str = "marker bnd rhs name objsense qsection qcmatrix csection";

/// What each byte of a name is written as.
const PORTABLE: [u8; 256] = {
    let (mut table, mut byte) = ([b'_'; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'[' | b'(' => b'(',
            b']' | b')' => b')',
            b'-' => b'~',
            _ if byte.is_ascii_alphanumeric() || matches!(byte, b',' | b'.' | b'#' | b'~') => byte,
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
        &self.text[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[index]]
    }

    fn of(count: usize, format: Format, mut write: impl FnMut(usize, &mut String)) -> Self {
        let (mut list, mut name) = (Self::default(), String::new());
        for index in 0..count {
            name.clear();
            write(index, &mut name);
            push_portable(&name, format, &mut list.text);
            list.ends.push(list.text.len());
        }
        // Sorting finds a repeat far sooner than a hash table of this size does.
        let mut hashes: Vec<u64> = (0..count).map(|index| FxBuildHasher.hash_one(list.get(index))).collect();
        hashes.sort_unstable();
        if hashes.is_sorted_by(|a, b| a < b) { list } else { list.without_repeats() }
    }

    fn without_repeats(&self) -> Self {
        // Equal hashes of different names only cost a needless suffix.
        let (mut list, mut taken) = (Self::default(), FxHashSet::default());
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
    if is_reserved(name, format) || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        out.push('_');
    }
    // One byte stands for each character: those that continue a character are dropped.
    let bytes = name.bytes().filter(|byte| byte & 0xc0 != 0x80).take(LONGEST);
    bytes.for_each(|byte| out.push(char::from(PORTABLE[usize::from(byte)] & 0x7f)));
}

fn is_reserved(name: &str, format: Format) -> bool {
    let is_among = |keywords: &str| {
        name.len() <= 8
            && !name.ends_with(']')
            && keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name))
    };
    let starts = |prefix: &str| name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    is_among(KEYWORDS)
        || match format {
            // CPLEX takes `e`, `ee` and `e1` for an exponent, and HiGHS the start of `inflow` or `nano` for a number.
            Format::Lp => {
                matches!(name.as_bytes(), [b'e' | b'E'] | [b'e' | b'E', b'0'..=b'9' | b'e' | b'E', ..])
                    || starts("inf")
                    || starts("nan")
            }
            Format::Mps => is_among(MPS_KEYWORDS),
        }
}

/// GLPK takes no constant in the objective, no empty section, and no bounds that cross. A column fixed at 1
/// and extra rows stand in for them.
pub fn portable(model: &Model, original: &Mip, format: Format) -> (Mip, Names) {
    let (mut mip, size) = (original.clone(), original.size());

    if mip.objective.constant != 0.0 || mip.columns.is_empty() || size.rows == 0 {
        let constant = std::mem::take(&mut mip.objective.constant);
        mip.objective.terms.push((size.columns as u32, constant));
        mip.columns.push(Domain::continuous(1.0, 1.0));
        if size.rows == 0 {
            mip.add_row(&Linear::column(size.columns as u32), RowSense::Ge, Origin::EXTRA);
        }
    }
    for (column, domain) in
        original.columns.iter().enumerate().filter(|(_, domain)| domain.lower > domain.upper)
    {
        mip.add_row(&Linear::column(column as u32).shifted(-domain.upper), RowSense::Le, Origin::EXTRA);
        mip.columns[column].upper = domain.lower;
    }
    let column_names = || {
        NameList::of(mip.columns.len(), format, |column, name| {
            if column < size.columns {
                original.write_column_name(model, column, name)
            } else {
                name.push_str("_one")
            }
        })
    };
    let row_names = || {
        NameList::of(mip.size().rows + 1, format, |row, name| {
            match (row < size.rows).then(|| mip.row(row).origin.part) {
                Some(Part::Constraint(index)) => model.constraint_names.write(index as usize, name),
                Some(Part::Objective) => _ = write!(name, "{}_row", model.part_name(Part::Objective)),
                None if row < mip.size().rows => name.push_str("_extra"),
                None => name.push_str(&model.part_name(Part::Objective)),
            }
        })
    };
    let (columns, rows) = rayon::join(column_names, row_names);
    (mip, Names { columns, rows })
}
