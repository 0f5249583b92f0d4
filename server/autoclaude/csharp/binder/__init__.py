"""Binds parsed C#: gives every name its declaration and every expression its type."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping

from autoclaude.csharp.binder import (
    bodies,
    declarations,
    held_collections,
    inheritance,
    interfaces,
    remarks,
    signatures,
    typenames,
)
from autoclaude.csharp.binder.catalog import library_index
from autoclaude.csharp.binder.registry import Registry, TaughtResult
from autoclaude.csharp.binder.shapes import ancestry
from autoclaude.csharp.symbols import Program
from autoclaude.syntax.limits import MAX_DEPTH
from autoclaude.syntax.parsing import Parsed

_FRAMES_PER_LEVEL = 12


def bind(files: Mapping[str, Parsed], mapped: Collection[str] = (), taught: TaughtResult | None = None) -> Program:
    """Never raises: what cannot be bound is an `Unknown`. `mapped` names the types that the user mapped to Rust."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))
    registry = Registry(library_index(), mapped, taught)
    program = _bind(registry, files)
    if not registry.has_collection_mismatch or not (classes := held_collections.agreed_classes(registry)):
        return program
    registry = Registry(library_index(), mapped, taught)
    registry.collection_classes = classes
    return _bind(registry, files)


def _bind(registry: Registry, files: Mapping[str, Parsed]) -> Program:
    declarations.declare_types(registry, files)
    interfaces.declare(registry, files)
    for symbol in registry.details:
        typenames.resolve_header(registry, symbol)
    # Bases first: a record does not redeclare what it inherits, and an override needs its original.
    ordered = sorted(registry.details, key=lambda symbol: len(ancestry(symbol.type)))
    for symbol in ordered:
        signatures.declare_members(registry, symbol)
    inheritance.link(registry, ordered)
    for symbol in registry.details:
        bodies.bind_type(registry, symbol)
    remarks.gather_strays(registry)
    return Program(list(registry.details))
