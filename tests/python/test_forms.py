"""One table, whole or damaged, gives the same answer or the same error in every form that it can take."""

import csv
import json
import math
import random

import pandas as pd
import pytest

import puzzlemip

MODEL = """model m; set plant := [{plants}]; town := [{towns}]; parameter cost{{plant,town}} {default};
  binary variable x{{plant,town}}; constraint One{{town}}: sum{{plant}} x = 1;
  minimize Z: sum{{plant,town}} cost*x; end"""
LABELS = [["P", "Q", "Süd", "R"], [3, 1, 20, 7], [0.5, 1.5, 2.25, 10.5], ["Oslo Nord", "a,b", "U", "V"]]
# What is wrong with one entry, and what the error must then say.
DAMAGES = {
    "none": None,
    "infinite": None,
    "left out": "has no value",
    "empty": "has no value",
    "a word": "is not a number",
    "too long": "too many digits",
    "a stranger": "is not an element",
}


def damaged(costs, damage, key):
    costs = dict(costs)
    if damage == "left out":
        del costs[key]
    elif damage == "a stranger":
        costs["Mars", key[1]] = 1
    elif damage != "none":
        costs[key] = {"infinite": math.inf, "empty": None, "a word": "ask", "too long": "9007199254740993"}[damage]
    return costs


def forms(costs, folder):
    """The data for each form, by its name."""
    rows = [(*key, value) for key, value in costs.items()]
    long = pd.DataFrame(rows, columns=["plant", "town", "cost"], dtype=object)
    nested = {}
    for plant, town, value in rows:
        nested.setdefault(plant, {})[town] = value
    matrix = pd.DataFrame.from_dict(nested, orient="index", dtype=object).rename_axis("plant")
    series = long.set_index(["plant", "town"]).cost

    with open(folder / "list.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([long.columns, *rows])
    matrix.to_csv(folder / "matrix.csv", sep=";", encoding="cp1252")
    long.to_excel(folder / "list.xlsx", index=False)
    series.to_excel(folder / "merged.xlsx")
    matrix.to_excel(folder / "matrix.xlsx", sheet_name="cost")
    (folder / "nested.json").write_text(json.dumps({"cost": nested}).replace("Infinity", '"inf"'))

    files = {name: folder / name for name in ["list.csv", "list.xlsx", "merged.xlsx", "matrix.xlsx", "nested.json"]}
    tables = {"matrix.csv": folder / "matrix.csv", "dict": costs, "nested": nested, "matrix": matrix, "series": series}
    return {**files, "frame": long, **{name: {"cost": table} for name, table in tables.items()}}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("damage", DAMAGES)
def test_every_form_gives_the_same_answer_or_error(seed, damage, tmp_path):
    rng = random.Random(f"{seed} {damage}")
    plants, towns = (rng.sample(labels, rng.randint(2, 4)) for labels in rng.sample(LABELS, 2))
    whole = {(plant, town): rng.randint(-40, 400) / 4 for plant in plants for town in towns}
    key = rng.choice(list(whole))
    costs = damaged(whole, damage, key)
    has_default = seed % 2 == 1
    model = MODEL.format(
        plants=" ".join(map(repr, plants)), towns=" ".join(map(repr, towns)), default="default -20" * has_default
    )
    fault = None if has_default and DAMAGES[damage] == "has no value" else DAMAGES[damage]

    for name, data in forms(costs, tmp_path).items():
        if fault is None:
            filled = {**dict.fromkeys(whole, -20), **{it: cost for it, cost in costs.items() if cost is not None}}
            cheapest = sum(min(filled[plant, town] for plant in plants) for town in towns)
            assert puzzlemip.solve(model, data).objective == cheapest, name
        else:
            with pytest.raises(puzzlemip.Error) as raised:
                puzzlemip.solve(model, data)
            entry = {"a stranger": "Mars", "too long": "9007199254740993"}.get(damage, f"cost[{key[0]},{key[1]}]")
            assert fault in str(raised.value) and entry in str(raised.value), name
