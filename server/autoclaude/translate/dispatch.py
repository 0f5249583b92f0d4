"""Where each method stands among structs and traits, and how a call reaches it.

A virtual method has one slot, in the trait of the type that first declares it. An override in a class that has no
subclasses fills that slot itself. Any other body is a provided method under a name of its own, and slots forward to it.
So is one in another file of a partial class, since a trait or its `impl` is one block.
"""

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import pascal
from autoclaude.translate import build, coercion, errors, signatures
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def slots(cx: Scope, method: Method) -> list[Method]:
    """The declarations in traits that it gives a body to, the main one first."""
    found = [cx.hierarchy.origin(method)]
    current: Method | None = method
    while current is not None:
        found += map(cx.hierarchy.origin, current.implements)
        current = current.overrides
    return [
        slot for slot in dict.fromkeys(found) if cx.hierarchy.styles[slot.owner] == "trait" and slot.role != "to_string"
    ]


def trait_of(cx: Scope, method: Method) -> TypeSymbol | None:
    """The trait through which it is called, if it is not called as an inherent method."""
    if cx.hierarchy.styles[method.owner] == "trait" and (method.body is not None or not slots(cx, method)):
        return slots(cx, method)[0].owner if slots(cx, method) else method.owner
    return next((slot.owner for slot in slots(cx, method)), None)


def is_extension(cx: Scope, method: Method) -> bool:
    """It needs no slot, and cannot have one: a `dyn` can have no generic method. It goes in an extension trait."""
    in_trait = cx.hierarchy.styles[method.owner] == "trait" and not method.static and method.kind != "constructor"
    is_unfit = bool(method.type_parameters) or (is_apart(method) and not method.virtual)
    return in_trait and is_unfit and method.body is not None and len(cx.hierarchy.peers(method)) == 1


def is_apart(method: Method) -> bool:
    return method.path != method.owner.path


def extension_of(cx: Scope, method: Method) -> str | None:
    """The trait that has its body, if that is one which every implementer of its owner's trait gets."""
    if cx.hierarchy.styles[method.owner] != "trait" or not (is_extension(cx, method) or is_apart(method)):
        return None
    if method.static or method.kind == "constructor" or method.body is None:
        return None
    name = cx.names.types[method.owner]
    part = pascal(cx.types.module_of(method)[-1]).removeprefix(name) if is_apart(method) else ""
    return f"{name}{part}Ext"


def bring_body(cx: Scope, method: Method) -> None:
    """Imports what a call by the body's own name needs."""
    if extension := extension_of(cx, method):
        cx.report.mentioned[first_in_extension(cx, method)] = None
        cx.types.bring(cx.types.path(method, extension))
    elif cx.hierarchy.styles[method.owner] == "trait":
        cx.types.bring_trait(method.owner)


def first_in_extension(cx: Scope, method: Method) -> Method:
    """The one that declares the extension trait."""
    return next(each for each in method.owner.methods if each.path == method.path and extension_of(cx, each))


def has_own_name(cx: Scope, method: Method) -> bool:
    """Its body stands apart from its slot."""
    if method.body is None or method.static:
        return False
    if is_apart(method) and slots(cx, method) and not is_extension(cx, method):
        return True
    return cx.hierarchy.styles[method.owner] == "trait" and (
        method.role == "to_string"
        or cx.hierarchy.origin(method) is not method
        or _is_called_as_base(cx.outline.calls, method)
    )


def _is_called_as_base(calls: dict[Method, list[b.Call | b.New]], method: Method) -> bool:
    return method.virtual and any(isinstance(call, b.Call) and call.through_base for call in calls.get(method, ()))


def own_name(cx: Scope, method: Method) -> str:
    return f"{cx.names.lower(method.owner)}_{cx.names.members[method].removeprefix('r#')}"


def _on_exception(cx: Scope, method: Method, error: Value, arguments: list[rs.Expr]) -> rs.Expr:
    cx.report.mentioned[method] = None
    return build.call(f"{cx.types.struct(method.owner)}::{cx.names.members[method]}", build.ref(error.code), *arguments)


def exception_overrides(cx: Scope, name: str) -> list[Method]:
    exceptions = (symbol for symbol in cx.hierarchy.types if cx.hierarchy.styles[symbol] == "exception")
    methods = (method for symbol in exceptions for method in symbol.methods)
    return [method for method in methods if method.name == name and method.kind != "setter" and not method.parameters]


def by_kind(cx: Scope, error: Value, overrides: list[Method], arguments: list[rs.Expr], fallback: rs.Expr) -> rs.Expr:
    """Exceptions are all of one Rust type, so a virtual call tests for each class that overrides it."""
    if overrides and not build.is_simple(error.code):
        raise Unsupported("virtual member of an exception that has no name")
    for method in sorted(overrides, key=lambda each: len(cx.hierarchy.ancestors[each.owner])):
        if method.body is not None:
            fallback = build.choice(
                errors.is_of(cx, error.code, method.owner.type), _on_exception(cx, method, error, arguments), fallback
            )
    return fallback


def _is_ambiguous(cx: Scope, symbol: TypeSymbol, name: str) -> bool:
    """Several of the type's traits, or a trait and the type itself, have a method of this name."""
    methods = (method for owner in [symbol, *cx.hierarchy.ancestors[symbol]] for method in owner.methods)
    return sum(cx.names.members[method] == name and cx.hierarchy.origin(method) is method for method in methods) > 1


def invoke(
    cx: Scope, receiver: Value, method: Method, arguments: list[rs.Expr], exactly: bool = False, turbofish: str = ""
) -> rs.Expr:
    """`exactly` calls this very body, whatever overrides it."""
    cx.report.mentioned[method] = None
    name, kind = cx.names.members[method], signatures.receiver(cx, method)
    style = cx.hierarchy.styles[method.owner]
    if style == "exception":
        fallback = _on_exception(cx, method, receiver, arguments) if method.body else rs.Macro("unreachable")
        overrides = [peer for peer in cx.hierarchy.peers(method) if method.owner in cx.hierarchy.ancestors[peer.owner]]
        return fallback if exactly else by_kind(cx, receiver, overrides, arguments, fallback)
    if is_extension(cx, method):
        bring_body(cx, method)
        return build.method(_as_receiver(cx, receiver, kind), name + turbofish, *arguments)
    if method.type_parameters and style == "trait" and cx.types.is_dynamic(receiver.shape):
        raise Unsupported("generic virtual method")
    trait = trait_of(cx, method)
    symbol = receiver.shape.type.symbol
    lacks_slot = symbol is not None and trait is not symbol and trait not in cx.hierarchy.ancestors[symbol]
    if (exactly or lacks_slot) and has_own_name(cx, method):
        name, trait = own_name(cx, method), method.owner
        if is_apart(method):
            bring_body(cx, method)
            trait = None
    is_dynamic = cx.types.is_dynamic(receiver.shape)
    if trait is not None and (not is_dynamic or receiver.bare or symbol is cx.top.owner):
        cx.types.bring_trait(trait)
    code = _as_receiver(cx, receiver, kind)
    may_clash = not exactly and not is_dynamic
    if may_clash and trait is not None and symbol is not None and _is_ambiguous(cx, symbol, name):
        pointer = cx.types.is_handle(receiver.shape) and not receiver.bare
        if kind == "handle":
            this = code
        else:
            this = build.method(code, "as_ref") if pointer else build.ref(code, kind == "&mut self")
        return build.call(f"{cx.types.path(trait, cx.names.trait(trait))}::{name}", this, *arguments)
    return build.method(code, name + turbofish, *arguments)


def _as_receiver(cx: Scope, value: Value, kind: str) -> rs.Expr:
    """A method that keeps `this` is given a handle, which is made if there is none."""
    if "handle" in kind and (value.bare or not cx.types.is_handle(value.shape)):
        is_generic = value.shape.type.kind == "parameter"
        return build.call(
            f"{cx.types.handle}::new", coercion.cloned(value.code) if is_generic else coercion.taken(cx, value)
        )
    return coercion.taken(cx, value) if kind == "handle" else value.code
