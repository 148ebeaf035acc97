"""Each command, its errors, and stopping it. These run against the installed wheel."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

import puzzlemip
from puzzlemip import _run

JOINER = """model shop; parameter wood := 23; integer variable stools; benches;
  constraint Wood: 2*stools + 5*benches <= wood; Hours: 4*stools + 3*benches <= 23;
  maximize Profit: 5*stools + 7*benches; end"""
ENDLESS = """model m; set i := 1..6; j := 1..50; parameter a{i,j} := Floor(100*Abs(Sin(i*j + 7*j*j)));
  binary variable x{j}; minimize o: sum{i} Abs(sum{j} a*x - Floor(sum{j} a/2)); end"""


def best_profit(wood):
    plans = [(stools, benches) for stools in range(9) for benches in range(9)]
    return max(5 * s + 7 * b for s, b in plans if 2 * s + 5 * b <= wood and 4 * s + 3 * b <= 23)


def test_the_wheel_needs_no_other_package_and_no_checkout(tmp_path):
    script = "import sys, puzzlemip; print(puzzlemip.solve('classic/job-shop').objective, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "13 False\n"
    command = Path(sys.executable).with_name("puzzlemip")
    assert "3 moves" in subprocess.check_output([command, "coins"], cwd=tmp_path, text=True)


def test_the_wheel_has_its_licence_its_description_and_an_audited_tag():
    wheel = importlib.metadata.distribution("puzzlemip")
    assert "MIT License" in wheel.read_text("licenses/LICENSE")
    assert "HiGHS" in wheel.read_text("licenses/THIRD-PARTY-LICENSES.txt")
    assert "needs no compiler" in wheel.read_text("METADATA")
    assert ("manylinux" in wheel.read_text("WHEEL")) == (sys.platform == "linux")


def test_a_file_name_is_one_that_windows_allows(monkeypatch):
    monkeypatch.setattr(_run, "IS_WINDOWS", True)
    names = ['why: "a|b"?', "NUL", "con.lpl", "dots.", "console"]
    assert list(map(_run.file_name, names)) == ["why- -a-b--", "-NUL", "-con.lpl", "dots-", "console"]


def test_a_puzzle_file_is_counted_and_its_rule_is_guessed():
    plan = puzzlemip.puzzle("puzzles/toads", {"n": 2}, count=True)
    assert (plan.optimum, plan.count, len(plan.moves)) == (8, 2, 8)
    table = puzzlemip.compare("puzzles/toads", {"n": range(1, 10)}, method="search", guess=True)
    assert table.guess["formula"] == "n^2 + 2*n"


def test_solve():
    answer = puzzlemip.solve(JOINER, confirm=True)
    assert (answer.status, answer.objective, answer.confirmed) == ("optimal", best_profit(23), True)
    assert 5 * answer.values["stools"] + 7 * answer.values["benches"] == answer.objective
    assert repr(answer).startswith("Optimal: Profit")


def test_duals_of_the_relaxation():
    answer = puzzlemip.solve(JOINER, relax=True, duals=True)
    assert answer.duals == pytest.approx({"Wood": 13 / 14, "Hours": 11 / 14})
    with pytest.raises(KeyError, match="duals=True"):
        puzzlemip.solve(JOINER).duals["Wood"]


def test_an_infeasible_model_has_a_conflict_and_no_values():
    answer = puzzlemip.solve(JOINER, {"wood": -1}, why=True)
    assert (answer.status, answer.objective) == ("infeasible", None)
    assert "Wood" in answer.conflict
    with pytest.raises(KeyError, match="infeasible"):
        answer.values["stools"]


def test_all_optima():
    model = "model m; set i := 1..3; binary variable x{i}; constraint C: sum{i} x = 1; solve; end"
    answer = puzzlemip.solve(model, all=True)
    assert sorted(list(each["x"].nonzero()) for each in answer.solutions) == [[1], [2], [3]]
    assert puzzlemip.solve(model, count=True).count == 3


def test_an_error_has_its_line_and_a_hint_in_pythons_terms():
    with pytest.raises(puzzlemip.Error) as raised:
        puzzlemip.solve("model m; variable x [0..9];\n constraint Above: x > 4; minimize X: x; end")
    assert raised.value.line == 2
    assert "epsilon=" in raised.value.hint
    assert "constraint Above" in str(raised.value)


def test_a_wrong_argument_is_named():
    with pytest.raises(TypeError, match="timelimit"):
        puzzlemip.solve(JOINER, timelimit=3)
    with pytest.raises(puzzlemip.Error, match="gurobi"):
        puzzlemip.solve(JOINER, solver="gurobi")


def test_a_slip_is_a_warning():
    with pytest.warns(puzzlemip.ModelWarning, match="wod"):
        puzzlemip.solve(JOINER, {"wod": 3, "wood": 20})


def test_explain_and_tree():
    assert puzzlemip.explain("classic/job-shop").frame().shape[0] == 48
    tree = puzzlemip.tree(JOINER, order="best")
    assert (tree.objective, len(tree.frame())) == (best_profit(23), len(tree.nodes))
    assert "<svg" in tree._repr_html_()


def test_diff():
    answers = {"same": JOINER, "loose": JOINER.replace("<= 23;", "<= 24;"), "a/b": "no idea", 7: ""}
    marks = puzzlemip.diff(JOINER, answers, instances=[{"wood": 23}, {"wood": 9}])
    assert [(mark.name, mark.unenforced) for mark in marks] == [
        ("same", []),
        ("loose", ["Hours"]),
        ("a/b", []),
        (7, []),
    ]
    assert list(marks.frame()["verdict"]) == ["equivalent", "too_loose", "error", "error"]


def test_compare():
    swept = puzzlemip.compare(JOINER, {"wood": [5, 10, 20]})
    assert list(swept.frame()["optimum"]) == [best_profit(wood) for wood in (5, 10, 20)]
    assert "LP bound" in repr(swept)
    assert puzzlemip.compare("coins", range(4, 10), method="search", conjecture="2*n-5").first_difference == 8


def test_puzzles():
    coins = puzzlemip.coins(7)
    assert (coins.optimum, len(coins.moves), "<svg" in coins.picture) == (9, 9, True)
    assert puzzlemip.slide(board="oR\n.o\n").optimum == puzzlemip.slide((2, 2)).optimum
    assert puzzlemip.hanoi(10_000, count=True).optimum > 3**9_000
    assert puzzlemip.hanoi(2, check="S I\nS I\n").json["first_illegal"] == 2


def test_a_time_limit_gives_the_best_answer():
    answer = puzzlemip.solve(ENDLESS, time_limit=1)
    assert (answer.status, len(answer.values["x"])) == ("feasible", 50)


def test_ctrl_c_stops_the_caller_and_keeps_the_best_answer():
    threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        puzzlemip.solve(ENDLESS)
    assert (raised.value.result.status, len(raised.value.result.values["x"])) == ("feasible", 50)


def test_the_program_ends_with_its_caller():
    script = f"import puzzlemip; puzzlemip.solve({ENDLESS!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as caller:
        while not (programs := psutil.Process(caller.pid).children()):
            time.sleep(0.01)
        time.sleep(0.5)
        caller.kill()
    psutil.wait_procs(programs, timeout=30)
    assert not [it for it in programs if it.is_running() and it.status() != psutil.STATUS_ZOMBIE]


def test_fix_takes_the_values_of_another_answer():
    taken = puzzlemip.solve("classic/knapsack", {"capacity": 10})
    assert puzzlemip.solve("classic/knapsack", fix={"take": taken.values["take"]}).objective == taken.objective


def test_a_fixed_table_is_0_where_it_has_no_entry():
    model = "model m; set i := 1..3; parameter ok{i}; binary variable y{i | ok}; maximize o: sum{i} y; end"
    first = puzzlemip.solve(model, {"ok": [1, 0, 1]}).values["y"]
    assert puzzlemip.solve(model, {"ok": [1, 1, 1]}, fix={"y": first}).objective == 2
    assert puzzlemip.solve(model, {"ok": [1, 1, 1]}, fix={"y": {1: 0}}).objective == 2
    with pytest.raises(puzzlemip.Error, match=r"no variable `y\[3\]`"):
        puzzlemip.solve(model, {"ok": [1, 1, 0]}, fix={"y": first})


def test_fix_holds_one_entry_for_a_key_and_takes_any_number_of_them():
    model = "model m; set i; j; variable x{i,j} [0..1]; maximize o: sum{i,j} x; end"
    assert puzzlemip.solve(model, {"i": ["a,b", "a"], "j": ["b,c", "c"]}, fix={"x": {("a", "b,c"): 0}}).objective == 3
    held = {(i, j): 0.5 for i in range(300) for j in range(300)}
    assert puzzlemip.solve(model, {"i": range(300), "j": range(300)}, fix={"x": held}).objective == 45_000


def test_candidates_and_instances_go_by_name(tmp_path):
    (tmp_path / "own.lpl").write_text(JOINER.replace("<= wood", "<= 23"))
    answers = {"a": tmp_path / "own.lpl", "b": tmp_path / "own.lpl"}
    marks = puzzlemip.diff(JOINER, answers, instances={"given": {"wood": 23}, "scarce": {"wood": 9}})
    assert [(it.name, it.verdict, it.json["instance"]) for it in marks] == [
        (name, "too_loose", "scarce") for name in "ab"
    ]


def test_the_textbook_methods_give_exact_fractions():
    simplex = puzzlemip.simplex(JOINER, pivots=["stools:Hours"])
    assert (simplex.optimum, simplex.pivots) == (Fraction(276, 7), [("stools", "Hours"), ("benches", "Wood")])
    assert simplex.frame().loc["stools", "Hours"] == Fraction(5, 14)
    assert "ratio test" in puzzlemip.simplex(JOINER, pivots="stools:Wood").mistake

    prices = puzzlemip.solve(puzzlemip.dual(JOINER).model, fractions=True, duals=True)
    assert (prices.objective, prices.values["Wood"]) == (Fraction(276, 7), Fraction(13, 14))
    assert (prices.duals["stools"], prices.slacks["stools"]) == (Fraction(23, 7), 0)

    planes = puzzlemip.cutting_planes(JOINER, rounds=9)
    assert planes.bounds[-1] == best_profit(23)
    assert puzzlemip.cut(JOINER, inequality=planes.cuts[0]["inequality"]).valid
    assert puzzlemip.cut(JOINER, inequality="stools + benches <= 6").facet


def test_an_infeasible_lp_has_a_ray():
    answer = puzzlemip.solve(JOINER, {"wood": -1}, relax=True, duals=True)
    assert (answer.status, answer.ray) == ("infeasible", {"Wood": 1})
