"""Finds the dictionaries and sets that need .NET's own order of slots, or its way of comparing keys."""

from collections.abc import Mapping

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.facts.shapes import Group, Shape


def mark_slotted(shapes: Mapping[b.Node, Shape], outline: Outline) -> None:
    """For use once it is known whose order is observed."""
    growing: set[Group] = set()
    shrinking: set[Group] = set()
    for node, shape in shapes.items():
        if shape.flow is not None and shape.arguments and has_float_keys(shape):
            shape.group.compared = True
        if not isinstance(node, b.LibraryCall):
            continue
        if node.entry.ignores_case:
            shape.group.slotted = True
        if node.entry.keeps_comparer:
            shape.group.compared = True
        if (node.entry.adds or node.entry.removes) and (receiver := shapes[node.holes["this"]]).flow is not None:
            if _adds(node, outline):
                growing.add(receiver.group)
            if node.entry.removes:
                shrinking.add(receiver.group)
            for other in (shapes[hole] for hole in node.holes.values()) if node.entry.ordered else ():
                other.group.ordered = True
    for group in growing & shrinking:
        group.slotted |= group.ordered


def has_float_keys(shape: Shape) -> bool:
    """Rust's own maps and sets cannot have those."""
    keys = [shape.arguments[0]]
    for key in keys:
        if key.type.is_float:
            return shape.library is not None and shape.library.compared is not None
        keys += key.arguments if key.type.kind == "tuple" else ()
    return False


def _adds(node: b.LibraryCall, outline: Outline) -> bool:
    """An indexer adds only where it is assigned without being read."""
    if not node.entry.adds or node.entry.set is None:
        return node.entry.adds
    place: b.Node = node
    while isinstance(parent := outline.parents.get(place), b.TupleOf):
        place = parent
    return isinstance(parent, b.Assign) and parent.target is place and not parent.compound
