"""Do the ECHR corpus's matches depend on the arithmetic? Needs KPA_DATA_DIR.

python -m benchmarks.processors                # other kernels and float32, on this machine
python -m benchmarks.processors save here.csv  # this machine's matches, to take to another
python -m benchmarks.processors with here.csv  # this machine against that file
"""

import os
import subprocess
import sys
import tempfile

import pandas as pd

import kpa_lib as kpa

VARIANTS = {
    "MKL": {"CT2_USE_MKL": "1"},
    "oneDNN": {"CT2_USE_MKL": "0"},
    "no vector kernels": {"CT2_FORCE_CPU_ISA": "GENERIC"},
    "float32": {"FLOAT32": "1"},
}


def matches() -> pd.Series:
    """The wording of each premise's key point, per judgment, or "" where it has none."""
    if os.environ.get("FLOAT32"):
        sys.modules["ctranslate2"] = None
    os.environ["KPA_NO_CACHE"] = "1"
    result = kpa.analyze(kpa.load_echr())
    return result.matches["key_point_id"].map(result.key_points.set_index("key_point_id")["text"]).fillna("")


def report(label: str, ours: pd.Series, path: str) -> None:
    theirs = pd.read_csv(path, keep_default_na=False)["key_point_id"]
    same, matched = ours == theirs, (ours != "") | (theirs != "")
    print(f"{label}: {same.mean():.1%} of premises agree; of those matched, {same[matched].mean():.1%}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["save", path]:
            matches().to_csv(path)
        case ["with", path]:
            report(path, matches(), path)
        case []:
            ours = matches()
            for label, variables in VARIANTS.items():
                with tempfile.TemporaryDirectory() as folder:
                    command = [sys.executable, "-m", "benchmarks.processors", "save", f"{folder}/matches.csv"]
                    subprocess.run(command, env=os.environ | variables, check=True)
                    report(label, ours, command[-1])
        case _:
            sys.exit(__doc__)
