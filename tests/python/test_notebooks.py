"""The example notebooks, the manual's page and the `%%puzzlemip` cell."""

import doctest
from pathlib import Path

import nbclient
import nbformat
import pytest
from IPython import InteractiveShell

import puzzlemip

PROJECT = Path(__file__).parents[2]
BAG = """model bag; set item; parameter weight{item}; room := 6; binary variable take{item};
  constraint Fits: sum{item} weight*take <= room; maximize Load: sum{item} weight*take; end"""


@pytest.mark.parametrize("name", ["first-model", "cuts-and-columns"])
def test_a_notebook_runs_without_a_warning_and_shows_a_picture(name, tmp_path):
    notebook = nbformat.read(PROJECT / f"examples/notebooks/{name}.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert any("<svg" in str(output.get("data")) for output in outputs)


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_manuals_examples(name):
    examples = doctest.DocTestParser().get_doctest((PROJECT / name).read_text(), {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.fixture
def shell():
    shell = InteractiveShell.instance()
    shell.run_line_magic("reload_ext", "puzzlemip")
    shell.user_ns.update(item=["a", "b", "c"], weight=[5, 4, 3], room=100, wanted="cp")
    return shell


def test_a_cell_takes_from_the_notebook_only_what_it_leaves_undefined(shell):
    shell.run_cell_magic("puzzlemip", "bag = solve(solver=wanted)", BAG)
    assert (shell.user_ns["bag"].objective, shell.user_ns["bag"].json["solver"]) == (5, "cp")


def test_a_cells_error_counts_lines_as_the_cell_does(shell):
    with pytest.raises(puzzlemip.Error) as raised:
        shell.run_cell_magic("puzzlemip", "", BAG.replace("<= room", "<= rom"))
    assert raised.value.line == 3


def test_a_first_line_that_is_no_command_is_refused(shell):
    with pytest.raises(puzzlemip.Error, match="cannot read"):
        shell.run_cell_magic("puzzlemip", "--duals", BAG)


def test_a_cell_does_not_use_up_an_iterator(shell):
    shell.user_ns["weight"] = iter([5, 4, 3])
    assert [shell.run_cell_magic("puzzlemip", "", BAG).objective for _ in range(2)] == [5, 5]
