"""Every command, option and server method has help and a place in the manual."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest
from typer.main import get_command

from autoclaude.cli.app import app
from autoclaude.lsp import capabilities, features
from autoclaude.lsp.connection import Connection
from autoclaude.lsp.server import Server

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
    with closing(features.register(Server(Connection(tmp_path), tmp_path))) as server:
        handlers = server.connection.protocol.fm
    own = [name for name in (*handlers.features, *handlers.commands) if name.startswith("autoclaude")]
    assert set(handlers.commands) == set(capabilities.COMMANDS)
    manual = (DOCS / "server.md").read_text(encoding="utf-8")
    assert len(own) >= 5
    assert [name for name in own if f"`{name}`" not in manual] == []


def test_the_extensions_commands_and_settings_are_documented():
    contributed = json.loads((DOCS.parent / "extension/package.json").read_text(encoding="utf-8"))["contributes"]
    manual = (DOCS / "editor.md").read_text(encoding="utf-8")
    settings = contributed["configuration"]["properties"]
    names = [*(command["title"] for command in contributed["commands"]), *(f"`{name}`" for name in settings)]
    assert [name for name in names if name not in manual] == []
    assert all(setting["markdownDescription"] for setting in settings.values())


def test_every_key_of_memory_json_is_documented():
    defaults = json.loads((DOCS.parent / ".autoclaude" / "memory.json").read_text(encoding="utf-8"))["memory"]
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    assert [key for key in defaults if not re.search(rf"`(memory\.)?{key}`", manual)] == []


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *DOCS.glob("*.md")], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], name


def test_the_readme_lists_every_page():
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []
