"""Runs every notebook: on the real corpus if KPA_DATA_DIR is set, and otherwise on the sample."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import papermill
import pytest

import kpa_lib as kpa

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = {path.name[:2]: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}
SMALL = {
    "corpus": "echr" if os.environ.get("KPA_DATA_DIR") else "sample",
    "judgments": 3,
    "generator_judgments": 1,
    "generators": "google/flan-t5-small",
    "umap": False,
    "topics": 1,
    "enigma_arguments": 12,
}


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def prose_of(notebook):
    return "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs_of(notebook))


def from_the_shell(number, target, *arguments):
    command = [sys.executable, "-m", "papermill", NOTEBOOKS[number], target, "-p", "corpus", "sample"]
    return subprocess.run([*command, *arguments], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("path", NOTEBOOKS.values(), ids=lambda path: path.stem)
def test_a_notebook_runs_alone(path, tmp_path):
    offered = SMALL | {"figures": str(tmp_path / "figures"), "outputs": str(tmp_path / "outputs")}
    declared = papermill.inspect_notebook(path)
    assert "corpus" in declared
    parameters = {name: value for name, value in offered.items() if name in declared}
    notebook = papermill.execute_notebook(
        path, tmp_path / path.name, parameters, cwd=path.parent, progress_bar=False
    )

    assert "**Provenance.**" in prose_of(notebook)
    shown = json.dumps([output for output in outputs_of(notebook) if output.get("name") != "stderr"])
    for leak in (f"{ROOT}/", f"{Path.home()}/.cache", str(tmp_path), os.environ.get("KPA_DATA_DIR")):
        assert not leak or leak not in shown
    assert not any("%|" in output.get("text", "") for output in outputs_of(notebook))
    plots = sum("image/png" in output.get("data", {}) for output in outputs_of(notebook))
    assert len(list(tmp_path.glob("figures/*.png"))) == len(list(tmp_path.glob("figures/*.pdf"))) == plots
    saved = list(tmp_path.glob("outputs/*.json"))
    assert bool(saved) == ("outputs" in declared)
    assert all(len(kpa.load_analysis(file).matches) for file in saved)


def test_a_misspelt_parameter_fails_the_run_and_is_named(tmp_path):
    run = from_the_shell("04", tmp_path / "out.ipynb", "-p", "judgement", "01")
    assert run.returncode != 0
    assert "ValueError: Unknown parameter: judgement." in run.stderr


def test_judgment_00_is_found_though_papermill_passes_the_integer_0(tmp_path):
    run = from_the_shell("04", tmp_path / "out.ipynb", "-p", "judgment", "00", "-p", "judgments", "1")
    assert run.returncode == 0, run.stderr
    assert "00 Halvek v. Ardenia" in prose_of(nbformat.read(tmp_path / "out.ipynb", 4))


def test_rebuilding_leaves_outputs_and_nothing_volatile(tmp_path):
    path = Path(shutil.copy(NOTEBOOKS["10"], tmp_path))
    runpy.run_path(ROOT / "notebooks" / "rebuild.py")["rebuild"](path, {"outputs": str(tmp_path)})
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert "**Provenance.**" in prose_of(notebook) and (tmp_path / "report.html").is_file()
    assert not any(word in path.read_text("utf-8") for word in ("papermill", "iopub", str(tmp_path)))
