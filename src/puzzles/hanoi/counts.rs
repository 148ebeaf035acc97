//! Counts the recursion's moves, and finds one by its number, without making them.
//!
//! The number of moves about triples with each disk, so all of this works on the scripts alone.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::Lift;
use super::recursion::{Recursion, Stage};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, ErrorKind, Result};

/// For every colouring the totals satisfy the recurrence of (x − 1)² (x − 3) (x³ − x − 2):
/// x⁶ = 5x⁵ − 6x⁴ − 3x² + 11x − 6. These are the coefficients from x⁰ up.
const RECURRENCE: [i32; 6] = [-6, 11, -3, 0, -6, 5];
/// The recurrence is started from this many disks, clear of the small cases.
const SETTLED: u32 = 8;
const MOST_BITS_OF_MOVE_NUMBER: usize = 7000;

/// How often each disk moves, largest first: each task at a level hands its share to the tasks
/// below.
pub fn per_disk(recursion: &Recursion, disks: u32) -> Vec<UBig> {
    let mut calls = vec![UBig::ZERO; recursion.scripts.len()];
    calls[0] = UBig::ONE;
    let mut per_disk = Vec::with_capacity(disks as usize);
    for _ in 0..disks {
        let mut moves = UBig::ZERO;
        let mut calls_below = vec![UBig::ZERO; calls.len()];
        for (script, times) in recursion.scripts.iter().zip(&calls) {
            for &stage in script {
                match stage {
                    Stage::Move(..) => moves += times,
                    Stage::Task(task) => calls_below[task] += times,
                }
            }
        }
        per_disk.push(moves);
        calls = calls_below;
    }
    per_disk
}

/// The total, in a logarithmic number of multiplications: xⁿ modulo the recurrence weights six
/// known totals.
pub fn total(recursion: &Recursion, disks: u32, control: &Control) -> Result<UBig> {
    let summed = |disks: u32| per_disk(recursion, disks).iter().sum::<UBig>();
    let Some(exponent) = disks.checked_sub(SETTLED) else { return Ok(summed(disks)) };
    let weights = power_of_x(exponent, control)?;
    let total: IBig =
        (SETTLED..).zip(weights).map(|(disks, weight)| weight * IBig::from(summed(disks))).sum();
    let (_, magnitude) = total.into_parts();
    Ok(magnitude)
}

/// The coefficients of a power of x modulo the recurrence, from x⁰ up, by repeated squaring.
fn power_of_x(exponent: u32, control: &Control) -> Result<Vec<IBig>> {
    let mut power = vec![IBig::ONE];
    let bits = u32::BITS - exponent.leading_zeros();
    for bit in (0..bits).rev() {
        power = squared(&power, control)?;
        if (exponent >> bit) & 1 == 1 {
            // Times x.
            power.insert(0, IBig::ZERO);
        }
        reduce(&mut power);
    }
    Ok(power)
}

fn squared(polynomial: &[IBig], control: &Control) -> Result<Vec<IBig>> {
    let mut square = vec![IBig::ZERO; 2 * polynomial.len() - 1];
    for (i, a) in polynomial.iter().enumerate() {
        for (j, b) in polynomial[..=i].iter().enumerate() {
            control.check("counting")?;
            let product: IBig = a * b;
            // The product of two different terms occurs twice.
            square[i + j] += if i == j { product } else { product << 1_usize };
        }
    }
    Ok(square)
}

/// Replaces each power from x⁶ up by lower ones, highest first.
fn reduce(polynomial: &mut Vec<IBig>) {
    while polynomial.len() > RECURRENCE.len() {
        let top = polynomial.pop().unwrap_or_default();
        let lowest = polynomial.len() - RECURRENCE.len();
        for (coefficient, factor) in polynomial[lowest..].iter_mut().zip(RECURRENCE) {
            *coefficient += &top * factor;
        }
    }
}

/// The move with this number, from 1.
pub fn nth_move(recursion: &Recursion, disks: u32, number: &UBig) -> Result<Lift> {
    if number.bit_len() > MOST_BITS_OF_MOVE_NUMBER {
        let message = "past the limit of 2100 digits in a move's number";
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    if let Some(lift) = find_move(recursion, disks, number) {
        return Ok(lift);
    }
    let total = Count(total(recursion, disks, &Control::default())?);
    Err(Error::invalid(format!(
        "there is no move {}: the moves are numbered from 1 to {}",
        Count(number.clone()).brief(),
        total.brief()
    )))
}

/// Goes from the largest disk to ever smaller ones, each time into the stage that holds the move.
fn find_move(recursion: &Recursion, disks: u32, number: &UBig) -> Option<Lift> {
    if number.is_zero() {
        return None;
    }
    // k disks take at least 2ᵏ − 1 moves, so above this height the move lies in each task's first
    // part.
    let height = (disks as usize).min(number.bit_len() + 1);
    let lengths = task_lengths(recursion, height);
    let mut task = 0;
    let mut rest = number.clone();
    for disk in 1..=disks {
        let script: &[Stage] = &recursion.scripts[task];
        let stage = match lengths.get((disks - disk) as usize) {
            Some(below) => stage_holding(script, below, &mut rest)?,
            None => *script.first()?,
        };
        match stage {
            Stage::Move(from, to) => return Some(Lift { disk: Some(disk), from, to }),
            Stage::Task(smaller) => task = smaller,
        }
    }
    None
}

/// The stage that holds a script's move `number`, which becomes its number within that stage.
fn stage_holding(script: &[Stage], below: &[UBig], number: &mut UBig) -> Option<Stage> {
    for &stage in script {
        let length = stage_length(stage, below);
        if length >= *number {
            return Some(stage);
        }
        *number -= length;
    }
    None
}

/// The number of moves in each task, for towers of 0 to `height` disks.
fn task_lengths(recursion: &Recursion, height: usize) -> Vec<Vec<UBig>> {
    let mut lengths = vec![vec![UBig::ZERO; recursion.scripts.len()]];
    for level in 0..height {
        let below = &lengths[level];
        let next = recursion.scripts.iter().map(|script| script_length(script, below)).collect();
        lengths.push(next);
    }
    lengths
}

fn script_length(script: &[Stage], below: &[UBig]) -> UBig {
    script.iter().map(|&stage| stage_length(stage, below)).sum()
}

/// `below` has the length of each task with one disk fewer.
fn stage_length(stage: Stage, below: &[UBig]) -> UBig {
    match stage {
        Stage::Move(..) => UBig::ONE,
        Stage::Task(task) => below[task].clone(),
    }
}
