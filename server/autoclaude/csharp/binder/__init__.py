"""Binds parsed C#: gives every name its declaration and every expression its type."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping
from dataclasses import replace

from autoclaude.csharp.binder import (
    bodies,
    declarations,
    enumerators,
    held_collections,
    inheritance,
    interfaces,
    remarks,
    signatures,
    typenames,
)
from autoclaude.csharp.binder.catalog import library_index
from autoclaude.csharp.binder.registry import Registry, Source, TaughtResult
from autoclaude.csharp.binder.shapes import ancestry
from autoclaude.csharp.bound import Block
from autoclaude.csharp.symbols import Method, Program
from autoclaude.stopping import checkpoint
from autoclaude.syntax.limits import MAX_DEPTH
from autoclaude.syntax.parsing import Parsed

_FRAMES_PER_LEVEL = 12


def bind(
    files: Mapping[str, Parsed],
    mapped: Collection[str] = (),
    taught: TaughtResult | None = None,
    only: Collection[str] | None = None,
) -> Program:
    """Never raises: what cannot be bound is an `Unknown`. `mapped` names the types that the user mapped to Rust.

    With `only`, the types that have no part in one of those files get no bodies.
    """
    return Binding(files, mapped, taught, only).program


class Binding:
    """A bound program, with the tables that it takes to bind one of its bodies again."""

    def __init__(
        self,
        files: Mapping[str, Parsed],
        mapped: Collection[str],
        taught: TaughtResult | None,
        only: Collection[str] | None = None,
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))
        self._registry = Registry(library_index(), mapped, taught)
        self.program = _bind(self._registry, files, files if only is None else only)

    def bind_again(self, method: Method, parsed: Parsed, taught: TaughtResult | None) -> Block | None:
        """The body in a new version of the file, at the method's place. The method keeps the body that it has.

        None if the method is not there, or if binding its body could change a declaration.
        """
        registry, old = self._registry, self._registry.declared_at[method]
        node = parsed.root.descendant_for_byte_range(method.start, method.end)
        if node is None or (node.type, node.byte_range) != (old.node.type, (method.start, method.end)):
            return None
        written, body, chain, is_iterator = signatures.body_of(node), method.body, method.chain, method.is_iterator
        if written is None or body is None or written.start_byte != body.start or method in registry.backing:
            return None
        sizes = [(table, len(table)) for table in (registry.declared_at, registry.defaults)]
        registry.taught_result, registry.claimed[method.path] = taught, set()
        bodies.bind_method(registry, method, Source(node, replace(old.scope, parsed=parsed)))
        new, method.body, method.chain = method.body, body, chain
        # Its local functions are of no use to anything else, and would keep the tree alive.
        for table, size in sizes:
            while len(table) > size:
                table.popitem()
        return new if method.is_iterator == is_iterator else None


def _bind(registry: Registry, files: Mapping[str, Parsed], wanted: Collection[str]) -> Program:
    declarations.declare_types(registry, files)
    interfaces.declare(registry, files)
    for symbol in registry.details:
        typenames.resolve_header(registry, symbol)
    # Bases first: a record does not redeclare what it inherits, and an override needs its original.
    ordered = sorted(registry.details, key=lambda symbol: len(ancestry(symbol.type)))
    for symbol in ordered:
        signatures.declare_members(registry, symbol)
    inheritance.link(registry, ordered)
    for symbol in ordered:
        enumerators.hide_own_types(registry, symbol)
    for symbol, details in list(registry.details.items()):
        checkpoint()
        if not details.parts or any(scope.path in wanted for _, scope in details.parts):
            bodies.bind_type(registry, symbol)
    for symbol in held_collections.settle(registry):
        bodies.bind_type_again(registry, symbol)
    remarks.gather_strays(registry)
    return Program(list(registry.details))
