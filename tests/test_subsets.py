import analyses
import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.analysis import tally


def making(point, **columns):
    """An analysis with one key point, made by the premises where `point` is true."""
    return tally(
        pd.DataFrame({"premise_id": range(len(point)), "text": "A premise.", **columns}),
        pd.DataFrame({"key_point_id": ["K1"], "text": "A point."}),
        pd.DataFrame({"key_point_id": np.where(point, "K1", None), "score": 1.0}),
        {"by": [], "threshold": None, "supplied": ["K1"]},
    )


def test_breakdown_counts_and_shares():
    table = kpa.breakdown(analyses.pooled(), "speaker")
    assert list(table) == ["applicant", "court", "government", "Unknown"]
    assert table.to_numpy().tolist() == [[3, 1, 0, 0], [0, 0, 2, 0]]
    assert table.index[0] == ("K1", "The search was unlawful.", "applicant", 2)
    assert kpa.breakdown(analyses.pooled(), "year", share=True).iloc[0].tolist() == [2 / 4, 2 / 3, 0]


def test_shares_are_of_the_key_points_own_group():
    table = kpa.breakdown(kpa.analyze(analyses.premises(), analyses.ByOpening()), "speaker", share=True)
    assert table["applicant"].tolist() == [0, 1, 1]
    assert table["court"].isna().tolist() == [False, False, True]


def test_contrast_without_documents_is_newcombes_interval():
    point = np.r_[np.arange(70) < 56, np.arange(80) < 48]
    row = kpa.contrast(making(point, side=["a"] * 70 + ["b"] * 80), "side", "a", "b").iloc[0]
    assert row[["difference", "low", "high"]].tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_one_long_document_does_not_pass_for_a_trend():
    columns = {"side": np.repeat(["a", "b"], 200), "document": np.arange(400) // 40}
    point = np.arange(400) < 40
    assert kpa.contrast(making(point, side=columns["side"]), "side", "a", "b")["low"].item() > 0.1
    assert kpa.contrast(making(point, **columns), "side", "a", "b")["low"].item() < 0


@pytest.mark.parametrize("within_documents", [False, True])
def test_intervals_cover_the_truth_when_documents_differ(within_documents):
    random, document, covered = np.random.default_rng(0), np.arange(600) // 30, []
    side = np.arange(600) % 2 if within_documents else document % 2
    for _ in range(100):
        point = random.random(600) < random.beta(1, 4, (20, 2))[document, side]
        row = kpa.contrast(making(point, side=side, document=document), "side", 0, 1).iloc[0]
        covered.append(row["low"] <= 0 <= row["high"])
    assert np.mean(covered) >= 0.92


def test_swapping_the_subsets_mirrors_the_contrast():
    sides = (["applicant", "court"], "government")
    one, two = (
        kpa.contrast(analyses.large(400), "speaker", *s).set_index("key_point_id")
        for s in (sides, sides[::-1])
    )
    assert np.allclose(one["low"], -two["high"][one.index])
    assert ((one["low"] < one["difference"]) & (one["difference"] < one["high"])).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("article", 6, 8), "no column 'article'"),
        (("year", "2001", 2010), "values include"),
        (("year", 2001, [2001, 2010]), "overlap"),
        (("year", 2001, 2010), "by=None"),
    ],
)
def test_contrasts_that_cannot_be_made(arguments, message):
    with pytest.raises(ValueError, match=message):
        kpa.contrast(kpa.analyze(analyses.premises(), analyses.ByOpening()), *arguments)


def test_compare():
    repeats = ["The search was unlawful: a", "The search was unlawful: b"]
    repeats += [text.replace("unlawful", "illegal") for text in repeats]
    results = {
        "pooled": analyses.pooled(),
        "repeats": kpa.analyze(repeats, analyses.ByOpening()),
        "none": analyses.empty(),
    }
    table = kpa.compare(results)
    assert table.loc["pooled"].tolist()[:4] == [2, 1, 0.75, 4]
    assert table.loc["none"].tolist()[:3] == [0, 1, 0]
    assert table.loc["pooled", "redundancy"] < 0.5 < 0.8 < table.loc["repeats", "redundancy"]
    with pytest.raises(TypeError, match="dict of names"):
        kpa.compare([analyses.pooled()])
