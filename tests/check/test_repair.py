"""`convert --check` leaves a crate that builds, and gives up as little as it can."""

from contextlib import closing

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.workspace import Workspace
from support.porting import cargo, csproj, edit, run, write_files
from support.tools import require

SHOP = """\
namespace Shop;

public class Till
{
    public int Fee() => 5;

    public int Total(int amount)
    {
        var label = "größe";
        var score = Math.Abs(amount);
        if (label.Length > Math.Max(amount, 2))
        {
            return Fee() + score;
        }
        return score.CompareTo(3);
    }
}
"""


@pytest.fixture
def workspace(tmp_path):
    require("cargo")
    Workspace.initialise(write_files(tmp_path, {"Shop.csproj": csproj(), "Till.cs": SHOP}), None, [])
    with closing(Workspace(tmp_path)) as opened:
        yield opened


def states(workspace):
    return {member.name.removeprefix("Shop."): member.state for member in workspace.porting.status().members}


def test_only_the_failing_expressions_become_gaps(workspace, tmp_path):
    workspace.teaching.teach("Math.Abs($x)", "$x.magnitude()", "api")
    workspace.teaching.teach("Math.Max($a, $b)", "larger($a, $b)", "api")

    converted = workspace.porting.convert([], check=True)

    rust = (tmp_path / "rust/src/till.rs").read_text(encoding="utf-8")
    assert converted.errors == []
    assert sorted((gap.line, gap.csharp) for gap in converted.gaps) == [
        (10, "Math.Abs(amount)"),
        (11, "label.Length > Math.Max(amount, 2)"),
    ]
    assert 'let score: i32 = todo!("Math.Abs(amount)");' in rust
    assert "// rustc: E0599 no method named `magnitude`" in rust
    assert "// amount.magnitude()" in rust
    assert "self.fee() + score" in rust
    assert states(workspace) == {"Till": "ported", "Till.Fee()": "ported", "Till.Total(int)": "drafted"}
    assert [lesson.failure_count for lesson in workspace.feedback.patterns()] == [1, 1]
    cargo(require("cargo"), tmp_path / "rust", "build")


def test_repaired_rust_is_still_a_draft(workspace, tmp_path):
    workspace.teaching.teach("Math.Abs($x)", "$x.magnitude()", "api")
    workspace.porting.convert([], check=True)
    edit(tmp_path / "Till.cs", "Math.Abs(amount)", "amount * 2")

    converted = workspace.porting.convert([], check=True)

    assert (converted.kept, converted.gaps) == ([], [])
    assert "rustc" not in (tmp_path / "rust/src/till.rs").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rust", "imports"), [("Port", ["nowhere::Port"]), ("std::fs::File", []), ("Holder", []), ("&str", [])]
)
def test_a_type_that_does_not_work_does_not_sink_its_module(workspace, tmp_path, rust, imports):
    holder = """
        public interface IDevice { int Id(); Port Open(); }
        public record Holder(Port Port, int Number) : IDevice
        {
            public int Id() => Number;
            public Port Open() => Port;
            public static int Twice(IDevice device) => device.Id() * 2;
        }"""
    write_files(tmp_path, {"Holder.cs": holder})
    workspace.teaching.set_type("Port", rust, imports)

    converted = workspace.porting.convert([], check=True)

    assert converted.errors == []
    assert converted.gaps
    assert {states(workspace)[name] for name in ("Holder.Id()", "Holder.Twice(IDevice)")} == {"ported"}
    cargo(require("cargo"), tmp_path / "rust", "build")


def test_a_persons_error_is_reported_and_left_alone(workspace, tmp_path):
    workspace.porting.convert([])
    file = tmp_path / "rust/src/till.rs"
    edit(file, "        5\n", '        "five"\n')
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    workspace.teaching.teach("Math.Abs($x)", "$x.magnitude()", "api")

    done = run(tmp_path, "convert", "--check", status=1)

    assert "1 error in Rust that this conversion did not draft" in done.stdout
    assert b'"five"\r\n' in file.read_bytes()
    assert b'todo!("Math.Abs(amount)");\r\n' in file.read_bytes()


def test_without_cargo_nothing_is_written(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(AutoClaudeError, match="cargo is not on the PATH"):
        workspace.porting.convert([], check=True)
    assert not (tmp_path / "rust").exists()


def test_an_error_that_names_no_place_costs_only_the_bodies(workspace, tmp_path):
    write_files(tmp_path, {"Program.cs": "System.Console.WriteLine(new Shop.Till().Total(2));"})
    workspace.porting.convert([])
    with (tmp_path / "rust/src/till.rs").open("a", encoding="utf-8") as file:
        file.write('unsafe extern "C" { fn nowhere() -> i32; }\nfn far(x: i32) -> i32 { x + unsafe { nowhere() } }\n')
    workspace.teaching.teach("Math.Abs($x)", "far($x)", "api")

    converted = workspace.porting.convert([], check=True)

    assert converted.errors == []
    assert "pub fn total(" in (tmp_path / "rust/src/till.rs").read_text(encoding="utf-8")
    cargo(require("cargo"), tmp_path / "rust", "build")


def test_nothing_is_given_up_in_vain(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("RUSTFLAGS", "-Clinker=no-such-linker")

    converted = workspace.porting.convert([], check=True)

    assert [error.message for error in converted.errors] == ["linker `no-such-linker` not found"]
    assert converted.gaps == []
    assert "rustc" not in (tmp_path / "rust/src/till.rs").read_text(encoding="utf-8")
