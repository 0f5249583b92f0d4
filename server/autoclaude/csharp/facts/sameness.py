"""Whether two expressions name the same place."""

from autoclaude.csharp import bound as b


def same_place(first: b.Node | None, second: b.Node | None) -> bool:
    """Both are the same expression, and it has no effects."""
    match first, second:
        case (None, None) | (b.This(), b.This()):
            return True
        case b.Local(), b.Local():
            return first.variable is second.variable
        case b.Literal(), b.Literal():
            return first.value == second.value
        case b.FieldRef(), b.FieldRef():
            return first.field is second.field and same_place(first.receiver, second.receiver)
        case b.TupleItem(), b.TupleItem():
            return first.index == second.index and same_place(first.source, second.source)
        case b.Binary(), b.Binary() if first.operator != second.operator:
            return False
        case b.LibraryCall(), b.LibraryCall() if first.entry is not second.entry or first.entry.kind == "method":
            return False
        case (b.Element() | b.Binary() | b.Convert() | b.FromEnd() | b.LibraryCall(), b.Expr()):
            mine, theirs = b.children(first), b.children(second)
            alike = type(first) is type(second) and first.type == second.type and len(mine) == len(theirs)
            return alike and all(map(same_place, mine, theirs))
    return False


def is_swap(assignment: b.Assign) -> bool:
    match assignment.target, assignment.value:
        case b.TupleOf([first, second]), b.TupleOf([third, fourth]):
            return same_place(first, fourth) and same_place(second, third)
    return False
