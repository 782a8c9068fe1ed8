import numpy as np

from kpa_lib.quality import argument_quality
from kpa_lib.sources.datasets import load_argq

ARGUMENT = "Smoking should be banned in public places because it harms the health of other people."


def test_an_argument_beats_a_remark():
    good, poor = argument_quality([ARGUMENT, "i dunno, whatever"])
    assert 0 <= poor < good <= 1


def test_a_score_does_not_depend_on_its_neighbours():
    assert argument_quality([ARGUMENT])[0] == argument_quality(["Ibid.", ARGUMENT, "No."])[1]
    assert argument_quality([]).shape == (0,)


def test_the_shipped_head_agrees_with_the_raters(data_dir):
    test = load_argq("test").sample(600, random_state=0)
    assert np.corrcoef(argument_quality(test["text"]), test["label"])[0, 1] > 0.2
