"""Notes that say why a member's Rust has the form that it has, and the pin that holds it to that form."""

from typing import Any

from autoclaude.csharp.facts.choices import pin_key
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol
from autoclaude.translate import returned_parameters
from autoclaude.translate.ported import limits
from autoclaude.translate.scope import Scope


def explain(cx: Scope, declaration: Declaration) -> None:
    if isinstance(declaration, Field | Method):
        written = declaration.type if isinstance(declaration, Field) else declaration.result
        if written.kind == "library" and cx.places.of(declaration).type.kind == "array":
            cx.report.note(
                f"{declaration.name} has a copy of the span's items, and not a view of them.", declaration.start
            )
    if isinstance(declaration, TypeSymbol):
        _explain_type(cx, declaration)
    elif isinstance(declaration, Field):
        _explain_place(cx, declaration.name, cx.places.of(declaration), declaration.start)
    elif isinstance(declaration, Method):
        _explain_method(cx, declaration)
        limits.report_conflicts(cx, declaration)


def _explain_type(cx: Scope, symbol: TypeSymbol) -> None:
    shape, style, conflicts = cx.types.own_shape(symbol), cx.hierarchy.styles[symbol], cx.facts.sharing.conflicts
    if shape.shared and style in ("struct", "trait"):
        cx.report.note(f"{symbol.name} is shared: {shape.group.shared}.", symbol.start)
    elif shape.group in conflicts:
        why = "in the ported Rust" if shape.group in cx.facts.sharing.unshared else "by convention"
        cx.report.note(
            f"{symbol.name} is a value {why}, which changes behaviour: it is {conflicts[shape.group]}.",
            symbol.start,
        )
    if style == "enum":
        cx.report.note(
            f"{symbol.name} is an enum: its subtypes are a closed family without shared state.", symbol.start
        )
    elif style == "trait" and symbol.kind == "class":
        cx.report.note(f"{symbol.name} is a trait: other classes inherit its code or state.", symbol.start)


def _explain_place(cx: Scope, name: str, shape: Shape, start: int) -> None:
    for part in shape.parts():
        if part.category == "mutable" and part.shared:
            cx.report.note(f"The {part.type} in {name} is shared: {part.group.shared}.", start)
    if shape.optional and not shape.type.annotated and shape.null.root.reason:
        cx.report.note(f"{name} is an Option: {shape.null.root.reason}.", start)


def _explain_method(cx: Scope, method: Method) -> None:
    facts = cx.facts
    if method in facts.throwing.fallible:
        thrown = sorted({name for peer in cx.hierarchy.peers(method) for name in facts.throwing.thrown[peer]})
        reason = (
            f"it may throw {', '.join(thrown)}"
            if thrown and method not in cx.types.ported.callees
            else "its accepted Rust does"
        )
        cx.report.note(f"{method.name} returns Result: {reason}.", method.start)
    for variable in cx.outline.variables_of(method):
        if variable.kind != "temporary" and variable.name != "this":
            _explain_place(cx, variable.name, cx.places.of(variable), variable.start)
        if variable in facts.closures.boxed:
            cx.report.note(f"{variable.name} is in a shared cell: a closure keeps it and it changes.", variable.start)
    for query in facts.closures.eager:
        if cx.outline.homes[query] is method:
            cx.report.note("The query runs here, and not when its result is enumerated.", query.start)


def pin(cx: Scope, declaration: Declaration, into: dict[str, Any]) -> None:
    integers = cx.facts.integers.types
    if isinstance(declaration, TypeSymbol):
        shapes = [cx.types.own_shape(declaration)]
    elif isinstance(declaration, Field):
        shapes = [cx.places.of(declaration)]
        into.setdefault("optional", []).extend([declaration.name] if shapes[0].optional else [])
        into.setdefault("integers", {}).update(
            {declaration.name: integers[declaration]} if declaration in integers else {}
        )
    else:
        assert isinstance(declaration, Method)
        shapes = [*map(cx.places.of, declaration.parameters), cx.places.of(declaration)]
        names = [*(parameter.name for parameter in declaration.parameters), "return"]
        into.setdefault("functions", {})[pin_key(declaration)] = {
            "optional": [name for name, shape in zip(names, shapes, strict=True) if shape.optional],
            "modes": {
                p.name: cx.facts.borrows.mode(p) for p in (cx.outline.this[declaration], *declaration.parameters)
            },
            "integers": {p.name: integers[p] for p in declaration.parameters if p in integers},
            "literal": any(part.is_literal for part in shapes[-1].parts()),
            "fallible": declaration in cx.facts.throwing.fallible,
        } | ({"returns_parameters": True} if returned_parameters.of(cx, declaration) else {})
    shared = {
        p.type.symbol.full_name for shape in shapes for p in shape.parts() if p.type.symbol is not None and p.shared
    }
    into["shared"] = sorted(shared.union(into.get("shared", ())))
