"""The code that no analysis carries beyond its function: numbers and booleans in locals, and what steers by them."""

from collections.abc import Collection, Iterator, Mapping

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import library_type
from autoclaude.csharp.symbols import Field, Method, Variable

_OPERATIONS = (b.Literal, b.Unary, b.Binary, b.Conditional, b.Current)
_STEERING = (b.Comment, b.Evaluate, b.If, b.Loop, b.Block, b.Break, b.Continue, b.Return)


def is_scalar(typed: b.Expr | Variable | Field) -> bool:
    return typed.type.kind == "primitive"


def keeps_variables(node: b.Node) -> bool:
    """It may hold on to the variables that it names, so that it matters when they change and who else has them."""
    if isinstance(node, (b.Lambda, b.LocalFunction, b.ByRef)):
        return True
    library = library_type(node.type) if isinstance(node, b.Expr) else None
    return library is not None and library.kind == "sequence"


def kept_variables(node: b.Node) -> Iterator[Variable]:
    if keeps_variables(node):
        yield from (each.variable for each in b.walk(node) if isinstance(each, b.Local))
    else:
        for child in b.children(node):
            yield from kept_variables(child)


class Inertness:
    def __init__(
        self, top: Method, fixed: Collection[Variable], same_as: Mapping[Variable, Variable], is_contested: bool
    ) -> None:
        """No code that names a `fixed` variable is inert, nor any that names one which is the `same_as` one.

        Where borrows are contested, no read of a field is.
        """
        self._top, self._fixed, self._same_as, self._is_contested = top, fixed, same_as, is_contested

    def holds(self, node: b.Node, is_kept: bool) -> bool:
        """`is_kept` says that the node is inside code which keeps variables."""
        if isinstance(node, b.Expr) and not is_scalar(node):
            return False
        if isinstance(node, b.FieldRef):
            return self._is_plain_read(node, is_kept)
        return self._is_inert_itself(node) and all(self.holds(child, is_kept) for child in b.children(node))

    def _is_inert_itself(self, node: b.Node) -> bool:
        match node:
            case b.Local(variable) | b.Declare(variable):
                is_fixed = variable in self._fixed or self._same_as.get(variable) in self._fixed
                return is_scalar(variable) and not variable.modifier and not is_fixed
            case b.Assign(target):
                return isinstance(target, b.Local)
            case b.Convert():
                return node.kind == "numeric"
            case b.LibraryCall(_, entry):
                return entry.static and not (entry.effect or entry.mutates or node.types)
        return isinstance(node, (*_OPERATIONS, *_STEERING))

    def _is_plain_read(self, read: b.FieldRef, is_kept: bool) -> bool:
        """Naming a field from another file can widen its visibility, and naming a captured parameter stores it."""
        field, top = read.field, self._top
        is_visible = field.access == "public" or field.path == field.owner.path == top.path
        if not is_visible or not is_scalar(field) or field.kind == "captured":
            return False
        if read.receiver is None:
            return field.constant is not None
        if self._is_contested:
            return False
        return isinstance(read.receiver, b.This) and not (is_kept or top.is_iterator or top.is_async)
