"""Inheritance: a trait for each base class and interface, or one enum for a closed family."""

from collections.abc import Callable, Iterator
from functools import partial

from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.places import site_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import build, derived_traits, dispatch, enums, functions, signatures, std_traits
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Part, Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.std_traits import OTHER, SELF
from autoclaude.translate.values import Value, behind

_WRAPPED = build.field(SELF, "inner")


def trait_header(cx: Scope, symbol: TypeSymbol) -> str:
    types, needed, shape = cx.types, cx.facts.traits.needed[symbol], cx.types.own_shape(symbol)
    bounds = [types.trait(base) for base in cx.places.bases(symbol) if types.is_dynamic(base)]
    if not bounds:
        bounds += [] if shape.shared else ["dyn_clone::DynClone", "'static"]
        bounds += ["Send", "Sync"] if cx.facts.starts_threads else []
    if "Display" in needed and not any("Display" in cx.facts.traits.needed[a] for a in cx.hierarchy.ancestors[symbol]):
        bounds.append("std::fmt::Display")
    if "Any" in needed:
        bounds.append("std::any::Any")
    header = f"pub trait {cx.names.trait(symbol)}{types.generics(symbol.type_parameters, symbol)}"
    return f"{header}: {' + '.join(bounds)}" if bounds else header


def declare_trait(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    types, shape, name = cx.types, cx.types.own_shape(symbol), cx.names.trait(symbol)
    preamble = signatures.preamble(symbol) if symbol.abstract or symbol.kind == "interface" else ""
    items = tuple(rs.Function(header, body) for header, body in _machinery(cx, shape, None))
    apart = (each for each in symbol.methods if dispatch.is_apart(each) and not dispatch.is_extension(cx, each))
    items += tuple(_slot(cx, each) for each in apart if _opens_slot(cx, each))
    parts = [Part("trait", name, rs.Group(preamble + trait_header(cx, symbol), items))]
    if not shape.shared:
        generics = types.generics(symbol.type_parameters, symbol)
        stated = f"{types.arguments(shape.arguments)} {types.trait(shape)} where {generics[1:-1]}" if generics else name
        parts.append(Part("macro", f"clone_{name}", rs.Verbatim(f"dyn_clone::clone_trait_object!({stated});")))
    target = types.bare(shape)
    if "Text" in cx.facts.traits.needed[symbol]:
        parts.append(enums.text_by_display(types.impl(symbol, "dotnet::Text", target)))
    this, other = (behind(each, shape, unsized=True).but(bare=True) for each in (SELF, OTHER))
    return parts + std_traits.comparing(cx, symbol, this, other, target) + _for_pointers(cx, symbol)


def _extension_header(cx: Scope, symbol: TypeSymbol, name: str) -> str:
    generics = cx.types.generics(symbol.type_parameters, symbol)
    return f"pub trait {name}{generics}: {cx.types.trait(cx.types.own_shape(symbol))}"


def _extend_all(cx: Scope, symbol: TypeSymbol, name: str) -> Part:
    types, shape = cx.types, cx.types.own_shape(symbol)
    own = types.generics(symbol.type_parameters, symbol)[1:-1]
    parameters = ", ".join(filter(None, (own, f"P: {types.trait(shape)} + ?Sized")))
    header = f"impl<{parameters}> {name}{types.arguments(shape.arguments)} for P"
    return Part("impl", header, rs.Group(header, ()))


def _slot(cx: Scope, slot: Method) -> rs.Function:
    """For a method whose body, if it has one, stands under a name of its own."""
    header, arguments = forwarding_header(cx, slot, cx.types.own_shape(slot.owner))
    if slot.body is None:
        return rs.Function(signatures.preamble(slot) + header, None)
    dispatch.bring_body(cx, slot)
    return rs.Function(header, rs.Block((), method(SELF, dispatch.own_name(cx, slot), *arguments)))


def _machinery(cx: Scope, trait: Shape, concrete: TypeSymbol | None) -> Iterator[tuple[str, rs.Block | None]]:
    """The trait's methods that C# does not spell out: as declared, or as a concrete class implements them."""
    symbol, types = trait.type.symbol, cx.types
    assert symbol is not None
    needed = cx.facts.traits.needed[symbol]
    if instance_fields(symbol):
        data = types.struct(symbol) + types.arguments(trait.arguments)
        changes = "stores to a copy" in needed or (not trait.shared and cx.facts.sharing.is_changed(symbol))
        for mutable in (False, True) if changes else (False,):
            reference = "&mut " if mutable else "&"
            place = build.deref(SELF)
            for _ in range(class_chain(concrete).index(symbol) if concrete else 0):
                place = build.field(place, "base")
            header = f"fn {cx.names.lower(symbol)}_base{'_mut' * mutable}({reference}self) -> {reference}{data}"
            yield header, rs.Block((), build.ref(place, mutable)) if concrete else None
    for target in cx.facts.traits.casts[symbol]:
        if target is symbol or types.cast_holder(symbol, target) is symbol:
            yield from _casts(cx, trait, target, concrete)
    if "memberwise" in needed or ("copy" in needed and trait.shared):
        copy = call(f"{types.handle if trait.shared else 'Box'}::new", call("Self::clone", SELF))
        yield (
            f"fn copy_{cx.names.lower(symbol)}(&self) -> {types.present(trait)}",
            rs.Block((), copy) if concrete else None,
        )
    if "type_name" in needed and not any(
        "type_name" in cx.facts.traits.needed[a] for a in cx.hierarchy.ancestors[symbol]
    ):
        name = concrete and (method(_WRAPPED, "type_name") if concrete.wraps else build.text(concrete.name))
        yield "fn type_name(&self) -> &'static str", rs.Block((), name) if name else None
    if "PartialEq" in needed and cx.facts.traits.compares_by_value(symbol) and not cx.hierarchy.role(symbol, "equals"):
        for each in (
            cx.hierarchy.concrete(symbol)
            if not any("PartialEq" in cx.facts.traits.needed[a] for a in cx.hierarchy.ancestors[symbol])
            else ()
        ):
            if concrete in (None, each):
                yield (
                    f"fn exact_{cx.names.lower(each)}(&self) -> Option<&{types.own_struct(each)}>",
                    rs.Block((), call("Some", SELF) if concrete else build.NONE),
                )


def _casts(
    cx: Scope, trait: Shape, target: TypeSymbol, concrete: TypeSymbol | None
) -> Iterator[tuple[str, rs.Block | None]]:
    types, certain = cx.types, target is trait.type.symbol
    name = f"{'as_dyn' if certain else 'as'}_{cx.names.lower(target)}"
    succeeds = concrete is not None and (target is concrete or target in cx.hierarchy.ancestors[concrete])
    asks_wrapped = concrete is not None and concrete.wraps and not succeeds and not target.type_parameters
    if concrete is not None and not (succeeds or asks_wrapped):
        return
    shape = types.own_shape(target)
    bare = types.bare(trait if certain else Shape(shape.type, trait.arguments[: len(shape.arguments)], flow=shape.flow))
    forms = [(name, f"self: {types.handle}<Self>", f"{types.handle}<{bare}>")] if trait.shared else []
    if not trait.shared or cx.facts.traits.is_viewed(trait):
        forms.append(
            (
                name + "_ref" * trait.shared,
                "&self",
                f"&({bare} + 'static)" if bare.startswith("dyn ") and trait.shared else f"&{bare}",
            )
        )
    for spelled, receiver, result in forms:
        if certain:
            yield f"fn {spelled}({receiver}) -> {result}", rs.Block((), SELF) if concrete else None
        elif asks_wrapped:
            wrapped = _WRAPPED if receiver == "&self" else method(_WRAPPED, "clone")
            yield f"fn {spelled}({receiver}) -> Option<{result}>", rs.Block((), method(wrapped, spelled))
        else:
            yield (
                f"fn {spelled}({receiver}) -> Option<{result}>",
                rs.Block((), call("Some", SELF) if concrete else build.NONE),
            )


def check_wrapper(cx: Scope, wrapper: TypeSymbol) -> None:
    """It answers for the wrapped object's members and class, but is another object."""
    traits = cx.facts.traits
    for interface in cx.hierarchy.ancestors[wrapper]:
        targets = (each for each in traits.casts[interface] if each not in cx.hierarchy.ancestors[wrapper])
        is_compared = interface in traits.identified or traits.needed[interface] & {"PartialEq", "Any"}
        if is_compared or any(each.type_parameters for each in targets):
            raise Unsupported(f"variance of {interface.name}, whose objects are compared or cast")


def copy_of(cx: Scope, value: Value) -> rs.Expr:
    """A new object with the same fields, whichever class of the family it has."""
    symbol = value.shape.type.symbol
    assert symbol is not None
    cx.types.bring_trait(symbol)
    return method(value.code, f"copy_{cx.names.lower(symbol)}")


def impl_header(cx: Scope, concrete: TypeSymbol, ancestor: TypeSymbol) -> str:
    trait = cx.places.as_base(cx.types.own_shape(concrete), ancestor)
    assert trait is not None
    return cx.types.impl(concrete, cx.types.trait(trait))


def implement(cx: Scope, concrete: TypeSymbol) -> list[Part]:
    """Each of its traits, with every method but the overrides that the class itself declares."""
    parts = []
    for ancestor in [concrete, *cx.hierarchy.ancestors[concrete]]:
        if cx.hierarchy.styles[ancestor] != "trait":
            continue
        trait = cx.places.as_base(cx.types.own_shape(concrete), ancestor)
        assert trait is not None
        items = [rs.Function(header, body) for header, body in _machinery(cx, trait, concrete)]
        for slot in ancestor.methods:
            if _opens_slot(cx, slot) and not dispatch.is_extension(cx, slot):
                items += _forwarder(cx, concrete, slot, trait)
        header = impl_header(cx, concrete, ancestor)
        parts.append(Part("impl", header, rs.Group(header, tuple(items))))
    return parts


def _forwarder(cx: Scope, concrete: TypeSymbol, slot: Method, trait: Shape) -> list[rs.Function]:
    found = cx.hierarchy.implementation(concrete, slot)
    if found is None or found is slot:
        return []
    cx.report.mentioned[found] = None
    if dispatch.has_own_name(cx, found):
        name, owner = dispatch.own_name(cx, found), found.owner
    else:
        name, owner = cx.names.members[found], dispatch.slots(cx, found)[0].owner
        if owner is slot.owner:
            return []
    header, arguments = forwarding_header(cx, slot, trait)
    if dispatch.has_own_name(cx, found):
        dispatch.bring_body(cx, found)
        return [rs.Function(header, rs.Block((), method(SELF, name, *arguments)))]
    return [
        rs.Function(
            header, rs.Block((), call(f"{cx.types.path(owner, cx.names.trait(owner))}::{name}", SELF, *arguments))
        )
    ]


def forwarding_header(cx: Scope, slot: Method, trait: Shape) -> tuple[str, list[rs.Expr]]:
    """The slot's signature for these type arguments, and its parameters to pass on."""
    site = site_of(trait)
    names = [cx.name(parameter) for parameter in slot.parameters]
    spelled = [
        f"{name}: {signatures.parameter_type(cx, p, cx.places.of(p).instantiate(site))}"
        for name, p in zip(names, slot.parameters, strict=True)
    ]
    generics = cx.types.generics(slot.type_parameters, slot)
    sized = " where Self: Sized" if generics and cx.hierarchy.styles[slot.owner] == "trait" else ""
    parameters = ", ".join([*signatures.bind_receiver(cx, slot), *spelled])
    return f"fn {cx.names.members[slot]}{generics}({parameters}){signatures.arrow(cx, slot, site)}{sized}", [
        rs.Name(name) for name in names
    ]


def _for_pointers(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    """A type parameter that is bounded by the trait may stand for a pointer to one of its objects, or for null."""
    types, needed, shape = cx.types, cx.facts.traits.needed, cx.types.own_shape(symbol)
    if not any("constraint" in needed[each] for each in [symbol, *cx.hierarchy.descendants[symbol]]):
        return []
    trait = types.trait(shape)
    pointer = f"{types.handle}<P>" if shape.shared else "Box<P>\nwhere\n    Self: Clone,"
    if _static_slots(symbol):
        # C# does not let such an interface be a type argument itself.
        return [_forward_all(cx, symbol, trait, pointer, _behind_pointer)] if shape.shared else []
    parts = [_forward_all(cx, symbol, f"{trait} + ?Sized", pointer, _behind_pointer)]
    # No crate can give `Option` the `Display` that such a trait demands.
    is_shown = any("Display" in needed[each] for each in [symbol, *cx.hierarchy.ancestors[symbol]])
    if "constraint on null" in needed[symbol] and not is_shown:
        parts.append(_forward_all(cx, symbol, f"{trait} + Clone", "Option<P>", partial(_inside_option, cx)))
    return parts


def _behind_pointer(signature: str) -> rs.Expr:
    if "self:" in signature:
        return method(build.field(SELF, "as_ref()"), "clone")
    return rs.Unary("&mut" if "&mut self" in signature else "&", rs.Unary("*", rs.Unary("*", SELF)))


def _inside_option(cx: Scope, signature: str) -> rs.Expr:
    if "self:" in signature:
        return call(f"{cx.types.handle}::new", method(call("Option::clone", build.ref(SELF)), "unwrap"))
    return method(method(SELF, "as_mut" if "&mut self" in signature else "as_ref"), "unwrap")


def _forward_all(cx: Scope, symbol: TypeSymbol, bounds: str, target: str, receiver: Callable[[str], rs.Expr]) -> Part:
    types, shape = cx.types, cx.types.own_shape(symbol)
    own, path = types.generics(symbol.type_parameters, symbol)[1:-1], types.path(symbol, cx.names.trait(symbol))
    header = f"impl<{own + ', ' * bool(own)}P: {bounds}> {types.trait(shape)} for {target}"

    def forward(signature: str, arguments: list[rs.Expr]) -> rs.Function:
        name = signature.split()[1].partition("(")[0].partition("<")[0]
        return rs.Function(signature, rs.Block((), call(f"{path}::{name}", receiver(signature), *arguments)))

    items = [forward(signature, []) for signature, _ in _machinery(cx, shape, None)]
    slots = (m for m in symbol.methods if _opens_slot(cx, m) and not m.type_parameters)
    items += [forward(*forwarding_header(cx, slot, shape)) for slot in slots]
    for slot in _static_slots(symbol):
        signature, arguments = forwarding_header(cx, slot, shape)
        items.append(rs.Function(signature, rs.Block((), call(f"P::{cx.names.members[slot]}", *arguments))))
    return Part("impl", header, rs.Group(header, tuple(items)))


def _static_slots(symbol: TypeSymbol) -> list[Method]:
    return [each for each in symbol.methods if each.static and each.virtual]


def _opens_slot(cx: Scope, method: Method) -> bool:
    """It is the first of its overrides. `ToString` is none, since it is `Display`."""
    return method.virtual and not method.static and method.role != "to_string" and cx.hierarchy.origin(method) is method


def provided(cx: Scope, found: Method) -> list[Part]:
    """A method of a base class or an interface, inside its trait."""
    symbol, extension = found.owner, dispatch.extension_of(cx, found)
    container = _extension_header(cx, symbol, extension) if extension else trait_header(cx, symbol)
    name, preamble = cx.names.members[found], signatures.preamble(found)
    declares = cx.hierarchy.origin(found) is found and found.role != "to_string"
    if dispatch.has_own_name(cx, found):
        own = dispatch.own_name(cx, found)
        parts = [Part("fn", own, functions.function(cx, found, own, preamble), container)]
        if declares and not dispatch.is_apart(found):
            parts.append(Part("fn", name, _slot(cx, found), container))
    elif declares and (extension or not dispatch.is_apart(found)):
        parts = [Part("fn", name, functions.function(cx, found, name, preamble), container)]
    else:
        return []
    if extension and dispatch.first_in_extension(cx, found) is found:
        parts.append(_extend_all(cx, symbol, extension))
    return parts


def declare_enum(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    types, name = cx.types, cx.names.types[symbol]
    variants = "".join(
        f"    {cx.names.types[v]}({types.present(types.own_shape(v))}),\n" for v in cx.hierarchy.descendants[symbol]
    )
    head = f"{signatures.preamble(symbol)}#[derive({', '.join(derived_traits.of(cx, symbol))})]\n"
    parts = [Part("enum", name, rs.Verbatim(f"{head}pub enum {name} {{\n{variants}}}"))]
    if "type_name" in cx.facts.traits.needed[symbol]:
        body = rs.Block((), std_traits.each_variant(cx, symbol, lambda variant, _: build.text(variant.name), "_"))
        parts.append(
            Part("fn", "type_name", rs.Function("pub fn type_name(&self) -> &'static str", body), types.impl(symbol))
        )
    return parts + std_traits.implementations(cx, symbol)


def dispatcher(cx: Scope, slot: Method) -> Part:
    """An abstract method of a closed family."""
    header, arguments = forwarding_header(cx, slot, cx.types.own_shape(slot.owner))

    def run(variant: TypeSymbol, inner: rs.Expr) -> rs.Expr:
        found = cx.hierarchy.implementation(variant, slot) or slot
        return dispatch.invoke(cx, behind(inner, cx.types.own_shape(variant)), found, arguments)

    body = rs.Block((), std_traits.each_variant(cx, slot.owner, run, cx.unused("inner")))
    return Part(
        "fn",
        cx.names.members[slot],
        rs.Function(f"{signatures.preamble(slot)}pub {header}", body),
        cx.types.impl(slot.owner),
    )
