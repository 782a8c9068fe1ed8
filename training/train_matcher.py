"""Rebuilds the shipped matcher, or fine-tunes it on your own pairs.

    python -m training.train_matcher                                # every step; needs KPA_DATA_DIR
    python -m training.train_matcher --steps calibration
    python -m training.train_matcher --pairs mine.csv --out models/mine

Your file has the columns premise, key_point and label (1 or 0), and may have `group` (a judgment or topic)
and `opposed` (1 or 0). Use the result with `kpa.match(..., matcher="models/mine")`.
"""

import argparse
from pathlib import Path

import pandas as pd

from kpa_lib.matching.trained import (
    BI_ENCODER_FILE,
    CROSS_ENCODER_FILE,
    SHIPPED,
    TrainedMatcher,
    trained_matcher,
)
from kpa_lib.runtime.network import Network
from kpa_lib.sources.tables import read_table
from training.calibration import calibrate
from training.close_calls import close_calls
from training.labelled import COLUMNS, all_pairs
from training.recurring import absent_points, recurring_pairs
from training.train_bi_encoder import train_bi_encoder
from training.train_cross_encoder import train_cross_encoder

STEPS = ["bi-encoder", "cross-encoder", "calibration"]


def own_pairs(path: Path) -> pd.DataFrame:
    """A user's pairs, with every fifth group (or key point, if there are few groups) kept for calibration."""
    required = ["premise", "key_point", "label"]
    pairs = read_table(path, required)
    if missing := [column for column in required if column not in pairs]:
        raise SystemExit(f"{path} lacks the column {missing[0]!r}. It has {list(pairs.columns)}.")
    pairs = pairs.reindex(columns=COLUMNS).dropna(subset=required).astype({"label": float, "opposed": float})
    pairs = pairs.assign(source="own", group=pairs["group"].astype(object).fillna("all"))
    held_out = pairs.groupby("group" if pairs["group"].nunique() >= 5 else "key_point").ngroup() % 5 == 0
    if any(set(pairs["label"][rows]) != {0, 1} for rows in (held_out, ~held_out)):
        raise SystemExit(f"{path} needs labels of 1 and of 0, and no others, for at least five key points.")
    return pairs.assign(split=held_out.map({True: "calibrate", False: "train"}))


def shipped_pairs() -> pd.DataFrame:
    """All the labelled pairs. A recurring point stays as it is written, since that finds its wordings."""
    pairs = pd.concat([all_pairs(), recurring_pairs()], ignore_index=True)
    return pairs[~pairs["key_point"].isin(absent_points())]


def main(pairs: Path | None, out: Path | None, steps: list[str]) -> None:
    if pairs and not out:
        raise SystemExit("With --pairs, name a folder with --out.")
    shipped, out = trained_matcher(), out or SHIPPED
    table = own_pairs(pairs) if pairs else shipped_pairs()
    key_points = table["key_point"].where(
        table["source"] == "recurring", table["key_point"].map(shipped.plain)
    )
    table = table.assign(premise=table["premise"].map(shipped.plain), key_point=key_points)
    train = table[table["split"] == "train"]
    bi_encoder, cross_encoder = (
        one if pairs else Network(one.base) for one in (shipped.bi_encoder, shipped.cross_encoder)
    )
    out.mkdir(parents=True, exist_ok=True)
    if "bi-encoder" in steps:
        train_bi_encoder(train[train["source"] != "confusable"], bi_encoder, out / BI_ENCODER_FILE)
    if "cross-encoder" in steps:
        chosen = train if pairs else close_calls(train, TrainedMatcher(out))
        train_cross_encoder(chosen, cross_encoder, out / CROSS_ENCODER_FILE)
    if "calibration" in steps:
        calibrate(table[table["split"] == "calibrate"], out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pairs", type=Path, help="a table of your own labelled pairs")
    parser.add_argument("--out", type=Path, help="the folder to write; by default the shipped matcher's")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    main(**vars(parser.parse_args()))
