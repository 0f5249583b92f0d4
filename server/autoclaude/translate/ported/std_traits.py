"""Printing and comparing a person's types, which need not have Rust's traits for that."""

from autoclaude.rust import tree as rs
from autoclaude.translate import build
from autoclaude.translate.ported import fields, values
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def text(cx: Scope, value: Value) -> rs.Expr | None:
    """A `String`. None if `Display` will do."""
    found, symbol = cx.types.ported, value.shape.type.symbol
    real = found.theirs(symbol)
    if symbol is None or real is None or value.optional:
        return None
    own = cx.hierarchy.role(symbol, "to_string")
    if own in found.callees and own is not None:
        item = found.callees[own].item
        result = values.received(cx, Value(fields.reach(cx, item, value.code), cx.types.string), item.type)
        return result.code if result.form == "value" else build.method(result.code, "to_string")
    if real.has("Display") or real.has("Error") or (own is not None and not found.is_ported(own)):
        cx.report.mentioned.update({own: None} if own else {})
        return None
    is_alike = all(field in found.cases and found.cases[field].name == field.name for field in symbol.fields)
    if symbol.kind == "enum" and real.has("Debug") and is_alike:
        return rs.Macro("format", (rs.Lit('"{:?}"'), build.undereferenced(value.code)))
    raise Unsupported(f"text of the Rust's {real.declared.name}, which is not Display")


def equality(cx: Scope, left: Value, right: Value) -> rs.Expr | None:
    """None if `==` will do."""
    symbol = left.shape.type.symbol
    real = cx.types.ported.theirs(symbol)
    if symbol is None or real is None or real.has("PartialEq") or cx.types.is_handle(left.shape):
        return None
    own = cx.hierarchy.role(symbol, "equals")
    callee = cx.types.ported.callees.get(own) if own else None
    is_present = not (left.optional or right.optional)
    if callee and len(callee.item.declared.slots) == 1 and is_present:
        other = values.given(cx, right, left.shape, callee.item.declared.slots[0].type)
        return fields.reach(cx, callee.item, left.code, other)
    for subject, case in ((left, right), (right, left)) if symbol.kind == "enum" and is_present else ():
        if isinstance(case.code, rs.Name) and "::" in case.code.text:
            return rs.Macro("matches", (subject.code, case.code))
    raise Unsupported(f"comparing the Rust's {real.declared.name}, which is not PartialEq")
