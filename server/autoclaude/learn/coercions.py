"""Borrows, copies and unwrapping. Lowering adds them for each place anew, so a lesson must not keep them."""

import re

from autoclaude.rust import tree as rs
from autoclaude.rust.tokens import code_tokens
from autoclaude.rust.variables import declared_in, transformed

BORROWS = ("as_str", "as_slice", "as_ref", "as_deref")
MUTABLE_BORROWS = ("as_mut", "as_deref_mut", "as_mut_slice")
COPIES = ("clone", "cloned", "copied", "to_owned", "to_string", "to_vec", "into")
_METHODS = frozenset((*BORROWS, *MUTABLE_BORROWS, *COPIES, "borrow", "borrow_mut", "unwrap"))
_NUMBER = re.compile(r"(\d[\d_]*(?:\.[\d_]*)?)_?[iuf](?:\d+|size)")
_TYPED_GAP = "convert::identity::<"
_WIDENING = re.compile(r"([iuf](\d+|size)|String)::from")


def operand_of(code: rs.Node) -> rs.Expr | None:
    """What it coerces, if it is a coercion."""
    match code:
        case rs.Unary("&" | "&mut" | "*", inner) | rs.Try(inner) | rs.Cast(inner):
            return inner
        case rs.MethodCall(inner, name, ()) if name in _METHODS:
            return inner
        case rs.MethodCall(inner, "expect", (rs.Lit(),)) | rs.Block((), rs.Expr() as inner, ""):
            return inner
        case rs.Call(rs.Name(path), (inner,)) if _WIDENING.fullmatch(path) or path == "Rc::clone" or _TYPED_GAP in path:
            return inner
    return None


def peeled(code: rs.Expr) -> tuple[rs.Expr, list[rs.Expr]]:
    """What is inside all its coercions, and those, the innermost first."""
    layers: list[rs.Expr] = []
    while (inner := operand_of(code)) is not None:
        layers.insert(0, code)
        code = inner
    return code, layers


def around(layer: rs.Expr, code: rs.Expr) -> rs.Expr:
    """The same coercion, of other code."""
    match layer:
        case rs.Unary(operator):
            return rs.Unary(operator, code)
        case rs.Cast(_, rust):
            return rs.Cast(code, rust)
        case rs.MethodCall(_, name, arguments):
            return rs.MethodCall(code, name, arguments)
        case rs.Call(function):
            return rs.Call(function, (code,))
    return rs.Try(code) if isinstance(layer, rs.Try) else code


def label_of(layer: rs.Expr) -> str:
    match layer:
        case rs.Unary(operator):
            return operator
        case rs.Cast(_, rust):
            return f"as {rust}"
        case rs.Call(rs.Name(path)) if _TYPED_GAP in path:
            return ""
        case rs.Call(rs.Name(path)):
            return "clone" if path == "Rc::clone" else "to_string" if path == "String::from" else f"as {path[:-6]}"
        case rs.MethodCall(_, name) if name not in ("unwrap", "expect"):
            return name
    return "" if isinstance(layer, rs.Block) else "?"


def bare(code: rs.Node, *, short_paths: bool = False) -> rs.Node:
    """For comparing: without coercions, suffixes and turbofishes, and with its own variables numbered."""
    own = {name: f"v{at}" for at, name in enumerate(dict.fromkeys(declared_in(code)))}

    def pattern(text: str) -> str:
        words = (token.text for token in code_tokens(text.partition(": ")[0] if "{" not in text else text))
        return " ".join(own.get(word, word) for word in words if word not in ("&", "mut", "ref"))

    def strip(node: rs.Node) -> rs.Node:
        match node:
            case _ if not isinstance(node, rs.Block) and (inner := operand_of(node)) is not None:
                return inner
            case rs.Lit(text):
                found = _NUMBER.fullmatch(text)
                return rs.Lit((found[1] if found else text).replace("_", "")) if text[0].isdigit() else node
            case rs.Name(text):
                return rs.Name(own.get(text) or (last_name(text) if short_paths else text))
            case rs.MethodCall(receiver, name, arguments):
                return rs.MethodCall(receiver, name.partition("::")[0], arguments)
            case rs.Closure(names, body):
                return rs.Closure(tuple(map(pattern, names)), body)
            case rs.Let(text, value, _, otherwise):
                return rs.Let(pattern(text), value, None, otherwise)
        return node

    return transformed(code, strip)


def last_name(path: str) -> str:
    return re.sub(r"(::)?<.*>", "", path).rpartition("::")[2]
