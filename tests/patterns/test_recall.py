"""Fuzzy recall over everything stored."""

import itertools

import pytest

from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.patterns.recall import Recall
from autoclaude.syntax.fingerprints import fingerprint_text

LOOP = "int Total(int[] {0}) {{ var {1} = {2}; foreach (var item in {0}) {1} += item; return {1}; }}"


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "memory.db") as opened:
        yield opened


def test_verbatim_comes_first_among_three_thousand_look_alikes(memory):
    forms = [
        "value{}.Run();",
        "total += {};",
        "Service{}.Call($x)",
        "public class Thing{} : IDisposable",
        "F(x); // {}",
        "int F(int a{0}) => a{0};",
    ]
    texts = [form.format(number) for number, form in itertools.product(range(500), forms)]
    with memory.transaction():
        for number, text in enumerate(texts):
            memory.patterns.record(text, f"rust({number})", confidence=number % 10 / 10)
    recall = Recall(memory)
    # Every form, at every confidence.
    asked = texts[::7]
    assert [recall.similar(text, limit=1)[0].found.csharp for text in asked] == asked


def test_renaming_reformatting_and_comments_do_not_change_a_match(memory):
    for start in range(20):
        memory.patterns.record(LOOP.format("values", "sum", start), f"from {start}")
    recall = Recall(memory)
    matches = recall.similar(LOOP.format("values", "sum", 7))
    disguised = "/// Adds.\r\n" + LOOP.format("Xs", "acc", 7).replace(" ", "\r\n\t/* so */ ")
    assert (matches[0].found.rust, matches[0].score) == ("from 7", 1)
    assert matches[1].score < 1
    assert recall.similar(disguised) == matches


def test_what_another_process_stores_is_found_at_once(memory):
    recall, csharp = Recall(memory), LOOP.format("a", "b", 0)
    segment = Segment(csharp, "a.iter().sum()", fingerprint_text(csharp))
    assert recall.similar(csharp) == []
    with Memory(memory.path) as other:
        other.segments.save(segment)
        [match] = recall.similar(csharp.replace("+=", "*="))
        assert match.found == segment
        assert 0.9 < match.score < 1
        other.segments.forget(segment.id)
    assert recall.similar(csharp) == []


@pytest.mark.parametrize("unrelated", ["queue.Push(a, b);", "", "// Max"])
def test_shared_punctuation_is_not_likeness(memory, unrelated):
    memory.patterns.record("Math.Max($a, $b);", "$a.max($b);")
    assert Recall(memory).similar(unrelated) == []
