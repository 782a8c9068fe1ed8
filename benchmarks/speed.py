"""The tables of docs/speed.md. Needs KPA_DATA_DIR and the `benchmarks` extra.

    python -m benchmarks.speed                  # everything
    python -m benchmarks.speed corpus encoding  # some parts

Each job of `jobs.py` runs in a process of its own, by default with no cached vectors.
"""

import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from time import perf_counter

from kpa_lib.runtime.backend import backend, cores

JOBS = ("-m", "benchmarks.jobs")


def run(label: str, *arguments: str, cache: bool = False, repeats: int = 1) -> float:
    """Print a process's best time, its peak memory and what it printed. Returns the time."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output:
            environment = os.environ | {"KPA_NO_CACHE": "0" if cache else "1", "TQDM_DISABLE": "1"}
            start = perf_counter()
            process = subprocess.Popen([sys.executable, *arguments], stdout=output, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
            times.append(perf_counter() - start)
            output.seek(0)
            said = output.read().strip()
        if status:
            sys.exit(f"{label} failed.")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    if label:
        print(
            f"{label}: {min(times):.2f} s, {gigabytes:.2f} GB",
            "" if "usage:" in said else said,
            sep="\n",
            flush=True,
        )
    return min(times)


def corpus() -> None:
    run("", *JOBS, "warm_up")
    peer = run("BERTopic", *JOBS, "bertopic", repeats=2)
    ours = run("kpa_lib", *JOBS, "corpus", repeats=2)
    print(f"{peer / ours:.2f} times as fast")
    run("kpa_lib, vectors cached", *JOBS, "corpus", cache=True, repeats=2)


def imports() -> None:
    run("import pandas", "-c", "import pandas", repeats=7)
    run("import kpa_lib", "-c", "import kpa_lib", repeats=7)
    run("kpa --help", "-c", "from kpa_lib.cli import main; main(['--help'])", repeats=7)


def parts() -> Iterator[tuple[str, object]]:
    yield from {"imports": imports, "corpus": corpus}.items()
    for job in ("encoding", "methods", "views", "briefs", "judgments"):
        yield job, lambda job=job: run(job, *JOBS, job)
    yield "generation", lambda: run("generation", "-m", "benchmarks.generation", "--judgments", "1")
    yield (
        "scale",
        lambda: [run(f"{size:,} pooled", *JOBS, "scale", str(size)) for size in (1000, 10_000, 100_000)],
    )


if __name__ == "__main__":
    known = dict(parts())
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"Unknown part {unknown.pop()!r}. The parts are {', '.join(known)}.")
    print(f"{platform.platform()}, {cores()} cores, {backend()}")
    for name in sys.argv[1:] or known:
        known[name]()
