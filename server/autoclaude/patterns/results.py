"""Tells the binder the type of unknown code that a lesson matches."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from tree_sitter import Node

from autoclaude.catalogue.lessons import Lesson
from autoclaude.catalogue.model import TypeName
from autoclaude.catalogue.signatures import parse_type
from autoclaude.csharp import bound as b
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.callees import key_of_callee
from autoclaude.patterns.conversions import spelled
from autoclaude.patterns.forms import key_of
from autoclaude.patterns.lessons import LessonIndex
from autoclaude.patterns.matcher import match
from autoclaude.patterns.subjects import Site, Subject
from autoclaude.patterns.templates import result_of, with_types
from autoclaude.rust.templates import parse_template
from autoclaude.syntax.parsing import Parsed


class TaughtResults:
    def __init__(self, lessons: Sequence[Lesson], files: Mapping[str, Parsed]) -> None:
        self._index = LessonIndex(lessons)
        self._paths = {id(parsed): path for path, parsed in files.items()}
        self._asked: set[tuple[str, str]] = set()

    def suits(self, lessons: Sequence[Lesson]) -> bool:
        """Whether these would have given the binder the same answers, so that its program holds for them too."""
        other = LessonIndex(lessons)
        return all(
            [lesson for _, lesson in self._index.candidates(*keys)] == [lesson for _, lesson in other.candidates(*keys)]
            for keys in self._asked
        )

    def __call__(self, parsed: Parsed, syntax: Node, value: b.Expr) -> tuple[bool, TypeName | None]:
        """Whether a lesson matches, and its result if that is known."""
        self._asked.add(keys := (key_of(parsed, syntax), key_of_callee(value)))
        for pattern, lesson in self._index.candidates(*keys):
            if pattern.is_statement or not lesson.applies_in(self._paths.get(id(parsed), "")):
                continue
            holes = match(pattern, Subject(Site(parsed, [value]), syntax, value))
            if holes is not None:
                types = {name: spelled(values[0].type) for name, values in holes.items() if values}
                with suppress(AutoClaudeError):
                    return True, parse_type(
                        with_types(lesson.result, types) or result_of(parse_template(lesson.rust), types)
                    )
                return True, None
        return False, None
