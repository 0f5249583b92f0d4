"""Keeps C#'s order of evaluation, and ends each borrow before something else needs the place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.facts.paths import Path, overlapping
from autoclaude.csharp.facts.shapes import Group, Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import build, place_operands
from autoclaude.translate.scope import Scope

Borrow = Literal["", "ref", "mut", "receiver"]


@dataclass
class Operand:
    node: b.Expr
    make: Callable[[], rs.Expr]
    borrow: Borrow = ""
    """`receiver` is a mutable borrow that Rust takes only once the arguments are ready."""
    early: bool = False
    """It must be in a variable before the others are used."""
    hint: str = ""


def in_order(cx: Scope, operands: Sequence[Operand]) -> list[rs.Expr]:
    codes: list[rs.Expr] = []
    waiting: dict[int, int] = {}
    """The operands that are not in a variable, and where the prelude ended after each."""
    for index, operand in enumerate(operands):
        start, guards = len(cx.prelude), len(cx.guards)
        if operand.borrow and index + 1 < len(operands):
            place_operands.pin_if_replaced(cx, operand.node, [later.node for later in operands[index + 1 :]])
        code = operand.make()
        lenders = (i for i in waiting if operands[i].borrow)
        blocked = any(_blocks(cx, operands[i], codes[i], operand, code) for i in lenders)
        early = (operand.early or blocked) and not _is_constant(code) and not _is_temporary(cx, code, start)
        if early:
            code = _spilled(cx, operand, code)
            del cx.guards[guards:]
        if len(cx.prelude) > start:
            _catch_up(cx, operands, codes, waiting, operand.node)
        if not early:
            waiting[index] = len(cx.prelude)
        codes.append(code)
    return codes


def _catch_up(
    cx: Scope, operands: Sequence[Operand], codes: list[rs.Expr], waiting: dict[int, int], late: b.Expr
) -> None:
    """What was moved into the prelude must not overtake the operands before it."""
    for index in sorted(waiting, reverse=True):
        operand = operands[index]
        stays = _is_borrowed_place(operand) or operand.node in cx.pinned
        if not stays and interfere(cx, operand.node, late) and not _is_constant(codes[index]):
            name = cx.fresh(operand.hint or hint_of(operand.node))
            at = waiting.pop(index)
            lent = _is_uncopied_place(cx, operand, codes[index])
            stated = None if operand.borrow else cx.pointer_option(codes[index], operand.node)
            if view := _view_of_result(operand, codes[index]):
                cx.prelude.insert(at, rs.Let(name, view.receiver))
                codes[index] = replace(view, receiver=rs.Name(name))
            else:
                cx.prelude.insert(at, rs.Let(name, build.ref(codes[index]) if lent else codes[index], stated))
                codes[index] = build.deref(rs.Name(name)) if lent else rs.Name(name)
            waiting.update({later: position + 1 for later, position in waiting.items() if later > index})


def _is_borrowed_place(operand: Operand) -> bool:
    if isinstance(operand.node, b.LibraryCall):
        entry = operand.node.entry
        return (entry.kind in ("property", "indexer") or entry.fluent) and operand.borrow in ("mut", "receiver")
    return isinstance(operand.node, b.Local | b.This | b.FieldRef | b.Element | b.ByRef) and bool(operand.borrow)


def _is_temporary(cx: Scope, code: rs.Expr, since: int) -> bool:
    return isinstance(code, rs.Name) and any(
        isinstance(let, rs.Let) and let.pattern == code.text for let in cx.prelude[since:]
    )


def _is_uncopied_place(cx: Scope, operand: Operand, code: rs.Expr) -> bool:
    shape = cx.shape(operand.node)
    is_place = build.is_deref(code) or (isinstance(code, rs.Field | rs.Index) and bool(operand.borrow))
    return is_place and (not cx.is_copy(shape) or shape.is_literal)


def _view_of_result(operand: Operand, code: rs.Expr) -> rs.MethodCall | None:
    """It borrows a call's result, which is then what a variable must keep."""
    is_lent = isinstance(operand.node, b.Call) and bool(operand.borrow)
    return code if is_lent and isinstance(code, rs.MethodCall) and code.name in ("as_ref", "as_deref") else None


def _spilled(cx: Scope, operand: Operand, code: rs.Expr) -> rs.Expr:
    hint = operand.hint or hint_of(operand.node)
    if _is_uncopied_place(cx, operand, code):
        return build.deref(cx.spill(build.ref(code), hint))
    if isinstance(code, rs.Unary) and code.operator == "&" and not build.is_simple(code):
        return rs.Unary("&", cx.spill(code.operand, hint))
    if view := _view_of_result(operand, code):
        return replace(view, receiver=cx.spill(view.receiver, hint))
    if isinstance(code, rs.Index) and operand.node.type.kind == "string":
        return cx.spill(build.method(code, "clone"), hint)
    return cx.spill(code, hint, of=None if operand.borrow else operand.node)


def _blocks(cx: Scope, lender: Operand, borrowed: rs.Expr, later: Operand, code: rs.Expr) -> bool:
    """The later operand cannot be evaluated while the earlier one's borrow lasts."""
    if isinstance(code, rs.Closure) or (later.borrow and build.is_simple(code)):
        return False
    names = {node.name for node in walk(borrowed) if isinstance(node, rs.MethodCall)}
    mutable = lender.borrow != "ref"
    if "borrow_mut" in names or "lend_mut" in names:
        return any(_may_reach_cells(cx, node) for node in b.walk(later.node)) or any(map(build.is_guard, walk(code)))
    path = path_of(cx, lender.node)
    if path is None:
        return False
    if any(name.endswith("_base_mut") for name in names):
        path = Path(path.root)
    two_phase = lender.borrow == "receiver" and all(
        isinstance(n, rs.Name | rs.Field | rs.Unary) for n in walk(borrowed)
    )
    accesses = cx.facts.sharing.accesses(later.node)
    return any(path.overlaps(a.path) and (a.writes or (mutable and not two_phase)) for a in accesses)


def _may_reach_cells(cx: Scope, node: b.Node) -> bool:
    if not isinstance(node, b.Call | b.New):
        return isinstance(node, b.Invoke | b.Format) and any(
            isinstance(n, b.Invoke) or (isinstance(n, b.Placeholder) and cx.shape(n.value).shared) for n in b.walk(node)
        )
    method = callee(node)
    reads = (
        n
        for n in cx.outline.nodes[method]
        if isinstance(n, b.Call | b.New | b.Invoke | b.FieldRef | b.LibraryCall | b.Placeholder)
    )
    return method.virtual or any(
        not (isinstance(n, b.FieldRef) and n.receiver in cx.facts.borrows.unborn)
        and bool(b.children(n) or not isinstance(n, b.LibraryCall))
        for n in reads
    )


def _is_constant(code: rs.Expr) -> bool:
    return isinstance(code, rs.Lit) or build.integer_of(code) is not None or code == build.NONE


def path_of(cx: Scope, node: b.Expr) -> Path | None:
    path = cx.facts.borrows.paths.get(node)
    return path.settled() if path else None


def changed_during(cx: Scope, reader: b.Node, *region: b.Node) -> bool:
    """Whether the region may change anything that the reader reads."""
    read = [access.path for access in cx.facts.sharing.accesses(reader)]
    changes = (a.path for node in region for a in cx.facts.sharing.accesses(node) if a.changes)
    return any(overlapping(changes, read))


def acts(cx: Scope, node: b.Node) -> bool:
    changes_static = any(access.changes and access.path.cell is not None for access in cx.facts.sharing.accesses(node))
    return changes_static or any(map(cx.facts.closures.acts, b.walk(node)))


def has_effects(cx: Scope, node: b.Node) -> bool:
    return any(a.changes for a in cx.facts.sharing.accesses(node)) or acts(cx, node)


def interfere(cx: Scope, first: b.Expr, second: b.Expr) -> bool:
    """Whether it matters which of the two is evaluated first."""
    if changed_during(cx, first, second) or changed_during(cx, second, first):
        return True
    return any(has_effects(cx, one) and _sees_effects(cx, other) for one, other in ((first, second), (second, first)))


def _sees_effects(cx: Scope, node: b.Node) -> bool:
    """It may read more than its own accesses tell, or fail in a way that is caught."""
    for inner in b.walk(node):
        shared = isinstance(inner, b.Local | b.FieldRef) and any(part.shared for part in cx.shape(inner).parts())
        whole = (
            shared and not isinstance(cx.outline.parents.get(inner), b.FieldRef | b.Call | b.New) and inner is not node
        )
        if (
            whole
            or inner in cx.facts.throwing.failing
            or isinstance(inner, b.Call | b.New | b.Invoke)
            or (isinstance(inner, b.LibraryCall) and inner.entry.effect)
        ):
            return True
    return False


def released(cx: Scope, node: b.Expr, code: rs.Expr, since: int) -> rs.Expr:
    """An owned value, put in a variable if its guards would last until their cells are needed again."""
    guards = cx.guards[since:]
    if not guards or isinstance(code, rs.Name):
        return code
    whole = node
    for parent in cx.outline.enclosing(node):
        if isinstance(parent, b.Statement):
            break
        whole = parent if isinstance(parent, b.Expr) else whole
    if whole is node:
        return code
    others = cx.facts.sharing.accesses(whole, without=node)
    if not any(mutable or any(a.writes and a.path.cell is cell for a in others) for cell, mutable in guards):
        return code
    del cx.guards[since:]
    return cx.spill(code, hint_of(node), of=node)


def hint_of(node: b.Node) -> str:
    """A name for a variable that holds the node's value."""
    match node:
        case b.Local(named) | b.FieldRef(_, named):
            return named.name
        case b.Call(_, method) if method.kind == "getter" and not node.arguments:
            return method.name
        case b.LibraryCall(_, entry) if entry.kind == "property":
            return entry.name
        case b.Convert(operand) | b.Assign(operand) | b.ByRef(operand):
            return hint_of(operand)
    return "value"


def changes_place(cx: Scope, reader: b.Expr, *region: b.Node) -> bool:
    """The same, for an expression that is a place and may not have been read yet."""
    path = path_of(cx, reader)
    changes = (a.path for node in region for a in cx.facts.sharing.accesses(node) if a.writes)
    return (path is not None and any(map(path.overlaps, changes))) or changed_during(cx, reader, *region)


def replaced_during(cx: Scope, reader: b.Expr, region: b.Node) -> bool:
    """Whether the region may replace what the reader reads, rather than change something inside it."""
    return _replaces(cx, [access.path for access in cx.facts.sharing.accesses(reader)], [region])


def is_replaced(cx: Scope, place: b.Expr, *region: b.Node) -> bool:
    """The same, for a place that may not have been read yet."""
    path = path_of(cx, place)
    return path is not None and _replaces(cx, [path], region)


def _replaces(cx: Scope, paths: Sequence[Path], region: Sequence[b.Node]) -> bool:
    stored = [path for path in paths if not isinstance(path.cell, Group)]
    changes = (a.path for node in region for a in cx.facts.sharing.accesses(node) if a.changes)
    return any(len(change.steps) <= len(path.steps) for change, path in overlapping(changes, stored))


def borrows_what_changes(cx: Scope, source: b.Expr, body: b.Node) -> bool:
    held, later = cx.facts.sharing.accesses(source), cx.facts.sharing.accesses(body)
    changed_first = overlapping((a.path for a in held if a.changes), (a.path for a in later))
    return any(changed_first) or any(overlapping((a.path for a in held), (a.path for a in later if a.writes)))


def touches(cx: Scope, node: b.Expr, place: b.Expr) -> bool:
    path = path_of(cx, place)
    accesses = cx.facts.sharing.accesses(node)
    shared = cx.shape(place).shared and any(access.path.cell is cx.shape(place).group for access in accesses)
    return shared or (path is not None and any(path.overlaps(access.path) for access in accesses))


def leaves(code: rs.Expr) -> bool:
    """It cannot go in a closure."""
    return any(isinstance(n, rs.Try | rs.Jump) or (isinstance(n, rs.Field) and n.name == "await") for n in walk(code))


def is_number(shape: Shape) -> bool:
    return shape.type.is_integer or shape.type.is_float
