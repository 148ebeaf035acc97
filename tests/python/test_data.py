"""Data goes in as Python has it, and values come back under the same keys."""

import datetime
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import puzzlemip

ECHO = """model echo; set i; j; parameter a{i,j}; variable x{i,j} [-1000..1000];
  constraint Same{i,j}: x = a; minimize o: sum{i,j} x; end"""
BAG = """model bag; set item; parameter weight{item}; value{item}; room; binary variable take{item};
  constraint Fits: sum{item} weight*take <= room; maximize Value: sum{item} value*take; end"""
SETS = {"i": ["p", "q"], "j": [1, 2]}
GRID = pd.DataFrame([[1, 2.5], [0, -4]], index=SETS["i"], columns=SETS["j"])
ITEMS = pd.DataFrame({"item": ["tent", "stove", "map"], "weight": [5, 4, 1], "value": [9, 5, 3]})


@pytest.mark.parametrize(
    "table",
    [
        {("p", 1): 1, ("p", 2): Fraction(5, 2), ("q", 2): -4},
        {"q": {2: -4}, "p": {2: 2.5, 1: True}},
        [[1, 2.5], (0, -4)],
        GRID.to_numpy(),
        GRID.to_numpy(dtype=np.float32),
        GRID,
        GRID.iloc[::-1, ::-1],
        GRID.stack(),
        GRID.rename_axis(index="i", columns="j").stack().rename("a").reset_index(),
    ],
)
def test_a_table_reads_the_same_in_every_form(table):
    x = puzzlemip.solve(ECHO, {**SETS, "a": table}).values["x"]
    assert dict(x) == {("p", 1): 1, ("p", 2): 2.5, ("q", 1): 0, ("q", 2): -4}


@pytest.mark.parametrize("frame", [ITEMS, ITEMS.set_index("item"), ITEMS.iloc[[2, 0, 1]]])
def test_a_frames_columns_fill_the_names_that_they_bear(frame):
    answer = puzzlemip.solve(BAG, [frame, {"room": np.int64(6)}])
    assert (answer.objective, answer.values["take"].nonzero()) == (12, {"tent": 1, "map": 1})


def test_files_and_values_mix(tmp_path):
    ITEMS.to_csv(tmp_path / "items.csv", index=False)
    (tmp_path / "bag.lpl").write_text(BAG)
    assert puzzlemip.solve(tmp_path / "bag.lpl", tmp_path / "items.csv", set={"room": 5}).objective == 9


LABELS = [
    "a,b",
    "x[1]",
    "it's",
    'say "no"',
    "Zürich",
    "e\u0301",
    "<b>",
    "a\nb",
    "007",
    "7",
    -3,
    2.5,
    datetime.date(2026, 1, 5),
]


def test_labels_come_back_as_they_went_in():
    table = {(i, j): 20 * row + column for row, i in enumerate(LABELS) for column, j in enumerate(LABELS)}
    answer = puzzlemip.solve(ECHO, {"i": LABELS, "j": LABELS, "a": table}, duals=True)
    assert dict(answer.values["x"]) == table
    assert answer.duals["Same"]["a,b", "x[1]"] == 1
    assert list(answer.frame("x")["j"][: len(LABELS)]) == LABELS
    assert "<b>" not in answer._repr_html_()


def test_an_entry_that_is_left_out_is_0_and_a_strange_one_is_an_error():
    model = "model m; set i, j := 1..3; variable x{i,j | i < j} [1..2]; maximize o: sum{i,j | i < j} x; end"
    x = puzzlemip.solve(model).values["x"]
    assert (x[1, 2], x[2, 1], len(x)) == (2, 0, 3)
    for key in [(1, 9), 1, (1, 2, 3)]:
        with pytest.raises(KeyError):
            x[key]


def test_a_bound_may_be_infinite():
    model = "model m; set i; parameter top{i}; variable x{i} [0..top]; constraint C: sum{i} x <= 9; "
    answer = puzzlemip.solve(model + "maximize o: sum{i} (3 - i)*x; end", {"i": [1, 2], "top": [4, math.inf]})
    assert dict(answer.values["x"]) == {1: 4, 2: 5}


@pytest.mark.parametrize("gap", [None, math.nan, pd.NA])
def test_a_missing_number_is_named(gap):
    with pytest.raises(puzzlemip.Error, match=r"`a`\['q'\]\[2\]"):
        puzzlemip.solve(ECHO, {**SETS, "a": {"q": {2: gap}}})


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(puzzlemip.Error, match="`a"):
        puzzlemip.solve(ECHO, {**SETS, "a": np.ones((3, 2))})


def test_values_make_a_series_and_serve_as_data():
    x = puzzlemip.solve(ECHO, {**SETS, "a": GRID}).values["x"]
    assert x.series().unstack().to_numpy().tolist() == GRID.to_numpy().tolist()
    assert list(x.frame().columns) == ["i", "j", "x"]
    assert puzzlemip.solve(ECHO, {**SETS, "a": x}).values["x"] == x
