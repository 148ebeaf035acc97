//! Runs HiGHS on one [`Call`], and reads its [`SolverReply`]. good_lp states the problem; the rest
//! goes through the C interface, because good_lp's own `solve` merges statuses and loses the bound.
#![allow(unsafe_code, non_upper_case_globals)]

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::Ordering;

use highs::{HighsOptionValue, Model};
use highs_sys::*;

use super::lp::Sensitivity;
use super::range::integer_tolerance;
use super::scaling::Scaled;
use super::simplify::RowSense;
use super::solver::{Call, Claim, SolverReply, load};
use super::{Mip, Size};
use crate::base::tolerance::{TIGHT_DUAL, TIGHT_PRIMAL};

/// From this many nonzeros on, the rows skip good_lp, which copies each into a hash map and two
/// vectors.
const LARGE: usize = 50_000;
/// Below this many columns the feasibility jump heuristic takes longer than the rest of the solve.
const TINY: usize = 200;
/// An LP is wide beyond this many columns for each row.
const WIDE: usize = 500;
/// A network is large beyond this many rows.
const LARGE_NETWORK: usize = 1000;
/// An LP is sparse below this many nonzeros for each row and column.
const SPARSE: usize = 10;
/// The simplex method gets at least this many pivots on a sparse LP.
const LEAST_PIVOTS: usize = 4000;

pub fn solve(call: &Call) -> Option<SolverReply> {
    let problem = &call.problem;
    let mut model = if problem.mip.size().nonzeros < LARGE {
        load(problem, good_lp::highs).0.try_into_inner().ok()?
    } else {
        pass_directly(problem)?
    };
    configure(&mut model, call)?;
    let highs = model.as_mut_ptr();
    // SAFETY: `highs` is live until `model` is dropped, and `call` outlives both.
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
    }
    run(&mut model)?;
    read_reply(&mut model, call)
}

fn ok(status: HighsInt) -> Option<()> {
    (status != STATUS_ERROR).then_some(())
}

fn set(model: &mut Model, option: &str, value: impl HighsOptionValue) -> Option<()> {
    model.try_set_option(option, value).ok()
}

/// If the simplex method reaches the limit from [`choose_lp_method`], interior point starts afresh.
fn run(model: &mut Model) -> Option<()> {
    let highs = model.as_mut_ptr();
    // SAFETY: `highs` is live as long as `model` is.
    unsafe {
        ok(Highs_run(highs))?;
        if Highs_getModelStatus(highs) == MODEL_STATUS_REACHED_ITERATION_LIMIT {
            set(model, "solver", "ipm")?;
            set(model, "simplex_iteration_limit", i32::MAX)?;
            ok(Highs_clearSolver(highs))?;
            ok(Highs_run(highs))?;
        }
    }
    Some(())
}

fn read_reply(model: &mut Model, call: &Call) -> Option<SolverReply> {
    let problem = &call.problem;
    let highs = model.as_mut_ptr();
    // SAFETY: `highs` is live as long as `model` is. Every buffer that HiGHS fills has one place
    // for each column or row.
    unsafe {
        let mut reply = SolverReply::from(claim_of(Highs_getModelStatus(highs)));
        let mut solution_status = 0;
        ok(Highs_getIntInfoValue(highs, c"primal_solution_status".as_ptr(), &mut solution_status))?;
        if solution_status == SOLUTION_STATUS_FEASIBLE || reply.claim == Claim::Optimal {
            let mut values = vec![0.0; problem.mip.columns.len()];
            ok(Highs_getSolution(highs, values.as_mut_ptr(), null_mut(), null_mut(), null_mut()))?;
            reply.values = Some(values);
        }
        if problem.mip.has_integers() {
            let mut bound = f64::NAN;
            let mut nodes = 0;
            ok(Highs_getDoubleInfoValue(highs, c"mip_dual_bound".as_ptr(), &mut bound))?;
            ok(Highs_getInt64InfoValue(highs, c"mip_node_count".as_ptr(), &mut nodes))?;
            reply.bound = problem.objective(bound);
            reply.nodes = nodes.max(0) as u64;
        } else if reply.claim == Claim::Optimal {
            reply.bound = problem.objective(Highs_getObjectiveValue(highs));
            let mut duals = vec![0.0; problem.mip.size().rows];
            ok(Highs_getSolution(highs, null_mut(), null_mut(), null_mut(), duals.as_mut_ptr()))?;
            reply.duals = Some(problem.duals(&duals));
            if call.tuning.with_sensitivity {
                reply.sensitivity = Some(sensitivity(model, problem)?);
            }
        }
        Some(reply)
    }
}

fn claim_of(status: HighsInt) -> Claim {
    match status {
        MODEL_STATUS_OPTIMAL => Claim::Optimal,
        MODEL_STATUS_INFEASIBLE => Claim::Infeasible,
        MODEL_STATUS_UNBOUNDED | MODEL_STATUS_UNBOUNDED_OR_INFEASIBLE => {
            Claim::UnboundedOrInfeasible
        }
        MODEL_STATUS_REACHED_TIME_LIMIT
        | MODEL_STATUS_REACHED_INTERRUPT
        | MODEL_STATUS_REACHED_SOLUTION_LIMIT => Claim::Stopped,
        _ => Claim::Failed,
    }
}

fn configure(model: &mut Model, call: &Call) -> Option<()> {
    let mip = &call.problem.mip;
    let tuning = call.tuning;
    // The default gap of 1e-4 calls a worse answer optimal.
    set(model, "mip_rel_gap", 0.0)?;
    set(model, "mip_abs_gap", 0.0)?;
    set(model, "threads", i32::from(call.threads))?;
    set(model, "random_seed", i32::from(call.seed))?;
    if call.by_shape {
        set(model, "mip_heuristic_run_feasibility_jump", mip.columns.len() >= TINY)?;
        // In a search over big-M disjunctions, cuts below the root cost more time than they save.
        set(model, "mip_allow_cut_separation_at_nodes", mip.trace.big_ms.is_empty())?;
    }
    if call.is_brief {
        go_straight_for_a_proof(model)?;
    }
    if let Some(limit) = call.time_limit {
        set(model, "time_limit", limit.as_secs_f64())?;
    }
    if let Some(limit) = call.node_limit {
        set(model, "mip_max_nodes", i32::try_from(limit).unwrap_or(i32::MAX))?;
    }
    if tuning.without_presolve {
        set(model, "presolve", "off")?;
    }
    if mip.has_integers() {
        set(model, "mip_feasibility_tolerance", integer_tolerance(mip))?;
    } else if call.by_shape && !tuning.tight_tolerances && !tuning.with_sensitivity {
        choose_lp_method(model, mip)?;
    }
    if tuning.tight_tolerances {
        set(model, "mip_feasibility_tolerance", TIGHT_PRIMAL)?;
        set(model, "primal_feasibility_tolerance", TIGHT_PRIMAL)?;
        set(model, "dual_feasibility_tolerance", TIGHT_DUAL)?;
    }
    Some(())
}

fn go_straight_for_a_proof(model: &mut Model) -> Option<()> {
    for extra in [
        "mip_heuristic_run_feasibility_jump",
        "mip_heuristic_run_rins",
        "mip_heuristic_run_rens",
        "mip_heuristic_run_root_reduced_cost",
        "mip_allow_cut_separation_at_nodes",
        "mip_allow_restart",
        "mip_detect_symmetry",
    ] {
        set(model, extra, false)?;
    }
    set(model, "mip_heuristic_effort", 0.0)?;
    set(model, "mip_pscost_minreliable", 0)?;
    set(model, "mip_pool_soft_limit", 1)
}

/// HiGHS's default suits most LPs, and is several times slower than need be on three common shapes.
fn choose_lp_method(model: &mut Model, mip: &Mip) -> Option<()> {
    let Size { rows, columns, nonzeros } = mip.size();
    if columns > WIDE * rows.max(4) {
        // With few rows an interior point step is cheap, while presolve compares the columns with
        // each other.
        set(model, "solver", "ipm")?;
        set(model, "presolve", "off")?;
    } else if rows > LARGE_NETWORK && is_network(mip) {
        // On a network, steepest-edge weights cost more than the pivots that they save.
        set(model, "simplex_dual_edge_weight_strategy", 0)?;
    } else if nonzeros < SPARSE * (rows + columns) {
        // A sparse LP that takes many pivots is degenerate, as time-indexed models are. Interior
        // point takes over.
        set(model, "simplex_iteration_limit", (rows / 2).max(LEAST_PIVOTS) as i32)?;
    }
    Some(())
}

/// Each column leaves at most one row and enters at most one.
fn is_network(mip: &Mip) -> bool {
    let mut ends = vec![(false, false); mip.columns.len()];
    for (column, a) in mip.rows().flat_map(|row| row.terms()) {
        let (leaves, enters) = &mut ends[column as usize];
        let is_taken = if a > 0.0 { enters } else { leaves };
        if a.abs() != 1.0 || *is_taken {
            return false;
        }
        *is_taken = true;
    }
    true
}

/// Hands HiGHS the matrix row by row, in compressed form.
fn pass_directly(problem: &Scaled) -> Option<Model> {
    let columns = &problem.mip.columns;
    let size = problem.mip.size();
    let mut starts = Vec::new();
    let mut indices = Vec::new();
    let mut values = Vec::new();
    let mut row_lower = Vec::new();
    let mut row_upper = Vec::new();
    for (row, factor) in problem.rows() {
        starts.push(indices.len() as HighsInt);
        indices.extend(row.columns.iter().map(|&column| column as HighsInt));
        values.extend(row.coefficients.iter().map(|a| a * factor));
        let rhs = row.rhs * factor;
        row_lower.push(if row.sense == RowSense::Eq { rhs } else { f64::NEG_INFINITY });
        row_upper.push(rhs);
    }
    let lower: Vec<f64> = columns.iter().map(|column| column.lower).collect();
    let upper: Vec<f64> = columns.iter().map(|column| column.upper).collect();
    let integrality: Vec<HighsInt> = columns.iter().map(|column| column.integer.into()).collect();
    let costs = problem.costs();
    let mut model = Model::try_new(highs::ColProblem::default()).ok()?;
    // SAFETY: each array has the length that the counts passed with it promise, and HiGHS copies
    // them.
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
    // SAFETY: `call` is the pointer that `solve` registered.
    let Some(call) = (unsafe { call.cast::<Call>().as_ref() }) else { return };
    // SAFETY: `output` is null or valid during the callback.
    let Some(output) = (unsafe { output.as_ref() }) else { return };
    // SAFETY: so is `input`.
    let input = unsafe { input.as_mut() };

    let has_improved = event == kHighsCallbackMipImprovingSolution;
    if has_improved || event == kHighsCallbackMipInterrupt {
        let mut so_far = call.so_far();
        so_far.bound = call.problem.objective(output.mip_dual_bound);
        so_far.nodes = output.mip_node_count.max(0) as u64;
        let incumbent = call.problem.objective(output.mip_primal_bound);
        if call.control.gap.as_ref().is_some_and(|gap| gap.notice(incumbent, so_far.bound)) {
            call.interrupt.store(true, Ordering::Relaxed);
        }
        let columns = call.problem.mip.columns.len();
        if has_improved && output.mip_solution_size as usize == columns {
            // SAFETY: HiGHS says that the solution has this length.
            let values = unsafe { std::slice::from_raw_parts(output.mip_solution, columns) };
            so_far.values = Some(values.to_vec());
            call.control.hand_over(values);
        }
    }
    if event == kHighsCallbackMipInterrupt {
        call.count_check();
    }
    if !has_improved && let Some(input) = input {
        input.user_interrupt = call.is_interrupted().into();
    }
}

/// Duals and ranges of a solved LP, in the model's own units and signs.
fn sensitivity(model: &mut Model, problem: &Scaled) -> Option<Sensitivity> {
    let highs = model.as_mut_ptr();
    let size = problem.mip.size();
    let mut values = vec![0.0; size.columns];
    let mut reduced = vec![0.0; size.columns];
    let mut activity = vec![0.0; size.rows];
    let mut duals = vec![0.0; size.rows];
    let mut column_status = vec![0; size.columns];
    let mut row_status = vec![0; size.rows];
    // SAFETY: every buffer has one place for each column or row.
    unsafe {
        ok(Highs_getSolution(
            highs,
            values.as_mut_ptr(),
            reduced.as_mut_ptr(),
            activity.as_mut_ptr(),
            duals.as_mut_ptr(),
        ))?;
        ok(Highs_getBasis(highs, column_status.as_mut_ptr(), row_status.as_mut_ptr()))?;
    }
    let Ranging { cost_up, cost_down, rhs_up, rhs_down } = ranging(model, size)?;

    let mut rhs_ranges = Vec::with_capacity(size.rows);
    for (index, (row, factor)) in problem.rows().enumerate() {
        // For a slack row HiGHS ranges the activity. The textbook range of its right side starts
        // there.
        let is_slack = row_status[index] == kHighsBasisStatusBasic;
        let ends = match (is_slack, row.sense) {
            (true, RowSense::Eq) => [activity[index]; 2],
            (true, _) => [activity[index], f64::INFINITY],
            (false, _) => [rhs_down[index], rhs_up[index]],
        };
        rhs_ranges.push(unscaled(ends, factor));
    }
    let factor = problem.cost_factor;
    let cost_ends = cost_down.iter().zip(&cost_up);
    Some(Sensitivity {
        values,
        duals: problem.duals(&duals),
        reduced_costs: reduced.iter().map(|cost| cost / factor + 0.0).collect(),
        cost_ranges: cost_ends.map(|(&down, &up)| unscaled([down, up], factor)).collect(),
        rhs_ranges,
    })
}

/// How far each cost and each right side can move with the basis still optimal, in the solver's
/// units.
struct Ranging {
    cost_up: Vec<f64>,
    cost_down: Vec<f64>,
    rhs_up: Vec<f64>,
    rhs_down: Vec<f64>,
}

fn ranging(model: &mut Model, size: Size) -> Option<Ranging> {
    let mut cost_up = vec![0.0; size.columns];
    let mut cost_down = vec![0.0; size.columns];
    let mut rhs_up = vec![0.0; size.rows];
    let mut rhs_down = vec![0.0; size.rows];
    // SAFETY: every buffer has one place for each column or row, and HiGHS skips the null ones.
    #[rustfmt::skip]
    let status = unsafe {
        Highs_getRanging(
            model.as_mut_ptr(),
            cost_up.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            cost_down.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            null_mut(), null_mut(), null_mut(), null_mut(),
            null_mut(), null_mut(), null_mut(), null_mut(),
            rhs_up.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
            rhs_down.as_mut_ptr(), null_mut(), null_mut(), null_mut(),
        )
    };
    ok(status)?;
    Some(Ranging { cost_up, cost_down, rhs_up, rhs_down })
}

/// A range in the model's units. A negative factor swaps its ends.
fn unscaled(ends: [f64; 2], factor: f64) -> [f64; 2] {
    let first = ends[0] / factor + 0.0;
    let second = ends[1] / factor + 0.0;
    [first.min(second), first.max(second)]
}
