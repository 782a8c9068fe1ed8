"""Imports point one way."""

import re
from pathlib import Path

import pytest

import kpa_lib

ROOT = Path(kpa_lib.__file__).parent
BLOCKS = {path.stem for path in ROOT.glob("*.py")} - {"__init__", "cli", "vocabulary"} | {"matching"}
MODELS = BLOCKS | {"methods", "pipeline"}


@pytest.mark.parametrize(
    ("parts", "forbidden"),
    [
        ({"runtime"}, MODELS | {"analysis", "sources", "views", "evaluation"}),
        (BLOCKS, {"methods", "pipeline", "sources", "views"}),
        ({"methods"}, {"pipeline", "views"}),
        ({"sources"}, {"methods", "pipeline", "matching"}),
        ({"views", "analysis"}, MODELS),
    ],
)
def test_imports_point_one_way(parts, forbidden):
    files = [path for path in ROOT.rglob("*.py") if Path(path.relative_to(ROOT).parts[0]).stem in parts]
    imported = {
        name for path in files for name in re.findall(r"from kpa_lib\.(\w+)", path.read_text("utf-8"))
    }
    assert imported and not imported & forbidden
