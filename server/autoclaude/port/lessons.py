"""Turns stored patterns into the translator's lessons."""

from collections.abc import Iterable

from autoclaude.catalogue.lessons import Lesson
from autoclaude.memory.patterns import Pattern
from autoclaude.port.codebase import Codebase


def lessons_of(patterns: Iterable[Pattern], codebase: Codebase) -> list[Lesson]:
    """In the same order."""
    patterns = list(patterns)
    scopes = {pattern.scope for pattern in patterns}
    files = {each.name: tuple(map(codebase.key, each.files)) for each in codebase.modules if each.name in scopes}
    return [lesson_of(each, files.get(each.scope, ()) if each.scope else None) for each in patterns]


def lesson_of(pattern: Pattern, files: tuple[str, ...] | None = None) -> Lesson:
    signature = pattern.signature
    return Lesson(
        pattern.id,
        pattern.csharp,
        pattern.rust,
        result=str(signature.get("result", "")),
        imports=_texts(signature.get("imports")),
        crate=str(signature.get("crate", "")),
        files=files,
        is_mined=pattern.origin == "mined",
        verbatim=_texts(signature.get("verbatim")),
        changes=_texts(signature.get("changes")),
    )


def _texts(stored: object) -> tuple[str, ...]:
    return tuple(map(str, stored)) if isinstance(stored, list) else ()
