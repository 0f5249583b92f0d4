"""A workspace that was kept open, or that reads the outlines of an earlier process, gives what a new one would."""

from contextlib import closing
from random import Random

import pytest

from autoclaude.port import outlines
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.workspace import Workspace
from support import edits

PART = """\
public class Part{0}
{{
    [Fact]
    public void Checks() {{ Weigh({0}); }}

    public int Weigh(int count)
    {{
        int total = count * 2;
        if (total > {0}) total = new Part0().Weigh(total - 9);
        return total + 1;
    }}
}}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(outlines, "_FEW_FILES", 2)
    monkeypatch.setattr("autoclaude.caches.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    (code := tmp_path / "code").mkdir()
    for number in range(3):
        (code / f"Part{number}.cs").write_text(PART.format(number), encoding="utf-8")
    return code


def reopened(folder):
    with closing(Workspace(folder)) as workspace:
        return workspace.porting.status(analyse=False)


def test_reopening_parses_only_what_has_changed(folder, monkeypatch):
    first, parsed = reopened(folder), []
    monkeypatch.setattr(outlines, "parse", lambda text, defines: parsed.append(text) or parse(text, defines))
    assert reopened(folder) == first
    assert first.modules[0].tests_total == 3
    (folder / "Part1.cs").write_text("class Other { }", encoding="utf-8")
    assert "Other" in [member.name for member in reopened(folder).members]
    assert parsed == ["class Other { }"]


def test_damaged_outlines_only_cost_time(folder):
    first = reopened(folder)
    [kept] = (folder.parent / "cache").glob("outlines-*")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert reopened(folder) == first


def test_random_edits_give_what_a_new_workspace_would(folder):
    random, done = Random(1), 0
    with closing(Workspace(folder)) as warm:
        warm.porting.status(analyse=False)
        while done < 8:
            file = folder / f"Part{random.randrange(3)}.cs"
            if (text := edits.edited(members(parse(file.read_bytes()))[-1], random)) is None:
                continue
            file.write_text(text, encoding="utf-8")
            with closing(Workspace(folder)) as cold:
                assert warm.porting.suggest(file) == cold.porting.suggest(file)
                assert warm.porting.status(analyse=False) == cold.porting.status(analyse=False)
            done += 1
