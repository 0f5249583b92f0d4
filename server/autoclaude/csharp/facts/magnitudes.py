"""Finds the arithmetic that a file's own large constants may push beyond its type."""

from collections import defaultdict
from collections.abc import Iterator

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold, limits
from autoclaude.csharp.facts.outline import Outline, callee
from autoclaude.csharp.symbols import Field, Variable
from autoclaude.csharp.types import Type

_LARGE = 1_000_000
# How often a value is followed into the next place, or added to itself.
_ROUNDS = 4

Slot = Variable | Field


def overflowing(outline: Outline, nodes: list[b.Node]) -> set[b.Binary]:
    constants = (node.value for node in nodes if isinstance(node, b.Literal) and node.type.is_integer)
    limited = any(isinstance(node, b.LibraryCall) and node.entry.name == "MaxValue" for node in nodes)
    if not limited and not any(isinstance(value, int) and abs(value) >= _LARGE for value in constants):
        return set()
    sizes, stores = _Sizes(outline), list(_stores(nodes))
    for _ in range(_ROUNDS):
        for slot, value in stores:
            sizes.grow(slot, value)
    return {node for node in nodes if isinstance(node, b.Binary) and node.type.is_integer and sizes.overflows(node)}


def _stores(nodes: list[b.Node]) -> Iterator[tuple[Slot, b.Expr]]:
    for node in nodes:
        match node:
            case b.Declare(variable, b.Expr() as value) | b.Assign(b.Local(variable), value):
                yield variable, value
            case b.Store(field, value) | b.Assign(b.FieldRef(_, field), value):
                yield field, value
            case b.ForEach(source, b.Anything(Variable() as variable)):
                yield variable, source
            case b.Call() | b.New():
                yield from zip(callee(node).parameters, node.arguments, strict=False)


class _Sizes:
    """The largest magnitude that is seen to reach each place, or the items of a collection. 0 where none is."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._of: dict[Slot, int] = defaultdict(int)

    def grow(self, slot: Slot, value: b.Expr) -> None:
        # A limit that stands by itself is "none yet", which is replaced before it is used.
        is_sentinel = value.type.is_integer and fold(value) in limits(value.type.name) and slot.kind != "parameter"
        if not is_sentinel:
            self._of[slot] = max(self._of[slot], self.size(value))

    def overflows(self, node: b.Binary) -> bool:
        left, right, (least, most) = self.size(node.left), self.size(node.right), limits(node.type.name)
        if node.operator == "-" and least == 0:
            return max(left, right) > most // 2
        return node.operator in ("+", "*") and self._exact(node, left, right) > most

    def size(self, node: b.Expr) -> int:
        if node.type.is_integer and isinstance(constant := fold(node), int):
            return abs(constant)
        match node:
            case b.Local(slot) | b.FieldRef(_, slot):
                return self._of[slot]
            case b.Current():
                store = next(each for each in self._outline.enclosing(node) if isinstance(each, b.Assign))
                return self.size(store.target)
            case b.Binary(left, _, right) if node.type.is_integer:
                return _within(node.type, self._exact(node, self.size(left), self.size(right)))
            case b.Convert(inner) | b.Element(inner) | b.Unary("-", inner):
                return _within(node.type, self.size(inner))
            case b.Collection(items):
                return max(map(self.size, items), default=0)
        return 0

    def _exact(self, node: b.Binary, left: int, right: int) -> int:
        match node.operator:
            case "+":
                return left + right
            case "*":
                return left * right
            case "-":
                return abs(left - right)
            case "/" if fold(node.right):
                return left // right
        return 0


def _within(type_: Type, size: int) -> int:
    return min(size, limits(type_.name)[1]) if type_.is_integer else size
