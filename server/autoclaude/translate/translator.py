"""Binds and analyses the workspace once, and drafts its members on demand."""

import hashlib
import logging
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autoclaude.catalogue.lessons import SNIPPET, opaque
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.blame import FAULTS, Unanalysable
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.symbols import Declaration, Field, Method, Program
from autoclaude.csharp.types import VOID
from autoclaude.csharp.unit_tests import add_test_functions
from autoclaude.errors import AutoClaudeError
from autoclaude.interpreter import heavy
from autoclaude.patterns.lessons import apply_lessons
from autoclaude.patterns.results import TaughtResults
from autoclaude.rust import tree as rs
from autoclaude.rust.finish import Finished, Piece, finish
from autoclaude.syntax.outline import Member, member_at, members
from autoclaude.syntax.parsing import parse_snippet
from autoclaude.translate import explanations, fragments, pins
from autoclaude.translate.contract import Draft, Gap, Inputs, Item, MemberDraft, Origin, Unit
from autoclaude.translate.members import lower_declaration, scope_for
from autoclaude.translate.names import Names
from autoclaude.translate.observing import Observation, Span, observe
from autoclaude.translate.ported import limits
from autoclaude.translate.ported.constraints import constraints
from autoclaude.translate.ported.counterparts import Counterparts
from autoclaude.translate.report import Part, Report, Unsupported
from autoclaude.translate.rust_types import PRIMITIVES, Types

_log = logging.getLogger(__name__)
_NUMBER = re.compile(r"[iuf](8|16|32|64|128|size)")


@dataclass
class _Lowered:
    """A member whose Rust is still a tree."""

    member: Member
    report: Report
    parts: list[Part] = field(default_factory=list)
    pin: dict[str, Any] = field(default_factory=dict)


class Translator:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._units = {unit.path: unit for unit in inputs.units}
        self._ported = Counterparts(Program(), inputs.ported)
        self._drafts: dict[str, list[MemberDraft]] = {}

    def _bind(self) -> Program:
        files = {path: unit.parsed for path, unit in self._units.items()}
        results = TaughtResults(self._inputs.lessons, files) if self._inputs.lessons else None
        program = bind(files, opaque(self._inputs.mappings), results)
        apply_lessons(program, self._inputs.lessons, files)
        add_test_functions(program)
        return program

    @cached_property
    @heavy
    def _facts(self) -> Facts:
        """A function on which an analysis fails becomes one gap, and the rest is analysed without it."""
        numbers = {
            m.csharp: m.rust for m in self._inputs.mappings if m.csharp in PRIMITIVES and _NUMBER.fullmatch(m.rust)
        }
        choices, skipped = Choices(self._inputs.conventions, self._inputs.pins, numbers), set[tuple[str, int, str]]()
        while True:
            program = self._bind()
            _blank_out(program, skipped)
            self._ported = Counterparts(program, self._inputs.ported, choices.field_prefixes)
            try:
                return Facts(program, replace(choices, fixed=constraints(self._ported, choices.pinned_shared())))
            except Unanalysable as fault:
                _log.debug("cannot lower: %s", fault, exc_info=True)
                if fault.place in skipped:
                    raise AutoClaudeError(
                        f"The translator {fault}, in {fault.place[0]}. Please report this."
                    ) from fault
                skipped.add(fault.place)

    @cached_property
    def _names(self) -> Names:
        return Names(self._facts, self._ported, self._inputs.names)

    @cached_property
    def _declarations(self) -> dict[tuple[str, str], list[Declaration]]:
        """By the path and name of their member."""
        found: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        for symbol in self._facts.hierarchy.types:
            for declaration in (symbol, *symbol.fields, *symbol.methods):
                if declaration.member is not None:
                    found[declaration.path, declaration.member.name].append(declaration)
        return found

    def entry_point(self, crate: str) -> str | None:
        methods = (
            method for symbol in self._facts.hierarchy.types for method in symbol.methods if method.role == "main"
        )
        return next((method.path for method in methods if self._units[method.path].crate == crate), None)

    def drafts(self, path: str) -> list[MemberDraft]:
        if path not in self._drafts:
            self._drafts[path] = self._draft_file(path)
        return self._drafts[path]

    @heavy
    def _draft_file(self, path: str) -> list[MemberDraft]:
        unit = self._units[path]
        lowered = [self._lower(self._unit_of(unit, member), member) for member in members(unit.parsed)]
        taken = frozenset(self._names.declared[path])
        pieces = [
            Piece(part.node, part.container, _module(each.report.unit), taken)
            for each in lowered
            for part in each.parts
        ]
        texts = iter(finish(pieces))
        return [self._draft(each, [next(texts) for _ in each.parts]) for each in lowered]

    def _unit_of(self, unit: Unit, member: Member | None) -> Unit:
        """A member goes where its linked siblings are, which need not be where the rest of its file is."""
        module = self._inputs.ported.modules.get((unit.path, member.name)) if member else None
        return replace(unit, crate=module[0], module=module[1:]) if module else unit

    def _types(self, report: Report) -> Types:
        return Types(self._facts, self._names, self._units, self._inputs.mappings, report)

    def _lower(self, unit: Unit, member: Member) -> _Lowered:
        report = Report(unit, member.start)
        lowered = _Lowered(member, report)
        for declaration in self._declarations[unit.path, member.name]:
            cx = scope_for(self._types(report), declaration)
            try:
                lowered.parts += lower_declaration(cx, declaration)
            except (Unsupported, *FAULTS) as error:
                _log.debug("cannot lower %s", member.name, exc_info=True)
                construct = error.construct if isinstance(error, Unsupported) else "internal error"
                lowered.parts.append(_placeholder(report, declaration, construct))
            explanations.explain(cx, declaration)
            explanations.pin(cx, declaration, lowered.pin)
        if member.broken and not report.gaps:
            report.gap("syntax error", member.start, member.end)
        elif member.kind == "finalizer" and not report.gaps:
            lowered.parts.append(_placeholder(report, member, "finalizer"))
        _note_left_out(report, member)
        return lowered

    def _draft(self, lowered: _Lowered, texts: list[Finished]) -> MemberDraft:
        member, report, pin = lowered.member, lowered.report, lowered.pin
        texts = [limits.for_crate(text, self._inputs.ported.style(report.unit.crate), report) for text in texts]
        items = tuple(map(_item, lowered.parts, texts))
        pin["signatures"] = pins.signatures(items)
        own = self._declarations[report.unit.path, member.name]
        if not any(self._ported.is_ported(each) or each in self._ported.links for each in own):
            pins.report_conflicts(report, self._inputs.pins.get(member.name), pin)
        related = [*(d.owner for d in own if isinstance(d, Field | Method)), *report.mentioned]
        related += [d.owner for d in report.mentioned if isinstance(d, Field | Method)]
        needs = dict.fromkeys((d.path, d.member.name) for d in related if d.member and not self._ported.is_ported(d))
        needs.pop((report.unit.path, member.name), None)
        return MemberDraft(
            member=member,
            path=report.unit.path,
            items=items,
            gaps=tuple(report.gaps),
            notes=tuple(report.notes),
            patterns=tuple(report.patterns),
            uses=frozenset(report.uses).union(*(text.uses for text in texts)),
            crates=frozenset().union(*(text.crates for text in texts)),
            needs=tuple(needs),
            binding=_binding(own),
            pin=pin,
            local_types=report.local_types,
        )

    @heavy
    def gaps(self, path: str, member: Member) -> tuple[Gap, ...]:
        """Those of its draft, without the cost of printing that."""
        return tuple(self._lower(self._units[path], member).report.gaps)

    def declarations(self, path: str, member: str) -> list[Declaration]:
        """What a member declares, bound and with the lessons in place."""
        return self._declarations[path, member]

    def observations(self, path: str, member: str) -> dict[Span, Observation]:
        found: dict[Span, Observation] = {}
        for declaration in self._declarations[path, member]:
            with suppress(Unsupported, *FAULTS):
                found |= observe(scope_for(self._types(Report(self._units[path])), declaration), declaration)
        return found

    def selection(self, path: str, start: int, end: int) -> Draft:
        """Rust for the statements, or else the expression, between the offsets."""
        unit = self._units[path]
        member = member_at(members(unit.parsed), start)
        unit = self._unit_of(unit, member)
        report = Report(unit, start)
        for declaration in self._declarations[path, member.name] if member else ():
            cx = scope_for(self._types(report), declaration)
            lower_declaration(cx, declaration)
            chosen = fragments.selected(list(cx.lowered), start, end)
            if chosen:
                return fragments.draft(cx, chosen, _module(unit), frozenset(self._names.declared[path]))
        return fragments.gap(report, "selection", start, end)

    def snippet(self, text: str) -> Draft:
        """Rust for C# that stands in no file. It can use what the workspace declares."""
        snippet = parse_snippet(text)
        unit = Unit(SNIPPET, snippet.parsed, next((each.crate for each in self._units.values()), "port"), ("snippet",))
        if snippet.parsed.errors and snippet.kind in ("statements", "expression"):
            return fragments.gap(Report(unit), "syntax error", snippet.start, snippet.end)
        translator = Translator(replace(self._inputs, units=[*self._inputs.units, unit]))
        statements = snippet.kind == "file" and all(member.kind == "statements" for member in members(snippet.parsed))
        if snippet.kind in ("statements", "expression") or statements:
            return translator.selection(SNIPPET, snippet.start, snippet.end)
        drafts = [draft for draft in translator.drafts(SNIPPET) if draft.member.start >= snippet.start]
        return fragments.joined(drafts, with_containers=snippet.kind == "file")


def _blank_out(program: Program, places: set[tuple[str, int, str]]) -> None:
    for symbol in program.types if places else ():
        for method in symbol.methods:
            if (method.path, method.start, method.name) in places:
                gap = b.Unknown("internal error", type=VOID, start=method.start, end=method.end)
                method.body, method.chain = b.Block([b.Evaluate(gap, start=gap.start, end=gap.end)]), None
        for each in symbol.fields:
            if (each.path, 0, each.name) in places:
                each.initializer = b.Unknown("internal error", type=each.type, start=each.start, end=each.end)


def _module(unit: Unit) -> str:
    return "::".join(("crate", *unit.module))


def _placeholder(report: Report, source: Declaration | Member, construct: str) -> Part:
    name = f"untranslated_line_{report.unit.parsed.line(source.start)}"
    body = rs.Block((), report.gap(construct, source.start, source.end))
    return Part("fn", name, rs.Function(f"fn {name}()", body))


def _note_left_out(report: Report, member: Member) -> None:
    parsed = report.unit.parsed
    outline = members(parsed)
    for branch in parsed.left_out:
        holder = member_at(outline, branch.start) or min(outline, key=lambda each: abs(each.start - branch.start))
        if holder.name == member.name:
            report.note(f"The branch for `#if {branch.condition}` is left out.", branch.start)


def _item(part: Part, text: Finished) -> Item:
    origins = tuple(Origin(start, end, at.start, at.end, at.pattern, at.coercion) for start, end, at in text.origins)
    return Item(part.kind, part.name, text.text, text.container, text.stub, origins)


def _binding(declarations: list[Declaration]) -> str:
    """A digest of what the member's names were bound to, which a change elsewhere can alter."""
    words = []
    for declaration in declarations:
        if isinstance(declaration, Method):
            words += [*(str(parameter.type) for parameter in declaration.parameters), str(declaration.result)]
            nodes = b.walk(declaration.body) if declaration.body else ()
            words += [word for node in nodes if isinstance(node, b.Expr) for word in (str(node.type), _callee(node))]
        elif isinstance(declaration, Field):
            words.append(str(declaration.type))
    return hashlib.sha256("\n".join(words).encode(errors="replace")).hexdigest()[:32]


def _callee(node: b.Expr) -> str:
    if isinstance(node, b.Call) and node.method.member:
        return node.method.member.name
    return node.entry.id if isinstance(node, b.LibraryCall) else ""
