"""Which fields each way of making an object leaves unset."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.outline import Outline, targets
from autoclaude.csharp.reachability import never_completes
from autoclaude.csharp.symbols import Field, Method, TypeSymbol


def constructors(symbol: TypeSymbol) -> list[Method]:
    return [method for method in symbol.methods if method.kind == "constructor"]


def chained_constructor(constructor: Method) -> Method | None:
    """The target of `this(...)`."""
    chain = constructor.chain
    return chain.method if isinstance(chain, b.Call) and chain.method.owner is constructor.owner else None


def is_initializer(step: b.Statement) -> bool:
    """It stands in a field's declaration, and not in the constructor that runs it."""
    match step:
        case b.Evaluate(b.Assign(b.FieldRef(b.This(), field), value)):
            return field.kind == "captured" or field.start <= value.start < field.end
    return False


def phases(constructor: Method) -> tuple[list[b.Statement], list[b.Statement]]:
    """The statements that only touch its own fields, and the rest, which need the object to exist."""
    steps = constructor.body.statements if constructor.body else []
    if chained_constructor(constructor) is not None:
        return [], steps if code_of(constructor.body) else []
    split = next((at for at, step in enumerate(steps) if _needs_object(step, constructor.owner)), len(steps))
    return steps[:split], steps[split:]


def _needs_object(node: b.Node, owner: TypeSymbol, in_function: bool = False) -> bool:
    match node:
        case b.FieldRef(b.This(), field) if field.owner is owner and not in_function:
            return False
        case b.This():
            return True
        case b.Return() if not in_function:
            return True
        case b.Call(_, method) if method.kind == "local" and method.body is not None and not in_function:
            return _needs_object(method.body, owner, in_function=True) or any(
                _needs_object(c, owner) for c in b.children(node)
            )
    inner = in_function or isinstance(node, b.Lambda | b.LocalFunction)
    return any(_needs_object(child, owner, inner) for child in b.children(node))


def always_set(constructor: Method, early: bool = False) -> set[Field]:
    """`early` counts only what is set before the object must exist."""
    chained = chained_constructor(constructor)
    own = _set_by(b.Block(phases(constructor)[0]) if early else constructor.body)
    return own | (always_set(chained, early) if chained and chained is not constructor else set())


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


def stored_in(constructor: Method, position: int) -> list[Field]:
    """The fields that keep one of its parameters as it is."""
    stores = (node for node in b.walk(constructor.body or b.Block([])) if isinstance(node, b.Assign))
    given = (s for s in stores if isinstance(s.value, b.Local) and s.value.variable is constructor.parameters[position])
    return [store.target.field for store in given if isinstance(store.target, b.FieldRef)]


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
                branches = [_set_by(branch) for branch in (then, otherwise) if not never_completes(branch)]
                found |= set.intersection(*branches) if branches else set()
            case b.Block():
                found |= _set_by(statement)
    return found
