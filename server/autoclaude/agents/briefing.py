"""Gathers all that an agent needs to port one member, the most useful first."""

import difflib
import json
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from autoclaude.agents import lessons
from autoclaude.agents.brief import Brief, Entry
from autoclaude.agents.feeding import own_csharp
from autoclaude.agents.habits import habits_of, settings_line
from autoclaude.agents.notes.search import LONGEST_QUERY, search
from autoclaude.agents.skills import assess
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.notes import Scope
from autoclaude.memory.segments import Segment
from autoclaude.memory.store import Memory
from autoclaude.memory.tasks import Attempt, Task
from autoclaude.patterns.recall import Recall
from autoclaude.port.choices import ADVICE
from autoclaude.port.codebase import Codebase
from autoclaude.port.drafting import Drafting
from autoclaude.port.ledger import Seen, Standing
from autoclaude.port.ledger.dependencies import dependencies
from autoclaude.port.pieces import pieces_of
from autoclaude.port.placement import MemberKey
from autoclaude.port.suggestions import as_file
from autoclaude.project.conventions import load_conventions
from autoclaude.rust.index_tokens import tokens, words
from autoclaude.syntax.outline import Member
from autoclaude.translate.contract import MemberDraft

_NEAREST = 3
_RELATED = 5
_MOST_CONVENTIONS = 15


class Briefing:
    """`task` and `attempts` are from the queue, which may be another machine's too."""

    def __init__(self, memory: Memory | None, reader: Scope, task: Task | None, attempts: Sequence[Attempt]) -> None:
        self._memory, self._reader, self._task = memory, reader, task
        self._failures = [attempt for attempt in reversed(attempts) if attempt.outcome == "failure"]
        self._constraints: list[Entry] = [("constraints", text) for text in (task.constraints if task else ())]

    def for_goal(self, codebase: Codebase, goal: str, budget: int) -> Brief:
        own = self._own_lessons(goal)
        entries = [*self._constraints, *own, *_conventions(codebase), *self._related(goal, own)]
        return Brief(goal).filled(entries, budget)

    def for_member(self, drafting: Drafting, recall: Recall | None, key: MemberKey, budget: int) -> Brief:
        if (draft := _draft(drafting, key)) is None:
            raise AutoClaudeError(f"{key[0]} has no {key[1]} in this checkout. Pull the C#, or cancel the task.")
        source = drafting.sources[key[0]]
        drafting.codebase.project.roots.path(source.key)  # It refuses a link that leads out of the workspace.
        member, standing = draft.member, drafting.ledger.standings.get(key)
        csharp, display = own_csharp(source, member), drafting.codebase.project.roots.display
        brief = Brief(
            goal=self._task.goal if self._task else f"Port {member.name}",
            member=member.name,
            file=source.shown,
            line=member.line,
            state=standing.state(member) if standing else "pending",
            rust_file=display(drafting.layout.places[key[0]].file),
            csharp=csharp,
            draft=_spelled(draft),
        )
        own, similar = self._own_lessons(member.name), list(_similar(recall, draft))
        named = words(brief.draft) | {word.upper() for word in words(csharp)}
        # A draft needs only what is still to be written. What is ported already is known from the C#.
        used = dict.fromkeys([*dependencies(drafting.codebase).get(key, ()), *draft.needs])
        entries = [
            *self._constraints,
            *(("gaps", {"line": gap.line, "construct": gap.construct, "csharp": gap.csharp}) for gap in draft.gaps),
            *own[:1],
            *(("calls", call) for other in used for call in _calls(drafting, other, named)),
            *(("notes", f"Line {note.line}: {note.text}") for note in draft.notes),
            *(("current", each) for each in (_current(standing, member) if standing else ())),
            *own[1:],
            *_conventions(drafting.codebase),
            *similar[:1],
            *self._related(" ".join([*assess(member)[0], csharp]), own),
            *similar[1:],
        ]
        return brief.filled(entries, budget)

    def _own_lessons(self, name: str) -> list[Entry]:
        found = [lessons.lesson_of(attempt) for attempt in self._failures]
        found += [note.value for note in lessons.about(self._memory, name)] if self._memory else []
        return [("lessons", text) for text in dict.fromkeys(map(_lesson, found))]

    def _related(self, query: str, known: Sequence[Entry]) -> list[Entry]:
        """Lessons from other tasks, and notes, as search finds them."""
        if self._memory is None or not self._memory.notes.any():
            return []
        entries = []
        for note, _ in search(self._memory, query[:LONGEST_QUERY], self._reader, _RELATED + len(known)).notes:
            is_lesson = isinstance(note.value, dict) and note.origin == lessons.ORIGIN
            entries.append(("lessons", _lesson(note.value) if is_lesson else f"{note.key}: {_text(note.value)}"))
        return [entry for entry in entries if entry not in known][:_RELATED]


def _draft(drafting: Drafting, key: MemberKey) -> MemberDraft | None:
    drafts = drafting.drafts(key[0]) if key[0] in drafting.sources else ()
    return next((draft for draft in drafts if draft.member.name == key[1]), None)


def _spelled(draft: MemberDraft) -> str:
    """As it may be submitted."""
    imports = "\n".join(f"use {path};" for path in sorted(draft.uses))
    return f"{imports}\n\n{as_file([draft], ())}".strip()


def _calls(drafting: Drafting, key: MemberKey, named: Container[str]) -> Iterator[dict[str, str]]:
    """From the Rust that is there, or else from the draft that will be put there as a stub.

    Of a type's constants, only those that are `named`.
    """
    standing, found = drafting.ledger.standings.get(key), drafting.ledger.member(key)
    if standing and standing.is_present and found:
        state: str = standing.state(found[1])
        items = [(seen.file, seen.address, _text_of(seen)) for seen in standing.seen if seen]
    else:
        draft, state = _draft(drafting, key), "pending"
        pieces = [piece for item in (draft.items if draft else ()) for piece in pieces_of(item)]
        items = [(drafting.layout.places[key[0]].file, piece.address, piece.text) for piece in pieces]
    for file, address, text in items:
        is_idle = address.kind in ("const", "static") and address.path.rpartition("::")[2] not in named
        if address.kind not in ("impl", "comment") and not is_idle:
            signature = _signature(text) if address.kind == "fn" else _without_comments(text)
            where = {"path": address.path, "file": drafting.codebase.project.roots.display(file)}
            yield {"member": key[1], **where, "state": state, "signature": signature}


def _text_of(seen: Seen) -> str:
    return f"{seen.text.strip()}}}" if seen.entry.is_scope else seen.entry.unindented


def _signature(function: str) -> str:
    depth = 0
    for token in tokens(function):
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if token.text == "{" and depth == 0:
            return _without_comments(function[: token.start])
    return _without_comments(function)


def _without_comments(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("//")).strip()


def _current(standing: Standing, member: Member) -> Iterator[dict[str, str]]:
    if standing.is_present and standing.state(member) == "stale":
        old, new = ([line.strip() for line in text.splitlines()] for text in (standing.linked.csharp, member.text))
        changes = "\n".join(list(difflib.unified_diff(old, new, lineterm="", n=1))[2:])
        yield {"what": "How the C# changed since it was ported", "language": "diff", "text": changes}
    if standing.is_present and not standing.is_untouched:
        rust = "\n\n".join(_text_of(seen) for seen in standing.seen if seen)
        yield {"what": "The Rust that is there", "language": "rust", "text": rust}
    if standing.error:
        yield {"what": "What rustc said of it", "language": "text", "text": standing.error}


def _similar(recall: Recall | None, draft: MemberDraft) -> Iterator[Entry]:
    member = draft.member
    matches = recall.similar(member.text, member.fingerprint, limit=_NEAREST + 1) if recall and member.has_body else []
    for match in matches:
        found = match.found
        name = found.member if isinstance(found, Segment) else f"pattern {found.id}"
        if name != member.name:
            pair = {"csharp": found.csharp, "rust": found.rust}
            yield "similar", {"member": name, "similarity": round(match.score, 2), **pair}


def _conventions(codebase: Codebase) -> Iterator[Entry]:
    chosen = load_conventions(codebase.project.conventions_file)
    habits = habits_of(codebase.project.roots.rust, codebase.files, chosen)
    general = {key: value for key, value in chosen.items() if key not in (*ADVICE, "types", "members", "crates")}
    for line in islice(chain(settings_line("Choices", general), habits.lines()), _MOST_CONVENTIONS):
        yield "conventions", line


def _lesson(lesson: Mapping[str, Any]) -> str:
    reflection = f" Its agent wrote: {lesson['reflection']}" if lesson.get("reflection") else ""
    return f"An attempt at {lesson.get('task')}: {lesson.get('problem', 'It succeeded.')}{reflection}"


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
