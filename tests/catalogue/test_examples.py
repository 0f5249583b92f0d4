"""Converts, builds and runs every entry's example, one program for each area."""

import json

import pytest

from autoclaude.catalogue.loader import load
from support.examples import RECORDED, outputs_of, program_of
from support.rustc import Converted


@pytest.mark.parametrize("area", [area for area in load().areas if area.entries], ids=lambda area: area.name)
def test_examples_print_what_dotnet_printed(area, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    recorded = json.loads((RECORDED / f"{area.name}.json").read_text(encoding="utf-8"))
    converted = Converted(tmp_path, program_of(area))
    assert converted.gaps == []
    converted.build()
    assert dict(outputs_of(converted, area)) == {entry.id: recorded[entry.id]["output"] for entry in area.entries}
