import json

import pytest

from autoclaude.agents.notes import meaning


def keys(result):
    return [note["key"] for note in result["notes"]]


@pytest.fixture
def notes(command):
    return lambda *arguments, **options: command("notes", *arguments, **options)


@pytest.mark.parametrize(
    "value", [None, False, 0, -1.0, 2**70, "12", "", "é'\"; DROP TABLE x;\n\0", [], {"b": [1, {"c": None}], "a": 1.5}]
)
def test_a_json_value_comes_back_exactly(notes, value):
    notes("set", "key", json.dumps(value))
    assert json.dumps(notes("get", "key")["value"]) == json.dumps(value)


def test_an_agent_sees_its_own_notes_and_the_shared_ones(notes):
    notes("set", "plan", "the team's")
    notes("set", "plan", "ada's", "--agent", "ada")
    notes("set", "plan", "elsewhere", "--agent", "ada", "--namespace", "other")
    notes("set", "draft", "ada's too", "--agent", "ada")

    assert [notes("get", "plan", "--agent", name)["value"] for name in ("ada", "bob")] == ["ada's", "the team's"]
    assert notes("get", "plan", "--agent", "ada", "--namespace", "other")["value"] == "elsewhere"
    assert keys(notes("list", "--agent", "bob")) == ["plan"]
    assert keys(notes("search", "draft", "--agent", "bob", "--words")) == []
    assert len(keys(notes("list", "--all"))) == 4
    assert "error" in notes("delete", "plan", "--agent", "bob")
    notes("delete", "plan", "--agent", "ada")
    assert notes("get", "plan", "--agent", "ada")["value"] == "the team's"


def test_a_note_lasts_for_its_lifetime(notes):
    notes("set", "gone", "word", "--ttl", "0.000001")
    notes("set", "today", "word", "--ttl", "12h")
    notes("set", "run", "word", "--session", "night")

    assert "error" in notes("get", "gone")
    assert sorted(keys(notes("search", "word", "--words", "--session", "night"))) == ["run", "today"]
    assert notes("end-session", "night")["deleted"] == 1
    assert keys(notes("list", "--session", "night")) == ["today"]


def test_search_goes_by_words_weighted_by_quality_and_filtered(notes):
    notes("set", "minor", "TryGetValue becomes get", "--importance", "0.1", "--tag", "maps")
    notes("set", "major", "TryGetValue becomes get", "--importance", "0.9")
    notes("set", "money", "Amounts are cents")

    def found(query, *filters):
        return keys(notes("search", query, "--words", *filters))

    assert found("values") == found('"value* (NOT -x: OR') == ["major", "minor"]
    assert found("value", "--tag", "maps") == ["minor"]
    assert found("value", "--importance", "0.5") == ["major"]
    assert notes("get", "major")["access_count"] > notes("get", "money")["access_count"]
    assert notes("feedback", "money", "--helpful")["confidence"] > 0.5
    assert found("cents value", "--confidence", "0.51") == ["money"]


def test_without_the_model_search_says_so(notes, monkeypatch, tmp_path):
    monkeypatch.setenv(meaning.FOLDER_VARIABLE, str(tmp_path / "nothing"))
    notes("set", "money", "Amounts are cents")
    found = notes("search", "cents")
    assert (keys(found), found["mode"]) == (["money"], "words")
    assert "words only" in notes("search", "cents", text=True)


def test_meaning_finds_a_note_that_shares_no_word_and_follows_its_changes(notes, model):
    notes("set", "a", "Prices are stored as integer cents")
    notes("set", "b", "Threads talk through channels")
    query = "representing money amounts"
    assert keys(notes("search", query, "--words")) == []
    found = notes("search", query)
    assert (keys(found), found["mode"]) == (["a"], "hybrid")
    notes("set", "a", "The parser is recursive")
    assert keys(notes("search", query)) == []


def test_duplicates_merge_and_every_key_still_finds_them(notes):
    notes("set", "one", "Use  thiserror for errors", "--tag", "x")
    notes("set", "two", "use thiserror for errors", "--tag", "y")
    notes("set", "private", "use thiserror for errors", "--agent", "ada")
    notes("set", "retries", "3")
    notes("set", "threads", "3")

    assert len(notes("consolidate", "--dry-run")["merges"]) == 1
    assert len(keys(notes("list", "--all"))) == 5
    notes("consolidate")
    assert len(keys(notes("list", "--all"))) == 4
    assert [sorted(notes("get", key)["tags"]) for key in ("one", "two")] == [["x", "y"]] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("key", "1", "--importance", "2"), "importance"), (("", "1"), "key"), (("key", "x" * 100_001), "100,000")],
)
def test_a_bad_note_is_refused_with_its_cause(notes, arguments, cause):
    assert cause in notes("set", *arguments)["error"]
    assert keys(notes("list")) == []
