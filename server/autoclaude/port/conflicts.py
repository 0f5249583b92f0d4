"""Finds accepted Rust whose signature no longer suits the C#, which may have changed anywhere in the workspace."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict

from autoclaude.errors import AutoClaudeError
from autoclaude.port.codebase import Codebase
from autoclaude.port.drafting import Drafting
from autoclaude.port.placement import MemberKey, Placed
from autoclaude.port.progress import OnProgress
from autoclaude.port.reports import Conflict
from autoclaude.project.files import inside, read_json_object, write_json
from autoclaude.translate.contract import MemberDraft, Note

_CACHE = "cache/conflicts.json"
_QUICK_BYTES = 100_000


def is_conflict(note: Note) -> bool:
    return note.text.startswith("Conflicts with its pin")


def are_quick_to_find(codebase: Codebase) -> bool:
    return sum(len(source.parsed.source) for source in codebase.all_sources()) <= _QUICK_BYTES


def in_workspace(drafting: Drafting, on_progress: OnProgress | None = None) -> list[Conflict]:
    """Finding them takes a whole analysis, so the answer is kept until an input changes."""
    suspects = _suspects(drafting)
    if not suspects:
        return []
    question = [drafting.digest, suspects, drafting.inputs.pins, [s.shown for s in drafting.sources.values()]]
    digest = hashlib.sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()
    cache = inside(drafting.codebase.project.folder, _CACHE)
    with suppress(AutoClaudeError, LookupError, TypeError):
        if cache and (kept := read_json_object(cache))["digest"] == digest:
            return [Conflict(**conflict) for conflict in kept["conflicts"]]
    found = _of(drafting, _drafts(drafting, suspects, on_progress))
    with suppress(AutoClaudeError):
        if cache:
            write_json(cache, {"digest": digest, "conflicts": [asdict(conflict) for conflict in found]})
    return found


def around(drafting: Drafting, members: Collection[MemberKey]) -> list[Conflict]:
    """Those of some members, and of the members that their Rust names."""
    near = {*members, *(need for draft in _drafts(drafting, members) for need in draft.needs)}
    return _of(drafting, _drafts(drafting, [key for key in _suspects(drafting) if key in near]))


def after(drafting: Drafting, placed: Iterable[Placed]) -> list[Conflict]:
    """Those that a conversion leaves. Rust that it replaces still counts if older Rust relies on it."""
    fresh = {(each.draft.path, each.draft.member.name): each.draft for each in placed if each.is_current}
    older = list(_drafts(drafting, [key for key in _suspects(drafting) if key not in fresh]))
    relied_on = {need for draft in older for need in draft.needs}
    return _of(drafting, [*older, *(draft for key, draft in fresh.items() if key in relied_on)])


def _suspects(drafting: Drafting) -> list[MemberKey]:
    """The pinned members that were drafted from other inputs than today's."""
    return sorted(
        key
        for key, standing in drafting.ledger.standings.items()
        if standing.is_present and key[1] in drafting.inputs.pins and key[0] in drafting.sources
        if standing.inputs != drafting.digest
    )


def _drafts(
    drafting: Drafting, members: Collection[MemberKey], on_progress: OnProgress | None = None
) -> Iterator[MemberDraft]:
    wanted, paths = set(members), dict.fromkeys(path for path, _ in members)
    for done, path in enumerate(paths):
        if on_progress:
            on_progress(done, len(paths))
        yield from (draft for draft in drafting.translator.drafts(path) if (path, draft.member.name) in wanted)


def _of(drafting: Drafting, drafts: Iterable[MemberDraft]) -> list[Conflict]:
    found = [
        Conflict(draft.member.name, drafting.sources[draft.path].shown, draft.member.line, note.text)
        for draft in drafts
        for note in filter(is_conflict, draft.notes)
    ]
    return sorted(found, key=lambda conflict: (conflict.file, conflict.line))
