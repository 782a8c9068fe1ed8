"""The examples in the README and the docs run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "data" / "README.md"]


def examples(page):
    """Blocks marked `py` are fragments, which need files or machines of the reader's own."""
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, request):
    code = "\n".join(examples(page))
    if re.search("load_(echr|argkp)", code):
        request.getfixturevalue("data_dir")
    shutil.copytree(ROOT / "data", tmp_path / "data", ignore=shutil.ignore_patterns("outputs"))
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(compile(code, page.name, "exec"), names)
    assert len(names) > 1


def test_the_readme_shows_real_output(tmp_path):
    """It is the output on any CPU, so a GPU is kept out."""
    command, environment = (
        [sys.executable, "-c", examples(PAGES[0])[0]],
        os.environ | {"CUDA_VISIBLE_DEVICES": "-1"},
    )
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert f"```text\n{printed}```" in PAGES[0].read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: os.path.relpath(page, ROOT))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
