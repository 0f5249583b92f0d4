"""Turns the real signatures into constraints on the analyses."""

from collections.abc import Container, Iterator

from autoclaude.csharp.facts.fixed import Fixed, Slot
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust.declarations import RustType
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.counterparts import Access, Counterparts
from autoclaude.translate.ported.inputs import RealType
from autoclaude.translate.ported.parameters import Callee, key

_ORDERED = {"HashMap": False, "HashSet": False, "IndexMap": True, "IndexSet": True}


def constraints(found: Counterparts, pinned_shared: Container[str]) -> Fixed:
    fixed = Fixed()
    for method, callee in found.callees.items():
        _function(fixed, method, callee)
    for field, access in found.fields.items():
        _field(fixed, field, access)
    counted = {forms.core(part).path for part in _types(found) if part.name == "Rc"}
    for symbol in _held_by_value(found):
        if symbol not in found.links and symbol.full_name not in pinned_shared:
            fixed.shared[symbol] = False
    for symbol, link in found.links.items():
        data, trait = found.data(symbol), found.trait(symbol)
        members = [member.declared for real in (data, trait) if real for member in real.members]
        changes = any(member.receiver and member.receiver.name == "&mut" for member in members)
        has_cells = any(member.kind == "field" and member.type.name in forms.CELLS for member in members)
        if found.definition(symbol) in counted and not changes:
            fixed.shared[symbol] = True
        elif (data or trait) and not has_cells and not (link.is_ours and symbol.full_name in pinned_shared):
            fixed.shared[symbol] = False
        if data and symbol.kind in ("struct", "enum"):
            fixed.copy[symbol] = data.has("Copy")
        if data and symbol.kind == "enum":
            fixed.flags[symbol] = data.declared.kind != "enum"
        elif (data or trait) and not link.is_ours:
            fixed.styles[symbol] = "trait" if trait else "enum" if data and _is_family(data) else "struct"
    return fixed


def _held_by_value(found: Counterparts) -> Iterator[TypeSymbol]:
    """The classes that a person's struct holds, or their function gives, just as they are."""
    pairs = [(field.type, access.stored.type) for field, access in found.fields.items() if access.stored]
    pairs += [(method.result, forms.success(callee.item.type)) for method, callee in found.callees.items()]
    for csharp, rust in pairs:
        rust = rust.inside("Option") or rust
        if csharp.symbol is not None and key(csharp.name) == key(rust.name):
            yield csharp.symbol


def _is_family(real: RealType) -> bool:
    """An enum that holds a struct for each subtype, as ours would."""
    variants = real.declared.variants
    return bool(variants) and all([slot.type.name for slot in each.fields] == [each.name] for each in variants)


def _types(found: Counterparts) -> Iterator[RustType]:
    items = [callee.item for callee in found.callees.values()]
    items += [access.stored for access in found.fields.values() if access.stored]
    for item in items:
        for type_ in (item.type, *(slot.type for slot in item.declared.slots)):
            yield from type_.parts()


def _function(fixed: Fixed, method: Method, callee: Callee) -> None:
    declared = callee.item.declared
    for parameter, slot in callee.slots.items():
        type_ = slot.type.inside("Option") or slot.type
        is_exact = parameter.modifier in ("ref", "out") and slot.type.name == "&mut"
        _value(fixed, parameter, slot.type.arguments[0] if is_exact else slot.type)
        fixed.modes[parameter] = "mut" if type_.name == "&mut" else "ref" if _is_lent(type_) else "own"
    receiver = callee.this.type if callee.this else declared.receiver
    if receiver is not None and callee.receiver is not None:
        fixed.modes[callee.receiver] = "mut" if receiver.name == "&mut" else "ref" if receiver.name == "&" else "own"
    elif receiver is not None and receiver.is_reference:
        fixed.changes_receiver[method] = receiver.name == "&mut"
    elif declared.kind == "field":
        fixed.changes_receiver[method] = method.kind == "setter"
    fixed.fallible[method] = declared.type.name == "Result" and not gives_outs(method, callee)
    if method.result.kind != "void" and not gives_outs(method, callee):
        _value(fixed, method, forms.success(declared.type))


def gives_outs(method: Method, callee: Callee) -> bool:
    """A `bool TryX(out T)` that became a function with an `Option<T>` or a `Result<T, _>`."""
    dropped = any(parameter.modifier == "out" and parameter not in callee.slots for parameter in method.parameters)
    return dropped and method.result.name == "bool" and callee.item.type.name in ("Option", "Result")


def _is_lent(type_: RustType) -> bool:
    return type_.name == "&" or forms.bound(type_, "AsRef", "Borrow") is not None


def _field(fixed: Fixed, field: Field, access: Access) -> None:
    item = access.stored or access.getter or access.changer
    if item is None:
        return
    type_ = forms.success(item.type) if item.declared.kind == "fn" else item.type
    type_ = type_.inside("LazyLock", "Lazy") or type_
    if not field.static or item.declared.kind != "fn":
        fixed.cells[field] = type_.name in forms.CELLS
    _value(fixed, field, type_.inside(*forms.CELLS) or type_)


def _value(fixed: Fixed, slot: Slot, type_: RustType) -> None:
    type_ = type_.inside("&", "&mut") or type_
    if type_.name != "impl":
        fixed.optional[slot] = type_.name == "Option"
    if forms.is_integer(type_):
        fixed.integers[slot] = type_.name
    if all(part.name not in ("Rc", "Arc") for part in type_.parts()):
        fixed.plain.add(slot)
    if (ordered := _ORDERED.get(forms.core(type_).name)) is not None:
        fixed.ordered[slot] = ordered


def given_names(found: Counterparts) -> dict[TypeSymbol | Field | Method, str]:
    names: dict[TypeSymbol | Field | Method, str] = {field: variant.name for field, variant in found.cases.items()}
    names |= {method: callee.item.name for method, callee in found.callees.items()}
    names |= {field: access.stored.name for field, access in found.fields.items() if access.stored}
    return names | {symbol: path[-1] for symbol in found.links if (path := found.definition(symbol))}
