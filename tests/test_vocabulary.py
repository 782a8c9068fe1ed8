import re

import pytest

from kpa_lib.faithfulness import is_faithful
from kpa_lib.vocabulary import REPORTING, articles, inflected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Article 3 was violated in 2 cases.", "3"),
        ("Art. 6 §§ 1 and 3 (c), Articles 8, 13 or 14", "6 8 13 14"),
        ("Article 3 of Protocol No. 1", "P1-3"),
        ("ARTICLE 3 OF PROTOCOL 1", "P1-3"),
        ("Article 3, Protocol no.1", "P1-3"),
        ("Article 3 of the First Protocol", "P1-3"),
        ("Article 3 (Protocol No. 1)", "P1-3"),
        ("Article 3, 1st Protocol", "P1-3"),
        ("Article 3 of Protocol I", "P1-3"),
        ("Article 2 of Protocol No. VII", "P7-2"),
        ("Article 3 of Protocol Number 1", "P1-3"),
        ("A3P1", "P1-3"),
        ("Protocol No. 1, Article 3", "P1-3"),
        ("a breach of Protocol No. 1, Article 3", "P1-3"),
        ("a breach of P1-3", "P1-3"),
        ("Article 2 § 2 of Protocol No. 4 to the Convention", "P4-2"),
        ("Articles 2 and 3 of Protocol No. 4", "P4-2 P4-3"),
        ("Articles 6, 14 and 1 of Protocol No. 1", "6 14 P1-1"),
        ("Articles 3 of the Convention and 4 of Protocol No. 7", "3 P7-4"),
        ("Article 1 of Protocol No. 1, Article 13 and Article 4 of Protocol No. 7", "P1-1 13 P7-4"),
        ("The article ran to 3 pages.", ""),
    ],
)
def test_articles_are_read_with_their_protocol(text, named):
    assert " ".join(map(str, articles(text))) == named


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Article 3", "Article 3 of the Convention", True),
        ("Article 3", "Article 3 of the Constitution", True),
        ("Article 3 of the European Convention", "Article 3 of the Constitution", False),
        ("Article 3", "Article 3 of Protocol No. 1", False),
        ("Article 3 of Protocol No. 4", "Article 3 of Protocol No. 1", False),
    ],
)
def test_an_article_belongs_to_its_instrument(one, other, same):
    assert articles(one)[0].may_be(articles(other)[0]) == same


def test_a_rewording_may_not_lose_the_protocol():
    premises = ["There has been a violation of Article 3 of Protocol No. 1."]
    assert is_faithful("Article 3 of Protocol No. 1 was violated.", premises)
    assert not is_faithful("Article 3 was violated.", premises)


def test_verbs_are_inflected():
    forms = ["submitted", "argues", "argued", "replies", "replied", "says", "said", "stressed", "stresses"]
    assert [form for form in forms if not re.fullmatch(inflected(REPORTING), form)] == []
