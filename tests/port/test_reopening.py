"""A workspace that was kept open, or that reads the outlines of an earlier process, gives what a new one would."""

import re
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from autoclaude.port import outlines
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.translate.analysis import Analysis
from autoclaude.workspace import Workspace
from support import edits

WAREHOUSE = Path(__file__).parents[2] / "examples" / "warehouse"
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


@pytest.fixture
def analyses(monkeypatch):
    made, start = [], Analysis.__init__
    monkeypatch.setattr(Analysis, "__init__", lambda self, *given: made.append(self) or start(self, *given))
    return made


def converted(folder):
    Workspace.initialise(folder, "rust", [])
    workspace = Workspace(folder)
    workspace.porting.convert([])
    return workspace


def suggested_afresh(folder, file):
    with closing(Workspace(folder)) as cold:
        return cold.porting.suggest(file)


def test_converting_and_correcting_bodies_needs_no_new_analysis(folder, analyses):
    with closing(converted(folder)) as warm:
        for number in range(2):
            rust = folder / "rust" / "src" / f"part{number}.rs"
            rust.write_text(rust.read_text().replace("total + 1", "total + 2"))
            found = warm.porting.suggest(folder / "Part2.cs")
    assert len(analyses) == 1
    assert found == suggested_afresh(folder, folder / "Part2.cs")


def test_a_port_that_is_under_way_is_analysed_ahead(folder, analyses):
    with closing(Workspace(folder)) as new:
        new.editing.prepare()
    assert not analyses
    converted(folder).close()
    with closing(Workspace(folder)) as reopened:
        reopened.editing.prepare()
        assert len(analyses) == 2
        reopened.porting.suggest(folder / "Part2.cs")
    assert len(analyses) == 2


def test_a_corrected_signature_reaches_its_callers(folder):
    with closing(converted(folder)) as warm:
        rust = folder / "rust" / "src" / "part0.rs"
        rust.write_text(rust.read_text().replace("count: i32) -> i32", "count: i32) -> Result<i32, Exception>"))
        found = warm.porting.suggest(folder / "Part2.cs")
    assert "Result<i32" in found.suggestions[0].rust
    assert found == suggested_afresh(folder, folder / "Part2.cs")


def test_random_corrections_of_rust_give_what_a_new_workspace_would(folder):
    example, random = shutil.copytree(WAREHOUSE, folder.parent / "warehouse"), Random(1)
    with closing(converted(example)) as warm:
        for _ in range(4):
            for rust in random.sample([f for f in sorted((example / "rust").rglob("*.rs")) if f.stem != "dotnet"], 3):
                body = re.compile(r"fn [^{;]*\{\n")
                rust.write_text(body.sub(lambda m: m[0] + "let _ = 1;\n" * random.randrange(2), rust.read_text()))
            file = random.choice(sorted(example.rglob("*.cs")))
            assert warm.porting.suggest(file) == suggested_afresh(example, file)


def test_correcting_a_body_makes_nothing_else_an_option(folder, analyses):
    (folder / "Part0.cs").write_text(
        "public class Tag { public int Size; }\n"
        "public enum Kind { Small, Large }\n"
        "public class Box { public Tag Tag; public Box() { } public void Put(Tag tag) { Tag = tag; } }\n"
    )
    (folder / "Part1.cs").write_text(
        "public static class Scale {\n"
        "    public static int Weigh(Box box) => Of(box.Tag);\n"
        "    public static int Of(Tag tag) => tag.Size;\n"
        "    public static string Show(Kind kind) => kind.ToString();\n"
        "}\n"
    )
    (folder / "Part2.cs").unlink()
    with closing(converted(folder)) as warm:
        before = warm.porting.suggest(folder / "Part1.cs")
        rust = folder / "rust" / "src" / "part0.rs"
        assert "Option<Tag>" in rust.read_text()
        rust.write_text(re.sub(r"fn [^{;]*\{\n", r"\g<0>let _ = 1;\n", rust.read_text()))
        assert warm.porting.suggest(folder / "Part1.cs") == before
    assert len(analyses) == 1
    assert suggested_afresh(folder, folder / "Part1.cs") == before
