"""Where lessons match in a bound program, without translating it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node as Syntax

from autoclaude.catalogue.lessons import Lesson
from autoclaude.catalogue.loader import load
from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Declaration, Field, Method, Program, TypeSymbol
from autoclaude.csharp.types import Type
from autoclaude.patterns.callees import key_of_callee, used_by
from autoclaude.patterns.forms import canonical, key_of
from autoclaude.patterns.lessons import LessonIndex, Rewriter, rewrite
from autoclaude.patterns.matcher import match
from autoclaude.patterns.pattern import Pattern
from autoclaude.patterns.subjects import Site, Subject
from autoclaude.syntax.parsing import Parsed

_IMPLIED = ("Deconstruct", "DisposeAsync", "GetAsyncEnumerator", "GetEnumerator", "Invoke")


class Span(NamedTuple):
    path: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class _Candidate:
    """Code that the translator would try lessons on."""

    span: Span
    keys: tuple[str, ...]
    subject: Subject
    is_statement: bool

    def matches(self, pattern: Pattern, lesson: Lesson) -> bool:
        if not lesson.applies_in(self.span.path):
            return False
        return (self.is_statement or not pattern.is_statement) and match(pattern, self.subject) is not None


class _Surveyor(Rewriter):
    """Goes where the rewriter goes, so that the two cannot disagree, but replaces nothing."""

    def __init__(self, path: str, parsed: Parsed, found: dict[str, list[_Candidate]]) -> None:
        super().__init__(LessonIndex(()), parsed, path)
        self._found = found

    def teach(self, nodes: Sequence[b.Node], syntax: Syntax | None, value: b.Expr | None, is_statement: bool) -> None:
        keys = {key_of(self._parsed, syntax) if syntax else "", key_of_callee(value) if value else ""} - {""}
        start, end = syntax.byte_range if syntax else (nodes[0].start, nodes[0].end)
        subject = Subject(Site(self._parsed, nodes), syntax, value)
        candidate = _Candidate(Span(self._path, start, end), tuple(keys), subject, is_statement)
        for key in keys:
            self._found[key].append(candidate)


class Places:
    """Indexes a program that no lesson has rewritten by callee, once. A lesson then costs only its own candidates."""

    def __init__(self, program: Program, files: Mapping[str, Parsed]) -> None:
        self.program = program
        self._files = files

    @cached_property
    def _by_key(self) -> Mapping[str, Sequence[_Candidate]]:
        found: dict[str, list[_Candidate]] = defaultdict(list)
        rewrite(self.program, {path: _Surveyor(path, parsed, found) for path, parsed in self._files.items()})
        return found

    def of_lessons(self, wanted: Sequence[str], lessons: Sequence[Lesson]) -> dict[str, list[Span]]:
        """For each wanted id, the code at which that lesson is the best of all these."""
        index = LessonIndex(lessons)

        def wins(lesson: Lesson, pattern: Pattern, candidate: _Candidate) -> bool:
            if not candidate.matches(pattern, lesson):
                return False
            ahead = takewhile(lambda contender: contender[1] is not lesson, index.candidates(*candidate.keys))
            return not any(candidate.matches(*contender) for contender in ahead)

        found: dict[str, list[Span]] = {lesson_id: [] for lesson_id in wanted}
        for pattern, lesson in index.ranked:
            if lesson.id in found:
                candidates = self._by_key.get(pattern.key, ())
                found[lesson.id] = sorted({each.span for each in candidates if wins(lesson, pattern, each)})
        return found

    def of_type(self, csharp: str) -> list[Span]:
        """The declarations whose signature or code has a value of that type, whatever its type arguments."""
        name = canonical(csharp.partition("<")[0].rpartition(".")[2].strip("?[], "))
        found = (each for each in declarations(self.program) if any(_has(type_, name) for type_ in types_in(each)))
        return sorted({Span(each.path, each.member.start, each.member.end) for each in found if each.member})

    def of_name(self, name: str) -> list[Span]:
        """The code that uses a member or a field, given by its full name."""
        found = ((each, node) for each in declarations(self.program) for node in code_of(each))
        return sorted({Span(each.path, node.start, node.end) for each, node in found if used_by(node) == name})


def files_to_search(files: Mapping[str, Parsed], lessons: Sequence[Lesson]) -> frozenset[str]:
    """Those in which one of the lessons may match. Most lessons are of a member that the code must spell out."""
    patterns = [pattern for pattern, _ in LessonIndex(lessons).ranked]
    if not all(map(_is_spelled_out, patterns)):
        return frozenset(files)
    names = {pattern.key.encode() for pattern in patterns}
    return frozenset(path for path, parsed in files.items() if any(name in parsed.source for name in names))


def _is_spelled_out(pattern: Pattern) -> bool:
    """C# itself calls some members, for `foreach`, queries, initialisers and the like."""
    may_be_implied = pattern.key in _IMPLIED or pattern.key in load().member_names
    return pattern.root.form.kind in ("call", "member") and pattern.key[0].isupper() and not may_be_implied


def declarations(program: Program) -> Iterator[Declaration]:
    for symbol in program.types:
        yield from (symbol, *symbol.fields, *symbol.methods)


def code_of(declaration: Declaration) -> Iterator[b.Node]:
    roots: tuple[b.Node | None, ...] = ()
    if isinstance(declaration, Field):
        roots = (declaration.initializer,)
    elif isinstance(declaration, Method):
        roots = (declaration.chain, declaration.body)
    return (node for root in roots if root is not None for node in b.walk(root))


def types_in(declaration: Declaration) -> Iterator[Type]:
    if isinstance(declaration, Field):
        yield declaration.type
    elif isinstance(declaration, Method):
        yield from (declaration.result, *(parameter.type for parameter in declaration.parameters))
    elif isinstance(declaration, TypeSymbol):
        yield from filter(None, (declaration.base, *declaration.interfaces))
    for node in code_of(declaration):
        if isinstance(node, b.Expr):
            yield node.type
        elif isinstance(node, b.Declare):
            yield node.variable.type


def _has(type_: Type, name: str) -> bool:
    names = (type_.name.rpartition(".")[2], type_.written.partition("<")[0])
    return name in names or any(_has(argument, name) for argument in type_.arguments)
