//! Counts the recursion's moves, and finds one by its number, without making them.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::Lift;
use super::recursion::{Recursion, Stage};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::puzzles::Count;

/// For every colouring the totals satisfy the recurrence of (x − 1)² (x − 3) (x³ − x − 2):
/// x⁶ = 5x⁵ − 6x⁴ − 3x² + 11x − 6. These are the coefficients from x⁰ up.
const RECURRENCE: [i32; 6] = [-6, 11, -3, 0, -6, 5];
/// The recurrence is started from this many disks, clear of the small cases.
const SETTLED: u32 = 8;
const MOST_BITS_OF_MOVE_NUMBER: usize = 7000;

/// How often each disk moves, largest first: each task at a level hands its share to the tasks below.
pub fn per_disk(recursion: &Recursion, disks: u32) -> Vec<UBig> {
    let mut calls = vec![UBig::ZERO; recursion.scripts.len()];
    calls[0] = UBig::ONE;
    let level = |_| {
        let (mut moves, mut below) = (UBig::ZERO, vec![UBig::ZERO; calls.len()]);
        for (script, times) in recursion.scripts.iter().zip(&calls) {
            script.iter().for_each(|stage| {
                *(if let Stage::Task(task) = stage { &mut below[*task] } else { &mut moves }) += times
            });
        }
        calls = below;
        moves
    };
    (0..disks).map(level).collect()
}

/// The total, in a logarithmic number of multiplications: xⁿ modulo the recurrence weights six known totals.
pub fn total(recursion: &Recursion, disks: u32, control: &Control) -> Result<UBig> {
    let summed = |disks: u32| per_disk(recursion, disks).iter().sum::<UBig>();
    let Some(exponent) = disks.checked_sub(SETTLED) else { return Ok(summed(disks)) };
    let mut power = vec![IBig::ONE];
    for bit in (0..u32::BITS - exponent.leading_zeros()).rev() {
        let shift = (exponent >> bit & 1) as usize;
        let mut square = vec![IBig::ZERO; 2 * power.len() - 1 + shift];
        for (i, a) in power.iter().enumerate() {
            for (j, b) in power.iter().enumerate().take(i + 1) {
                control.check("counting")?;
                square[i + j + shift] += (a * b) << usize::from(i != j);
            }
        }
        while square.len() > RECURRENCE.len() {
            let (top, from) = (square.pop().unwrap_or_default(), square.len() - RECURRENCE.len());
            square[from..]
                .iter_mut()
                .zip(RECURRENCE)
                .for_each(|(coefficient, factor)| *coefficient += &top * factor);
        }
        power = square;
    }
    let total: IBig = (SETTLED..).zip(power).map(|(disks, weight)| weight * IBig::from(summed(disks))).sum();
    Ok(total.into_parts().1)
}

pub fn nth_move(recursion: &Recursion, disks: u32, number: &UBig) -> Result<Lift> {
    if number.bit_len() > MOST_BITS_OF_MOVE_NUMBER {
        return Err(Error::new(ErrorKind::TooLarge, "past the limit of 2100 digits in a move's number"));
    }
    // k disks take at least 2ᵏ − 1 moves, so above this height the move lies in each task's first part.
    let height = (disks as usize).min(number.bit_len() + 1);
    let mut lengths = vec![vec![UBig::ZERO; recursion.scripts.len()]];
    let length = |stage: &Stage, below: &[UBig]| {
        if let Stage::Task(task) = stage { below[*task].clone() } else { UBig::ONE }
    };
    for level in 0..height {
        lengths.push(
            recursion
                .scripts
                .iter()
                .map(|script| script.iter().map(|stage| length(stage, &lengths[level])).sum())
                .collect(),
        );
    }
    let (mut task, mut rest) = (0, number.clone());
    for disk in (1..=disks).filter(|_| !number.is_zero()) {
        let mut stages = recursion.scripts[task].iter();
        let holds_move =
            |stage: &&Stage| match lengths.get((disks - disk) as usize).map(|below| length(stage, below)) {
                Some(length) if length < rest => {
                    rest -= length;
                    false
                }
                _ => true,
            };
        match stages.find(holds_move) {
            Some(&Stage::Move(from, to)) => return Ok(Lift { disk: Some(disk), from, to }),
            Some(&Stage::Task(smaller)) => task = smaller,
            None => break,
        }
    }
    let total = Count(total(recursion, disks, &Control::default())?);
    Err(Error::invalid(format!(
        "there is no move {}: the moves are numbered from 1 to {}",
        Count(number.clone()).brief(),
        total.brief()
    )))
}
