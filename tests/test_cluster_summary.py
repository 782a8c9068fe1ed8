import numpy as np
import pandas as pd
import pytest

from kpa_lib import analyze
from kpa_lib.methods.cluster_summary import ClusterSummary
from kpa_lib.methods.enigma import Enigma
from kpa_lib.sources.datasets import load_argkp, load_echr
from kpa_lib.summarization import EXTRACTIVE, summarize

DETENTION = [
    "The detention was unlawful.",
    "The applicant's detention was not lawful.",
    "The detention had no legal basis.",
    "The applicant was detained unlawfully.",
    "Holding the applicant in custody was against the law.",
    "The deprivation of liberty was illegal.",
    "His detention was contrary to the law.",
    "There was no lawful ground for the detention.",
]
DELAY = [
    "The proceedings lasted too long.",
    "The length of the proceedings was excessive.",
    "The case was not heard within a reasonable time.",
    "The trial took an unreasonably long time.",
    "There were excessive delays in the proceedings.",
    "The proceedings exceeded a reasonable time.",
    "The courts took far too long to decide the case.",
    "The duration of the proceedings was unreasonable.",
]
STRAY = "The Government asked for costs."

each_clusterer = pytest.mark.parametrize(
    "settings", [{}, {"umap": True}, {"clusterer": "agglomerative"}], ids=["hdbscan", "umap", "agglomerative"]
)


def counts(result):
    return result.key_points[["text", "count"]].values.tolist()


@each_clusterer
def test_copies_are_one_key_point(settings):
    assert counts(analyze([DETENTION[0]] * 20, ClusterSummary(**settings))) == [[DETENTION[0], 20]]


@each_clusterer
@pytest.mark.parametrize("paraphrases", [DETENTION, DELAY])
@pytest.mark.parametrize("stray", [STRAY, "The weather in Strasbourg was pleasant."])
def test_paraphrases_are_one_key_point_and_a_stray_is_unmatched(settings, paraphrases, stray):
    result = analyze([*paraphrases, stray], ClusterSummary(**settings))
    assert result.key_points["count"].tolist() == [8]
    assert result.unmatched["text"].tolist() == [stray]
    assert result.key_points["text"][0] == paraphrases[result.key_points["source_id"][0]]


@each_clusterer
@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_a_few_premises_give_key_points_or_a_reason(settings, size):
    result = analyze([STRAY, DELAY[0], *DETENTION[:2], DELAY[1]][:size], ClusterSummary(**settings))
    assert len(result.key_points) == (2 if size == 5 else 0)
    assert size == 5 or "alike enough" in result.settings["notes"][0]


@each_clusterer
def test_row_order_does_not_matter(settings):
    premises = [*DETENTION, *DELAY, STRAY, None, " "]
    one, other = (analyze(texts, ClusterSummary(**settings)) for texts in (premises, premises[::-1]))
    assert counts(one) == counts(other) != []


def test_only_the_largest_clusters_are_summarised_and_a_shared_speaker_is_kept():
    premises = pd.DataFrame({"text": DETENTION[:4] + DELAY[:2], "speaker": ["applicant"] * 4 + ["court"] * 2})
    prompts = []
    method = ClusterSummary(lambda prompt: prompts.append(prompt) or "The detention was illegal.")
    result = analyze(premises, method, max_key_points=1)
    assert counts(result) == [["The detention was illegal.", 4]] and len(prompts) == 1
    assert result.key_points["speaker"].tolist() == ["applicant"]


def test_an_unfaithful_summary_gives_way_to_an_extracted_one():
    class Inventor:
        def summarize(self, texts):
            return "The detention breached Article 5."

    result = analyze(DETENTION, ClusterSummary(Inventor()))
    assert counts(result) == counts(analyze(DETENTION, ClusterSummary()))
    assert "keep their extracted wording" in result.settings["notes"][0]


@pytest.mark.parametrize("summarizer", EXTRACTIVE)
def test_an_extractive_summary_is_a_sentence_whatever_the_order(summarizer):
    assert summarize(DELAY, summarizer) == summarize(DELAY[::-1], summarizer) in DELAY
    assert summarize(["It is so.", "It is so."], summarizer) == "It is so."
    assert summarize(["..."], summarizer) == "..."
    cited = "See no. 12345/67, para. 4, on the delay."
    assert summarize([f"Agreed. {cited}"], summarizer) == cited


def test_lexrank_picks_the_sentence_that_ties_the_others_together():
    hub = "The search, the arrest and the trial were flawed."
    texts = ["The search was secret.", "The arrest was violent.", "The trial was rushed.", hub]
    assert summarize(texts) == hub


def test_kl_sum_on_a_thousand_premises_records_its_cap():
    with pytest.warns(UserWarning, match="100 most central of a cluster's 1,000"):
        assert "unlawful" in summarize(
            [f"The detention of {n} days was unlawful." for n in range(1000)], "kl"
        )


def test_a_group_too_large_for_ward_is_refused_before_it_is_encoded():
    class Unused:
        def encode(self, texts):
            raise AssertionError

    with pytest.raises(ValueError, match="at most 15,000"):
        analyze(np.arange(15_001).astype(str), ClusterSummary(clusterer="agglomerative", encoder=Unused()))


@pytest.mark.parametrize(
    "settings", [{"summarizer": "lexrnk"}, {"summarizer": 3}, {"clusterer": "kmeans"}, {"beams": 0}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises((ValueError, TypeError), match=next(iter(settings))):
        ClusterSummary(**settings)


def test_the_defaults_find_key_points_in_the_real_judgments(data_dir):
    premises = load_echr()
    key_points = analyze(premises, ClusterSummary()).key_points
    assert key_points["document"].nunique() >= 38
    sources = premises.set_index("premise_id")["text"][key_points["source_id"]]
    assert all(text in source for text, source in zip(key_points["text"], sources, strict=True))


def test_enigma_says_that_it_needs_references():
    with pytest.raises(ValueError, match="needs reference key points"):
        analyze(DETENTION, Enigma())


def test_enigma_ranks_by_the_references_of_the_topic():
    premises = pd.DataFrame({"text": [DETENTION[0], DELAY[0]] * 6, "topic": list("aaaabbbbcccc")})
    references = pd.DataFrame({"text": ["Unlawful detention", "Long proceedings"], "topic": ["a", "b"]})
    method = Enigma(references, lambda prompt: prompt.split(": ")[1].removesuffix(" Topic"))
    result = analyze(premises, method, by="topic", max_key_points=1)
    assert counts(result) == [[DETENTION[0], 2], [DELAY[0], 2]]
    assert "no reference key point" in result.settings["notes"][0]


def test_enigma_runs_on_argkp(data_dir):
    arguments, references, _ = load_argkp("train")
    result = analyze(arguments.head(40), Enigma(references, threshold="loose"), by=["topic", "stance"])
    assert len(result.key_points) and result.settings["generator"] == "google/flan-t5-small"
