import pytest

from kpa_lib.faithfulness import is_faithful
from kpa_lib.sentences import split_sentences
from kpa_lib.sources.datasets import load_echr

INADMISSIBLE = ["The complaint is inadmissible."]
DETAINED = ["Mr Łukasz Nowak was detained for 8 months, in breach of Article 5 § 1 (c), and waited 3 years."]
MIXED = ["The search was lawful.", "The detention was not lawful."]
TWO_ARTICLES = ["There has been a violation of Article 6.", "There has been no violation of Article 8."]
PARTIES = ["The applicant submits that the trial was unfair.", "The Court notes that a hearing took place."]


@pytest.mark.parametrize(
    ("text", "premises"),
    [
        ("The complaint is not admissible.", INADMISSIBLE),
        ("Nowak was detained for eight months.", DETAINED),
        ("Mr Nowak was detained in violation of Article 5.", DETAINED),
        ("Mr Nowak was detained in breach of Art. 5 para. 1 (c).", DETAINED),
        ("The detention was unlawful.", MIXED),
        ("The search was legal.", MIXED),
        ("Article 6 was violated.", TWO_ARTICLES),
        ("Article 8 was not violated.", TWO_ARTICLES),
        ("The applicant argues that the trial was not fair.", PARTIES),
        ("Domestic remedies were not exhausted.", ["The applicant failed to exhaust domestic remedies."]),
        ("The search was lawful.", ["The search was lawful and did not breach Article 8."]),
        ("Article 8 applies.", ["Articles 6 and 8 apply."]),
        ("The ban was lawful.", ["In case no. 123/45 the ban was lawful."]),
    ],
)
def test_a_rewording_passes(text, premises):
    assert is_faithful(text, premises)


@pytest.mark.parametrize(
    ("text", "premises"),
    [
        ("", INADMISSIBLE),
        ("The complaint against Turkey is inadmissible.", INADMISSIBLE),
        ("Smith's complaint is inadmissible.", INADMISSIBLE),
        ("The government's complaint is inadmissible.", INADMISSIBLE),
        ("The complaint of 1998 is inadmissible.", INADMISSIBLE),
        ("The two complaints are inadmissible.", INADMISSIBLE),
        ("The complaint is admissible.", INADMISSIBLE),
        ("The complaint is not inadmissible.", INADMISSIBLE),
        ("The complaint is inadmissible and dismissed.", INADMISSIBLE),
        ("A man has been arrested after a complaint about noise.", INADMISSIBLE),
        ("Mr Nowak was detained in breach of Article 8.", DETAINED),
        ("Mr Nowak was detained in breach of Article 5 § 3.", DETAINED),
        ("Mr Nowak was detained in breach of Article 5 § 1 (f).", DETAINED),
        ("Mr Nowak was detained for 8 years.", DETAINED),
        ("Mr ukasz Nowak was detained.", DETAINED),
        ("Mr Nowak wasn't detained.", DETAINED),
        ("The detention was lawful.", MIXED),
        ("The search was illegal.", MIXED),
        ("Article 8 was violated.", TWO_ARTICLES),
        ("There has been no violation of Article 6.", TWO_ARTICLES),
        ("The Court finds that the trial was unfair.", PARTIES),
        (
            "The police concluded that torture is common.",
            ["Experts concluded that police torture is common."],
        ),
        ("The search was lawful.", ["It cannot be said, on these facts, that the search was lawful."]),
        ("The search was lawful.", ["The question is whether the search was lawful."]),
        ("He was heard.", ["He had no lawyer and was not heard."]),
        ("The advice was adequate.", ["The advice was inadequate."]),
    ],
)
def test_a_new_name_number_article_or_outcome_fails(text, premises):
    assert not is_faithful(text, premises)


def test_a_real_sentence_is_faithful_and_its_negation_is_not(data_dir):
    for premise in load_echr()["text"].sample(300, random_state=0):
        sentence = split_sentences(premise)[0]
        assert is_faithful(sentence, [premise]), sentence
        if sentence == premise and " cannot " in sentence:
            assert not is_faithful(sentence.replace(" cannot ", " can "), [premise]), sentence
