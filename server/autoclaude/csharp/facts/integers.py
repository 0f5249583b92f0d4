"""Which `int`s are indexes that cannot be negative, and which arithmetic relies on wrapping around."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold, limits
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.closures import Closures
from autoclaude.csharp.facts.counting import Count, counted_loop
from autoclaude.csharp.facts.magnitudes import overflowing
from autoclaude.csharp.facts.outline import callee, declared_by, slot_of, targets, top_of
from autoclaude.csharp.symbols import Declaration, Field, Method, Variable
from autoclaude.csharp.types import INT
from autoclaude.interpreter import Memo

Slot = Variable | Field | Method
_RUST_INTEGER = re.compile(r"[iu](8|16|32|64|128|size)")
_HASHING = re.compile(
    # At the start of a word, in any case convention.
    r"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:hash|checksum|crc|seed|rand|rng|lcg|fnv|djb|mix|scrambl|digest|murmur)"
)
# The multipliers of the well-known string hashes.
_HASH_FACTORS = frozenset({17, 23, 29, 31, 33, 37, 131, 257, 397, 65599})
_LARGE_FACTOR = 1 << 16


class Integers:
    def __init__(self, closures: Closures, choices: Choices, within: Sequence[Declaration] | None = None) -> None:
        """`within` limits it to some declarations, whose private places no other code may name."""
        self.outline, self.choices = closures.outline, choices
        self.flow, self.boxed = closures.flow, closures.boxed
        self._closures = closures
        self._fields = (
            [field for symbol in self.flow.hierarchy.types for field in symbol.fields]
            if within is None
            else [each for each in within if isinstance(each, Field)]
        )
        self._tops = (
            self.outline.tops
            if within is None
            else [
                *(each for each in within if isinstance(each, Method)),
                *filter(None, map(self.outline.initializers.get, self._fields)),
            ]
        )
        self._minds_overflow = Memo(self._find_minds_overflow)
        self._careful_files = {top.path for top in self._tops if top.role == "main" and self._minds_overflow[top]}
        """A program in one file that minds overflow in `Main` is taken to mind it throughout."""
        self._files: dict[str, list[Method]] = defaultdict(list)
        for top in self._tops:
            self._files[top.path].append(top)
        self._overflowing = Memo(self._find_overflowing)
        self.counts: dict[b.Loop, Count] = {}
        self._values: dict[Slot, list[b.Expr | None]] = defaultdict(list)
        """What each place is given. None is a value that is not known."""
        self._collect()
        self._candidates = list(filter(self._is_candidate, self._values))
        self._natural = set(self._candidates)
        while negative := {s for s in self._natural if not all(self.is_natural(v, s) for v in self._values[s])}:
            self._natural -= negative
        self.types: dict[Slot, str] = dict.fromkeys(self._used_as_indexes(), "usize")
        """The places whose Rust integer type is not that of their C# type."""
        self.apply_choices()
        self._values.clear()

    def forget(self, removed: list[b.Node]) -> None:
        for node in removed:
            if isinstance(node, b.Loop):
                self.counts.pop(node, None)
            elif variable := declared_by(node):
                self.types.pop(variable, None)
                self._natural.discard(variable)

    def settle_again(self, top: Method, file: Sequence[Declaration]) -> bool:
        """After an edit to one member of the file. False if that bears on more than the member's own locals."""
        fresh = Integers(self._closures, self.choices, file if self._keeps_to_itself(file) else None)
        self._minds_overflow.clear()
        nodes = list(self._nodes_of(top))
        changed = self._overflowing.pop(top.path, fresh._overflowing[top.path]) ^ fresh._overflowing[top.path]
        if any(node in self.outline.homes for node in changed.difference(nodes)):
            return False
        for loop in (node for node in nodes if isinstance(node, b.Loop)):
            self.counts.pop(loop, None)
            self.counts.update({loop: fresh.counts[loop]} if loop in fresh.counts else {})
        self.forget([node for node in nodes if not isinstance(node, b.Loop)])
        for variable in filter(None, map(declared_by, nodes)):
            self.types.update({variable: fresh.types[variable]} if variable in fresh.types else {})
            self._natural.update(fresh._natural & {variable})
        return (top.path in self._careful_files) == (top.path in fresh._careful_files) and all(
            (slot in self._natural, self.types.get(slot)) == (slot in fresh._natural, fresh.types.get(slot))
            for slot in fresh._candidates
        )

    def _keeps_to_itself(self, file: Sequence[Declaration]) -> bool:
        """No private `int` is shared between it and another file, as those of a partial class are."""
        path = file[0].path
        named = (
            callee(n) if isinstance(n, (b.Call, b.New)) else n.field
            for each in file
            if isinstance(each, Method)
            for n in self._nodes_of(each)
            if isinstance(n, (b.Call, b.New, b.FieldRef, b.Store))
        )
        private = (each for each in (*file, *named) if each.access == "private" and _has_int(each))
        return all(each.path in (path, "") and self.outline.users.get(each, set()) <= {path} for each in private)

    def _nodes_of(self, method: Method) -> Iterator[b.Node]:
        yield from self.outline.nodes[method]
        for node in self.outline.nodes[method]:
            if isinstance(node, (b.Lambda, b.LocalFunction)):
                yield from self._nodes_of(node.method)

    def wraps(self, node: b.Binary | b.Unary) -> bool:
        if node.checked is not None:
            return not node.checked
        method = self.outline.homes[node]
        if self.choices.conventions.get("overflow") == "wrap" or top_of(method).role == "hash_code":
            return True
        if node in self._overflowing[top_of(method).path] or _is_signed_distance(node, self.outline.parents.get(node)):
            return True
        whole: b.Expr = node
        for parent in self.outline.enclosing(node):
            if not isinstance(parent, b.Binary | b.Unary | b.Convert) or not parent.type.is_integer:
                break
            whole = parent
        parent_node = self.outline.parents.get(whole)
        is_count = isinstance(parent_node, b.Assign) and isinstance(whole, b.Binary) and fold(whole.right) == 1
        if not is_count and any(map(_is_hash, b.children(node))):
            return True
        if is_count or isinstance(parent_node, b.Element | b.LibraryCall):
            return False
        named_as_hash = any(map(_HASHING.search, (top_of(method).name, _name_of(parent_node))))
        terms = [term for term in b.walk(whole) if isinstance(term, b.Binary)]
        shaped_as_hash = any(map(_looks_like_hashing, terms)) or _is_unsigned_mix(whole, terms)
        minded = self._minds_overflow[method] or top_of(method).path in self._careful_files
        return named_as_hash or shaped_as_hash or minded

    def _find_overflowing(self, path: str) -> set[b.Binary]:
        return overflowing(self.outline, [node for top in self._files[path] for node in self._nodes_of(top)])

    def _find_minds_overflow(self, method: Method) -> bool:
        """It checks some arithmetic or plainly overflows, and so leaves the rest unchecked on purpose."""
        nodes = self.outline.nodes[method]
        catches = any(isinstance(n, b.Catch) and n.variable.type.name == "OverflowException" for n in nodes)
        return catches or any(isinstance(n, b.Binary) and (n.checked or self._surely_overflows(n)) for n in nodes)

    def _surely_overflows(self, node: b.Binary) -> bool:
        value = self._known(node) if node.type.is_integer and fold(node) is None else None
        return value is not None and not limits(node.type.name)[0] <= value <= limits(node.type.name)[1]

    def _known(self, node: b.Expr) -> int | None:
        """The exact result, where it rests on constants and on variables that keep their first value."""
        match node:
            case b.Local(variable) if variable in self.outline.values and not self.outline.assigned[variable]:
                return self._known(self.outline.values[variable])
            case b.Binary(left, "+" | "-" | "*" as operator, right):
                a, c = self._known(left), self._known(right)
                return None if a is None or c is None else {"+": a + c, "-": a - c, "*": a * c}[operator]
        constant = fold(node)
        return constant if isinstance(constant, int) else None

    def is_usize(self, value: b.Expr) -> bool:
        slot = slot_of(value)
        sized = isinstance(value, b.LibraryCall) and value.entry.result.name == "usize"
        return sized or (slot is not None and self.types.get(slot) == "usize")

    def is_natural(self, value: b.Expr | None, current: Slot | None = None) -> bool:
        """It cannot be negative."""
        if value is None:
            return False
        constant = fold(value)
        if isinstance(constant, int):
            return constant >= 0
        match value:
            case b.Current():
                return current is not None
            case b.Local(slot) | b.FieldRef(_, slot):
                return slot in self._natural
            case b.LibraryCall(_, entry):
                return entry.result.name == "usize"
            case b.Binary(left, "+" | "*" | "/" | "%" | ">>", right) if value.type == INT:
                wraps = value.operator in "+*" and self.wraps(value)
                return not wraps and self.is_natural(left, current) and self.is_natural(right, current)
            case b.Conditional(_, then, otherwise):
                return self.is_natural(then, current) and self.is_natural(otherwise, current)
            case b.Assign(target):
                return self.is_natural(target)
        return False

    def _is_candidate(self, slot: Slot) -> bool:
        if isinstance(slot, Method) or slot.type != INT or slot.constant is not None or slot in self.boxed:
            return False
        if isinstance(slot, Field):
            return slot.access == "private" and not slot.owner.record
        owner = self.outline.owners[slot]
        if slot.kind != "parameter":
            return slot in self.outline.values
        dispatched = owner.virtual or bool(owner.implements) or owner.kind in ("lambda", "operator", "conversion")
        hidden = owner.access == "private" or owner.kind == "local"
        return hidden and not dispatched and not slot.modifier and bool(self.outline.calls[owner])

    def _collect(self) -> None:
        values = self._values
        for field in filter(self.outline.initializers.__contains__, self._fields):
            values[field].append(field.initializer)
        steps: set[b.Node] = set()
        for node in chain.from_iterable(map(self._nodes_of, self._tops)):
            match node:
                case b.Loop() if count := counted_loop(node, self.outline):
                    self.counts[node] = count
                    if count.descending:
                        steps |= {count.step, node.setup[0]}
                        values[count.variable].append(count.limit)
                case b.Declare(variable, value) if value is not None and node not in steps:
                    values[variable].append(value)
                case b.Store(field, value):
                    values[field].append(value)
                case b.Assign(target) | b.ByRef(target) if node not in steps:
                    known = node.value if isinstance(node, b.Assign) and not isinstance(target, b.TupleOf) else None
                    for slot in filter(None, map(slot_of, targets(target))):
                        values[slot].append(known)
                case b.Call() | b.New():
                    for parameter, argument in zip(callee(node).parameters, node.arguments, strict=False):
                        values[parameter].append(argument)

    def _used_as_indexes(self) -> set[Slot]:
        pending: list[b.Node] = []
        for node in chain.from_iterable(map(self._nodes_of, self._tops)):
            if isinstance(node, b.Element | b.Slice | b.NewArray):
                pending += node.sizes if isinstance(node, b.NewArray) else b.children(node)[1:]
            elif isinstance(node, b.LibraryCall):
                pending += [
                    node.holes[p.name] for p in node.entry.parameters if p.type.name == "usize" and not p.constant
                ]
        limits = {count.variable: count.limit for count in self.counts.values()}
        found: set[Slot] = set()
        while pending:
            value = pending.pop()
            slot = slot_of(value.target if isinstance(value, b.Assign) else value)
            if isinstance(value, b.Binary) and value.operator in "+-*/%":
                pending += [value.left, value.right]
            elif slot in self._natural and slot not in found and slot is not None:
                found.add(slot)
                pending += [*filter(None, self._values[slot]), *([limits[slot]] if slot in limits else [])]
        return found

    def is_swayed(self, slot: Slot) -> bool:
        """A pin may have kept it from being a `usize`, or made it one."""
        return slot in self._natural or slot in self.types

    def apply_choices(self) -> None:
        chosen: dict[Slot, str | None] = {}
        for method in self._tops:
            pinned = self.choices.pinned(method).get("integers")
            for parameter in method.parameters:
                if pinned is not None and parameter.name not in pinned:
                    self.types.pop(parameter, None)
                name = self.choices.parameter_type(method, parameter.name) or (pinned or {}).get(parameter.name)
                chosen[parameter] = name
            chosen[method] = self.choices.result_type(method)
        for field in self._fields:
            pinned = self.choices.pin(field).get("integers")
            if pinned is not None and field.name not in pinned:
                self.types.pop(field, None)
            chosen[field] = self.choices.field_type(field) or (pinned or {}).get(field.name)
        for slot, name in self.choices.fixed.integers.items():
            chosen |= dict.fromkeys(self._twins(slot), name)
        for slot, name in chosen.items():
            if name and _RUST_INTEGER.fullmatch(name) and self.flow.places.of(slot).type.is_integer:
                self.types[slot] = name

    def _twins(self, slot: Slot) -> list[Slot]:
        """The same place in each method that must have the same signature."""
        method = (
            slot if isinstance(slot, Method) else self.outline.owners.get(slot) if isinstance(slot, Variable) else None
        )
        peers = self.flow.hierarchy.peers(method) if method else []
        if isinstance(slot, Variable) and method:
            return [peer.parameters[method.parameters.index(slot)] for peer in peers]
        return [slot, *peers]


def _has_int(declaration: Declaration) -> bool:
    if isinstance(declaration, Method):
        return any(parameter.type == INT for parameter in declaration.parameters)
    return isinstance(declaration, Field) and declaration.type == INT


def _name_of(store: b.Node | None) -> str:
    if isinstance(store, b.Declare):
        return store.variable.name
    slot = slot_of(store.target) if isinstance(store, b.Assign | b.Invoke) else None
    return slot.name if slot else ""


def _is_hash(operand: b.Node) -> bool:
    slot = slot_of(operand)
    is_named_so = slot is not None and slot.name.lower().endswith(("hash", "hashcode"))
    return is_named_so or (isinstance(operand, b.Intrinsic) and operand.name == "hash_code")


def _looks_like_hashing(term: b.Binary) -> bool:
    if term.operator == "*":
        factors = [fold(term.left), fold(term.right)]
        large = any(isinstance(f, int) and abs(f) > _LARGE_FACTOR and f % 10 for f in factors)
        return large and None in factors
    operands = (term.left, term.right)
    products = [part for part in operands if isinstance(part, b.Binary) and part.operator == "*"]
    scaled = any(fold(side) in _HASH_FACTORS for product in products for side in (product.left, product.right))
    shifted = any(isinstance(part, b.Binary) and part.operator == "<<" for part in operands)
    return (term.operator in "+^" and scaled) or (term.operator in "+-" and shifted and fold(term.right) is None)


def _is_signed_distance(node: b.Expr, parent: b.Node | None) -> bool:
    """`(int)(a - b)` of unsigned numbers."""
    is_difference = isinstance(node, b.Binary) and node.operator == "-"
    return is_difference and isinstance(parent, b.Convert) and node.type.name == f"u{parent.type.name}"


def _is_unsigned_mix(whole: b.Expr, terms: list[b.Binary]) -> bool:
    return whole.type.name in ("uint", "ulong") and any(term.operator in ("^", ">>", "<<") for term in terms)
