"""The `kpa` command."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import kpa_lib as kpa
from kpa_lib.analysis.thresholds import THRESHOLDS
from kpa_lib.methods import resolve_method
from kpa_lib.runtime.files import replacing, writable
from kpa_lib.views.labels import plural, printable
from kpa_lib.views.outline import as_text, headline

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".ndjson")
_FLAGS = {"skip_unreadable=True": "--skip-unreadable", "by=None": "--by none"}
_FLAGS |= {"read_judgments(table, text=...)": "--judgments COLUMN"}
_FLAGS |= {f"{name}=": f"--{name}" for name in ("text", "sheet", "encoding")}


def _save_figure(result: kpa.Analysis, path: Path) -> None:
    with replacing(path) as draft:
        is_pooled = (result.key_points.filter(["documents"]) > 1).any(axis=None)
        kpa.plot_key_points(result, unit="case" if is_pooled else "premise").savefig(draft)


_WRITERS: dict[str, Callable[[kpa.Analysis, Path], None]] = {
    ".html": kpa.Analysis.to_html,
    ".xlsx": kpa.Analysis.to_excel,
    ".csv": kpa.Analysis.to_csv,
    ".json": kpa.Analysis.save,
    **dict.fromkeys([".png", ".svg", ".pdf"], _save_figure),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _say(f"warning: {message}")
            _run(args)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ValueError, TypeError, MemoryError) as error:
        _say(f"error: {str(error) or type(error).__name__}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run(args: argparse.Namespace) -> None:
    for path in args.out:
        _check_output(path, [*args.inputs, *filter(None, [args.key_points])])
    by: dict[str, Any] = {"by": None if args.by == ["none"] else args.by} if args.by else {}
    if args.key_points:
        key_points = kpa.read_premises(args.key_points, encoding=args.encoding)
        result = kpa.match(_read(args), key_points, threshold=args.threshold, **by)
    else:
        method = resolve_method(args.method)
        result = kpa.analyze(_read(args), method, max_key_points=args.max_key_points, **by)
    print(headline(result) if args.out else as_text(result, limit=None), flush=True)
    for path in args.out:
        _WRITERS[path.suffix.lower()](result, path)
        _say(f"wrote {path}")


def _read(args: argparse.Namespace) -> pd.DataFrame:
    is_table = any(path.suffix.lower() in _TABLES and not path.is_dir() for path in args.inputs)
    if not args.judgments and (args.lines or is_table):
        if len(args.inputs) > 1:
            raise ValueError("Give one table of premises, or any number of judgments, but not a mixture.")
        return kpa.read_premises(args.inputs[0], args.text, sheet=args.sheet, encoding=args.encoding)
    if args.text or args.sheet or args.lines:
        raise ValueError("--text, --sheet and --lines are for premises, and the input is read as judgments.")
    if len(args.inputs) == 1 and args.inputs[0].suffix.lower() == ".txt":
        _say(f"reading {args.inputs[0]} as a judgment. If it has a premise on each line, pass --lines.")
    premises = kpa.read_judgments(
        args.inputs, text=args.judgments, skip_unreadable=args.skip_unreadable, encoding=args.encoding
    )
    _say(f"found {plural(len(premises), 'premise')} in {plural(premises['document'].nunique(), 'judgment')}")
    return premises


def _check_output(path: Path, inputs: list[Path]) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise ValueError(f"Cannot write {path}: its name must end in one of {', '.join(_WRITERS)}.")
    target = writable(path)
    for source in (source.expanduser().resolve() for source in inputs):
        if target.exists() and source.exists() and target.samefile(source):
            raise ValueError(f"Cannot write {path}: it is an input.")
        inside = target.is_relative_to(source) or path.expanduser().parent.resolve().is_relative_to(source)
        if inside and path.suffix.lower() in (".html", ".pdf"):
            raise ValueError(f"Cannot write {path}: in {source}, such a file is read as a judgment.")


def _say(message: str) -> None:
    for argument, flag in _FLAGS.items():
        message = message.replace(f" {argument}", f" {flag}")
    print(f"kpa: {printable(message)}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="judgments, a folder of them, or one table")
    formats = f"write {', '.join(_WRITERS)} instead of printing; repeatable"
    add("--out", action="append", default=[], type=Path, metavar="FILE", help=formats)
    groups = "what makes a group; 'none' pools them all"
    add("--by", action="extend", nargs="+", metavar="COLUMN", help=groups)
    add("--text", metavar="COLUMN", help="the table's column of premises")
    add("--judgments", metavar="COLUMN", help="the table's column of whole judgments")
    add("--sheet", help="the workbook's sheet of premises")
    add("--encoding", help="of every text file, such as cp1250; detected by default")
    add("--lines", action="store_true", help="read a text file as a premise on each line")
    add("--skip-unreadable", action="store_true", help="go on without judgments that cannot be read")

    parser = argparse.ArgumentParser(prog="kpa", description="Key point analysis for legal text.")
    parser.add_argument("--version", action="version", version=kpa.__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    analyze = commands.add_parser("analyze", parents=[shared], help="find the key points and count them")
    analyze.add_argument("--method", default="default", help="a method's short name")
    analyze.add_argument("--max-key-points", type=int, metavar="N", help="the most that a group may have")
    analyze.set_defaults(key_points=None)
    match = commands.add_parser("match", parents=[shared], help="count your own key points")
    add = match.add_argument
    add("--key-points", required=True, type=Path, metavar="FILE", help="a table, or one on each line")
    add("--threshold", default="normal", type=threshold, help=f"0 to 1, {', '.join(THRESHOLDS)}")
    return parser


def threshold(text: str) -> float | str:
    """A threshold's name or number. argparse puts this function's name in its error."""
    return text if text in THRESHOLDS else float(text)
