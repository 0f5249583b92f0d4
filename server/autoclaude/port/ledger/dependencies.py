"""Which members each member uses. It takes a binding, so the answer is kept until the C# changes."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import metadata

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol
from autoclaude.csharp.types import Type
from autoclaude.errors import AutoClaudeError
from autoclaude.interpreter import heavy
from autoclaude.port.codebase import Codebase, Source, keys_of
from autoclaude.port.placement import MemberKey
from autoclaude.project.files import inside, read_json_object, write_atomically

Graph = Mapping[MemberKey, Sequence[MemberKey]]
_CACHE = "cache/dependencies.json"


def dependencies(codebase: Codebase) -> Graph:
    """Has every member, in the order of the modules and their files."""
    sources, project = codebase.all_sources(), codebase.project
    keys, digest = keys_of(sources), _digest(codebase, sources)
    cache = inside(project.folder, _CACHE) if project.exists else None
    with suppress(AutoClaudeError, LookupError, TypeError, ValueError):
        if cache and (kept := read_json_object(cache))["digest"] == digest:
            return {key: [keys[at] for at in used] for key, used in zip(keys, kept["uses"], strict=True)}
    found, positions = _bound(sources), {key: at for at, key in enumerate(keys)}
    uses = [sorted(positions[other] for other in found[key] - {key} if other in positions) for key in keys]
    with suppress(AutoClaudeError):
        if cache:
            write_atomically(cache, json.dumps({"digest": digest, "uses": uses}))
    return {key: [keys[at] for at in used] for key, used in zip(keys, uses, strict=True)}


def _digest(codebase: Codebase, sources: Sequence[Source]) -> str:
    defines = [sorted(module.defines) for module in codebase.modules]
    digest = hashlib.sha256(repr((metadata.version("autoclaude-memory"), defines)).encode())
    for source in sources:
        digest.update(f"\0{source.key}\0".encode(errors="replace") + source.parsed.source)
    return digest.hexdigest()


@heavy
def _bound(sources: Sequence[Source]) -> dict[MemberKey, set[MemberKey]]:
    found: dict[MemberKey, set[MemberKey]] = defaultdict(set)
    for source in sources:
        for member in source.members:
            found[source.key, member.name].add((source.key, member.type_name))
    for symbol in bind({source.key: source.parsed for source in sources}).types:
        for declaration in (symbol, *symbol.fields, *symbol.methods):
            if declaration.member:
                used = {(each.path, each.member.name) for each in _used_by(declaration) if each and each.member}
                found[declaration.path, declaration.member.name] |= used
    return found


def _used_by(declaration: Declaration) -> Iterator[Declaration | None]:
    roots: list[b.Node | None] = []
    types: set[Type | None] = set()
    if isinstance(declaration, TypeSymbol):
        types.update((declaration.base, *declaration.interfaces))
    elif isinstance(declaration, Field):
        yield declaration.owner
        types.add(declaration.type)
        roots.append(declaration.initializer)
    elif isinstance(declaration, Method):
        yield from (declaration.owner, declaration.overrides, *declaration.implements)
        types.update((declaration.result, *(parameter.type for parameter in declaration.parameters)))
        roots += [declaration.chain, declaration.body]
    for node in (node for root in roots if root for node in b.walk(root)):
        if isinstance(node, b.Expr):
            types.add(node.type)
        if isinstance(node, b.Call):
            yield node.method
        elif isinstance(node, b.New):
            yield node.constructor
        elif isinstance(node, b.FieldRef | b.Store):
            yield node.field
        elif isinstance(node, b.OfType | b.Catch):
            types.add(node.variable.type)
    pending = [each for each in types if each]
    for each in pending:
        yield each.symbol
        pending += each.arguments
