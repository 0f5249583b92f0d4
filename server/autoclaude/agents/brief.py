"""A brief as a value: how it reads, and how it is cut to a budget."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from autoclaude.agents.markdown import escaped, fenced
from autoclaude.errors import AutoClaudeError

SMALLEST_BUDGET = 1000
_CUT = "\n// ... cut to fit the budget"
_TEXTS = ("csharp", "draft", "goal")
_ROOM_FOR_OMISSIONS = 200

Entry = tuple[str, Any]
"""The name of one of a brief's lists, and an element for it."""


@dataclass(frozen=True)
class Brief:
    """The field names are keys of `--json`."""

    goal: str
    member: str = ""
    file: str = ""
    line: int = 0
    state: str = ""
    rust_file: str = ""
    csharp: str = ""
    draft: str = ""
    constraints: Sequence[str] = ()
    gaps: Sequence[dict[str, Any]] = ()
    notes: Sequence[str] = ()
    current: Sequence[dict[str, str]] = ()
    """The Rust that is there, if it is not the draft, and how the C# has changed since."""
    calls: Sequence[dict[str, str]] = ()
    lessons: Sequence[str] = ()
    similar: Sequence[dict[str, Any]] = ()
    conventions: Sequence[str] = ()
    omitted: dict[str, int] = field(default_factory=dict)
    """What the budget left out: elements of lists, and characters of texts."""

    def markdown(self) -> str:
        return "\n\n".join(self._parts()) + "\n"

    @property
    def size(self) -> int:
        """In characters, of whichever form is longer."""
        return max(len(self.markdown()), len(json.dumps(asdict(self), indent=2)) + 1)

    def filled(self, entries: Sequence[Entry], budget: int) -> "Brief":
        """With as many entries as fit, taken in their order."""
        if budget < SMALLEST_BUDGET:
            raise AutoClaudeError(f"The budget must be {SMALLEST_BUDGET:,} characters or more, but is {budget:,}.")
        room = budget - _ROOM_FOR_OMISSIONS
        brief, omitted = self._within(room)
        for name, element in entries:
            longer: dict[str, Any] = {name: [*getattr(brief, name), element]}
            fuller = replace(brief, **longer)
            if fuller.size <= room:
                brief = fuller
            else:
                omitted[name] += 1
        brief = replace(brief, omitted=dict(omitted))
        if brief.size > budget:
            raise AutoClaudeError(
                f"The brief needs a budget of {brief.size + _ROOM_FOR_OMISSIONS:,} characters or more."
            )
        return brief

    def _within(self, room: int) -> tuple["Brief", Counter[str]]:
        """The draft is cut before the C#, which is the task itself."""
        brief, omitted = self, Counter[str]()
        for name in ("draft", "csharp", "goal"):
            whole = kept = getattr(brief, name)
            while kept and (excess := brief.size - room) > 0:
                # A character may take several in JSON, so it is cut by halves of what is over.
                kept = kept[: max(min(len(kept), room) - max(excess // 2 * (len(kept) <= room), 20), 0)]
                brief, omitted[name] = replace(brief, **{name: kept + _CUT}), len(whole) - len(kept)
        return brief, omitted

    def _parts(self) -> Iterator[str]:
        yield f"# {escaped(self.goal)}"
        if self.member:
            yield f"{escaped(self.file)}:{self.line}, {self.state}. Its Rust goes in {escaped(self.rust_file)}."
            yield from ("## C#", fenced(self.csharp, "csharp"), "## Draft")
            yield fenced(self.draft, "rust") if self.draft else "There is none: Rust needs no item for it."
        gaps = [f"Line {gap['line']}, {gap['construct']}: {gap['csharp']}" for gap in self.gaps]
        yield from _listed("Constraints", self.constraints)
        yield from _listed("Gaps", gaps)
        yield from _listed("Notes", self.notes)
        for each in self.current:
            yield from (f"## {each['what']}", fenced(each["text"], each["language"]))
        if self.calls:
            called = (
                f"// {call['path']} in {call['file']}, {call['state']}\n{call['signature']}" for call in self.calls
            )
            yield from ("## What it uses", fenced("\n\n".join(called), "rust"))
        yield from _listed("Lessons", self.lessons)
        for each in self.similar:
            yield f"## Ported before, {each['similarity']:.0%} alike: {escaped(each['member'])}"
            yield from (fenced(each["csharp"], "csharp"), fenced(each["rust"], "rust"))
        yield from _listed("Conventions", self.conventions)
        if self.omitted:
            left = (f"{name} ({count}{' characters' * (name in _TEXTS)})" for name, count in self.omitted.items())
            yield f"Left out for the budget: {', '.join(left)}."


def _listed(title: str, lines: Sequence[str]) -> Iterator[str]:
    """They quote code, which a model reads better without escapes. One line each, so none can pose as a section."""
    if lines:
        yield from (f"## {title}", fenced("\n".join(f"- {' '.join(line.split())}" for line in lines), "text"))
