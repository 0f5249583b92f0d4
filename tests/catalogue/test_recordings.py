"""Every entry has an example, and .NET's output for that very example is on record."""

import json
from pathlib import Path

import pytest

from autoclaude.catalogue.loader import FOLDER, read_area

RECORDED = Path(__file__).parent / "recorded"
AREAS = sorted(path.stem for path in FOLDER.glob("*.toml"))


@pytest.mark.parametrize("name", AREAS)
def test_every_entry_has_a_current_recording(name):
    examples = {entry.id: entry.example for entry in read_area(FOLDER / f"{name}.toml").entries}
    assert [entry_id for entry_id, example in examples.items() if not example] == [], "add an example"

    remedy = f"run: python scripts/record_examples.py {name}"
    path = RECORDED / f"{name}.json"
    assert path.exists(), remedy
    recordings = json.loads(path.read_text(encoding="utf-8"))
    assert {entry_id: recording["example"] for entry_id, recording in recordings.items()} == examples, remedy
    assert all(recording["output"] for recording in recordings.values())


def test_no_recording_outlives_its_area():
    assert {path.stem for path in RECORDED.glob("*.json")} <= set(AREAS)
