//! Every tolerance, with its name and its reason. The tests hold each to the others.
//!
//! A verdict forgives two things: rounding error, which only numbers that are not whole can carry,
//! and [`ABSOLUTE`] where a continuous variable takes part. Nothing else grows with the numbers, so
//! 0.01 is seen at 1e9.

mod measured;
mod rounding;

pub use measured::Measured;
pub use rounding::{
    common_denominator, convergents, difference, is_short, is_whole, lost_in_sum, lost_units,
    snapped, sum, without_noise,
};

// Verification

/// What a comparison with continuous variables may be off by. It shrinks with their coefficients
/// below 1.
pub const ABSOLUTE: f64 = 1e-6;
/// The relative error of a number that was typed, or computed in a few steps.
pub const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// No more than this share of an epsilon is forgiven, so that a difference of one is never taken
/// for none.
pub const SLACK_PER_EPSILON: f64 = 0.9;
/// What a cancellation has left is read as a simple fraction, if only this share of all numbers
/// would pass for one.
const BY_CHANCE: f64 = 1e-4;

/// Values move in steps if their numbers are fractions over a common denominator of at most this.
pub const STEPS_PER_UNIT: f64 = 4e6;

// Data

/// A subscript or a count may be this far from whole, since roots and powers round by more than
/// [`ROUNDING`].
pub const WHOLE_IN_DATA: f64 = 1e-9;
/// A conjecture holds if it is this close to the optimum, for the same reason.
pub const CONJECTURE_MATCHES: f64 = WHOLE_IN_DATA;
/// A value from the FFT that is farther than this from whole shows that doubles did not suffice.
pub const WHOLE_AFTER_FFT: f64 = 0.01;
/// An implied bound replaces the last one if it is tighter by this share. Else two rows could trade
/// ever smaller gains without end.
pub const LEAST_TIGHTENING: f64 = 1e-9;

// What a solver is given

/// HiGHS reads a bound or a right side from here on as infinite.
pub const SOLVER_INFINITY: f64 = 1e20;
/// HiGHS drops a coefficient of 1e-9. This keeps clear of that.
pub const SMALLEST_COEFFICIENT: f64 = 2e-9;
/// HiGHS refuses a coefficient from here on.
pub const LARGEST_COEFFICIENT: f64 = 1e15;
/// A row is scaled up until it has no coefficient below this, which is clear of
/// [`SMALLEST_COEFFICIENT`].
pub const SCALED_COEFFICIENT: f64 = 1e-7;
/// A row or an objective with numbers below this is scaled up, or the solver's absolute tolerance
/// would be a large share of it.
pub const SMALL_NUMBERS: f64 = 0.05;
/// A row in a larger unit keeps no number below this, so that the solver's tolerance stays far from
/// all of them.
pub const SMALLEST_IN_LARGER_UNITS: f64 = 0.01;
/// What rows and integers may be off by in a careful run of HiGHS.
pub const TIGHT_PRIMAL: f64 = 1e-9;
/// Likewise for the duals. It is the least that HiGHS takes.
pub const TIGHT_DUAL: f64 = 1e-10;
/// An integer may be so far from whole that an M lets through this share of the least amount that
/// it switches.
pub const LEAK_SHARE: f64 = 0.01;

// What a solver returns

/// How far a solver's bound may lie from an optimum. Its own points drift by [`ABSOLUTE`] in
/// several rows.
pub const SOLVER_GAP: f64 = 1e-5;
/// Two engines' optima agree within this share, and [`SOLVER_GAP`], if either has
/// fractions.
pub const ENGINES_AGREE: f64 = 1e-7;
/// The relative error of a value that a solver got by solving a system of equations.
pub const SOLVER_ROUNDING: f64 = 1e-13;
/// A reduced cost or a ray's slope below this share of its terms is what rounding left of a zero.
pub const CANCELLED: f64 = 1e-11;
/// A ray comes from a system of equations, and may break a row by this many times its rounding
/// error.
pub const RAY_ROUNDING: f64 = 16.0;
/// A value of an LP this close to a whole number is rounded, and the point is then verified.
pub const NEARLY_WHOLE: f64 = 1e-6;
/// The share of a bound that rows broken within the tolerance can account for.
pub const DRIFT: f64 = 1e-4;

// Other questions

/// What an objective of higher priority first gives up beside its rounding error, if no point has
/// its optimum.
pub const HELD_OBJECTIVE: f64 = 1e-9;
/// `diff` looks for points that break a row over continuous variables by this much: clear of
/// [`ABSOLUTE`].
pub const DIFF_MARGIN: f64 = 1e-5;
/// `diff`'s margin, as a share of an epsilon. It is more than half, so that a point on one model's
/// border is not taken for a gap in the other.
pub const MARGIN_PER_EPSILON: f64 = 0.6;
/// Rows that rounding has blurred by less than this count as exact.
pub const NEGLIGIBLE_BLUR: f64 = ABSOLUTE / 1e3;
/// Rows that rounding has blurred by more than this are never called equivalent.
pub const WIDEST_BLUR: f64 = 1e-3;
/// Bounds on a helper that are this close at a point count as equally tight.
pub const EQUALLY_TIGHT: f64 = 1e-9;
/// What `diff` and `cut` try in turn for a strict comparison, if no epsilon is given.
pub const FALLBACK_EPSILONS: [f64; 3] = [1e-4, 1e-3, 1e-2];
/// Where an inequality can be broken without end, `cut` asks for 1 and this share of its constant.
pub const CLEAR_VIOLATION: f64 = 1e-3;
/// Another optimum leaves a row over continuous variables by this much: far above the solver's
/// tolerance, and far below the step of an integer.
pub const LEEWAY: f64 = 0.01;
/// `tree` tells this many fractions apart, so that a tie does not rest on the LP's last digits.
pub const FRACTIONS_PER_UNIT: f64 = 1e9;

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is at least twice the one before it.
    fn assert_clear_steps(chain: &[f64]) {
        for pair in chain.windows(2) {
            assert!(2.0 * pair[0] <= pair[1], "{} is not clear of {}", pair[1], pair[0]);
        }
    }

    #[test]
    fn noise_is_never_taken_for_a_difference() {
        let noise = [RAY_ROUNDING * ROUNDING, SOLVER_ROUNDING, CANCELLED];
        for floor in [WHOLE_IN_DATA, CONJECTURE_MATCHES, LEAST_TIGHTENING, EQUALLY_TIGHT] {
            assert_clear_steps(&[&noise[..], &[floor, ABSOLUTE]].concat());
        }
        assert_clear_steps(&[SOLVER_ROUNDING, TIGHT_PRIMAL, ENGINES_AGREE]);
        assert_clear_steps(&[CANCELLED, 1.0 / FRACTIONS_PER_UNIT, NEARLY_WHOLE]);
    }

    #[test]
    fn a_careful_solver_is_stricter_than_verification() {
        assert_clear_steps(&[TIGHT_DUAL, TIGHT_PRIMAL, ABSOLUTE, SOLVER_GAP, DRIFT]);
    }

    #[test]
    fn what_is_looked_for_cannot_pass_verification_as_nothing() {
        assert_clear_steps(&[NEGLIGIBLE_BLUR, ABSOLUTE, DIFF_MARGIN, WIDEST_BLUR]);
        assert_clear_steps(&[&[DIFF_MARGIN][..], &FALLBACK_EPSILONS].concat());
        for amount in [LEEWAY, CLEAR_VIOLATION, SMALLEST_IN_LARGER_UNITS, SMALL_NUMBERS] {
            assert_clear_steps(&[100.0 * ABSOLUTE, amount]);
        }
    }

    #[test]
    fn no_share_reaches_the_next_value() {
        assert!([0.5, MARGIN_PER_EPSILON, SLACK_PER_EPSILON, 1.0].is_sorted_by(|a, b| a < b));
        for share in [BY_CHANCE, WHOLE_AFTER_FFT, LEAK_SHARE, LEEWAY] {
            assert_clear_steps(&[10.0 * share, 0.5]);
        }
    }

    #[test]
    fn scaling_ends_within_what_the_solver_takes() {
        let sizes =
            [SMALLEST_COEFFICIENT, SCALED_COEFFICIENT, LARGEST_COEFFICIENT, SOLVER_INFINITY];
        assert_clear_steps(&sizes);
    }
}
