"""Decides which objects are shared: those that would be changed while a copy of them exists.

Every value starts out owned. Each round follows all functions until their summaries are stable, then looks for a change
that passes through an object of which a copy may be alive, and puts the innermost class on its way behind an `Rc`.
"""

from collections.abc import Iterable
from functools import cached_property, reduce
from operator import or_

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.conflicts import Conflicts
from autoclaude.csharp.facts.construction import phases
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.outline import top_of
from autoclaude.csharp.facts.paths import Cell, Path
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.facts.summaries import Summaries
from autoclaude.csharp.facts.usage import Access, far_among
from autoclaude.csharp.symbols import Method, TypeSymbol

_PINNED = "accepted Rust holds it so"


class Sharing:
    def __init__(self, borrows: Borrows) -> None:
        self.borrows, self.outline, self.hierarchy = borrows, borrows.outline, borrows.hierarchy
        self.closures, self.places = borrows.closures, borrows.flow.places
        self.conflicts: dict[Group, str] = {}
        """Groups that the user wants as values, and why that changes behaviour."""
        self._classes = {family.root for family in self.hierarchy.families.values()}
        self.unshared = self._held_by_value()
        """The groups that a person's Rust holds by value."""
        self._values = self._chosen("value") | self.unshared
        self._seed()
        self._seeded = {group for group in self._classes if group.shared}
        for group in self.unshared:
            group.never_shared = True
            if group.shared:
                self.conflicts[group], group.shared = group.shared, None
        self._overruled = dict(self.conflicts)
        self.summaries = Summaries(borrows)
        while stale := self._stop_overlapping_borrows() or self.summaries.that_looked_at(self._share_what_conflicts()):
            self.summaries.update(stale)
        changes = (a.path for trace in borrows.usage.traces.values() for a in trace.accesses if a.changes)
        changed = [*changes, *self._far_changes(borrows.usage.traces)]
        self.cells: set[Cell] = {cell for path in changed if (cell := path.cell) is not None} | self.closures.boxed
        for field, is_cell in self.hierarchy.fixed.cells.items():
            (self.cells.add if is_cell else self.cells.discard)(field)
        for node in self.outline.everything():
            if isinstance(node, b.New) and borrows.flow.shapes[node].shared and phases(node.constructor)[1]:
                # The constructor hands back an `Rc`, which the initialiser must still change.
                self.cells.update(store.field for store in node.stores if store.field not in borrows.flow.required)

    def take_choices(self) -> bool:
        """False unless the classes that are newly held as values, or pinned as shared, were found to be so."""
        unshared, pinned = self._held_by_value(), self.borrows.choices.pinned_shared()
        families = {self.hierarchy.families[each].root for each in self.hierarchy.types if each.full_name in pinned}
        newly_shared = families - self._seeded - self.unshared
        if any(group.shared for group in unshared) or not all(group.shared for group in newly_shared):
            return False
        for group in newly_shared:
            group.shared = _PINNED
        self.unshared, self._values = unshared, self._values | unshared
        return True

    def is_changed(self, symbol: TypeSymbol) -> bool:
        """Some code other than its own constructor may need `&mut` of one of its fields."""
        return symbol.record or symbol in self._changed_owners

    @cached_property
    def _changed_owners(self) -> set[TypeSymbol]:
        traces = self.borrows.usage.traces
        early = {method for method in traces if method.kind == "constructor" and not phases(method)[1]}
        found = {
            step.field.owner for path in self._far_changes(traces.keys() - early) for step in path.steps if step.field
        }
        for method, trace in traces.items():
            paths = [
                *(a.path for a in trace.accesses if a.writes),
                *self._far_changes([method] if method in early else []),
            ]
            owners = {step.field.owner for path in paths for step in path.steps if step.field}
            found |= owners - {method.owner} if method in early else owners
        return found

    def _far_changes(self, methods: Iterable[Method]) -> list[Path]:
        usage = self.borrows.usage
        return usage.far.paths(reduce(or_, (usage.traces[method].far for method in methods), 0))

    def accesses(self, node: b.Node, without: b.Node | None = None) -> list[Access]:
        """Those that evaluating the node makes, apart from those of a part of it."""
        method = self.outline.homes.get(node)
        while method is not None and method in self.closures.inline:
            method = method.parent
        trace = self.borrows.usage.traces.get(method) if method else None
        if trace is None:
            return []
        start, end = trace.spans.get(node, (0, 0))
        left_out = range(*trace.spans.get(without, (0, 0))) if without else ()
        found = [access for at, access in enumerate(trace.accesses[start:end], start) if at not in left_out]
        far = far_among(found)
        return [*(access for access in found if not access.far), *self.borrows.usage.spelled_out(far)] if far else found

    def _chosen(self, ownership: str) -> set[Group]:
        choices = self.borrows.choices
        chosen = (symbol for symbol in self.hierarchy.types if choices.for_type(symbol, "ownership") == ownership)
        return {self.hierarchy.families[symbol].root for symbol in chosen}

    def _held_by_value(self) -> set[Group]:
        fixed, families = self.hierarchy.fixed, self.hierarchy.families
        parts = (part for slot in fixed.plain for part in self.places.of(slot).parts())
        groups = {part.group for part in parts if part.category == "mutable" and part.flow is not None}
        groups |= {families[symbol].root for symbol in fixed.shared}
        return groups - {families[symbol].root for symbol, shared in fixed.shared.items() if shared}

    def _seed(self) -> None:
        for symbol in (symbol for symbol, shared in self.hierarchy.fixed.shared.items() if shared):
            self.hierarchy.families[symbol].root.shared = "ported Rust holds it so"
        for group in self._chosen("shared"):
            group.shared = "the conventions say so"
        pinned = self.borrows.choices.pinned_shared()
        for symbol in self.hierarchy.types:
            family = self.hierarchy.families[symbol].root
            is_class = symbol.kind == "class" and self.hierarchy.styles[symbol] != "enum"
            if self.hierarchy.styles[symbol] == "exception":
                family.shared = "it is an exception"
            elif is_class and not family.shared and self._contains_itself(symbol):
                family.shared = "it refers to its own kind"
            elif symbol.full_name in pinned and not family.shared:
                family.shared = _PINNED

    def _contains_itself(self, symbol: TypeSymbol) -> bool:
        reached = self._inline_parts(symbol)
        for other in reached:
            reached.extend(part for part in self._inline_parts(other) if part not in reached)
        return symbol in reached

    def _inline_parts(self, symbol: TypeSymbol) -> list[TypeSymbol]:
        if self.hierarchy.styles[symbol] == "enum":
            return list(self.hierarchy.descendants[symbol])
        shapes = [self.places.of(field) for owner in class_chain(symbol) for field in instance_fields(owner)]
        shapes += [part for shape in shapes if shape.type.kind == "tuple" for part in shape.parts()]
        symbols = (shape.type.symbol for shape in shapes if not shape.shared)
        return [s for s in symbols if s is not None and self.hierarchy.styles[s] in ("struct", "enum")]

    def _stop_overlapping_borrows(self) -> list[Method]:
        usage = self.borrows.usage
        overlapping = {m: t.overlaps for m, t in usage.traces.items() if not t.overlaps <= usage.unborrowable}
        usage.unborrowable.update(*overlapping.values())
        return list(map(top_of, overlapping))

    def _share_what_conflicts(self) -> list[Group]:
        found = Conflicts(self.borrows, self._classes).found
        # A shared class often makes it needless to share the collections inside it.
        chosen = {group: why for group, why in found.items() if group not in self._values}
        self.conflicts = self._overruled | {group: why for group, why in found.items() if group in self._values}
        shared = [group for group in chosen if group in self._classes] or list(chosen)
        for group in shared:
            group.shared = chosen[group]
        return shared
