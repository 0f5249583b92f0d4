"""The workspace bound and analysed, and brought up to date with as little work as gives the same result."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from autoclaude.catalogue.lessons import SNIPPET, opaque
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import Binding
from autoclaude.csharp.edits.grafting import Differs
from autoclaude.csharp.edits.locating import Located, locate
from autoclaude.csharp.edits.rechoosing import rechoose
from autoclaude.csharp.edits.revising import revise
from autoclaude.csharp.edits.shifting import shift
from autoclaude.csharp.facts import Facts, simplify, simplify_body
from autoclaude.csharp.facts.blame import Unanalysable
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.symbols import Declaration, Method, Program
from autoclaude.csharp.types import VOID
from autoclaude.csharp.unit_tests import add_test_functions
from autoclaude.errors import AutoClaudeError
from autoclaude.interpreter import heavy, reclaim
from autoclaude.patterns.lessons import LessonIndex, Rewriter, apply_lessons
from autoclaude.patterns.results import TaughtResults
from autoclaude.rust.identifiers import NUMBER_TYPE
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import Parsed
from autoclaude.translate.contract import Inputs, Pin, Unit
from autoclaude.translate.names import Names
from autoclaude.translate.outlook import Outlook
from autoclaude.translate.ported.constraints import constraints
from autoclaude.translate.ported.counterparts import Counterparts
from autoclaude.translate.rust_types import PRIMITIVES

_log = logging.getLogger(__name__)


class Analysis:
    @heavy
    def __init__(self, inputs: Inputs, binding: Binding | None = None) -> None:
        """A function on which an analysis fails becomes one gap, and the rest is analysed without it.

        `binding` is one of the same C#, lessons and types.
        """
        reclaim()
        self._lessons, self._chosen_names = inputs.lessons, inputs.names
        self._skipped: set[tuple[str, int, str]] = set()
        numbers = {
            m.csharp: m.rust for m in inputs.mappings if m.csharp in PRIMITIVES and NUMBER_TYPE.fullmatch(m.rust)
        }
        choices = Choices(inputs.conventions, inputs.pins, numbers)
        self._binding = binding or self._bind(inputs)
        while True:
            program = self._binding.program
            self.ported = Counterparts(program, inputs.ported, choices.field_prefixes)
            try:
                self.facts = Facts(program, replace(choices, fixed=constraints(self.ported, choices.pinned_shared())))
                return
            except Unanalysable as fault:
                _log.debug("cannot lower: %s", fault, exc_info=True)
                if fault.place in self._skipped:
                    raise AutoClaudeError(
                        f"The translator {fault}, in {fault.place[0]}. Please report this."
                    ) from fault
                self._skipped.add(fault.place)
                self._binding = self._bind(inputs)

    def _bind(self, inputs: Inputs) -> Binding:
        files = {unit.path: unit.parsed for unit in sorted(inputs.units, key=_turn)}
        results = TaughtResults(inputs.lessons, files) if inputs.lessons else None
        binding = Binding(files, opaque(inputs.mappings), results)
        apply_lessons(binding.program, inputs.lessons, files)
        add_test_functions(binding.program)
        _blank_out(binding.program, self._skipped)
        simplify(binding.program)
        return binding

    @cached_property
    def names(self) -> Names:
        return Names(self.facts, self.ported, self._chosen_names)

    def rename(self, chosen: Mapping[str, str]) -> None:
        if chosen != self._chosen_names:
            self._chosen_names = chosen
            vars(self).pop("names", None)

    @property
    def reusable_binding(self) -> Binding | None:
        """Other choices may not meet the fault for which a function was blanked out."""
        return None if self._skipped else self._binding

    @cached_property
    def by_file(self) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = defaultdict(list)
        for symbol in self.facts.hierarchy.types:
            for declaration in (symbol, *symbol.fields, *symbol.methods):
                found[declaration.path].append(declaration)
        return found

    @cached_property
    def declarations(self) -> dict[tuple[str, str], list[Declaration]]:
        """By the path and name of their member."""
        found: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        for path, declarations in self.by_file.items():
            for declaration in declarations:
                if declaration.member is not None:
                    found[path, declaration.member.name].append(declaration)
        return found

    @cached_property
    def entry_points(self) -> list[str]:
        return [method.path for method in self.facts.outline.tops if method.role == "main"]

    @heavy
    def take_choices(self, inputs: Inputs) -> set[Declaration] | None:
        """Other pins and ported Rust. Gives the declarations whose Rust they may change, or None for all.

        Raises `Differs` if they need a new analysis, which can keep the binding.
        """
        choices, before = self.facts.choices, Outlook(self.facts, self.ported, self.names)
        changed = {
            name
            for name in repinned(choices.pins, inputs.pins)
            if _constraining(choices.pins.get(name, {})) != _constraining(inputs.pins.get(name, {}))
        }
        declarations = [each for (_, name), own in self.declarations.items() if name in changed for each in own]
        if inputs.ported != self.ported.inputs:
            self.ported = Counterparts(self._binding.program, inputs.ported, choices.field_prefixes)
        pinned_shared = replace(choices, pins=inputs.pins).pinned_shared()
        rechoose(self.facts, declarations, inputs.pins, constraints(self.ported, pinned_shared))
        self.names = Names(self.facts, self.ported, self._chosen_names)
        methods = Outlook(self.facts, self.ported, self.names).changed_since(before, declarations)
        return None if methods is None else {each for method in methods for each in self._users_of(method)}

    def _users_of(self, method: Method) -> Iterator[Declaration]:
        """Its signature is also written in traits, in their implementations and in the functions that forward to it."""
        hierarchy = self.facts.hierarchy
        for peer in hierarchy.peers(method):
            yield from (*self._readers_of(peer), peer.owner, *hierarchy.descendants[peer.owner])

    @heavy
    def take_edit(self, path: str, old: Parsed, new: Parsed) -> tuple[Located, set[Declaration]]:
        """Gives the edit, and the declarations whose Rust it may change.

        Raises `Differs` if only a new analysis can tell. This one is then of no further use.
        """
        declarations = self.by_file[path]
        edit = None if self._skipped else locate(declarations, old, new)
        if edit is None:
            raise Differs
        shift(declarations, edit.shift, {member.name: member for member in members(new)})
        if edit.method is None:
            return edit, set()
        revise(self.facts, edit.method, self._bind_body(edit.method, new))
        if not self.facts.integers.settle_again(edit.method, declarations):
            raise Differs
        return edit, self._readers_of(edit.method)

    def _bind_body(self, method: Method, parsed: Parsed) -> b.Block:
        results = TaughtResults(self._lessons, {method.path: parsed}) if self._lessons else None
        body = self._binding.bind_again(method, parsed, results)
        if body is None:
            raise Differs
        if self._lessons:
            Rewriter(LessonIndex(self._lessons), parsed, method.path).descend(body)
        simplify_body(self._binding.program, body)
        return body

    def _readers_of(self, method: Method) -> set[Declaration]:
        """Lowering looks into the bodies of what it calls, and of what fulfils a library's contract."""
        outline, hierarchy = self.facts.outline, self.facts.hierarchy
        callers = (outline.homes[call] for peer in hierarchy.peers(method) for call in outline.calls.get(peer, ()))
        is_seen_by_type = method.role or method.kind == "constructor"
        heirs = [method.owner, *hierarchy.descendants[method.owner]] if is_seen_by_type else []
        return {method, *callers, *heirs, *(each for heir in heirs for each in heir.methods)}


def _turn(unit: Unit) -> tuple[bool, int, str]:
    """A shared declaration goes to the first file that needs it: the lowest crate's, and `A.cs` before `A.Part.cs`."""
    return unit.path == SNIPPET, len(unit.below), unit.path.removesuffix(".cs")


def _constraining(pin: Pin) -> Pin:
    """What the analysis reads of it. Its signatures are only compared with the drafts."""
    return {key: value for key, value in pin.items() if key != "signatures"}


def repinned(old: Mapping[str, Pin], new: Mapping[str, Pin]) -> set[str]:
    return {name for name in (*old, *new) if old.get(name) != new.get(name)}


def _blank_out(program: Program, places: set[tuple[str, int, str]]) -> None:
    for symbol in program.types if places else ():
        for method in symbol.methods:
            if (method.path, method.start, method.name) in places:
                gap = b.Unknown("internal error", type=VOID, start=method.start, end=method.end)
                method.body, method.chain = b.Block([b.Evaluate(gap, start=gap.start, end=gap.end)]), None
        for each in symbol.fields:
            if (each.path, 0, each.name) in places:
                each.initializer = b.Unknown("internal error", type=each.type, start=each.start, end=each.end)
