"""Declares `IDisposable` as an interface of the workspace, where its classes are held as one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from autoclaude.csharp.binder.registry import Details, Registry
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.syntax.parsing import Parsed

_NAME = "IDisposable"


def declare(registry: Registry, files: Mapping[str, Parsed]) -> None:
    """It belongs to the member of the first type that lists it. Call it before any name is resolved."""
    holders = [holder for parsed in files.values() for holder in _holders(parsed)]
    listers = {holder.parent for holder in holders if holder.type == "base_list"}
    hosts = [
        symbol for symbol, details in registry.details.items() if any(node in listers for node, _ in details.parts)
    ]
    is_value = any(holder.type not in ("base_list", "explicit_interface_specifier") for holder in holders)
    if not hosts or not (is_value or any(host.kind == "interface" for host in hosts)):
        return
    interface = TypeSymbol(name=_NAME, kind="interface", full_name=f"System.{_NAME}")
    dispose = Method(name="Dispose", owner=interface, virtual=True)
    for declaration in (interface, dispose):
        declaration.access, declaration.path, declaration.member = "public", hosts[0].path, hosts[0].member
        declaration.start, declaration.end = hosts[0].start, hosts[0].end
    interface.methods.append(dispose)
    registry.details[interface] = Details(has_header=True, members={dispose.name: [dispose]})
    registry.stand_ins[_NAME] = interface


def _holders(parsed: Parsed) -> Iterator[Node]:
    """The syntax around each mention."""
    for found in re.finditer(rf"\b{_NAME}\b".encode(), parsed.source):
        node = parsed.root.named_descendant_for_byte_range(*found.span())
        holder = node.parent if node and node.type == "identifier" else None
        while holder and holder.type in ("qualified_name", "alias_qualified_name"):
            holder = holder.parent
        if holder:
            yield holder
