"""Bound code as a pattern sees it: as it was written, and as the members that it was resolved to.

Binding removes sugar that lessons are written in (`?.`, `+=`, `HasValue`), and the source hides what it means
(`using static`, named arguments, extension calls). So a subject has several forms, and any of them may match.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder.literals import has_surrogate, unescape
from autoclaude.csharp.types import INT, STRING, UNKNOWN
from autoclaude.interpreter import record
from autoclaude.patterns.callees import Callee, callee_of
from autoclaude.patterns.conversions import carried_by, composite_in, core_of, wrapped_by
from autoclaude.patterns.forms import (
    Form,
    argument_name,
    bound_at,
    canonical,
    essence,
    form_of,
    key_of,
    syntax_of,
    unwrapped,
)
from autoclaude.syntax.parsing import Parsed


class Site:
    """Bound code that a lesson might replace, with its expressions by their places in the source."""

    def __init__(self, parsed: Parsed, nodes: Sequence[b.Node]) -> None:
        self.parsed = parsed
        self.nodes = nodes

    @cached_property
    def _by_span(self) -> dict[tuple[int, int], b.Expr]:
        nodes = [each for root in self.nodes for each in b.walk(root, into_functions=False)]
        composites = {composite_in(self.parsed, node) for node in nodes}
        spans: dict[tuple[int, int], b.Expr] = {}
        for node in nodes:
            if not isinstance(node, b.Expr) or node in composites or is_stand_in(core_of(self.parsed, node)):
                continue
            if carried_by(self.parsed, node) is wrapped_by(self.parsed, node):
                spans.setdefault((node.start, node.end), node)
        return spans

    def written(self, syntax: Node) -> Subject:
        while syntax.byte_range not in self._by_span and (inner := unwrapped(syntax)) is not None:
            syntax = inner
        value = self._by_span.get(syntax.byte_range) or self._by_span.get(bound_at(syntax).byte_range)
        return Subject(self, essence(syntax), value)

    def bound(self, value: b.Expr, parent: Subject) -> Subject:
        """What the binder made up has the place of the code around it, and is not that code."""
        syntax = syntax_of(self.parsed, value)
        is_written = syntax != parent.syntax and not is_stand_in(core_of(self.parsed, value))
        is_composite = parent.value and value is composite_in(self.parsed, core_of(self.parsed, parent.value))
        return Subject(self, syntax if is_written and not is_composite else None, value)


def is_stand_in(node: b.Expr) -> bool:
    """It has the place of an expression that was evaluated earlier."""
    return isinstance(node, b.Current) or (isinstance(node, b.Local) and node.variable.kind == "temporary")


@record()
class Subject:
    site: Site
    syntax: Node | None = None
    value: b.Expr | None = None
    """With the implicit conversions around it. Names of types and methods have none."""
    given: tuple[Form[Subject], ...] = ()
    """The forms of a subject that is neither written nor bound."""
    argument_names: tuple[str, ...] = ()
    parameters: tuple[str, ...] | None = None
    """For a list of arguments, if the callee is known."""
    path: tuple[str, ...] = ()
    """The name of a resolved type, as far as it is known."""
    is_path_complete: bool = False

    def expression(self) -> b.Expr | None:
        """What a hole would take."""
        return self.value or (_literal(self.site.parsed, self.syntax) if self.syntax else None)

    def type_path(self) -> tuple[str, ...]:
        """Its dotted name, if it names a type."""
        names: list[str] = []
        subject = self
        while subject.value is None and subject.syntax is not None:
            form = form_of(self.site.parsed, subject.syntax)
            if form.kind == "name":
                return (form.label, *names)
            if form.kind != "member":
                break
            names.insert(0, form.label)
            subject = self.site.written(form.parts[0])
        return self.path

    def forms(self) -> Iterator[Form[Subject]]:
        yield from self.given
        core = self.value and core_of(self.site.parsed, self.value)
        callee = callee_of(core) if core else None
        if self.syntax is not None:
            # Arguments that are named out of order are evaluated into temporaries first.
            last = callee_of(core.result) if isinstance(core, b.Sequence) else callee
            yield from self._written_forms(self.syntax, last)
        if callee is not None:
            yield from self._resolved_forms(callee)

    def _written_forms(self, syntax: Node, callee: Callee | None) -> Iterator[Form[Subject]]:
        form = form_of(self.site.parsed, syntax)
        parts = [self._part(child, syntax, callee) for child in form.parts]
        yield Form(form.kind, form.label, parts, form.type_arguments)
        if callee is None:
            return
        if form.kind == callee.kind == "call" and _receiver_shift(syntax, callee) == 0:
            yield Form("call", "", [self._given(*self._names(callee, form.parts[0])), parts[1]])
            if callee.arguments is not None and callee.name == key_of(self.site.parsed, syntax):
                yield Form("call", "", [parts[0], self._arguments(callee.arguments, callee.parameters)])
        elif syntax.type == "implicit_object_creation_expression" and callee.kind == "new":
            yield Form("new", "", [self._created(callee), *parts])

    def _part(self, child: Node, parent: Node, callee: Callee | None) -> Subject:
        if child.type not in ("argument_list", "bracketed_argument_list"):
            return self.site.written(child)
        names = tuple(argument_name(self.site.parsed, each) for each in child.named_children)
        parameters = callee.parameters if callee and child.type == "argument_list" else None
        if callee and parameters is not None and (shift := _receiver_shift(parent, callee)):
            parameters = parameters[1:] if shift > 0 else ("source", *parameters)
        return Subject(self.site, child, argument_names=names, parameters=parameters)

    def _resolved_forms(self, callee: Callee) -> Iterator[Form[Subject]]:
        if callee.kind == "member":
            yield from self._names(callee)
        if callee.kind == "member" or callee.arguments is None:
            return
        arguments, parameters = list(callee.arguments), callee.parameters
        if callee.kind == "new":
            yield Form("new", "", [self._created(callee), self._arguments(arguments, parameters)])
            return
        yield Form("call", "", [self._given(*self._names(callee)), self._arguments(arguments, parameters)])
        if callee.is_extension and callee.receiver is None:
            head = Form("member", callee.name, [self.site.bound(arguments[0], self)])
            yield Form("call", "", [self._given(head), self._arguments(arguments[1:], parameters and parameters[1:])])
        elif callee.is_extension and callee.receiver is not None:
            everything = self._arguments([callee.receiver, *arguments], ("source", *(parameters or ())))
            yield Form("call", "", [self._given(self._static(callee)), everything])

    def _names(self, callee: Callee, written: Node | None = None) -> Iterator[Form[Subject]]:
        """The ways to name the callee, before its arguments."""
        generic = form_of(self.site.parsed, essence(written)).type_arguments if written else ""
        if callee.receiver is not None:
            yield Form("member", callee.name, [self._receiver(callee.receiver)], generic)
            if isinstance(callee.receiver, b.This) and not self._is_on_base():
                yield Form("name", callee.name, (), generic)
        elif callee.owner:
            yield self._static(callee, generic)
            if callee.may_be_on_a_value and self.value is not None:
                start = self.value.start
                name = b.Unknown(
                    callee.owner,
                    "name",
                    callee.owner,
                    type=UNKNOWN,
                    start=start,
                    end=start + len(callee.owner.encode()),
                )
                yield Form("member", callee.name, [Subject(self.site, None, name)], generic)

    def _receiver(self, value: b.Expr) -> Subject:
        if isinstance(value, b.This) and not self._is_on_base():
            return Subject(self.site, None, value, (Form("this", "this"),))
        return self.site.bound(value, self)

    def _is_on_base(self) -> bool:
        return self.syntax is not None and self.site.parsed.text(self.syntax).startswith(("base.", "base "))

    def _static(self, callee: Callee, type_arguments: str = "") -> Form[Subject]:
        return Form("member", callee.name, [self._type(callee.owner, callee)], type_arguments)

    def _created(self, callee: Callee) -> Subject:
        arguments = ",".join(map(str, callee.created.arguments)).replace(" ", "") if callee.created else ""
        form: Form[Subject] = Form("name", callee.name, (), f"<{arguments}>" if arguments else "")
        return self._type(f"{callee.owner}.{callee.name}".lstrip("."), callee, form)

    def _type(self, dotted: str, callee: Callee, *forms: Form[Subject]) -> Subject:
        path = tuple(map(canonical, dotted.split(".")))
        return Subject(self.site, given=forms, path=path, is_path_complete=callee.is_declared)

    def _given(self, *forms: Form[Subject]) -> Subject:
        return Subject(self.site, given=forms)

    def _arguments(self, values: Sequence[b.Expr], parameters: tuple[str, ...] | None) -> Subject:
        form = Form("arguments", "", [self.site.bound(value, self) for value in values])
        names = ("",) * len(values)
        # Without a signature, a named argument could belong anywhere.
        if parameters is None and self.syntax and (written := self.syntax.child_by_field_name("arguments")):
            names = tuple(argument_name(self.site.parsed, each) for each in written.named_children)
        return Subject(self.site, given=(form,), argument_names=names, parameters=parameters)


def _literal(parsed: Parsed, syntax: Node) -> b.Literal | None:
    """The binder merges a string into the text around it, and takes a number as the choice of a catalogue entry."""
    spelling, (start, end) = parsed.text(syntax), syntax.byte_range
    if syntax.type == "integer_literal" and spelling.isdigit() and len(spelling) < 10:
        return b.Literal(int(spelling), spelling, type=INT, start=start, end=end)
    if (
        syntax.type == "string_literal"
        and spelling.endswith('"')
        and not has_surrogate(text := unescape(spelling[1:-1]))
    ):
        return b.Literal(text, spelling, type=STRING, start=start, end=end)
    return None


def _receiver_shift(syntax: Node, callee: Callee) -> int:
    """1 if the written receiver is the callee's first argument, and -1 if the first argument is its receiver."""
    written = syntax.child_by_field_name("arguments")
    if not callee.is_extension or written is None:
        return 0
    if callee.receiver is not None:
        return -(callee.receiver.start > written.start_byte)
    return int(bool(callee.arguments and callee.arguments[0].start < written.start_byte))
