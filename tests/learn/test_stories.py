"""Plays the correction stories. `benchmarks/stories.py` prints the same as shares."""

import pytest

from support.stories import load, play


@pytest.mark.parametrize("story", load(), ids=lambda story: story.name)
def test_one_correction_reaches_the_places_it_should_and_no_others(story, tmp_path):
    outcome = play(story, tmp_path)
    assert outcome.wrong == {}, outcome.lessons
    assert outcome.missed == {}, outcome.lessons
