"""Plays a correction story through the command line: convert, edit one member's Rust, learn, convert again.

tests/learn/stories/README.md describes the format.
"""

import io
import json
import re
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import tree_sitter_rust
from tree_sitter import Language, Parser

from autoclaude.cli import main
from support.porting import csproj, write_files

STORIES = Path(__file__).parent.parent / "learn" / "stories"

_HEADER = "using System;\nusing System.Collections.Generic;\nusing System.Linq;\nusing Vendor;\n\nnamespace App;\n\n"
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|//[^\n]*|&\?|\w+|\S')
_RUST = Parser(Language(tree_sitter_rust.language()))


class StoryError(Exception):
    """The story cannot be played as it is written."""


@dataclass(frozen=True)
class Story:
    name: str
    csharp: str
    member: str
    other_file: str = ""
    fill: dict[str, str] = field(default_factory=dict)
    replace: dict[str, str] = field(default_factory=dict)
    use: str = ""
    changes: dict[str, str | list[str]] = field(default_factory=dict)
    keeps: dict[str, str | list[str]] = field(default_factory=dict)


@dataclass
class Outcome:
    """Each place is a member's name, with its Rust after learning."""

    lessons: list[dict]
    right: dict[str, str] = field(default_factory=dict)
    missed: dict[str, str] = field(default_factory=dict)
    garbled: dict[str, str] = field(default_factory=dict)
    disturbed: dict[str, str] = field(default_factory=dict)

    @property
    def learned(self) -> bool:
        return not self.missed and not self.garbled

    @property
    def wrong(self) -> dict[str, str]:
        return self.garbled | self.disturbed


@dataclass(frozen=True)
class _Item:
    file: Path
    rust: str = ""
    start: int = 0
    end: int = 0


def load(folder: Path = STORIES) -> list[Story]:
    return [
        Story(f"{file.stem}/{name}", **table)
        for file in sorted(folder.glob("*.toml"))
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]


def play(story: Story, folder: Path) -> Outcome:
    """The folder must be empty."""
    before = prepare(story, folder)
    outcome = Outcome(_run(folder, "learn")["learned"])
    _run(folder, "convert")
    after = _items(folder)
    for name, old in before.items():
        new = after.get(name, _Item(old.file))
        is_same = _tokens(new.rust) == _tokens(old.rust)
        if name in story.changes:
            is_right = _is_corrected(story, name, new)
            (outcome.right if is_right else outcome.missed if is_same else outcome.garbled)[name] = new.rust
        elif not (_holds(story.keeps[name], new.rust) if name in story.keeps else is_same):
            outcome.disturbed[name] = new.rust
    return outcome


def prepare(story: Story, folder: Path) -> dict[str, _Item]:
    """Converts, makes the porter's edit, and checks that the story still fits the drafts."""
    sources = {"App/First.cs": story.csharp, "App/Second.cs": story.other_file}
    write_files(folder, {"App/App.csproj": csproj()} | {name: _HEADER + text for name, text in sources.items() if text})
    _run(folder, "init")
    _run(folder, "convert")
    items = _items(folder)
    for name in (story.member, *story.changes, *story.keeps):
        if name not in items or not items[name].rust:
            raise StoryError(f"No Rust was found for {name}. The members are {', '.join(items)}.")
    for name in story.changes:
        if _is_corrected(story, name, items[name]):
            raise StoryError(f"{name} is right before anything is learned:\n{items[name].rust}")
    for name, expected in story.keeps.items():
        if not _holds(expected, items[name].rust):
            raise StoryError(f"{name} lacks what it must keep:\n{items[name].rust}")
    edited = _edit(story, items[story.member])
    return items | {story.member: edited}


def _edit(story: Story, item: _Item) -> _Item:
    rust = item.rust
    gaps = {f"todo!({json.dumps(csharp)})": new for csharp, new in story.fill.items()}
    for old, new in (gaps | story.replace).items():
        words = (rf"\b{token}\b" if token.isidentifier() else re.escape(token) for token in _tokens(old))
        rust, count = re.subn(r"[\s,]*?".join(words), new.replace("\\", r"\\"), rust)
        if not count:
            raise StoryError(f"`{old}` is not in {story.member}:\n{rust}")
    text = item.file.read_bytes()
    use = f"use {story.use};\n" if story.use else ""
    item.file.write_bytes(use.encode() + text[: item.start] + rust.encode() + text[item.end :])
    return _Item(item.file, rust)


def _tokens(rust: str) -> list[str]:
    """Without comments, or the trailing commas that come and go with the layout."""
    tokens = [token for token in _TOKEN.findall(rust) if not token.startswith("//")]
    pairs = zip(tokens, [*tokens, ""][1:], strict=True)
    return [token for token, following in pairs if token != "," or following not in (")", "]", "}")]


def _contains(rust: str, fragment: str) -> bool:
    pattern = "".join("(?:& )?" if token == "&?" else re.escape(token) + " " for token in _tokens(fragment))
    return re.search(" " + pattern, f" {' '.join(_tokens(rust))} ") is not None


def _holds(expected: str | list[str], rust: str) -> bool:
    fragments = [expected] if isinstance(expected, str) else expected
    return all(any(_contains(rust, choice) for choice in fragment.split(" <or> ")) for fragment in fragments)


def _is_corrected(story: Story, name: str, item: _Item) -> bool:
    expected = story.changes[name]
    has_stray_gap = "todo!" in item.rust and "todo!" not in str(expected)
    return _holds(expected, item.rust) and not has_stray_gap and _is_in_scope(story.use, item)


def _is_in_scope(path: str, item: _Item) -> bool:
    if not path or _contains(item.rust, path):
        return True
    uses = re.findall(r"^\s*use [^;]+;", item.file.read_text(encoding="utf-8"), re.MULTILINE)
    return any(set(path.split("::")) <= set(_tokens(use)) for use in uses)


def _items(folder: Path) -> dict[str, _Item]:
    """By `Type` or `Type.Member`."""
    return {
        member["name"].removeprefix("App.").partition("(")[0]: _find(folder / member["rust_file"], member["rust_item"])
        for member in _run(folder, "status", "--members")["members"]
        if member["rust_file"] and member["rust_item"]
    }


def _find(file: Path, path: str) -> _Item:
    for names, node in _declarations(_RUST.parse(file.read_bytes()).root_node, ()):
        if "::".join(names) == path:
            return _Item(file, node.text.decode(), node.start_byte, node.end_byte)
    return _Item(file)


def _declarations(parent, owner):
    for node in parent.named_children:
        name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
        if name is None:
            continue
        names = (*owner, name.text.decode())
        if node.type not in ("impl_item", "mod_item"):
            yield names, node
        elif body := node.child_by_field_name("body"):
            yield from _declarations(body, names)


def _run(folder: Path, *arguments: str):
    output, errors = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    command = ["autoclaude", "-C", str(folder), *arguments, "--json"]
    with patch("sys.argv", command), redirect_stdout(output), redirect_stderr(errors):
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
    if status:
        raise StoryError(f"`autoclaude {arguments[0]}` failed:\n{errors.buffer.getvalue().decode()}")
    return json.loads(output.buffer.getvalue())
