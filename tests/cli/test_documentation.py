"""Every command, option and server method has help and a place in the manual."""

from pathlib import Path

import pytest
from typer.main import get_command

from autoclaude.cli.app import app
from autoclaude.lsp.features import create_server

DOCS = Path(__file__).parents[2] / "docs"


def commands(command, name):
    yield name, command
    for child_name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {child_name}")


COMMANDS = dict(commands(get_command(app), "autoclaude"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_help_and_documentation(name):
    command, manual = COMMANDS[name], "\n".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    usage = " ".join(line for line in manual.split("\n") if line.startswith(name))
    assert usage
    assert command.help
    assert hasattr(command, "commands") or f"Example: {name}" in command.help
    for parameter in command.params:
        assert parameter.help
        assert all(flag in usage for flag in parameter.opts if flag.startswith("-"))


def test_the_servers_own_methods_are_documented(tmp_path):
    features = create_server(tmp_path).protocol.fm
    own = [name for name in (*features.features, *features.commands) if name.startswith("autoclaude")]
    manual = (DOCS / "server.md").read_text(encoding="utf-8")
    assert len(own) >= 5
    assert [name for name in own if f"`{name}`" not in manual] == []
