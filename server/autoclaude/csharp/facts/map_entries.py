"""The C# ways to get a map's value, adding an empty one if need be. Each is Rust's `entry(key).or_default()`."""

from dataclasses import replace

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.sameness import same_place

_ENTRY = "*$this.entry($key).or_default()"


def with_entries(statements: list[b.Statement]) -> list[b.Statement]:
    found: list[b.Statement] = []
    for statement in statements:
        if found and _merge(found[-1], statement):
            found.pop()
        found.append(_get_or_add(statement) or statement)
    return found


def _merge(test: b.Statement, use: b.Statement) -> bool:
    """`if (!map.ContainsKey(key)) map[key] = new …(); map[key].Add(…);`. It changes the second statement."""
    match test:
        case b.If(b.Unary("!", b.LibraryCall() as lookup), b.Block([b.Evaluate(step)]), None) if (
            lookup.entry.name == "ContainsKey"
        ):
            store, fresh = (step.target, step.value) if isinstance(step, b.Assign) else (step, None)
        case _:
            return False
    if (
        not isinstance(store, b.LibraryCall)
        or not _is_slot(store, lookup)
        or not _is_empty(fresh or store.holes.get("value"))
    ):
        return False
    match use:
        case b.Evaluate(b.LibraryCall({"this": b.LibraryCall() as read} as holes)) if read.entry.kind == "indexer":
            others = (node for name, hole in holes.items() if name != "this" for node in b.walk(hole))
            if _is_slot(read, lookup) and not any(
                isinstance(n, b.Call | b.Invoke) or same_place(n, read.holes["this"]) for n in others
            ):
                holes["this"] = _entry(read, read.entry.result)
                return True
    return False


def _is_slot(store: b.LibraryCall, lookup: b.LibraryCall) -> bool:
    same = all(
        name in lookup.holes and same_place(lookup.holes[name], store.holes.get(name)) for name in ("this", "key")
    )
    return same and store.entry.name in ("this", "Add")


def _is_empty(fresh: b.Expr | None) -> bool:
    made = isinstance(fresh, b.Collection) or (isinstance(fresh, b.LibraryCall) and fresh.entry.kind == "constructor")
    return made and fresh is not None and not b.children(fresh) and bool(fresh.type.arguments)


def _entry(lookup: b.LibraryCall, result: TypeName) -> b.LibraryCall:
    entry = replace(
        lookup.entry,
        kind="indexer",
        parameters=lookup.entry.parameters[:1],
        result=result,
        rust=_ENTRY,
        rust_mut=_ENTRY,
        set=None,
        fallible=None,
        when={},
        mutates=frozenset({"this"}),
        adds=True,
    )
    return replace(lookup, holes={name: lookup.holes[name] for name in ("this", "key")}, entry=entry, variants=())


def _get_or_add(statement: b.Statement) -> b.Statement | None:
    """`if (!map.TryGetValue(key, out var slot)) map[key] = slot = new …();` is Rust's entry."""
    match statement:
        case b.If(b.Unary("!", b.LibraryCall() as lookup), then, None) if lookup.entry.name == "TryGetValue":
            pass
        case _:
            return None
    found = lookup.holes.get("value")
    if not (isinstance(found, b.ByRef) and isinstance(found.target, b.Local) and found.target.declares):
        return None
    slot = found.target
    steps = [s.value if isinstance(s, b.Evaluate) else None for s in then.statements]
    store: b.Expr
    match steps:
        case [b.Assign(b.LibraryCall() as store, b.Assign(local, fresh, False), False)]:
            pass
        case [b.Assign(local, b.Assign(b.LibraryCall() as store, fresh, False), False)]:
            pass
        case [b.Assign(local, fresh, False), b.Assign(b.LibraryCall() as store, kept, False)] if same_place(
            local, kept
        ):
            pass
        case [b.Assign(local, fresh, False), b.LibraryCall() as store] if same_place(local, store.holes.get("value")):
            pass
        case _:
            return None
    if not (_is_empty(fresh) and _is_slot(store, lookup) and same_place(local, slot)):
        return None
    value = replace(_entry(lookup, lookup.entry.parameters[1].type), type=slot.type)
    return b.Declare(slot.variable, value, start=statement.start, end=statement.end)
