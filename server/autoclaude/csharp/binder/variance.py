"""Converts between instances of a covariant or contravariant interface, through a class that wraps the object."""

from __future__ import annotations

from dataclasses import replace

from autoclaude.csharp.binder import conversions, formats
from autoclaude.csharp.binder.building import assign, at, read, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.registry import Details
from autoclaude.csharp.binder.shapes import ancestry, arguments_of
from autoclaude.csharp.bound import Block, Call, Evaluate, Expr, FieldRef, IfPresent, New, Return, This, walk
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol, Variable
from autoclaude.csharp.types import STRING, VOID, Type


def can_wrap(source: Type, target: Type) -> bool:
    methods = (method for each in ancestry(target) if each.symbol for method in each.symbol.methods)
    is_plain = not any(m.type_parameters or m.static or any(p.modifier for p in m.parameters) for m in methods)
    return is_plain and all(each.symbol for each in ancestry(target)) and _is_closed(source) and _is_closed(target)


def wrapped(cx: Context, value: Expr, target: Type) -> Expr:
    made = cx.registry.wrappers
    if (value.type, target) not in made:
        _declare(cx, replace(value.type, annotated=False), target)
    constructor = made[value.type, target]
    given = temporary("value", replace(value.type, annotated=False))
    wrapper = conversions.convert(cx, at(value, New(constructor, [read(given)], type=constructor.owner.type)), target)
    return IfPresent(value, given, wrapper, implied=True, type=target)


def _is_closed(type_: Type) -> bool:
    return type_.kind not in ("parameter", "unknown") and all(map(_is_closed, type_.arguments))


def _declare(cx: Context, source: Type, target: Type) -> None:
    interface = target.symbol
    assert interface is not None
    words = ("".join(filter(str.isalnum, str(each).title())) for both in (source, target) for each in both.arguments)
    name = interface.name.removeprefix("I") + "Of" + "As".join(dict.fromkeys(words))
    wrapper = TypeSymbol(name=name, kind="class", full_name=name, interfaces=[target], sealed=True, wraps=True)
    inner = Field(name="inner", owner=wrapper, type=source, readonly=True)
    given = Variable(name="inner", type=source, kind="parameter")

    def held() -> Expr:
        return FieldRef(This(type=wrapper.type), inner, type=source)

    constructor = Method(name=name, owner=wrapper, kind="constructor", parameters=[given])
    constructor.body = Block([assign(held(), read(given))])
    cx.registry.wrappers[source, target] = constructor
    cx.registry.details[wrapper] = Details(has_header=True)
    wrapper.fields, wrapper.methods = [inner], [constructor]
    for wanted, offered in zip(ancestry(target), ancestry(source), strict=True):
        slots = wanted.symbol.methods if wanted.symbol else ()
        wrapper.methods += [_forwarder(cx, wrapper, slot, held(), wanted, offered) for slot in slots if slot.virtual]
    implementers = (each for each in cx.registry.details if any(a.symbol is interface for a in ancestry(each.type)))
    if any(each.record or any(m.role == "to_string" for m in each.methods) for each in implementers):
        shown = Block([Return(formats.text_of(held()))])
        wrapper.methods.append(Method(name="ToString", owner=wrapper, result=STRING, role="to_string", body=shown))
    declarations: list[Declaration] = [wrapper, inner, *wrapper.methods]
    for each in declarations:
        each.access, each.path, each.member = "public", interface.path, interface.member
        each.start, each.end = interface.start, interface.end
    for method in wrapper.methods:
        method.synthesized = True
        for node in walk(method.body) if method.body else ():
            node.start, node.end = interface.start, interface.end


def _forwarder(cx: Context, wrapper: TypeSymbol, slot: Method, inner: Expr, wanted: Type, offered: Type) -> Method:
    ours, theirs = arguments_of(wanted), arguments_of(offered)
    method = Method(
        name=slot.name, owner=wrapper, kind=slot.kind, result=slot.result.substitute(ours), implements=[slot]
    )
    method.parameters = [replace(each, type=each.type.substitute(ours)) for each in slot.parameters]
    arguments = [
        conversions.convert(cx, read(own), declared.type.substitute(theirs))
        for own, declared in zip(method.parameters, slot.parameters, strict=True)
    ]
    call = Call(inner, slot, arguments, theirs, type=slot.result.substitute(theirs))
    method.body = Block([Evaluate(call) if call.type == VOID else Return(conversions.convert(cx, call, method.result))])
    return method
