"""Dereferences, assignments and calls that Rust can say more briefly."""

import re
from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.tidy.bindings import simple_name
from autoclaude.rust.tidy.shapes import PRIMITIVE_TYPES, is_variable

_COMPOUND = frozenset(("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"))
# They take `&self` or `&mut self`, and no reference or pointer has a namesake, as it has for `clone` and `into_iter`.
_BY_REFERENCE = frozenset(
    """as_bytes as_slice as_str chars clear contains contains_key ends_with entry insert is_empty is_none is_some iter
    iter_mut keys len pop pop_back pop_front push push_back push_front push_str remove sort starts_with swap to_string
    to_vec trim values""".split()  # noqa: SIM905
)
_WRAPPERS = frozenset(("Some", "Ok", "Err", *(f"{name}::from" for name in PRIMITIVE_TYPES)))
_ONE_CHARACTER = re.compile(r'"([^\\\']|\\[nrt0\\])"')


def dereferenced_borrow(node: rs.Unary) -> rs.Node | None:
    match node:
        case rs.Unary("*", rs.Unary("&" | "&mut", operand)):
            return operand
    return None


def automatic_dereference(node: rs.Field | rs.Index | rs.MethodCall) -> rs.Node | None:
    if not isinstance(node.receiver, rs.Unary) or node.receiver.operator not in ("*", "&", "&mut"):
        return None
    if isinstance(node, rs.MethodCall) and node.name not in _BY_REFERENCE:
        return None
    if isinstance(node, rs.Field) and node.name == "await":
        return None
    return replace(node, receiver=node.receiver.operand)


def compound_assignment(node: rs.Assign) -> rs.Node | None:
    match node:
        case rs.Assign(target, rs.Binary(left, operator, rs.Lit() as right), "=") if operator in _COMPOUND:
            if is_variable(target) and left == target:
                return rs.Assign(target, right, operator + "=")
    return None


def push_character(node: rs.MethodCall) -> rs.Node | None:
    match node:
        case rs.MethodCall(receiver, "push_str", (rs.Lit(text) as literal,)) if _ONE_CHARACTER.fullmatch(text):
            return rs.MethodCall(receiver, "push", (replace(literal, text=f"'{text[1:-1]}'"),))
    return None


def forwarding_closure(node: rs.Closure) -> rs.Node | None:
    """`|x| f(x)` is `f` only where the call coerces nothing, and `f` is no variable that would be moved."""
    match node:
        case rs.Closure(parameters, rs.Call(rs.Name(path) as function, arguments), _, None):
            parts = [parameter.partition(": ") for parameter in parameters]
            if arguments != tuple(rs.Name(simple_name(name) or "") for name, _, _ in parts):
                return None
            types = [kind for _, _, kind in parts]
            if not types:
                return function if path.endswith(("::new", "::default")) else None
            if path in _WRAPPERS:
                # A declared type may be all that inference has.
                return None if any(types) else function
            if "::" in path and "::<" not in path and not path[path.rindex(":") + 1].isupper():
                is_ours = path.startswith(("crate::", "Self::"))
                return function if is_ours and PRIMITIVE_TYPES.issuperset(types) else None
    return None
