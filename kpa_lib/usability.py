"""Could a sentence stand as a key point: is it whole, does it make a point, is it clear on its own?"""

import re

import numpy as np

from kpa_lib.matching.trained import sigmoid, trained_matcher
from kpa_lib.runtime.linear import WEIGHTS_FOLDER, Bags, bags, load_weights, terms, tokens

WEIGHTS = WEIGHTS_FOLDER / "usability.npz"

_USUAL_WORDS = 15  # Only centres the length feature.
_CUES = {
    "points back": r"\b(?:this|these|those|such|said|above|aforementioned|former|latter|same|thereof"
    r"|here|follow(?:s|ing))\b",
    "ends pointing back": r"\bthat \w+\.$",
    "pronoun": r"\b(?:he|she|him|her|they|them)\b",
    "early pronoun": r"^(?:\w+,? ){0,4}(?:it|he|she|they|this|these|such)\b",
    "narrative": r"\b(?:19|20)\d\d\b",
    "verb": r"\b(?:is|are|was|were|ha[sd]|have|do|does|did|can|cannot|\w+ould|may|might|must|shall|will)\b",
    "no main": r"^(?:since|as|while|although|because|where|when|if|having|in|by|for|to|with|\w+ing)\b[^,]*$",
    "about the court": r"^the (?:court|commission|government|parties)\b",
}


def usability(sentences: list[str]) -> np.ndarray:
    """The probability that each sentence is a usable key point, from its words and its vector."""
    if not sentences:
        return np.empty(0)
    words, dense = features(sentences)
    head = load_weights(WEIGHTS, float)
    return sigmoid(words.times(head["words"][:, None])[:, 0] + dense @ head["dense"] + head["bias"])


def features(sentences: list[str]) -> tuple[Bags, np.ndarray]:
    """Hashed words; and the matcher's vector with a few cues and the length."""
    matcher = trained_matcher()
    cues = [[bool(re.search(cue, text.lower())) for cue in _CUES.values()] for text in sentences]
    lengths = np.log([[len(text.split()) / _USUAL_WORDS] for text in sentences])
    vectors = matcher.vectors([matcher.plain(sentence) for sentence in sentences])
    return bags(terms(tokens(sentence)) for sentence in sentences), np.hstack([vectors, cues, lengths])
