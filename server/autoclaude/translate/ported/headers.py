"""A new implementation of a person's trait has the trait's own signatures, and converts on the way in and out."""

from autoclaude.csharp.symbols import Method
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType, parse_type
from autoclaude.translate import build, coercion, signatures
from autoclaude.translate.ported import fields, forms, values
from autoclaude.translate.ported.parameters import Callee
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value


def _declared(cx: Scope, method: Method) -> Callee | None:
    found = cx.types.ported
    callee = found.callees[method] if method in found.inherited else None
    is_plain = callee is not None and not callee.item.declared.generics and not method.is_async
    return callee if is_plain and callee and len(callee.slots) == len(method.parameters) else None


def parameters(cx: Scope, method: Method, ours: list[str]) -> list[str]:
    """`ours` are those that a draft would have, which are bound already."""
    callee = _declared(cx, method)
    if callee is None:
        return ours
    spelled = {slot: f"_{slot.name}: {cx.types.spelled(slot.type)}" for slot in callee.item.declared.slots}
    for parameter, own in zip(method.parameters, ours, strict=True):
        slot, name, shape = callee.slots[parameter], cx.name(parameter), cx.places.of(parameter)
        spelled[slot] = own
        if not values.spells(cx, own.partition(": ")[2], slot.type):
            spelled[slot] = f"{name}: {cx.types.spelled(slot.type)}"
            try:
                cx.bindings[parameter] = Binding(values.received(cx, Value(rs.Name(name), shape, "place"), slot.type))
            except Unsupported:
                del cx.bindings[parameter]  # Each use of it is then a gap.
    return list(spelled.values())


def _result(cx: Scope, method: Method) -> RustType | None:
    """Where it is not what a draft would give."""
    callee = _declared(cx, method)
    rust = forms.success(callee.item.type) if callee else None
    is_usual = rust is None or forms.same(parse_type(signatures.result_type(values.quiet(cx), method)), rust)
    return None if is_usual else rust


def result_type(cx: Scope, method: Method) -> str | None:
    return cx.types.spelled(rust) if (rust := _result(cx, method)) else None


def container(cx: Scope, method: Method) -> str:
    """The `impl` for an override whose base class is not in the C#, if a person's trait stands for that."""
    found = cx.types.ported.overrides.get(method)
    if found is None or found.item.trait is None:
        return ""
    if found.block:
        return found.block
    name = found.item.trait.definition[-1]
    cx.report.note(f"The Rust's {name} stands for the base class. Implement whatever else it requires.", method.start)
    lifetimes = f"<{', '.join(found.lifetimes)}>" if found.lifetimes else ""
    header = cx.types.impl(method.owner, cx.types.reached(found.item.trait) + lifetimes).removeprefix("impl")
    return f"impl{lifetimes[:-1]}, {header[1:]}" if lifetimes and header[0] == "<" else f"impl{lifetimes}{header}"


def _is_open(cx: Scope, rust: RustType) -> bool:
    """It is an associated type that nobody has chosen yet."""
    return cx.top in cx.types.ported.overrides and rust.name == "?" and rust.text.startswith("Self::")


def returned(cx: Scope, code: rs.Expr) -> rs.Expr:
    shape = cx.exit.shape
    rust = _result(cx, cx.top) if shape is cx.places.of(cx.top) and not build.is_gap(code) else None
    if rust is None or _is_open(cx, rust):
        return code
    if forms.is_unit(rust) and isinstance(code, rs.Lit) and cx.top in cx.types.ported.overrides:
        return build.UNIT
    value = Value(
        code, shape, optional=shape.optional, integer=cx.exit.integer, loose=() if isinstance(code, rs.Lit) else None
    )
    if not any(part.is_reference for part in rust.parts()):
        return values.given(cx, value, shape, rust)
    value = fields.uncopied(value)
    if isinstance(code, rs.MethodCall) and code.name == "clone":
        value = value.but(code=code.receiver, form="place")
    if value.form != "place" and not value.is_null:
        raise Unsupported(f"new value as the Rust's {rust.text}")
    return values.given(cx, coercion.as_place(value), shape, rust)
