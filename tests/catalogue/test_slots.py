"""Dictionaries and sets have .NET's slots and comparers where that shows, and are Rust's own elsewhere."""

import json
from pathlib import Path

import pytest

from autoclaude.catalogue.loader import Area, load
from autoclaude.csharp.facts.shapes import Group
from support.examples import RECORDED, outputs_of, program_of
from support.rustc import Converted

CHURN = Path(__file__).parent / "programs" / "slot_churn.cs"
MAP = 'var map = new Dictionary<string, int> { ["a"] = 1, ["b"] = 2 };'
SHOW = 'Console.WriteLine(string.Join(",", map.Keys));'


@pytest.mark.parametrize(
    ("statements", "rust"),
    [
        ('map.Remove("a"); map["c"] = 3; Console.WriteLine(map.Count);', "HashMap"),
        (f'map["c"] = 3; {SHOW}', "IndexMap"),
        (f'map.Remove("a"); map["b"] += map["b"]; {SHOW}', "IndexMap"),
        (f'map.Remove("a"); map["c"] = 3; {SHOW}', "Dictionary"),
        (f'map.Remove("a"); (map["c"], map["d"]) = (3, 4); {SHOW}', "Dictionary"),
        (
            f'Drop(map); map.Add("c", 3); {SHOW} void Drop(IDictionary<string, int> from) => from.Remove("a");',
            "Dictionary",
        ),
        ('map = new(StringComparer.OrdinalIgnoreCase); Console.WriteLine(map.ContainsKey("A"));', "Dictionary"),
    ],
)
def test_the_plainest_map_that_behaves_alike_is_chosen(statements, rust, tmp_path):
    converted = Converted(tmp_path, MAP + statements)
    assert converted.gaps == []
    assert [name for name in ("HashMap", "IndexMap", "Dictionary") if name in converted.rust] == [rust]


def test_seeded_changes_leave_dotnets_order(tmp_path):
    converted = Converted(tmp_path, CHURN.read_text(encoding="utf-8"))
    assert converted.output() == CHURN.with_suffix(".out").read_text(encoding="utf-8").splitlines()


def test_every_template_suits_the_slotted_types(tmp_path, monkeypatch):
    monkeypatch.setattr(Group, "slotted", True)
    entries, expected = [], {}
    for area in load().areas:
        recorded = json.loads((RECORDED / f"{area.name}.json").read_text(encoding="utf-8"))
        for entry in area.entries:
            # An immutable collection has no slots, and is always an IndexMap or IndexSet.
            if {entry.owner.name, entry.result.name} & {"Dictionary", "HashSet"} and "Immutable" not in entry.example:
                entries.append(entry)
                expected[entry.id] = recorded[entry.id]["output"]
    area = Area("slotted", (), tuple(entries))
    converted = Converted(tmp_path, program_of(area))
    assert converted.gaps == []
    assert not any(name in converted.rust for name in ("HashMap", "HashSet", "IndexMap", "IndexSet"))
    converted.build()
    assert dict(outputs_of(converted, area)) == expected
