"""Binds and analyses the workspace once, and drafts its members on demand."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from autoclaude.catalogue.lessons import SNIPPET
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import Binding
from autoclaude.csharp.edits.grafting import Differs
from autoclaude.csharp.facts.blame import FAULTS, Unanalysable
from autoclaude.csharp.facts.outline import top_of
from autoclaude.csharp.symbols import Declaration, Field, Method
from autoclaude.interpreter import heavy
from autoclaude.rust import tree as rs
from autoclaude.rust.finish import Finished, Piece, finish
from autoclaude.syntax.outline import Member, member_at, members
from autoclaude.syntax.parsing import Parsed, parse_snippet
from autoclaude.translate import explanations, fragments, pins
from autoclaude.translate.analysis import Analysis, repinned
from autoclaude.translate.contract import Draft, Gap, Inputs, Item, MemberDraft, Origin, Unit
from autoclaude.translate.file_drafts import PLACEHOLDER, FileDrafts
from autoclaude.translate.members import lower_declaration, scope_for
from autoclaude.translate.names import Names
from autoclaude.translate.observing import Observation, Span, observe
from autoclaude.translate.ported import limits
from autoclaude.translate.ported.counterparts import Counterparts
from autoclaude.translate.report import Part, Report, Unsupported
from autoclaude.translate.rust_types import Types

_log = logging.getLogger(__name__)
_BYTES_IN_A_BATCH = 60_000
_NO_MEMBER: Any = None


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
        self._analysed: Analysis | None = None
        self._binding: Binding | None = None
        """One that an earlier analysis made of the same C#, lessons and types."""
        self._files: dict[str, FileDrafts] = {}

    @property
    def _analysis(self) -> Analysis:
        if self._analysed is None:
            binding, self._binding = self._binding, None
            self._analysed = Analysis(self._inputs, binding)
        return self._analysed

    @property
    def _names(self) -> Names:
        return self._analysis.names

    @property
    def _ported(self) -> Counterparts:
        return self._analysis.ported

    @property
    def _declarations(self) -> dict[tuple[str, str], list[Declaration]]:
        return self._analysis.declarations

    def after(self, inputs: Inputs) -> "Translator | None":
        """A translator of other inputs that takes over what still holds of this one's work. None if nothing does.

        This one stays usable, but would have to analyse again.
        """
        if inputs == self._inputs:
            return self
        old, analysis, self._analysed = self._inputs, self._analysed, None
        if analysis is None or (edited := _edited_units(old, inputs)) is None:
            return None
        heir = Translator(inputs)
        heir._files = dict(self._files) if old.names == inputs.names else {}
        try:
            for unit in edited:
                heir._take_edit(analysis, self._units[unit.path].parsed, unit)
        except (Differs, Unanalysable, *FAULTS):
            _log.debug("the edit needs a new analysis", exc_info=True)
            return None
        analysis.rename(inputs.names)
        try:
            heir._take_choices(analysis, old)
            heir._analysed = analysis
        except (Differs, Unanalysable, *FAULTS):
            _log.debug("the pins or the ported Rust need a new analysis", exc_info=True)
            heir._binding, heir._files = analysis.reusable_binding, {}
        return heir

    def _take_choices(self, analysis: Analysis, old: Inputs) -> None:
        names = repinned(old.pins, self._inputs.pins)
        if not names and old.ported == self._inputs.ported:
            return
        if (affected := analysis.take_choices(self._inputs)) is None:
            self._files = {}
            return
        self._outdate(affected)
        now = self._inputs.ported.members
        ported = {key for key in (*old.ported.members, *now) if old.ported.members.get(key) != now.get(key)}
        for path, file in self._files.items():
            users = [name for name, draft in file.drafts.items() if not ported.isdisjoint(draft.needs)]
            self._files[path] = file.without(names.union(users))

    def _take_edit(self, analysis: Analysis, old: Parsed, unit: Unit) -> None:
        edit, affected = analysis.take_edit(unit.path, old, unit.parsed)
        if unit.path in self._files:
            outline = {member.name: member for member in members(unit.parsed)}
            self._files[unit.path] = self._files[unit.path].shifted(edit.shift, outline)
        self._outdate(affected)

    def _outdate(self, affected: Iterable[Declaration]) -> None:
        for declaration in affected:
            top = top_of(declaration) if isinstance(declaration, Method) else declaration
            if top.member is not None and top.path in self._files:
                self._files[top.path] = self._files[top.path].without([top.member.name])

    def prepare(self) -> None:
        """Does now what the first draft would have to wait for."""
        _ = self._names, self._declarations

    def entry_point(self, crate: str) -> str | None:
        return next((path for path in self._analysis.entry_points if self._units[path].crate == crate), None)

    def drafts(self, path: str) -> list[MemberDraft]:
        outline, file = members(self._units[path].parsed), self._files.pop(path, FileDrafts())
        if any(member.name not in file.drafts for member in outline):
            claims, file = file.claims, FileDrafts(dict(file.drafts), deepcopy(file.imports), dict(file.claims))
            self._draft_missing({path: file})
            if claims and file.claims != claims:
                file = self._draft_files([path])[path]
        self._files[path] = file
        return [file.drafts[member.name] for member in outline]

    def draft_ahead(self, paths: Sequence[str]) -> Iterator[str]:
        """Gives each path in turn, drafted. If there is much to draft, other cores meanwhile draft those to come."""
        from autoclaude.workers import on_all_cores  # A suggestion does without multiprocessing.

        batches = list(self._batches(path for path in paths if path not in self._files))
        if batches:
            # The workers inherit the analysis, and all else that drafting loads.
            self._files |= self._draft_files(batches[0])
        done, left = on_all_cores(self._draft_apart, batches[1:]), iter(batches[1:])
        with closing(done):
            for path in paths:
                while path not in self._files and (batch := next(left, None)):
                    found = next(done, None)
                    self._files = (self._taken_in(found[1]) if found else self._draft_files(batch)) | self._files
                yield path

    def _batches(self, paths: Iterable[str]) -> Iterator[list[str]]:
        batch, size = list[str](), 0
        for path in paths:
            batch.append(path)
            if (size := size + len(self._units[path].parsed.source)) > _BYTES_IN_A_BATCH:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _draft_files(self, paths: Sequence[str]) -> dict[str, FileDrafts]:
        files = {path: FileDrafts() for path in paths}
        self._draft_missing(files)
        return files

    def _draft_apart(self, paths: Sequence[str]) -> dict[str, FileDrafts]:
        """Without the members, whose syntax trees cannot leave the process."""
        return {path: file.with_members(lambda _: _NO_MEMBER) for path, file in self._draft_files(paths).items()}

    def _taken_in(self, files: Mapping[str, FileDrafts]) -> dict[str, FileDrafts]:
        outlines = {path: {member.name: member for member in members(self._units[path].parsed)} for path in files}
        return {path: file.with_members(outlines[path].__getitem__) for path, file in files.items()}

    @heavy
    def _draft_missing(self, files: Mapping[str, FileDrafts]) -> None:
        lowered = {path: list(self._lower_missing(path, file)) for path, file in files.items()}
        texts = iter(finish((self._pieces(path, lowered[path]), file.imports) for path, file in files.items()))
        for path, file in files.items():
            for each in lowered[path]:
                own = [next(texts) for _ in each.parts]
                file.drafts[each.member.name] = self._draft(each, own)
                file.claims[each.member.name] = frozenset().union(*(text.claims for text in own))

    def _lower_missing(self, path: str, file: FileDrafts) -> Iterator[_Lowered]:
        unit = self._units[path]
        return (self._lower(self._unit_of(unit, m), m) for m in members(unit.parsed) if m.name not in file.drafts)

    def _pieces(self, path: str, lowered: Sequence[_Lowered]) -> list[Piece]:
        taken = {module: self._taken(path, module) for module in {each.report.unit.module for each in lowered}}
        parts = ((part, each.report.unit) for each in lowered for part in each.parts)
        return [
            Piece(part.node, part.container, _module(unit, part.module), taken[unit.module], part.kind != "field")
            for part, unit in parts
        ]

    def _unit_of(self, unit: Unit, member: Member | None) -> Unit:
        """A member goes where its linked siblings are, which need not be where the rest of its file is."""
        module = self._inputs.ported.modules.get((unit.path, member.name)) if member else None
        return replace(unit, crate=module[0], module=module[1:]) if module else unit

    def _taken(self, path: str, module: tuple[str, ...]) -> frozenset[str]:
        """The names that a file's members declare in one module."""
        unit, names = self._units[path], self._names
        moved = (
            (m for m in members(unit.parsed) if self._unit_of(unit, m).module != module)
            if path in self._ported.split
            else ()
        )
        elsewhere = (each for member in moved for each in self._declarations[path, member.name])
        own = names.declared[path] - {name for each in elsewhere for name in names.of(each)}
        return frozenset(own | names.hiding_traits)

    def _types(self, report: Report) -> Types:
        return Types(self._analysis.facts, self._names, self._units, self._inputs.mappings, report)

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
                return fragments.draft(cx, chosen, _module(unit), self._taken(path, unit.module))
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


def _edited_units(old: Inputs, new: Inputs) -> list[Unit] | None:
    """None if more has changed than the text of some files, the pins, the names and the ported Rust."""
    if replace(old, units=(), pins={}, ported=new.ported, names=new.names) != replace(new, units=(), pins={}):
        return None
    if [_place(unit) for unit in old.units] != [_place(unit) for unit in new.units]:
        return None
    return [unit for before, unit in zip(old.units, new.units, strict=True) if unit.parsed is not before.parsed]


def _place(unit: Unit) -> tuple[object, ...]:
    return unit.path, unit.crate, unit.module, unit.below


def _module(unit: Unit, instead: tuple[str, ...] | None = None) -> str:
    return "::".join(("crate", *(unit.module if instead is None else instead)))


def _placeholder(report: Report, source: Declaration | Member, construct: str) -> Part:
    name = f"{PLACEHOLDER}{report.unit.parsed.line(source.start)}"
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
