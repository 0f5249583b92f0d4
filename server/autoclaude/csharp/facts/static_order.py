"""Decides whether a class's static fields can each be made on first use, or must be made together and in order."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.changes import changed_places, root_of
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.symbols import Field, Method, Program, TypeSymbol


def order_static_initializers(program: Program) -> None:
    bodies = (m.body for s in program.types for m in s.methods if m.body and m.kind != "static_constructor")
    changed = {field for body in bodies for node in b.walk(body) for field in _statics_changed_by(node)}
    for symbol in program.types:
        constructor = next((m for m in symbol.methods if m.kind == "static_constructor"), None)
        fields = [f for f in symbol.fields if f.static and f.constant is None and f.initializer is not None]
        values = [*(field.initializer for field in fields), constructor.body if constructor else None]
        early = _read_too_early(fields)
        if (early or any(_depends_on_time(each, changed) for each in values if each)) and not symbol.type_parameters:
            moved = [field for field in fields if field in early or not _is_constant(field)]
            _move_into_constructor(symbol, constructor, moved)
        elif constructor is not None:
            _fold_into_initializers(symbol, constructor)


def _is_constant(field: Field) -> bool:
    return field.initializer is not None and fold(field.initializer) is not None


def _read_too_early(fields: list[Field]) -> set[Field]:
    """The numbers that an initialiser above their own reads, and so finds zero. Parts have no order among them."""
    found = set()
    for at, field in enumerate(fields):
        nodes = b.walk(field.initializer, into_functions=False) if field.initializer else ()
        read = (node.field for node in nodes if isinstance(node, b.FieldRef) and node.field in fields[at + 1 :])
        found |= {each for each in read if each.path == field.path}
    return {field for field in found if field.type.kind == "primitive"}


def _statics_changed_by(node: b.Node) -> list[Field]:
    return [root for root in map(root_of, changed_places(node)) if isinstance(root, Field) and root.static]


def _depends_on_time(code: b.Node, changed: set[Field]) -> bool:
    """It prints, or it uses a static field that changes, itself or through the functions that it calls."""
    pending, seen = [code], set[Method]()
    while pending:
        for node in b.walk(pending.pop(), into_functions=False):
            prints = isinstance(node, b.LibraryCall) and node.entry.owner.name == "Console"
            counts = isinstance(node, b.Assign) and node.compound and bool(_statics_changed_by(node))
            if prints or counts or (isinstance(node, b.FieldRef) and node.field in changed):
                return True
            if isinstance(node, b.Call | b.New) and (method := callee(node)) not in seen:
                seen.add(method)
                pending += filter(None, [method.chain, method.body])
    return False


def _move_into_constructor(symbol: TypeSymbol, constructor: Method | None, fields: list[Field]) -> None:
    steps: list[b.Statement] = []
    for field in fields:
        if field.initializer is not None:
            target = b.FieldRef(None, field, type=field.type, start=field.start, end=field.end)
            store: b.Expr = b.Assign(target, field.initializer, type=field.type, start=field.start, end=field.end)
            store = store if field.path == (constructor or fields[0]).path else b.without_places(store)
            steps.append(b.Evaluate(store, start=store.start, end=store.end))
            field.initializer = None
    if constructor is not None and constructor.body is not None:
        constructor.body.statements[:0] = steps
    elif steps:
        made = Method(name=symbol.name, owner=symbol, kind="static_constructor", static=True, synthesized=True)
        made.path, made.member, made.body = fields[0].path, fields[0].member, b.Block(steps)
        symbol.methods.append(made)


def _fold_into_initializers(symbol: TypeSymbol, constructor: Method) -> None:
    """One that only gives fields their first values needs no function."""
    values = {}
    for statement in constructor.body.statements if constructor.body else ():
        match statement:
            case b.Evaluate(b.Assign(b.FieldRef(None, field), value, False)) if field.owner is symbol:
                if field.initializer is not None or field in values:
                    return
                values[field] = value
            case b.Comment():
                pass
            case _:
                return
    for field, value in values.items():
        field.initializer = value if field.path == constructor.path else b.without_places(value)
    symbol.methods.remove(constructor)
