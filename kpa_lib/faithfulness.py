"""Does a generated sentence say only what its premises say?

The check reads words, not meaning. It leans towards "no", which only costs a nicer wording.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from kpa_lib.sentences import split_sentences, words
from kpa_lib.vocabulary import NEGATION, PARTY_NOUN, REPORTING, articles, inflected

# Each entry has the words for one outcome and, after a slash, any words for its opposite.
_OUTCOMES = """
    violat|breach|infring|contraven   admissib/inadmissib   lawful|legal(ly)?$/unlawful|illegal
    proportionate/disproportionate|excessive   justif/unjustif   reasonabl/unreasonabl   fair/unfair
    necessary/unnecessary   compatib|compl(y|ie|ian)/incompatib   valid/invalid|void$
    well-founded/ill-founded|unfounded   guilty|convict/innocent|acquit
    upheld|uphold|grant|allow|accept|succe(ed|ss)|w[io]ns?$/dismiss|reject|unsuccess|los(t|es?)$
    quash|overturn|annul   award|compensat|damages   sentenc|jail|imprison   fined   releas|freed$
    liab   exhaust   discriminat   tortur   kill|murder|died$
""".split()  # noqa: SIM905
_SUBJECT_OF_REPORT = re.compile(
    r"\b(\w+),? (?:(?:ha[sd]|have|does|did|do|not|also|further|therefore|\w+ly),? ){0,2}"
    rf"(?:{inflected(REPORTING)})\b"
)
_FALSE_NEGATION = re.compile(r"\b(?:not only|no doubt|no\.? (?=\d))")
_PREFIX = re.compile(r"^(?:un|in|im|il|ir|dis|non-?)(?=\w{4})")
_SUPPOSING = {"if", "whether", "unless", "assuming", "supposing"}
_CLAUSE_END = re.compile(
    r"[;:]|\b(?:but|because|since|although|whereas|while|who|which)\b|\band (?=(?:was|were|is|did|had|has)\b)"
)
_NUMBER_WORDS = words(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion"
)
_DIGITS = dict(zip(_NUMBER_WORDS, [*range(2, 21), *range(30, 101, 10), 10**3, 10**6, 10**9], strict=True))
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*")
_QUANTITY = re.compile(r"\b(\d+|one)[ -](hour|day|week|month|year)")
_REFERENCE = r"\d+[a-z]?\b(?: ?\(\w\))*"
_PROVISION = re.compile(
    rf"(\bart|\bprotocol|\bsection|\brule|\bpara|§)(?:icle|graph|§)?s?\.? ?(?:no\. )?"
    rf"({_REFERENCE}(?:(?:,| and| or) {_REFERENCE})*)"
)
_PARAGRAPH = re.compile(r"\bart(?:icle)?s?\.? (\d+),? (?:§+|para(?:graph)?s?\.?) ?(\d+)")


class _Term(NamedTuple):
    """A word that carries meaning, and how it is qualified."""

    stem: str
    opposite: bool  # "unlawful" is the opposite of "lawful".
    negations: int  # How many stand before it in its clause.
    supposed: bool


class _Clause(NamedTuple):
    terms: list[_Term]
    stems: set[str]
    speakers: set[str]  # Who finds or argues something, anywhere in its sentence.


def is_faithful(text: str, premises: Iterable[str]) -> bool:
    """Whether `text` has no name, number, article or outcome that its premises lack.

    Each of its clauses must also agree with the premises' closest clause on negation, on being only
    supposed ("if", "whether") and on who says it, and half of its content words must be theirs.
    """
    premises = [premises] if isinstance(premises, str) else list(premises)
    source = " \n ".join(" ".join(premise.split()) for premise in premises)
    if not words(text) or not _figures(text) <= _figures(source) or _has_new_name(text, source):
        return False
    vocabulary = set(words(f"{text} {source}".lower()))
    said = _clauses(text, vocabulary)
    known = [clause for premise in premises for clause in _clauses(premise, vocabulary)]
    stems, known_stems = ({term.stem for clause in side for term in clause.terms} for side in (said, known))
    return (
        (2 * len(stems & known_stems) >= len(stems) > 0 or text in premises)
        and _outcomes(said) <= _outcomes(known)
        and all(_is_supported(clause, known) for clause in said)
    )


@cache
def stop_words() -> frozenset[str]:
    """sumy's English list, without the words that matter in law."""
    from sumy.utils import get_stop_words

    return frozenset(word for word in get_stop_words("english") if not NEGATION.fullmatch(word)) - {"right"}


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Snowball's stem. sumy's stemmer gives the same, but its import takes over a second."""
    from snowballstemmer.english_stemmer import EnglishStemmer

    return EnglishStemmer().stemWord(word.lower())


def _figures(text: str) -> set[object]:
    """Numbers, alone and with what they number: "8 months" is no ground for "Article 8"."""
    text = re.sub(r"[a-z]+", lambda word: str(_DIGITS.get(word[0], word[0])), " ".join(text.lower().split()))
    provisions = {
        (kind.replace("§", "para"), reference.replace(" ", "")[:end])
        for kind, references in _PROVISION.findall(text)
        for reference in re.findall(_REFERENCE, references)
        for end in (None, len(words(reference)[0]))  # "5 (c)" is also a mention of "5".
    }
    numbered = {*_QUANTITY.findall(text), *_PARAGRAPH.findall(text), *provisions}
    return {*_NUMBER.findall(text), *numbered, *(("article", str(one)) for one in articles(text))}


def _has_new_name(text: str, source: str) -> bool:
    known = set(re.findall(r"[^\W\d]+", source.lower()))
    garbled = {word.encode("ascii", "ignore").decode() for word in known} - known  # "ukasz" for "Łukasz"
    stems = set(map(stem, known)) | ({"art", "articl"} if known & {"art", "article", "articles"} else set())
    for position, word in enumerate(re.findall(r"[^\W\d]+", text)):
        lower = word.lower()
        plain = position == 0 and (lower in stop_words() or NEGATION.fullmatch(lower))
        name = (word != lower and not plain) or re.fullmatch(f"({PARTY_NOUN})s?", lower)
        if lower in garbled or (name and stem(lower) not in stems):
            return True
    return False


def _clauses(text: str, vocabulary: set[str]) -> list[_Clause]:
    clauses = []
    for sentence in map(str.lower, split_sentences(text)):
        speakers = set(_SUBJECT_OF_REPORT.findall(sentence)) - stop_words()
        for part in _CLAUSE_END.split(_FALSE_NEGATION.sub(" ", sentence)):
            terms, negations, supposed = [], 0, False
            for word in words(part):
                if NEGATION.fullmatch(word):
                    negations += 1
                elif word in _SUPPOSING:
                    supposed = True
                elif meaning := _meaning(word, vocabulary):
                    terms.append(_Term(*meaning, negations, supposed))
            if terms:
                terms[-1] = terms[-1]._replace(negations=negations)  # "Lawful it was not."
                clauses.append(_Clause(terms, {term.stem for term in terms}, speakers))
    return clauses


def _meaning(word: str, vocabulary: set[str]) -> tuple[str, bool] | None:
    """A word's stem, and whether the word is that stem's opposite. A stop word has none."""
    for outcome in _OUTCOMES:
        for opposite, pattern in enumerate(outcome.split("/")):
            if re.match(pattern, word):
                return f"#{outcome}", bool(opposite)
    if (base := _PREFIX.sub("", word)) != word and base in vocabulary:
        return stem(base), True
    return None if word in stop_words() else (stem(word), False)


def _outcomes(clauses: list[_Clause]) -> set[tuple[str, bool]]:
    terms = (term for clause in clauses for term in clause.terms if term.stem.startswith("#"))
    return {(term.stem, term.opposite != bool(term.negations)) for term in terms}


def _is_supported(clause: _Clause, known: list[_Clause]) -> bool:
    stems, stance = clause.stems, _stance(clause, clause.stems)
    most = max((len(stems & other.stems) for other in known), default=0)
    closest = (other for other in known if most and len(stems & other.stems) == most)
    return any(clause.speakers <= other.speakers and _stance(other, stems) == stance for other in closest)


def _stance(clause: _Clause, stems: set[str]) -> tuple[int, bool]:
    """How the terms that `stems` repeat are negated and supposed; all terms, if some may be reworded."""
    terms = [term for term in clause.terms if term.stem in stems] if stems <= clause.stems else clause.terms
    return terms[-1].negations + sum(term.opposite for term in terms), terms[-1].supposed
