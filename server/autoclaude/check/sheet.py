"""A Rust file as it was drafted, and the cuts made in it. Every offset counts characters of the draft."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from tree_sitter import Node

from autoclaude.check.cuts import Cut, Range, ancestors
from autoclaude.rust.compiling import Span
from autoclaude.rust.index import syntax_tree
from autoclaude.rust.literals import format_text
from autoclaude.translate.report import quoted

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# rustc refuses a comment that could change the direction of the text around it.
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
# A program does not build without it.
_MAIN = re.compile(r"^(pub )?fn main\b", re.MULTILINE)
_INDENT = "    "


@dataclass(frozen=True)
class Repair:
    cut: Cut
    error: str
    csharp: str
    stated_type: str = ""
    """For the value of a `let`: the variable's type, which the value no longer shows."""


@dataclass(frozen=True, order=True)
class _Edit:
    start: int
    end: int
    text: str


class Sheet:
    def __init__(self, draft: str) -> None:
        self.draft = self.text = draft
        # One byte for each character, so that the tree's offsets are the text's.
        self.root = syntax_tree(_NOT_ASCII.sub("x", draft))
        self.repairs: dict[Range, Repair] = {}
        self._edits: list[_Edit] = []
        self._starts: list[int] = []
        """Of the edits, in `text`."""
        self._lines = _line_starts(draft)

    def node(self, span: Span) -> Node:
        """The smallest that covers a place in `text`."""
        start = self._in_draft(self._offset(span.line, span.column), is_end=False)
        end = self._in_draft(self._offset(span.end_line, span.end_column), is_end=True)
        return self.root.named_descendant_for_byte_range(start, max(start, end)) or self.root

    def add(self, repair: Repair) -> None:
        """It takes the place of the repairs inside it."""
        cut = repair.cut
        if not any(start <= cut.start and cut.end <= end for start, end in self.repairs):
            kept = {(start, end): r for (start, end), r in self.repairs.items() if end <= cut.start or cut.end <= start}
            self.repairs = kept | {cut.range: repair}

    def render(self) -> str:
        self._edits = sorted(edit for repair in self.repairs.values() for edit in self._edits_for(repair))
        parts, position, length, self._starts = [], 0, 0, []
        for edit in self._edits:
            parts += [self.draft[position : edit.start], edit.text]
            self._starts.append(length + edit.start - position)
            position, length = edit.end, self._starts[-1] + len(edit.text)
        self.text = "".join([*parts, self.draft[position:]])
        self._lines = _line_starts(self.text)
        return self.text

    def in_text(self, start: int, end: int) -> Range | None:
        """Where a range of the draft is now. None if it was inside a cut."""
        if any(edit.start < offset < edit.end for edit in self._edits for offset in (start, end)):
            return None

        def growth(edits: Iterator[_Edit]) -> int:
            return sum(len(edit.text) - (edit.end - edit.start) for edit in edits)

        before_end = (edit for edit in self._edits if edit.end <= end and edit.start < end)
        return start + growth(edit for edit in self._edits if edit.end <= start), end + growth(before_end)

    def _offset(self, line: int, column: int) -> int:
        return min(self._lines[min(line, len(self._lines)) - 1] + column - 1, len(self.text))

    def _in_draft(self, offset: int, *, is_end: bool) -> int:
        at = bisect_right(self._starts, offset - is_end) - 1
        if at < 0:
            return offset
        edit = self._edits[at]
        beyond = offset - self._starts[at] - len(edit.text)
        return edit.end + beyond if beyond >= 0 else edit.end if is_end else edit.start

    def _edits_for(self, repair: Repair) -> Iterator[_Edit]:
        cut = repair.cut
        if cut.kind == "name":
            yield _Edit(cut.start, cut.end + (self.draft[cut.end : cut.end + 1] == " "), "")
            return
        gap = f'todo!("{format_text(quoted(repair.csharp))}")'
        anchor = next(node for node in ancestors(cut.node) if node.parent is None or self._starts_line(node))
        indent = self._before(anchor) if self._starts_line(anchor) else ""
        draft = "" if cut.kind == "default" else self.draft[cut.start : cut.end]
        remarks = [f"rustc: {repair.error}", *(line.removeprefix(indent) for line in draft.split("\n") if draft)]
        comments = [f"// {_DIRECTION.sub('', line)}".rstrip() for line in remarks]
        if cut.kind == "item":
            # A blank line keeps the comment from joining the next item, and a line break from swallowing it.
            ending = "" if self.draft.startswith("\n\n", cut.end) else "\n"
            stub = [f"{found[0]}() {{", _INDENT + gap, "}"] if (found := _MAIN.search(draft)) and not indent else []
            yield _Edit(cut.start, cut.end, f"\n{indent}".join([*comments, *stub]) + ending)
        elif cut.node.type == "block" or cut.kind == "default":
            inside = "".join(f"\n{indent}{_INDENT}{line}" for line in (*comments, gap))
            yield _Edit(cut.start, cut.end, f"{' ' * (cut.kind == 'default')}{{{inside}\n{indent}}}")
        else:
            yield _Edit(anchor.start_byte, anchor.start_byte, "".join(f"{line}\n{indent}" for line in comments))
            yield _Edit(cut.start, cut.end, "()" if cut.kind == "type" else gap + ";" * _needs_semicolon(cut))
        if repair.stated_type and (pattern := cut.node.parent and cut.node.parent.child_by_field_name("pattern")):
            yield _Edit(pattern.end_byte, pattern.end_byte, f": {repair.stated_type}")

    def _before(self, node: Node) -> str:
        return self.draft[self.draft.rfind("\n", 0, node.start_byte) + 1 : node.start_byte]

    def _starts_line(self, node: Node) -> bool:
        return not self._before(node).strip()


def _needs_semicolon(cut: Cut) -> bool:
    """An `if`, a `match` or a loop had none."""
    parent = cut.node.parent
    return cut.kind == "expression" and bool(
        parent and parent.type == "expression_statement" and parent.end_byte == cut.end
    )


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
