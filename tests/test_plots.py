import io

import analyses
import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from kpa_lib.evaluation import calibration_bins
from kpa_lib.views import plots


def drawn(figure):
    """The figure's axes, once it has been rendered."""
    figure.savefig(io.BytesIO(), format="svg")
    return figure.axes[0]


def test_bars_are_split_by_speaker_and_no_setting_changes():
    before = matplotlib.rcParams.copy()
    figure = plots.plot_key_points(analyses.pooled())
    axes = drawn(figure)
    assert [[bar.get_width() for bar in bars] for bars in axes.containers] == [[3, 0], [0, 2], [1, 0]]
    assert [text.get_text() for text in figure.legends[0].texts] == ["Applicant", "Government", "Court"]
    assert (
        axes.get_yticklabels()[0].get_text()
        == "The search was unlawful.\n(2 documents: Applicant in 2, Court in 1)"
    )
    assert figure.get_supxlabel() == "A cap applied."
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_cases_are_drawn_for_each_speaker_and_counted_once_in_all():
    axes = drawn(plots.plot_key_points(analyses.coded(), unit="case"))
    assert [[bar.get_width() for bar in bars] for bars in axes.containers] == [[2, 2], [2, 0]]
    assert [text.get_text() for text in axes.texts] == ["3 in all", "2"]
    axes = drawn(plots.plot_breakdown(analyses.coded(), "year", share=True, unit="case"))
    assert [text.get_text() for text in axes.texts] == ["100%", "50%", "100%"]
    axes = drawn(plots.plot_contrast(analyses.coded(), "year", 2001, 2010, unit="case"))
    assert "share of cases" in axes.get_xlabel()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [analyses.hostile, analyses.empty])
def test_odd_results_are_drawn(make):
    drawn(plots.plot_key_points(make()))
    drawn(plots.plot_breakdown(make(), "text", share=True))


def test_breakdown_and_contrast_show_their_tables():
    result = analyses.pooled()
    assert [text.get_text() for text in drawn(plots.plot_breakdown(result, "speaker")).texts] == [
        "3",
        "1",
        "2",
    ]
    axes = drawn(plots.plot_contrast(result, "speaker", "court", "government"))
    assert [axes.collections[n].get_offsets().tolist() for n in (1, 3)] == [[[-100, 1]], [[50, 0]]]
    with pytest.raises(ValueError, match="100 values"):
        plots.plot_breakdown(analyses.large(100), "text")


@pytest.mark.parametrize("distinct", [1, 2, 3, 4, 12])
def test_tsne_takes_few_points_and_copies(distinct):
    vectors = np.tile(np.random.default_rng(0).normal(size=(distinct, 8)), (2, 1))
    dots, mark = (dots.get_offsets() for dots in drawn(plots.plot_tsne(vectors, marked=1)).collections)
    assert np.array_equal(dots[:distinct], dots[distinct:])
    assert len(np.unique(dots, axis=0)) == distinct
    assert np.array_equal(mark[0], dots[1])


def test_tsne_names_clusters_and_noise():
    legend = drawn(plots.plot_tsne(np.eye(5), np.array([0, 0, 1, 1, -1]))).get_legend()
    assert [text.get_text() for text in legend.texts] == ["Noise", "Cluster 0", "Cluster 1"]


def test_premises_per_judgment_with_the_schedule():
    axes = drawn(plots.plot_premises_per_judgment(analyses.premises(), {0: 3, 40: 6}))
    assert [bar.get_height() for bar in axes.patches] == [4, 3, 1]
    assert [line.get_ydata()[0] for line in axes.lines] == [40]


@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(3), nx.barbell_graph(4, 1)])
def test_a_graph_numbers_its_key_points(graph):
    figure = plots.plot_graph(graph, {0: "The search was unlawful."})
    assert np.isfinite(drawn(figure).texts[0].get_position()).all()
    assert figure.get_supxlabel() == "1. The search was unlawful."


def test_curves():
    bins = calibration_bins([0.25, 0.25, 0.75], [0, 1, 1])
    assert drawn(plots.plot_calibration(bins)).lines[1].get_xydata().tolist() == [[0.25, 0.5], [0.75, 1]]
    curve = pd.DataFrame({"coverage": [0.5, 1], "strict": [1, 0.6]})
    axes = drawn(plots.plot_precision_coverage({"_one": curve, "two": curve}, "strict"))
    assert [text.get_text() for text in axes.figure.legends[0].texts] == ["_one", "two"]
