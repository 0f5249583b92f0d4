"""Checks lessons, and puts them in place of the bound code that they match."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any, TypeVar

from tree_sitter import Node as Syntax

from autoclaude.catalogue.lessons import SNIPPET, Lesson
from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Program
from autoclaude.csharp.types import VOID
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.callees import key_of_callee
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.conversions import carried_by, composite_in, wrapped_by
from autoclaude.patterns.forms import essence, key_of, syntax_of
from autoclaude.patterns.matcher import match
from autoclaude.patterns.pattern import Pattern
from autoclaude.patterns.subjects import Site, Subject, is_stand_in
from autoclaude.patterns.templates import changed_holes, may_fail
from autoclaude.rust.templates import parse_template
from autoclaude.syntax.parsing import Parsed

_log = logging.getLogger(__name__)

N = TypeVar("N", bound=b.Node)

# Lowering needs these to be what the binder made them: places, constants, or the call of a constructor.
_FIXED_FIELDS: Mapping[type, tuple[str, ...]] = {
    b.Assign: ("target",),
    b.ByRef: ("target",),
    b.Placeholder: ("width", "format"),
    b.Compare: ("value",),
    b.Part: ("access",),
}
_NEVER_REPLACED = (b.ByRef, b.FromEnd, b.Spread, b.Discard)
_SCOPES = ("statement", "block", "declaration", "lambda_expression")


def check_pattern(csharp: str, rust: str) -> None:
    """Raises `AutoClaudeError` with the reason if the pair cannot work as a lesson."""
    checked_pattern(csharp, rust)


def apply_lessons(program: Program, lessons: Sequence[Lesson], files: Mapping[str, Parsed]) -> None:
    """Replaces each match by a `Taught` node, outer matches first. A lesson that cannot work is passed over."""
    index = LessonIndex(lessons)
    if not index.by_key:
        return
    rewrite(program, {path: Rewriter(index, parsed, path) for path, parsed in files.items()})


def rewrite(program: Program, rewriters: Mapping[str, "Rewriter"]) -> None:
    """Has each file's rewriter go through the code that is declared in that file."""
    for symbol in program.types:
        for field in symbol.fields:
            if field.initializer is not None and field.path in rewriters:
                field.initializer = rewriters[field.path].expression(field.initializer)
        for method in symbol.methods:
            rewriter = rewriters.get(method.path)
            if rewriter is not None and method.chain is not None:
                rewriter.descend(method.chain)
            if rewriter is not None and method.body is not None:
                rewriter.descend(method.body)


class LessonIndex:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        usable = []
        for lesson in lessons:
            try:
                usable.append((checked_pattern(lesson.csharp, lesson.rust), lesson))
            except AutoClaudeError as error:
                # The memory also keeps pairs that serve only for fuzzy recall.
                _log.debug("lesson %s is not applied: %s", lesson.id, error)
        self.ranked: list[tuple[Pattern, Lesson]] = sorted(
            usable, key=lambda each: (not each[1].is_mined, each[0].specificity), reverse=True
        )
        self.by_key: dict[str, list[int]] = defaultdict(list)
        for rank, (pattern, _) in enumerate(self.ranked):
            self.by_key[pattern.key].append(rank)

    def candidates(self, *keys: str) -> list[tuple[Pattern, Lesson]]:
        """The best first."""
        return [self.ranked[rank] for rank in sorted({rank for key in keys for rank in self.by_key.get(key, ())})]


class Rewriter:
    def __init__(self, index: LessonIndex, parsed: Parsed, path: str = SNIPPET) -> None:
        self._index = index
        self._path = path
        self._parsed = parsed
        self._written: set[b.Expr] = set()

    def expression(self, node: b.Expr, tried: Syntax | None = None, is_statement: bool = False) -> b.Expr:
        """`tried` is the source of the code around it. A part that the binder made up has that place too."""
        if is_stand_in(node):
            return node
        place = syntax_of(self._parsed, node)
        syntax = place if place != tried or node in self._written else None
        inner = node.target if isinstance(node, b.ByRef) else carried_by(self._parsed, node)
        if inner is not None and syntax is not None:
            self._written.add(inner)
        taught = None
        if not isinstance(node, _NEVER_REPLACED) and wrapped_by(self._parsed, node) is None:
            taught = self.teach([node], None if inner else syntax, node, is_statement)
        return taught or self.descend(node, place or tried)

    def _statements(self, statements: Sequence[b.Statement], tried: Syntax | None) -> list[b.Statement]:
        """The binder spells out some expression statements, such as `ThrowIfNull(x);`, as others."""
        result: list[b.Statement] = []
        for syntax, run in groupby(statements, self._expression_statement):
            group = list(run)
            is_spelled_out = len(group) > 1 or not isinstance(group[0], b.Evaluate)
            if (
                syntax is not None
                and syntax != tried
                and is_spelled_out
                and (taught := self.teach(group, syntax, None, True))
            ):
                result.append(b.Evaluate(taught, start=taught.start, end=taught.end))
            else:
                result += [self.descend(each, syntax if syntax and is_spelled_out else tried) for each in group]
        return result

    def _expression_statement(self, statement: b.Statement) -> Syntax | None:
        node = self._parsed.root.descendant_for_byte_range(statement.start, statement.end)
        while node is not None and not node.type.endswith(_SCOPES):
            node = node.parent
        is_inside = node is not None and node.type == "expression_statement" and not isinstance(statement, b.Comment)
        return essence(node.children[0]) if node is not None and is_inside else None

    def teach(
        self, nodes: Sequence[b.Node], syntax: Syntax | None, value: b.Expr | None, is_statement: bool
    ) -> b.Taught | None:
        keys = (key_of(self._parsed, syntax) if syntax else "", key_of_callee(value) if value else "")
        subject = None
        for pattern, lesson in self._index.candidates(*keys):
            subject = subject or Subject(Site(self._parsed, nodes), syntax, value)
            may_apply = lesson.applies_in(self._path) and (is_statement or not pattern.is_statement)
            if may_apply and (holes := match(pattern, subject)) is not None:
                types = {name: holes.pop(name)[0].type for name, hole in pattern.holes.items() if hole.is_type}
                filled = {name: [self.expression(each, syntax) for each in values] for name, values in holes.items()}
                start, end = syntax.byte_range if syntax else (nodes[0].start, nodes[0].end)
                return b.Taught(
                    filled,
                    lesson.id,
                    lesson.rust,
                    required={name: hole.type.name for name, hole in pattern.holes.items() if hole.type},
                    changed=changed_holes(lesson.rust).union(lesson.changes),
                    may_fail=may_fail(parse_template(lesson.rust)),
                    imports=lesson.imports,
                    crate=lesson.crate,
                    verbatim=lesson.verbatim,
                    types=types,
                    type=value.type if value else VOID,
                    start=start,
                    end=end,
                )
        return None

    def descend(self, node: N, tried: Syntax | None = None) -> N:
        if isinstance(node, b.Lambda | b.LocalFunction):
            if node.method.body is not None:
                self.descend(node.method.body, tried)
        elif isinstance(node, b.Block):
            node.statements = self._statements(node.statements, tried)
        elif isinstance(node, b.Evaluate):
            node.value = self.expression(node.value, tried, is_statement=True)
        else:
            fixed = _FIXED_FIELDS.get(type(node), ())
            for field in fields(node):
                value = getattr(node, field.name)
                if field.name in fixed:
                    self._inside_place(value, tried)
                elif isinstance(value, b.Node | list | dict):
                    setattr(node, field.name, self._rewritten(value, tried, node))
        return node

    def _inside_place(self, node: b.Expr | None, tried: Syntax | None) -> None:
        if isinstance(node, b.TupleOf):
            for item in node.items:
                self._inside_place(item, tried)
        elif node is not None:
            self.descend(node, syntax_of(self._parsed, node) or tried)

    def _rewritten(self, value: Any, tried: Syntax | None, parent: b.Node) -> Any:
        if isinstance(value, list):
            return [self._rewritten(each, tried, parent) for each in value]
        if isinstance(value, dict):
            return {name: self._rewritten(each, tried, parent) for name, each in value.items()}
        if not isinstance(value, b.Expr):
            return self.descend(value, tried) if isinstance(value, b.Node) else value
        if value is composite_in(self._parsed, parent):
            return self.descend(value, tried)
        result = self.expression(value, tried)
        if result is not value and isinstance(value, b.Format) and isinstance(parent, b.LibraryCall):
            # A `text` or `format` hole must stay a `Format`.
            start, end = value.start, value.end
            return b.Format([b.Placeholder(result, start=start, end=end)], type=value.type, start=start, end=end)
        return result
