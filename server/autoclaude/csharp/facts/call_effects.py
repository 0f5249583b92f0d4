"""What a call does to its receiver and arguments, by the callee's summary or the catalogue's entry."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.facts.paths import Path, Step, gives_place
from autoclaude.csharp.facts.recorder import Place
from autoclaude.csharp.facts.usage import NOTHING, Held
from autoclaude.csharp.symbols import Method, Variable

if TYPE_CHECKING:
    from autoclaude.csharp.facts.effects import Effects

# They put one argument in many places.
_REPLICATING = ("Repeat", "Fill")


class CallEffects:
    def __init__(self, effects: Effects) -> None:
        self.effects, self.record, self.borrows = effects, effects.record, effects.borrows
        self.outline, self.flow, self.closures = effects.outline, effects.flow, effects.closures
        self.usage, self.objects = effects.usage, effects.objects

    def library_call(self, node: b.LibraryCall) -> Place:
        entry, shape = self.borrows.traits.entries[node], self.flow.shapes[node]
        for variable in self.closures.deferred.get(node, ()):
            self.record.capture(variable)
        assigned = self.borrows.is_assigned(node)
        places, kept = self._holes(node, entry.set if assigned and entry.set else entry.rust)
        held = NOTHING.union(*(place.held for place in places.values()))
        changed = {name for name in places if name in entry.mutates or f"&mut ${name}" in entry.rust}
        source = next(iter(places), None)
        part = source is not None and (gives_place(entry) or assigned or shape.category == "view")
        for name, place in places.items():
            hole = node.holes[name]
            inside = place.then(Step(self.record.identity(hole)))
            is_out = isinstance(hole, b.ByRef) and hole.out
            copies_contents = name == source and not (is_out or entry.takes or part)
            if copies_contents and place.path.root:
                held |= self.objects.contents(self.flow.shapes[hole], self.record.scope)
            if isinstance(hole, b.ByRef):
                self.record.change(place)
                self.record.keep(place, self.record.made(hole, held, False).held)
            elif name in changed:
                self.record.change(inside)
                others = (self.flow.shapes[node.holes[other]] for other in places if other != name)
                self.record.keep(
                    inside, kept.union(*(self.objects.contents(other, self.record.scope) for other in others))
                )
            elif not part or name != source or inside.path.steps[-1].shared:
                self.record.access(inside if self.flow.shapes[hole].shared else place)
        self.record.separate([(node.holes[name], place, name in changed) for name, place in places.items()])
        if source is not None and entry.fluent:
            return places[source]
        if source is not None and part:
            return places[source].then(Step(self.record.identity(node.holes[source])))
        root = places[source].path.root if source is not None else None
        held |= self.record.held_by(root) if isinstance(root, Variable) else NOTHING
        return self.record.made(
            node, held | kept, fresh=entry.result.name not in node.types and entry.result.name != "?"
        )

    def _holes(self, node: b.LibraryCall, template: str) -> tuple[dict[str, Place], Held]:
        """The places that the template borrows, and what the values that it takes hold."""
        places, kept = {}, NOTHING
        for name, hole in node.holes.items():
            lent = (
                name == "this" or isinstance(hole, b.ByRef) or re.search(rf"&(mut )?\${name}\b|\${name}[.\[]", template)
            )
            if lent and self.flow.shapes[hole].category != "sequence":
                places[name] = self.effects.place(hole)
            else:
                kept |= self.effects.value(hole, "own")
                if self.borrows.traits.entries[node].name in _REPLICATING:
                    kept |= self.objects.copied(self.flow.shapes[hole], self.record.scope)
        return places, kept

    def implicit_call(self, receiver: b.Expr, role: str) -> Held:
        symbol = receiver.type.symbol
        method = self.flow.hierarchy.role(symbol, role) if symbol else None
        if method is None:
            return self.effects.value(receiver, "read")
        return self._apply(method, [(self.outline.this[method], receiver)])[0]

    def call(self, node: b.Call | b.New) -> Place:
        method = callee(node)
        pairs = list(zip(method.parameters, node.arguments, strict=False))
        receiver = node.receiver if isinstance(node, b.Call) and method.kind != "constructor" else None
        if receiver is not None:
            pairs.insert(0, (self.outline.this[method], receiver))
        held, places = self._apply(method, pairs)
        stale = any(self.usage.summaries[peer].stale for peer in self.flow.hierarchy.peers(method))
        if isinstance(node, b.New):
            held = held.union(*map(self.effects.operand, node.stores))
            for store in node.stores if stale else ():
                self.record.change(Place(Path(None)).then(Step(self.record.identity(node), store.field)))
        elif method.kind == "constructor":
            self.record.hold(self.outline.this[self.record.method], held)
            if stale:
                self.record.note_copy(self.outline.this[self.record.method], node)
        elif receiver is not None and self.borrows.is_fluent(method):
            return places[0]
        return self.record.made(node, held, fresh=not stale)

    def _apply(self, method: Method, pairs: list[tuple[Variable, b.Expr]]) -> tuple[Held, list[Place]]:
        places, given, lent = [], [], []
        for parameter, argument in pairs:
            mode, start = self.borrows.mode(parameter), self.record.now
            is_receiver = parameter is self.outline.this[method]
            place = self.effects.place(argument)
            places.append(place)
            if mode == "own" or argument in self.usage.unborrowable:
                given.append(self.record.use(argument, place, "own"))
            else:
                given.append(place.held)
                lent.append((argument, place, mode == "mut"))
                if not is_receiver or self.borrows.takes_handle(method):
                    self.record.note_handed_out(argument)
            self.record.temporaries.append((given[-1], start))
            self.record.trace.spans[argument] = (start, self.record.now)
        for argument, place, mutable in lent:
            self.record.access(place, writes=mutable and not self.borrows.changes_a_copy(argument))
        start, result = self.record.now, NOTHING
        for peer in self.flow.hierarchy.peers(method):
            own = [self.outline.this[peer]] * (len(pairs) - len(peer.parameters)) + peer.parameters
            result |= self.record.follow(
                peer, {p: (a, q, h) for p, (_, a), q, h in zip(own, pairs, places, given, strict=False)}
            )
        # Peers that call each other make the same changes.
        self.record.trace.accesses[start:] = dict.fromkeys(self.record.trace.accesses[start:])
        self.record.separate(lent, start)
        return result, places
