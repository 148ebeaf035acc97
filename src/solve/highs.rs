//! HiGHS. good_lp states the problem; the rest goes through the C interface, because good_lp's own `solve`
//! merges statuses and loses the bound.
#![allow(unsafe_code, non_upper_case_globals)]

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::Ordering;

use highs::Model;
use highs_sys::*;

use super::engine::{Call, Claim, Reply, load};
use super::lp::Sensitivity;
use super::range::integer_tolerance;
use super::scaling::Scaled;
use crate::reformulate::{Mip, Row, RowSense, Size};

/// From this many nonzeros on, the rows skip good_lp, which copies each into a hash map and two vectors.
const LARGE: usize = 50_000;
/// Below this many columns the feasibility jump heuristic takes longer than the rest of the solve.
const TINY: usize = 200;

pub fn solve(call: &Call) -> Option<Reply> {
    let problem = &call.problem;
    let mut model = if problem.mip.size().nonzeros < LARGE {
        load(problem, good_lp::highs).0.try_into_inner().ok()?
    } else {
        pass_directly(problem)?
    };
    configure(&mut model, call)?;
    let highs = model.as_mut_ptr();
    // SAFETY: `highs` is live until `model` is dropped, and `call` outlives both. Every buffer that HiGHS
    // fills has one place for each column or row.
    unsafe {
        ok(Highs_setCallback(highs, Some(listen), std::ptr::from_ref(call).cast_mut().cast()))?;
        for event in [
            kHighsCallbackSimplexInterrupt,
            kHighsCallbackIpmInterrupt,
            kHighsCallbackMipInterrupt,
            kHighsCallbackMipImprovingSolution,
        ] {
            ok(Highs_startCallback(highs, event))?;
        }
        ok(Highs_run(highs))?;
        if Highs_getModelStatus(highs) == MODEL_STATUS_REACHED_ITERATION_LIMIT {
            model.try_set_option("solver", "ipm").ok()?;
            model.try_set_option("simplex_iteration_limit", i32::MAX).ok()?;
            ok(Highs_clearSolver(highs))?;
            ok(Highs_run(highs))?;
        }
        let mut reply = Reply::from(match Highs_getModelStatus(highs) {
            MODEL_STATUS_OPTIMAL => Claim::Optimal,
            MODEL_STATUS_INFEASIBLE => Claim::Infeasible,
            MODEL_STATUS_UNBOUNDED | MODEL_STATUS_UNBOUNDED_OR_INFEASIBLE => Claim::UnboundedOrInfeasible,
            MODEL_STATUS_REACHED_TIME_LIMIT | MODEL_STATUS_REACHED_INTERRUPT => Claim::Stopped,
            _ => Claim::Failed,
        });
        let mut solution_status = 0;
        ok(Highs_getIntInfoValue(highs, c"primal_solution_status".as_ptr(), &mut solution_status))?;
        if solution_status == SOLUTION_STATUS_FEASIBLE || reply.claim == Claim::Optimal {
            let mut values = vec![0.0; problem.mip.columns.len()];
            ok(Highs_getSolution(highs, values.as_mut_ptr(), null_mut(), null_mut(), null_mut()))?;
            reply.values = Some(values);
        }
        if problem.mip.has_integers() {
            let (mut bound, mut nodes) = (f64::NAN, 0);
            ok(Highs_getDoubleInfoValue(highs, c"mip_dual_bound".as_ptr(), &mut bound))?;
            ok(Highs_getInt64InfoValue(highs, c"mip_node_count".as_ptr(), &mut nodes))?;
            (reply.bound, reply.nodes) = (problem.objective(bound), nodes.max(0) as u64);
        } else if reply.claim == Claim::Optimal {
            reply.bound = problem.objective(Highs_getObjectiveValue(highs));
            let mut duals = vec![0.0; problem.mip.size().rows];
            ok(Highs_getSolution(highs, null_mut(), null_mut(), null_mut(), duals.as_mut_ptr()))?;
            reply.duals = Some(problem.duals(&duals));
            if call.tuning.with_sensitivity {
                reply.sensitivity = Some(sensitivity(&mut model, problem)?);
            }
        }
        Some(reply)
    }
}

fn ok(status: HighsInt) -> Option<()> {
    (status != STATUS_ERROR).then_some(())
}

fn configure(model: &mut Model, call: &Call) -> Option<()> {
    let mip = &call.problem.mip;
    // The default gap of 1e-4 calls a worse answer optimal.
    model.try_set_option("mip_rel_gap", 0.0).ok()?;
    model.try_set_option("mip_abs_gap", 0.0).ok()?;
    model.try_set_option("threads", i32::from(call.threads)).ok()?;
    model.try_set_option("random_seed", i32::from(call.seed)).ok()?;
    if call.by_shape {
        model.try_set_option("mip_heuristic_run_feasibility_jump", mip.columns.len() >= TINY).ok()?;
        // In a search over big-M disjunctions, cuts below the root cost more time than they save.
        model.try_set_option("mip_allow_cut_separation_at_nodes", mip.trace.big_ms.is_empty()).ok()?;
    }
    if let Some(limit) = call.time_limit {
        model.try_set_option("time_limit", limit.as_secs_f64()).ok()?;
    }
    if call.tuning.without_presolve {
        model.try_set_option("presolve", "off").ok()?;
    }
    if call.by_shape && !mip.has_integers() && !call.tuning.tight_tolerances && !call.tuning.with_sensitivity
    {
        choose_lp_method(model, mip)?;
    }
    if mip.has_integers() {
        model.try_set_option("mip_feasibility_tolerance", integer_tolerance(mip)).ok()?;
    }
    if call.tuning.tight_tolerances {
        model.try_set_option("mip_feasibility_tolerance", 1e-9).ok()?;
        model.try_set_option("primal_feasibility_tolerance", 1e-9).ok()?;
        model.try_set_option("dual_feasibility_tolerance", 1e-10).ok()?;
    }
    Some(())
}

/// HiGHS's default suits most LPs, and is several times slower than need be on three common shapes.
fn choose_lp_method(model: &mut Model, mip: &Mip) -> Option<()> {
    let Size { rows, columns, nonzeros } = mip.size();
    if columns > 500 * rows.max(4) {
        // With few rows an interior point step is cheap, while presolve compares the columns with each other.
        model.try_set_option("solver", "ipm").ok()?;
        model.try_set_option("presolve", "off").ok()?;
    } else if rows > 1000 && is_network(mip) {
        // On a network, steepest-edge weights cost more than the pivots that they save.
        model.try_set_option("simplex_dual_edge_weight_strategy", 0).ok()?;
    } else if nonzeros < 10 * (rows + columns) {
        // A sparse LP that takes many pivots is degenerate, as time-indexed models are. Interior point takes over.
        model.try_set_option("simplex_iteration_limit", (rows / 2).max(4000) as i32).ok()?;
    }
    Some(())
}

/// Each column leaves at most one row and enters at most one.
fn is_network(mip: &Mip) -> bool {
    let mut ends = vec![[false; 2]; mip.columns.len()];
    let mut terms = mip.rows().flat_map(|row| row.terms());
    terms.all(|(column, a)| {
        a.abs() == 1.0 && !std::mem::replace(&mut ends[column as usize][usize::from(a > 0.0)], true)
    })
}

fn pass_directly(problem: &Scaled) -> Option<Model> {
    let (columns, size) = (&problem.mip.columns, problem.mip.size());
    let (mut starts, mut indices, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (mut row_lower, mut row_upper) = (Vec::new(), Vec::new());
    for (row, factor) in problem.rows() {
        starts.push(indices.len() as HighsInt);
        indices.extend(row.columns.iter().map(|&column| column as HighsInt));
        values.extend(row.coefficients.iter().map(|a| a * factor));
        row_lower.push(if row.sense == RowSense::Eq { row.rhs * factor } else { f64::NEG_INFINITY });
        row_upper.push(row.rhs * factor);
    }
    let (lower, upper): (Vec<f64>, Vec<f64>) =
        columns.iter().map(|column| (column.lower, column.upper)).unzip();
    let integrality: Vec<HighsInt> = columns.iter().map(|column| column.integer.into()).collect();
    let costs = problem.costs();
    let mut model = Model::try_new(highs::ColProblem::default()).ok()?;
    // SAFETY: each array has the length that the counts passed with it promise, and HiGHS copies them.
    ok(unsafe {
        Highs_passMip(
            model.as_mut_ptr(),
            size.columns.try_into().ok()?,
            size.rows.try_into().ok()?,
            size.nonzeros.try_into().ok()?,
            MATRIX_FORMAT_ROW_WISE,
            OBJECTIVE_SENSE_MINIMIZE,
            0.0,
            costs.as_ptr(),
            lower.as_ptr(),
            upper.as_ptr(),
            row_lower.as_ptr(),
            row_upper.as_ptr(),
            starts.as_ptr(),
            indices.as_ptr(),
            values.as_ptr(),
            integrality.as_ptr(),
        )
    })?;
    Some(model)
}

/// Copies progress out of HiGHS, and passes an interrupt in.
unsafe extern "C" fn listen(
    event: c_int,
    _message: *const c_char,
    output: *const HighsCallbackDataOut,
    input: *mut HighsCallbackDataIn,
    call: *mut c_void,
) {
    // SAFETY: `call` is the pointer that `solve` registered; the others are null or valid during the callback.
    let (Some(call), Some(output), input) =
        (unsafe { (call.cast::<Call>().as_ref(), output.as_ref(), input.as_mut()) })
    else {
        return;
    };
    if [kHighsCallbackMipInterrupt, kHighsCallbackMipImprovingSolution].contains(&event) {
        let mut so_far = call.so_far();
        (so_far.bound, so_far.nodes) =
            (call.problem.objective(output.mip_dual_bound), output.mip_node_count.max(0) as u64);
        let columns = call.problem.mip.columns.len();
        if event == kHighsCallbackMipImprovingSolution && output.mip_solution_size as usize == columns {
            // SAFETY: HiGHS says that the solution has this length.
            so_far.values =
                Some(unsafe { std::slice::from_raw_parts(output.mip_solution, columns) }.to_vec());
        }
    }
    if let Some(input) = input.filter(|_| event != kHighsCallbackMipImprovingSolution) {
        input.user_interrupt = call.interrupt.load(Ordering::Relaxed).into();
    }
}

/// Duals and ranges of a solved LP, in the model's own units and signs.
fn sensitivity(model: &mut Model, problem: &Scaled) -> Option<Sensitivity> {
    let (highs, size) = (model.as_mut_ptr(), problem.mip.size());
    let [mut values, mut reduced, mut cost_up, mut cost_down] = [(); 4].map(|()| vec![0.0; size.columns]);
    let [mut activity, mut duals, mut rhs_up, mut rhs_down] = [(); 4].map(|()| vec![0.0; size.rows]);
    let (mut column_status, mut row_status) = (vec![0; size.columns], vec![0; size.rows]);
    // SAFETY: every buffer has one place for each column or row, and HiGHS skips the null ones.
    #[rustfmt::skip]
    unsafe {
        ok(Highs_getSolution(highs, values.as_mut_ptr(), reduced.as_mut_ptr(), activity.as_mut_ptr(), duals.as_mut_ptr()))?;
        ok(Highs_getBasis(highs, column_status.as_mut_ptr(), row_status.as_mut_ptr()))?;
        ok(Highs_getRanging(
            highs,
            cost_up.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            cost_down.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            null_mut(), null_mut(), null_mut(), null_mut(),
            null_mut(), null_mut(), null_mut(), null_mut(),
            rhs_up.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            rhs_down.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
        ))?;
    };
    let unscaled = |ends: [f64; 2], factor: f64| {
        let [a, b] = ends.map(|end| end / factor + 0.0);
        [a.min(b), a.max(b)]
    };
    let rhs_range = |(index, (row, factor)): (usize, (Row, f64))| {
        // For a slack row HiGHS ranges the activity. The textbook range of its right side starts there.
        let ends = match (row_status[index] == kHighsBasisStatusBasic, row.sense) {
            (true, RowSense::Eq) => [activity[index]; 2],
            (true, _) => [activity[index], f64::INFINITY],
            (false, _) => [rhs_down[index], rhs_up[index]],
        };
        unscaled(ends, factor)
    };
    let factor = problem.cost_factor;
    Some(Sensitivity {
        values,
        duals: problem.duals(&duals),
        reduced_costs: reduced.iter().map(|cost| cost / factor + 0.0).collect(),
        cost_ranges: cost_down
            .iter()
            .zip(&cost_up)
            .map(|(&down, &up)| unscaled([down, up], factor))
            .collect(),
        rhs_ranges: problem.rows().enumerate().map(rhs_range).collect(),
    })
}
