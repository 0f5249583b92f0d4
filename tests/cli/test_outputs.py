import pytest
from typer.testing import CliRunner

from autoclaude.cli.app import app
from autoclaude.errors import AutoClaudeError
from autoclaude.workspace import Workspace
from support.porting import bank, snapshot


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("export", "memory.bak"),
        ("db backup", "memory.bak"),
        ("status --html", "page.html"),
        ("report", "week.md"),
        ("agents export events", "events.jsonl"),
    ],
)
def test_an_output_replaces_only_a_file_of_its_own_kind(tmp_path, command, own):
    def write_to(name):
        done = CliRunner().invoke(app, ["-C", str(tmp_path), *command.split(), name], catch_exceptions=False)
        assert done.exit_code == 0, done.output

    Workspace.initialise(bank(tmp_path), None, [])
    before = snapshot(tmp_path / "Bank")
    for name in ("Bank", "Bank/Account.cs", "Bank/New.cs", "Bank/Bank.csproj", ".autoclaude/memory.json"):
        with pytest.raises(AutoClaudeError, match=r"not written over|own files"):
            write_to(name)
    assert snapshot(tmp_path / "Bank") == before
    write_to(own)
    write_to(own)
