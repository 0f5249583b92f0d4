"""What each C# file declares, kept between processes so that progress needs neither parsing nor room for trees."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import tree_sitter_c_sharp

from autoclaude.caches import Slot, code_of
from autoclaude.syntax.outline import Heading, Member, members, with_headings
from autoclaude.syntax.parsing import Parsed, parse

_FEW_FILES = 50
"""Fewer than this are parsed about as fast as their outlines are loaded."""

_TEST_ATTRIBUTE = re.compile(
    r"[\[,.]\s*(Fact|Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)(Attribute)?\s*[](,]"
)


class Roles(NamedTuple):
    tests: frozenset[str]
    """By name."""
    has_entry_point: bool


def roles(parsed: Parsed) -> Roles:
    return parsed.derived(_roles)


class Outlines:
    """By content, so that one is right for as long as it is found."""

    @classmethod
    def for_files(cls, workspace: Path, files: Sequence[Path]) -> Self | None:
        return cls(workspace, files[-1]) if len(files) >= _FEW_FILES else None

    def __init__(self, workspace: Path, last: Path) -> None:
        self._last = last
        name = f"outlines-{hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]}"
        self._slot = Slot(name, [*code_of("syntax"), Path(__file__), Path(tree_sitter_c_sharp.__file__)])
        self._used: dict[object, tuple[list[Heading], Roles]] = {}
        self._has_new = False

    @cached_property
    def _stored(self) -> dict[object, tuple[list[Heading], Roles]]:
        return self._slot.load() or {}

    def without_tree(self, text: str, defines: frozenset[str]) -> Parsed:
        """Of decoded text. Raises what `parse` does."""
        parsed = Parsed(text.encode(), defines)
        key = parsed.digest, defines
        if (known := self._stored.get(key)) is None:
            whole = parse(text, defines)
            known = [member.heading for member in members(whole)], roles(whole)
            self._has_new = True
            whole.dispose()
        self._used[key] = known
        with_headings(parsed, known[0])
        parsed.assume(_roles, known[1])
        return parsed

    def save_after(self, files: Sequence[Path]) -> None:
        """If the last file is among them. Only the outlines that were asked for stay."""
        if self._has_new and self._last in files:
            self._slot.save(self._used)


def _roles(parsed: Parsed) -> Roles:
    outline = members(parsed)
    may_test = re.search(rb"Fact|Theory|Test", parsed.source)
    tests = frozenset(member.name for member in outline if may_test and _is_test(member))
    return Roles(tests, any(map(_is_entry_point, outline)))


def _is_test(member: Member) -> bool:
    attributes = (child for child in member.node.children if child.type == "attribute_list")
    return member.kind == "method" and any(_TEST_ATTRIBUTE.search(member.parsed.text(node)) for node in attributes)


def _is_entry_point(member: Member) -> bool:
    if member.kind != "method" or not member.name.startswith(f"{member.type_name}.Main("):
        return member.kind == "statements"
    return any(child.type == "modifier" and member.parsed.text(child) == "static" for child in member.node.children)
