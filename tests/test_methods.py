"""Methods I and III, SMatchToPR and Prepare Potential KPs."""

import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.embedding import embed, unit
from kpa_lib.methods import METHODS, PotentialKeyPoints, SMatchToPR, resolve_method
from kpa_lib.methods.candidates import MAX_PASSAGES, Passages
from kpa_lib.quality import argument_quality
from kpa_lib.sentences import words

pytestmark = pytest.mark.core

DETENTION = [
    "The detention of the applicant was unlawful.",
    "The applicant's detention had no basis in law.",
    "There was no legal basis for the applicant's detention.",
    "The detention of the applicant was contrary to the law.",
]
DELAY = ["The length of the proceedings was excessive.", "The length of the proceedings was unreasonable."]
STRAY = "The hearing room was repainted in the spring."
PREMISES = [*DETENTION, *DELAY, STRAY]
UNRELATED = [
    "The tenant was evicted without notice",
    "The newspaper was fined for libel",
    "Import duty on timber is too high",
    "The children belong with a foster family",
    "The prisoner received no medical care",
    "The election results were falsified",
    "The factory polluted the river",
    "The church was refused registration",
    "Telephone tapping needs a warrant",
    "The pension was reduced by half",
    "Trade unions may call a strike",
    "The soldiers burnt the village",
    "The school banned headscarves",
]


def test_every_short_name_makes_a_method():
    for name in METHODS:
        assert name.startswith(resolve_method(name).name)
    assert resolve_method("pagerank-clustering") == kpa.PageRank(variant="clustering")
    with pytest.raises(ValueError, match="short names are .*pagerank"):
        resolve_method("page-rank")


def test_the_presets_hold_the_papers_numbers():
    assert kpa.CandidateSelection.paper() == kpa.CandidateSelection(threshold=0.9, words=(4, 36))
    three = kpa.PageRank.paper()
    assert (three.min_similarity, three.max_similarity, three.rank) == (0.8, 0.4, "degree")
    assert three.encoder == "nlpaueb/legal-bert-base-uncased"
    assert kpa.PageRank.paper("clustering", encoder="mine").max_similarity is None


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        (kpa.CandidateSelection, {"words": (36, 4)}),
        (kpa.CandidateSelection, {"min_quality": 80}),
        (kpa.PageRank, {"variant": "cluster"}),
        (kpa.PageRank, {"rank": "count"}),
        (kpa.PageRank, {"count": 0}),
        (kpa.PageRank, {"min_similarity": "high"}),
        (SMatchToPR, {"topics": [" "]}),
        (PotentialKeyPoints, {"per_topic": 1.5}),
    ],
)
def test_a_bad_setting_is_named(method, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        method(**setting)


@pytest.mark.parametrize("name", ["candidate-selection", "pagerank", "smatchtopr", "potential-kps"])
def test_a_group_too_large_for_a_quadratic_method_is_refused(name):
    with pytest.raises(ValueError, match="quadratic. It takes 10,000"):
        kpa.analyze([f"Premise {number} is distinct." for number in range(MAX_PASSAGES + 1)], name)


def test_opening_pronouns():
    leaning = ["It was late.", "41. He left.", "(a) their claim failed", "“This is so.”"]
    standing = ["Italy objected.", "There was no remedy.", "US law applied.", "Heirs may sue."]
    sentences = Passages.of(leaning + standing)
    assert sentences.take(sentences.self_contained()).texts == sorted(standing)


def test_the_funnel_and_both_coverages():
    premises = [DETENTION[0], f"{STRAY} {DETENTION[0]}", "Ibid.", "It rained for the whole of May."]
    method = kpa.CandidateSelection()
    result = kpa.analyze(premises, method)
    assert result.matches["key_point_id"].notna().tolist() == [True, True, False, False]
    assert method.funnel(result).to_dict() == {
        "sentences": 4,
        "4 to 36 words": 3,
        "no opening pronoun": 2,
        "good quality": 2,
        "key points": 1,
    }
    assert method.coverage(result).to_dict() == {"sentences": 2 / 5, "arguments": 2 / 4}


def test_a_premise_cannot_second_itself():
    result = kpa.analyze([" ".join(DETENTION), STRAY], kpa.CandidateSelection())
    assert result.settings["notes"] == ["No candidate is matched by a second premise."]


def test_an_explicit_quality_is_obeyed_and_an_empty_funnel_is_explained():
    result = kpa.analyze(PREMISES, kpa.CandidateSelection(min_quality=1))
    assert result.key_points.empty
    assert "no opening pronoun: 7, good quality: 0" in result.settings["notes"][0]


@pytest.mark.parametrize("name", ["candidate-selection", "pagerank", "smatchtopr", "potential-kps"])
def test_a_result_can_be_counted_at_another_threshold(name):
    result = kpa.analyze(PREMISES, name)
    assert result.key_points["count"].tolist() == [4, 2]
    assert result.with_threshold(1).coverage < result.coverage <= result.with_threshold(0).coverage


@pytest.mark.parametrize(("size", "count"), [(39, 3), (40, 6), (79, 6), (80, 9), (119, 9), (120, 12)])
def test_the_schedule(size, count):
    premises = [f"{UNRELATED[row % len(UNRELATED)]}." for row in range(size)]
    assert len(kpa.analyze(premises, kpa.PageRank()).key_points) == count


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({}, [6, 5, 4]),
        ({"rank": "degree"}, [6, 5, 4]),
        ({"count": 1}, [6]),
        ({"variant": "clustering", "max_similarity": 0.5}, [6, 5, 4, 3, 2]),
    ],
)
def test_pagerank_prefers_the_points_made_most(settings, counts):
    premises = [UNRELATED[point] + end for point in range(6) for end in [*".!;,:", ""][: point + 1]]
    assert kpa.analyze(premises, kpa.PageRank(**settings)).key_points["count"].tolist() == counts


def test_the_clustering_variant_keeps_key_points_further_apart_than_centroids():
    premises = [text + end for text in UNRELATED for end in ".!"]
    centres = unit(embed(premises).reshape(len(UNRELATED), 2, -1).sum(axis=1))
    points = embed(kpa.analyze(premises, "pagerank-clustering").key_points["text"])
    among_centres, among_points = ((v @ v.T)[np.triu_indices(len(v), 1)] for v in (centres, points))
    assert among_points.max() < among_centres.mean()


def test_explicit_cosines_are_obeyed():
    assert "above 0.99" in kpa.analyze(PREMISES, kpa.PageRank(min_similarity=0.99)).settings["notes"][0]
    vectors = embed(
        kpa.analyze(kpa.load_sample(), kpa.PageRank(max_similarity=0.3), by=None).key_points["text"]
    )
    assert len(vectors) > 1 and np.triu(vectors @ vectors.T, 1).max() < 0.3


def test_automatic_cosines_suit_an_encoder_that_finds_everything_alike():
    class Crowded:
        def encode(self, texts):
            return np.c_[embed(texts), np.full(len(texts), 3)]

    graph = kpa.PageRank(encoder=Crowded()).graph(PREMISES)
    assert graph.graph["threshold"] > 0.9
    assert list(graph.edges) == list(kpa.PageRank().graph(PREMISES).edges)
    assert {node["text"]: node["support"] for node in graph.nodes.values()}[STRAY] == 1


def test_the_authors_settings_rank_sentences():
    authors = kpa.PageRank(words=(6, 34), rank="uniform", damping=0.2, min_similarity=0.5, max_similarity=0.6)
    result = kpa.analyze([f"Ibid. {premise}" for premise in DETENTION], authors)
    assert result.key_points["text"].isin(DETENTION).tolist() == [True]


def test_the_preset_runs_on_a_bert_without_a_pooling_configuration(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words(" ".join(PREMISES).lower())))]
    BertTokenizer({token: n for n, token in enumerate(tokens)}).save_pretrained(tmp_path)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
    )
    config.save_pretrained(tmp_path)
    torch.manual_seed(0)
    torch.save(BertModel(config).state_dict(), tmp_path / "pytorch_model.bin")
    result = kpa.analyze(DETENTION, kpa.PageRank.paper(encoder=tmp_path))
    assert result.key_points["count"].tolist() == [4]


@pytest.mark.parametrize("method", [SMatchToPR, PotentialKeyPoints])
def test_topics_are_given_or_generated(method):
    def found(premises, **settings):
        return len(kpa.analyze(premises, method(per_topic=1, **settings)).key_points)

    assert found(pd.DataFrame({"text": PREMISES[:6], "topic": "Human rights"})) == 1
    assert found(PREMISES[:6], topics="Human rights") == 1
    assert found(PREMISES[:6], topics=["Unlawful detention", "Length of proceedings"]) == 2
    assert found(PREMISES[:6]) == 2


def test_potential_key_points_break_a_tie_by_quality():
    pair = ["The detention was unlawful.", "The detention of the applicant was unlawful."]  # Equally central.
    result = kpa.analyze(pair, PotentialKeyPoints(words=(4, 19), min_quality=0))
    assert result.key_points["text"].tolist() == [pair[argument_quality(pair).argmax()]]


@pytest.mark.parametrize("name", ["candidate-selection", "pagerank", "pagerank-clustering"])
def test_nearly_every_real_judgment_gets_key_points(data_dir, name):
    result = kpa.analyze(kpa.load_echr(), name)
    points = result.key_points.merge(result.matches, left_on="source_id", right_on="premise_id")
    assert result.key_points["document"].nunique() >= 38
    assert all(point in source for point, source in zip(points["text_x"], points["text_y"], strict=True))
    if name == "candidate-selection":
        assert points["text_x"].map(words).map(len).between(4, 36).all()
