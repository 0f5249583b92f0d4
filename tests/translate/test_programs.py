"""Whole programs, each with what .NET prints for it."""

from pathlib import Path

import pytest

from support.rustc import Converted

PROGRAMS = Path(__file__).parent.parent / "programs"


@pytest.mark.parametrize("program", sorted(PROGRAMS.rglob("*.cs")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_prints_what_dotnet_prints(program, tmp_path):
    converted = Converted(tmp_path, program.read_text(encoding="utf-8-sig"))
    assert converted.output() == program.with_suffix(".out").read_text(encoding="utf-8").splitlines()
    assert "unsafe" not in converted.rust
    if program.parent == PROGRAMS / "ladder" / "procedural":
        assert "Rc" not in converted.rust
