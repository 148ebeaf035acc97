//! Groups the outer model's rows into blocks that share no helper, so that each can be checked
//! alone.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::diff::projection::without;
use crate::base::tolerance::{ROUNDING, is_short};
use crate::reformulate::Linear;

/// Inequalities `... <= 0` over the outer columns, and the helpers that link them.
#[derive(Default)]
pub struct Block {
    pub rows: Vec<Linear>,
    pub helpers: Vec<u32>,
    /// What eliminating helpers may leave in a constant.
    pub rounding: f64,
}

impl Block {
    /// The blocks with the fewest helpers come first.
    pub fn group(rows: &[Linear], is_helper: impl Fn(u32) -> bool) -> Vec<Block> {
        let mut rows_of = rows_by_helper(rows, is_helper);
        let mut blocks = Vec::new();
        let mut taken = vec![false; rows.len()];
        for first in 0..rows.len() {
            let mut block = Block::default();
            let mut pending = vec![first];
            while let Some(row) = pending.pop() {
                if taken[row] {
                    continue;
                }
                taken[row] = true;
                block.rows.push(rows[row].clone());
                for &(column, _) in &rows[row].terms {
                    // Removing a helper's entry means that it is followed only once.
                    if let Some(linked) = rows_of.remove(&column) {
                        block.helpers.push(column);
                        pending.extend(linked);
                    }
                }
            }
            if !block.rows.is_empty() {
                blocks.push(Block { rounding: block.own_rounding(), ..block });
            }
        }
        blocks.sort_by_key(|block| block.helpers.len());
        blocks
    }

    /// The same condition without the continuous helpers that go at no cost in rows, such as one
    /// that is only ever pushed up. What they linked falls apart.
    pub fn split(self, may_go: impl Fn(u32) -> bool) -> Vec<Block> {
        let Block { mut rows, helpers, rounding } = self;
        let mut kept = FxHashSet::default();
        for helper in helpers {
            match may_go(helper).then(|| without(&rows, helper)).flatten() {
                Some(fewer) => rows = fewer,
                None => _ = kept.insert(helper),
            }
        }
        let inheriting = |block: Block| Block { rounding: block.rounding.max(rounding), ..block };
        Block::group(&rows, |column| kept.contains(&column)).into_iter().map(inheriting).collect()
    }

    /// Short decimals come through unharmed.
    fn own_rounding(&self) -> f64 {
        if self.helpers.is_empty() {
            return 0.0;
        }
        let rows = self.rows.iter();
        let numbers =
            rows.flat_map(|row| row.terms.iter().map(|term| term.1).chain([row.constant]));
        ROUNDING * numbers.filter(|&number| !is_short(number)).map(f64::abs).fold(0.0, f64::max)
    }
}

/// The indices of the rows that each helper stands in.
fn rows_by_helper(rows: &[Linear], is_helper: impl Fn(u32) -> bool) -> FxHashMap<u32, Vec<usize>> {
    let mut rows_of = FxHashMap::<u32, Vec<usize>>::default();
    for (index, row) in rows.iter().enumerate() {
        for &(column, _) in &row.terms {
            if is_helper(column) {
                rows_of.entry(column).or_default().push(index);
            }
        }
    }
    rows_of
}
