import codecs

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.workspace import Workspace
from support.adoption import commit, git
from support.porting import edit, run, run_json, snapshot, write_files

CHECKSUM = "pub fn checksum(data: &[u8]) -> u8 {\n    fold(data, 251)\n}\n"


def with_twins(port):
    sums = "namespace Grid; static class Sums { static byte Checksum(byte[] data) => Fold(data, 251); }"
    write_files(port.csharp, {"Grid/Sums.cs": sums})
    write_files(port.rust, {"src/a.rs": CHECKSUM, "src/b.rs": CHECKSUM})


def test_adopting_links_the_port_and_leaves_its_rust_alone(port):
    before = snapshot(port.rust)
    result = port.adopt()
    assert [name for name, state in port.states().items() if state != "ported"] == ["Lowest"]
    assert (result.members_linked, result.members_total, result.rust) == (11, 12, "../grid-rs")
    assert snapshot(port.rust) == before


def test_a_dry_run_writes_nothing_and_reports_the_same(port):
    before = snapshot(port.folder)
    rehearsed = port.adopt(dry_run=True)
    assert snapshot(port.folder) == before
    assert vars(port.adopt()) == vars(rehearsed) | {"dry_run": False}
    port.workspace.close()
    before = snapshot(port.folder)
    assert port.adopt(dry_run=True).members_linked == rehearsed.members_linked
    assert snapshot(port.folder) == before


def test_what_changed_since_the_ported_revision_is_stale(port):
    commit(port.csharp)
    edit(port.meter_cs, "units * 17", "units * 18")
    edit(port.meter_cs, "version * 256", "version /* high byte */\n * 256")
    edit(port.meter_cs, "Widest(double left, double right)", "Widest(double left, double right, bool strict)")
    port.meter_cs.rename(port.meter_cs.with_name("Gauge.cs"))
    stale = ["Grid.Meter.Widest(double, double, bool)", "Grid.Meter.Cost(int)"]
    assert port.adopt(at="HEAD", dry_run=True).stale == stale
    assert port.adopt(at="HEAD").stale == stale
    assert port.adopt().stale == stale
    assert port.adopt(at="HEAD").stale == stale


def test_the_revision_can_be_given_afterwards(port):
    commit(port.csharp)
    edit(port.meter_cs, "units * 17", "units * 18")
    assert port.adopt().stale == []
    assert port.adopt(at="HEAD").stale == ["Grid.Meter.Cost(int)"]


def test_the_revision_is_that_of_a_repository_inside_the_workspace(port):
    commit(port.csharp)
    edit(port.meter_cs, "units * 17", "units * 18")
    adoption = Workspace(port.folder).adopting.adopt(port.rust, dry_run=True, at="HEAD")
    assert adoption.stale == ["Grid.Meter.Cost(int)"]


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", "", "HEAD\nHEAD"])
def test_a_wrong_revision_is_refused_before_anything_is_written(port, revision):
    commit(port.csharp)
    before = snapshot(port.folder)
    with pytest.raises(AutoClaudeError, match="Give --at a commit"):
        port.adopt(at=revision)
    assert snapshot(port.folder) == before


def test_git_runs_nothing_that_the_repository_names(port):
    write_files(port.csharp, {".gitattributes": "*.cs filter=own diff=own\n"})
    commit(port.csharp)
    for key in ("core.fsmonitor", "core.pager", "filter.own.smudge", "filter.own.clean", "diff.own.textconv"):
        git(port.csharp, "config", key, "echo ran > ran.txt")
    before = snapshot(port.folder)
    assert port.adopt(at="HEAD", dry_run=True).members_linked == 11
    assert snapshot(port.folder) == before


def test_a_doubtful_link_waits_until_it_is_confirmed(port):
    with_twins(port)
    assert port.adopt().members_doubtful == 1
    assert port.states()["Sums.Checksum"] == "pending"
    assert [pair.rust_item for pair in port.workspace.adopting.review(doubtful=True).pairs] == ["checksum"]
    port.workspace.adopting.decide(["Grid/Sums.cs"], confirm=True)
    assert port.adopt().members_doubtful == 0
    assert port.states()["Sums.Checksum"] == "ported"


def test_adopting_again_keeps_what_people_decided(port):
    with_twins(port)
    port.adopt()
    rejected = port.pairs()["Sums.Checksum"].rust_file
    port.workspace.adopting.decide(["Grid/Sums.cs"], confirm=False)
    port.workspace.tracking.unlink(["Grid.Meter.Cost(int)"])
    port.workspace.tracking.mark("skipped", ["Grid.Meter.Header(int)"], "unused")
    port.workspace.adopting.mark(["Grid.Meter.Peak(double)"], "tested")
    port.adopt()
    states, pairs = port.states(), port.pairs()
    assert (states["Cost"], states["Header"], pairs["Peak"].mark) == ("pending", "skipped", "tested")
    assert "Sums.Checksum" not in pairs or pairs["Sums.Checksum"].rust_file != rejected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_however_they_were_saved(port, encoding):
    plain = port.adopt(dry_run=True)
    for file in (port.meter_cs, port.meter_rs):
        file.write_bytes(codecs.encode(file.read_text().replace("\n", "\r\n"), encoding))
    assert port.adopt(dry_run=True) == plain


def test_a_broken_rust_file_costs_only_itself(port):
    write_files(port.rust, {"src/draft.rs": "impl Meter { fn lowest( {{", "src/blob.rs": bytes(range(256))})
    result = port.adopt(dry_run=True)
    assert result.members_linked == 11
    assert any("draft.rs has a syntax error" in warning for warning in result.warnings)


def test_a_folder_without_rust_is_refused(port):
    with pytest.raises(AutoClaudeError, match="There is no Rust in"):
        port.workspace.adopting.adopt(port.csharp)
    assert not (port.csharp / ".autoclaude").exists()


def test_the_command_line_adopts_and_reviews(port):
    assert "11 of 12 members" in run(port.csharp, "adopt", "../grid-rs").stdout
    assert "Only in the Rust, constants: 0x4D" in run(port.csharp, "review", "--limit", "1").stdout
    marked = run_json(port.csharp, "review", "Grid.Meter.Header(int)", "--mark", "different", "--reason", "new format")
    assert marked == {"marked": ["Grid.Meter.Header(int)"]}
