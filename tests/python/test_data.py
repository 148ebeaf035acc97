"""Data goes in as Python has it, and values come back under the same keys."""

import datetime
import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import puzzlemip

ECHO = """model echo; set i; j; parameter a{i,j} default 0; variable x{i,j} [-1000..1000];
  constraint Same{i,j}: x = a; minimize o: sum{i,j} x; end"""
WHOLE = ECHO.replace(" default 0", "")
BAG = """model bag; set item; parameter weight{item}; value{item}; room; binary variable take{item};
  constraint Fits: sum{item} weight*take <= room; maximize Value: sum{item} value*take; end"""
SETS = {"i": ["p", "q"], "j": [1, 2]}
GRID = pd.DataFrame([[1, 2.5], [0, -4]], index=SETS["i"], columns=SETS["j"])
LONG = GRID.rename_axis(index="i", columns="j").stack().rename("a").reset_index()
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
        LONG,
        LONG[LONG.a != 0].sort_values("a")[["a", "j", "i"]],
        LONG.set_axis(["origin", "day", "a"], axis="columns").astype({"day": str}),
        GRID.to_numpy().view(np.matrix),
        LONG.set_index("j"),
        LONG.groupby(["j", "i"]).sum(),
        LONG.pivot_table(index="j", columns="i"),
        GRID.rename_axis(index="i").reset_index(),
    ],
)
def test_a_table_reads_the_same_in_every_form(table):
    x = puzzlemip.solve(ECHO, {**SETS, "a": table}).values["x"]
    assert dict(x) == {("p", 1): 1, ("p", 2): 2.5, ("q", 1): 0, ("q", 2): -4}


@pytest.mark.parametrize("frame", [ITEMS, ITEMS.set_index("item"), ITEMS.set_index("item", drop=False), ITEMS[::-1]])
def test_a_frames_columns_fill_the_names_that_they_bear(frame):
    answer = puzzlemip.solve(BAG, [frame, {"room": np.int64(6)}])
    assert (answer.objective, answer.values["take"].nonzero()) == (12, {"tent": 1, "map": 1})


def test_files_and_values_mix(tmp_path):
    ITEMS.to_csv(tmp_path / "items.csv", index=False)
    (tmp_path / "bag.lpl").write_text(BAG)
    assert puzzlemip.solve(tmp_path / "bag.lpl", [tmp_path / "items.csv", {"room": 5}]).objective == 9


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
    1 / 3,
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
    assert (x[1, 2], x[3, 1], len(x), x.get((3, 1))) == (2, 0, 3, None)
    assert np.array(x).tolist() == [[0, 2, 2], [0, 0, 2], [0, 0, 0]]
    for key in [(1, 9), 1, (1, 2, 3)]:
        with pytest.raises(KeyError):
            x[key]


def test_a_bound_may_be_infinite():
    model = "model m; set i; parameter top{i}; variable x{i} [0..top]; constraint C: sum{i} x <= 9; "
    answer = puzzlemip.solve(model + "maximize o: sum{i} (3 - i)*x; end", {"i": [1, 2], "top": [4, math.inf]})
    assert dict(answer.values["x"]) == {1: 4, 2: 5}
    model = "model m; parameter low; variable x [low..0]; constraint C: x >= -4; minimize o: x; end"
    assert puzzlemip.solve(model, {"low": -math.inf}).objective == -4


@pytest.mark.parametrize("gap", [None, math.nan, pd.NA, np.ma.masked])
def test_a_missing_number_is_named(gap):
    with pytest.raises(puzzlemip.Error, match=r"`a\[q,2\]` is used, but has no value"):
        puzzlemip.solve(WHOLE, {**SETS, "a": [[1, 2], [3, gap]]})


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(puzzlemip.Error, match="`a"):
        puzzlemip.solve(ECHO, {**SETS, "a": np.ones((3, 2))})


def test_values_make_a_series_and_serve_as_data():
    x = puzzlemip.solve(ECHO, {**SETS, "a": GRID}).values["x"]
    assert x.series().unstack().to_numpy().tolist() == GRID.to_numpy().tolist()
    assert list(x.frame().columns) == ["i", "j", "value"]
    assert puzzlemip.solve(ECHO, {**SETS, "a": x}).values["x"] == x


def read(declaration, data):
    """What the model makes of the table `a`."""
    indices = declaration[declaration.index("{") :]
    declaration += " default 0" if declaration.startswith("parameter") else ""
    model = f"model m; set i, k; j; {declaration}; variable x{indices} [-99..99]; constraint C{indices}: x = a; "
    return puzzlemip.solve(model + "solve; end", {"j": [], **data}).values["x"].nonzero()


def test_levels_are_matched_by_name():
    long = pd.DataFrame({"k": [1, 2, 1, 2], "i": [2, 2, 1, 1], "a": [5, 6, 0, 0]})
    for table in (long, long[::-1], long.set_index(["k", "i"]).a, long.pivot(index="k", columns="i", values="a")):
        assert read("parameter a{i,k}", {"i": [1, 2], "a": table}) == {(2, 1): 5, (2, 2): 6}


def test_numbers_on_an_axis_are_labels_or_rows_where_only_one_reading_fits():
    assert read("parameter a{i}", {"i": [0, 1, 2], "a": pd.Series({2: 7, 0: 5, 1: 6})}) == {0: 5, 1: 6, 2: 7}
    assert read("parameter a{i}", {"i": ["p", "q"], "a": pd.Series([5, 6])}) == {"p": 5, "q": 6}
    square = pd.DataFrame([[0, 1], [0, 0]]).loc[[1, 0]]
    assert read("parameter a{i,k}", {"i": [0, 1], "a": square.rename_axis("i")}) == {(0, 1): 1}


def test_columns_of_one_frame_stay_side_by_side():
    frame = pd.DataFrame({"i": [2, 0, 9, 4], "a": [5, 6, 0, 7]}).query("a > 0")
    assert read("parameter a{i}", {"i": frame.i, "a": frame.a.sort_values(ascending=False)}) == {2: 5, 0: 6, 4: 7}


def test_a_wide_frame_with_numbered_rows_is_a_matrix_only_if_that_is_clear():
    wide = pd.DataFrame([{"p": 2, "q": 0, "r": 0}, {"p": 0, "q": 3, "r": 0}])
    assert read("parameter a{i,j}", {"i": range(2), "j": list(wide), "a": wide}) == {(0, "p"): 2, (1, "q"): 3}
    with pytest.raises(puzzlemip.Error, match="a list or a matrix"):
        read("parameter a{i,k}", {"a": wide})


@pytest.mark.parametrize(
    "arcs",
    [
        [(1, 0)],
        {(1, 0)},
        np.array([[1, 0]]),
        np.array([[False, False], [True, False]]),
        pd.DataFrame([[False, False], [True, False]]),
        pd.DataFrame({"from": [0, 1], "to": [1, 0]})[1:],
        pd.DataFrame({"to": [0], "from": [1]}),
        pd.DataFrame({"dst": [0], "src": [1], "cost": [7]}),
        pd.DataFrame({"k": [0, 1], "i": [1, 0], "a": [1, 0], "cost": [0, 7]}),
        pd.DataFrame([[0, 0], [7.5, 0]], columns=["0", "1"]).rename_axis("i"),
        {(1, 0): 7},
        {1: {0: True, 1: False}},
        {0: [], 1: [0]},
        {1: [True, False]},
        pd.MultiIndex.from_tuples([(0, 1)], names=["k", "i"]),
    ],
)
def test_a_relation_reads_the_same_in_every_form(arcs):
    assert read("set a{i,k}", {"i": [0, 1], "a": arcs}) == {(1, 0): 1}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"i": {"p", "q"}, "a": [1, 2]}, "has none"),
        ({"i": ["p", "q"], "a": {1, 2}}, "has none"),
        ({"i": [2, 0, 1], "a": pd.Series([5, 6, 7])}, "could be its labels"),
        ({"i": pd.Series([2, 0, 1]), "a": pd.Series([5, 6, 7])}, "could be its labels"),
        ({"i": pd.Index([2, 0, 1]), "a": pd.Series([5, 6, 7])}, "could be its labels"),
        (
            {"i": [0, 1, 2], "a": pd.DataFrame({"i": [2, 0, 1], "a": [7, 5, 6]}).sort_values("i").a},
            "could be its labels",
        ),
        ({"i": [1], "a": __file__}, "pathlib.Path"),
        ({"i": {0: "p"}, "a": {0: 1}}, "list of elements"),
        ({"a": pd.Series(pd.to_timedelta([1], "h"))}, "is not a number"),
        ({"i": 2, "a": [1]}, "list of elements"),
        ({"a": {None: 1}}, "as a label"),
    ],
)
def test_what_has_no_clear_reading_is_refused(data, words):
    with pytest.raises(puzzlemip.Error, match=words):
        read("parameter a{i}", data)


def test_a_day_is_one_label():
    x = read("parameter a{i}", {"i": pd.date_range("2026-01-05", periods=1), "a": {datetime.date(2026, 1, 5): 4}})
    assert x == {pd.Timestamp("2026-01-05"): 4}


@pytest.mark.parametrize(("slopes", "worth"), [([], 0), ([0, 3], 1)])
def test_a_constraint_without_rows_has_duals_of_0(slopes, worth):
    model = "model m; set k; parameter a{k}; variable z [0..9]; constraint Cut{k}: a*z >= a; minimize Z: z; end"
    duals = puzzlemip.solve(model, {"k": range(len(slopes)), "a": slopes}, duals=True).duals["Cut"]
    assert np.array(slopes) @ duals == pytest.approx(worth)


def test_numbers_that_could_be_a_list_or_a_matrix_are_refused():
    with pytest.raises(puzzlemip.Error, match="a list or a matrix"):
        read("parameter a{i,k}", {"i": range(5), "a": pd.DataFrame([(0, 1, 5), (1, 2, 6)])})
    with pytest.raises(puzzlemip.Error, match="a list or a matrix"):
        read("set a{i,k}", {"i": range(2), "a": np.array([[0, 1], [0, 0]])})


def test_a_matrix_that_lacks_a_column_is_refused():
    with pytest.raises(puzzlemip.Error, match=r"a\[p,2\]"):
        puzzlemip.solve(WHOLE, {**SETS, "a": GRID[[1]]})


@pytest.mark.parametrize(
    ("table", "rest"),
    [
        (defaultdict(lambda: 7, {("p", 1): 1}), 7),
        (defaultdict(lambda: defaultdict(lambda: 7), {"p": defaultdict(lambda: 7, {1: 1})}), 7),
        (Counter([("p", 1)]), 0),
    ],
)
def test_a_dict_keeps_its_default(table, rest):
    x = puzzlemip.solve(WHOLE, {**SETS, "a": table}).values["x"]
    assert list(x.values()) == [1, rest, rest, rest]


def test_a_float32_beside_an_int_keeps_its_value():
    frame = pd.DataFrame({1: np.array([0.1, 0.7], dtype=np.float32), 2: [3, 4]}, index=SETS["i"])
    assert list(puzzlemip.solve(WHOLE, {**SETS, "a": frame}).values["x"].values()) == [0.1, 3, 0.7, 4]


def test_a_series_may_be_indexed_by_tuples():
    series = pd.Series([5, 6], index=pd.Index([("p", 2), ("q", 1)], tupleize_cols=False))
    assert puzzlemip.solve(ECHO, {**SETS, "a": series}).values["x"].nonzero() == {("p", 2): 5, ("q", 1): 6}


def test_months_from_groupby_are_no_sequence():
    sales = pd.DataFrame({"t": ["Jan", "Feb", "Mar", "Apr"], "need": [1, 2, 3, 4]})
    model = "model m; set t; parameter need{t}; variable x{t}; constraint C{t | t > 1}: x >= x[t-1] + need; "
    model += "minimize Z: sum{t} x; end"
    assert puzzlemip.solve(model, sales).objective == 16
    with pytest.raises(puzzlemip.Error, match="Apr"):
        puzzlemip.solve(model, {"need": sales.groupby("t").need.sum()})


def test_an_array_keeps_the_order_of_ranges():
    model = "model m; variable x{k in 1..3, l in 1..3 | k < l} [10*k + l..10*k + l]; solve; end"
    assert np.array(puzzlemip.solve(model).values["x"]).tolist() == [[0, 12, 13], [0, 0, 23], [0, 0, 0]]


def test_a_constraint_of_several_rows_has_no_dual():
    model = "model m; set i := 1..2; variable x{i}; constraint Both: and{i} (x >= i); minimize o: sum{i} x; end"
    with pytest.raises(KeyError, match="one linear comparison"):
        puzzlemip.solve(model, duals=True).duals["Both"]


PATH = """model path; set i, j := [s m t]; e{i,j}; parameter c{e}; b{i} := [1 0 -1]; variable x{e};
  constraint F{i}: sum{e[i,j]} x - sum{e[j,i]} x[j,i] = b; minimize o: sum{e} c*x; end"""
ARCS = pd.DataFrame({"i": ["s", "m", "s"], "j": ["m", "t", "t"], "c": [0, 2, 10]})
COSTS = ARCS.set_index(["i", "j"]).c


@pytest.mark.parametrize("arcs", [ARCS[["i", "j"]], ARCS, COSTS.index, dict.fromkeys(COSTS.index, True)])
def test_a_list_of_values_follows_the_rows_of_its_relation(arcs):
    assert puzzlemip.solve(PATH, {"e": arcs, "c": ARCS.c.to_numpy()}).objective == 2


def test_a_column_follows_the_rows_of_its_frame():
    assert puzzlemip.solve(PATH, {"e": ARCS[["i", "j"]], "c": ARCS.c[::-1]}).objective == 2
    model = "model m; set i := 0..9; s{i}; parameter c{s}; Write{s}('%d:%d ', s, c); end"
    frame = pd.DataFrame({"id": [7, 4], "c": [1, 2]})
    assert sorted(puzzlemip.solve(model, {"s": frame.id, "c": frame.c}).output.split()) == ["4:2", "7:1"]
    with pytest.raises(puzzlemip.Error, match="could be its labels"):
        puzzlemip.solve(model, {"s": pd.Series([1, 0]), "c": frame.c})


@pytest.mark.parametrize(
    ("arcs", "words"),
    [
        (COSTS, "a member or not"),
        (COSTS.to_dict(), "a member or not"),
        (ARCS.assign(ok=[1, 0, 1]), "`ok` may or may not"),
        (ARCS.assign(ok=[True, False, True]), "`ok` may or may not"),
        (set(COSTS.index), "has none"),
        ({"s": {"m", "t"}, "m": {"t"}}, "has none"),
        (ARCS[["i", "j"]].to_dict("records"), "a dict as a label or a member"),
    ],
)
def test_a_relation_without_a_clear_reading_is_refused(arcs, words):
    with pytest.raises(puzzlemip.Error, match=words):
        puzzlemip.solve(PATH, {"e": arcs, "c": [0, 2, 10]})


def test_a_list_under_a_key_names_neighbours_unless_it_could_be_a_mask():
    assert set(read("set a{i,k}", {"i": range(3), "a": {1: [2, 1, 0]}})) == {(1, 0), (1, 1), (1, 2)}
    for mask in ({1: [1, 0, 1]}, [[1, 0, 0], [0, 1, 0], [1, 1, 1]]):
        with pytest.raises(puzzlemip.Error, match="a list or a matrix"):
            read("set a{i,k}", {"i": range(3), "a": mask})


def test_a_mask_brings_all_its_labels_into_the_set():
    model = "model m; set i; s{i}; Write('%d of %d', #s, #i); end"
    assert puzzlemip.solve(model, {"s": pd.Series({"p": True, "q": False})}).output == "1 of 2"


def test_only_the_two_ends_of_an_arc_change_places():
    shots = pd.Series([12], index=pd.MultiIndex.from_tuples([(1, 2)], names=["target", "weapon"]))
    data = {"i": [1, 2], "j": [1, 2]}
    assert read("parameter a{i,k}", {**data, "a": shots.rename_axis(["target", "source"])}) == {(2, 1): 12}
    for indices, names in [("i,j", ["target", "source"]), ("i,k", ["Ziel", "Start"])]:
        with pytest.raises(puzzlemip.Error, match="either order"):
            read(f"parameter a{{{indices}}}", {**data, "a": shots.rename_axis(names)})


def test_a_frame_may_stand_in_a_dict():
    found = read("parameter a{k,i,j}", {**SETS, "a": {"q": GRID}})
    assert found == {("q", "p", 1): 1, ("q", "p", 2): 2.5, ("q", "q", 2): -4}


def test_a_matrix_may_have_a_label_that_is_spelt_like_an_index():
    grid = pd.DataFrame([[0, 3]], index=["p"], columns=["H", "J"])
    assert read("parameter a{i,j}", {"i": ["p"], "j": ["H", "J"], "a": grid}) == {("p", "J"): 3}


CLOSED = pd.DataFrame({"i": ["s", "m", "s", "t"], "j": ["m", "t", "t", "s"], "c": [0, 2, 10, -99]})
CLOSED["e"] = CLOSED.c >= 0


@pytest.mark.parametrize("arcs", [CLOSED, CLOSED.set_index(["i", "j"]).e.to_dict()])
@pytest.mark.parametrize("costs", [[0, 2, 10], list(CLOSED.c), CLOSED])
def test_a_row_that_is_no_member_moves_no_value(arcs, costs):
    assert puzzlemip.solve(PATH, {"e": arcs, "c": costs}).objective == 2


@pytest.mark.parametrize(
    "keys", [lambda frame: frame.set_index(["i", "j"]).index, lambda it: list(zip(it.i, it.j, strict=True))]
)
def test_keys_without_row_numbers_take_no_column(keys):
    assert puzzlemip.solve(PATH, {"e": keys(ARCS), "c": ARCS.c.to_numpy()}).objective == 2
    with pytest.raises(puzzlemip.Error, match="`e` does not have those rows"):
        puzzlemip.solve(PATH, {"e": keys(ARCS[::-1]), "c": ARCS.c})


@pytest.mark.parametrize(
    ("costs", "words"), [([1, 2], "there must be 3"), (pd.concat([ARCS, ARCS[:1]]), "is given twice")]
)
def test_each_member_has_one_value(costs, words):
    with pytest.raises(puzzlemip.Error, match=words):
        puzzlemip.solve(PATH, {"e": ARCS, "c": costs})


@pytest.mark.parametrize(
    ("declaration", "columns", "words"),
    [
        ("set a{i,k}", {"i": [1, 2], "k": [2, 1], "toll": [False, True]}, "`toll` may or may not"),
        ("set a{i,k}", {"road": ["r"], "u": ["p"], "v": ["q"]}, "needs a key column"),
        ("parameter a{i,k}", {"road": ["r"], "u": ["p"], "v": ["q"], "a": [5]}, "needs a key column"),
        ("parameter a{i,k}", {"road": ["r"], "u": [1], "v": [2], "a": [5]}, "needs a key column"),
    ],
)
def test_a_column_is_not_guessed_to_be_a_key_or_a_flag(declaration, columns, words):
    with pytest.raises(puzzlemip.Error, match=words):
        read(declaration, {"a": pd.DataFrame(columns)})


@pytest.mark.parametrize(("head", "tail"), [("to", "from"), ("ToNode", "FromNode")])
def test_the_ends_of_an_arc_change_places_beside_a_third_index(head, tail):
    frame = pd.DataFrame({head: ["b"], tail: ["a"], "j": ["oil"], "a": [1]})
    assert read("parameter a{i,k,j}", {"j": ["oil"], "a": frame}) == {("a", "b", "oil"): 1}


def test_a_filtered_column_keeps_its_rows():
    frame = pd.DataFrame({"name": ["p", "q", "r"], "number": [1, 2, 3], "a": [0, 5, 7]})
    assert read("parameter a{i}", {"i": frame.name, "a": frame.a[1:]}) == {"q": 5, "r": 7}
    for numbers in (frame.number, [1, 2, 3]):
        with pytest.raises(puzzlemip.Error, match="could be its labels"):
            read("parameter a{i}", {"i": numbers, "a": frame.a[1:]})


@pytest.mark.parametrize("ends", [["i", "k"], ["from", "to"]])
def test_columns_that_name_all_keys_count_under_any_index(ends):
    frame = pd.DataFrame([[1, 2, 5], [2, 3, 6]], columns=[*ends, "a"], index=["x", "y"])
    assert read("parameter a{i,k}", {"a": frame}) == {(1, 2): 5, (2, 3): 6}


def test_a_matrix_may_have_a_source_and_a_sink():
    grid = pd.DataFrame([[0, 4], [0, 0]], index=["source", "sink"], columns=["source", "sink"])
    assert read("parameter a{i,k}", {"a": grid}) == {("source", "sink"): 4}


def test_joined_frames_keep_their_rows():
    both = pd.concat([ARCS, ARCS.rename(columns={"i": "j", "j": "i"})])
    assert puzzlemip.solve(PATH, {"e": both[["i", "j"]], "c": both.c}).objective == 2


SUBSET = "model m; set item; s{item}; parameter c{s}; variable x{s} [c..c]; solve; end"
LIGHT = ITEMS.weight != 4


@pytest.mark.parametrize("members", [LIGHT, ITEMS.item[LIGHT], ITEMS[LIGHT][["item"]], ["tent", "map"]])
@pytest.mark.parametrize("values", [ITEMS.value, ITEMS.value[LIGHT], [9, 3]])
def test_a_subset_takes_a_column_of_its_own_rows_or_of_all(members, values):
    x = puzzlemip.solve(SUBSET, {"item": ITEMS.item, "s": members, "c": values}).values["x"]
    assert x == {"tent": 9, "map": 3}


def test_a_column_that_fits_a_subset_and_its_set_in_two_ways_is_refused():
    turned = ITEMS[::-1].reset_index(drop=True)
    with pytest.raises(puzzlemip.Error, match="its relation, or those of its set"):
        puzzlemip.solve(SUBSET, {"item": ITEMS.item, "s": turned[["item"]], "c": turned.value})


def test_a_longer_column_is_not_cut_to_rows_that_are_not_its_own():
    with pytest.raises(puzzlemip.Error, match="`e` does not have those rows"):
        puzzlemip.solve(PATH, {"e": ARCS[1:].reset_index(drop=True), "c": ARCS.c})
    with pytest.raises(puzzlemip.Error, match="`s` does not have those rows"):
        puzzlemip.solve(SUBSET.replace("item;", "item := 1..3;"), {"s": [1, 2], "c": ITEMS.value})


@pytest.mark.parametrize("values", [[3], pd.Series([3])])
def test_a_member_of_the_wrong_length_is_named(values):
    with pytest.raises(puzzlemip.Error, match=r"needs labels for \{item\}, but it has \(1,2\)"):
        puzzlemip.solve(SUBSET, {"s": [(1, 2)], "c": values})
