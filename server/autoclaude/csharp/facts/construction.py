"""Which fields each way of making an object leaves unset."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.outline import Outline, targets
from autoclaude.csharp.symbols import Field, Method, TypeSymbol


def constructors(symbol: TypeSymbol) -> list[Method]:
    return [method for method in symbol.methods if method.kind == "constructor"]


def chained_constructor(constructor: Method) -> Method | None:
    """The target of `this(...)`."""
    chain = constructor.chain
    return chain.method if isinstance(chain, b.Call) and chain.method.owner is constructor.owner else None


def always_set(constructor: Method) -> set[Field]:
    chained = chained_constructor(constructor)
    return _set_by(constructor.body) | (always_set(chained) if chained and chained is not constructor else set())


def set_by_initializers(field: Field, outline: Outline) -> bool:
    """No constructor sets it, but every `new` does."""
    own = constructors(field.owner)
    sites = [site for c in own for site in outline.calls[c] if isinstance(site, b.New)]
    stored = all(any(store.field is field for store in site.stores) for site in sites)
    return bool(sites) and stored and not any(field in always_set(c) for c in own)


def unset_fields(symbol: TypeSymbol, outline: Outline) -> list[Field]:
    unset: set[Field] = set()
    own = constructors(symbol)
    for constructor in own:
        sites = outline.calls[constructor]
        if not sites and constructor.synthesized and len(own) > 1:
            continue
        missing = set(instance_fields(symbol)) - always_set(constructor)
        made = [s for s in sites if isinstance(s, b.New) or symbol in class_chain(outline.homes[s].owner)[1:]]
        if not sites:
            unset |= missing
        for site in made:
            stores = site.stores if isinstance(site, b.New) else []
            unset |= missing - {store.field for store in stores}
    return [field for field in instance_fields(symbol) if field in unset]


def _set_by(block: b.Block | None) -> set[Field]:
    found: set[Field] = set()
    for statement in code_of(block):
        match statement:
            case b.Evaluate(b.Assign(compound=False) as assignment):
                value: b.Expr = assignment
                while isinstance(value, b.Assign):
                    stores = targets(value.target)
                    found |= {t.field for t in stores if isinstance(t, b.FieldRef) and isinstance(t.receiver, b.This)}
                    value = value.value
            case b.If(_, then, otherwise):
                found |= _set_by(then) & _set_by(otherwise)
            case b.Block():
                found |= _set_by(statement)
    return found
