"""Declares interfaces of the library in the workspace, where its classes are held as them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from autoclaude.csharp.binder import signatures, typenames
from autoclaude.csharp.binder.registry import Details, Property, Registry, Scope
from autoclaude.csharp.symbols import Declaration, Method, TypeParameter, TypeSymbol, Variable
from autoclaude.csharp.types import VOID, Type
from autoclaude.syntax.parsing import Parsed

# Each member is its type, its name, and then the type and name of each parameter.
_MEMBERS: Mapping[str, tuple[str, ...]] = {
    "IDisposable": ("void Dispose",),
    "IAsyncDisposable": ("ValueTask DisposeAsync",),
    "ICloneable": ("object Clone",),
    "IFormattable": ("string ToString string? format IFormatProvider? formatProvider",),
    "INotifyPropertyChanged": ("event PropertyChangedEventHandler? PropertyChanged",),
    "IObserver<T>": ("void OnNext T value", "void OnError Exception error", "void OnCompleted"),
    "IObservable<T>": ("IDisposable Subscribe IObserver<T> observer",),
    "IProgress<T>": ("void Report T value",),
}


def declare(registry: Registry, files: Mapping[str, Parsed]) -> None:
    """Each belongs to the member of the first type that lists it. Call it before any name is resolved."""
    declared = [found for written in _MEMBERS if (found := _declare_type(registry, files, written))]
    for interface, scope, members in declared:
        for member in members:
            _declare_member(interface, scope, member.split())


def _declare_type(
    registry: Registry, files: Mapping[str, Parsed], written: str
) -> tuple[TypeSymbol, Scope, tuple[str, ...]] | None:
    name, *variables = re.findall(r"\w+", written)
    if name in registry.mapped or (name, len(variables)) in registry.by_simple_name:
        return None
    holders = [holder for parsed in files.values() for holder in _holders(parsed, name)]
    listers = {holder.parent for holder in holders if holder.type == "base_list"}
    hosts = [
        (symbol, scope)
        for symbol, details in registry.details.items()
        for node, scope in details.parts
        if node in listers
    ]
    is_value = any(holder.type not in ("base_list", "explicit_interface_specifier") for holder in holders)
    if not hosts or not (is_value or any(host.kind == "interface" for host, _ in hosts)):
        return None
    parameters = [TypeParameter(each) for each in variables]
    interface = TypeSymbol(name=name, kind="interface", full_name=f"System.{name}", type_parameters=parameters)
    _place(interface, hosts[0][0])
    registry.details[interface] = Details(has_header=True)
    registry.stand_ins[name] = interface
    return interface, hosts[0][1].with_parameters(parameters), _MEMBERS[written]


def _declare_member(interface: TypeSymbol, scope: Scope, words: list[str]) -> None:
    def add_method(name: str) -> Method:
        method = Method(name=name, owner=interface, virtual=True)
        _place(method, interface)
        interface.methods.append(method)
        return method

    details = scope.registry.details[interface]
    if words[0] == "event":
        event = Property(words[2], interface, _type(scope, words[1]), {"public"}, event=True)
        event.getter, event.setter = add_method(event.name), add_method(event.name)
        signatures.shape_accessor(event.getter, event, "add")
        signatures.shape_accessor(event.setter, event, "remove")
        details.add(event.name, event)
        return
    method = add_method(words[1])
    method.result = _type(scope, words[0])
    method.parameters = [
        Variable(name=name, type=_type(scope, written), kind="parameter")
        for written, name in zip(words[2::2], words[3::2], strict=True)
    ]
    details.add(method.name, method)


def _type(scope: Scope, written: str) -> Type:
    name, *arguments = re.findall(r"\w+", written)
    found = VOID if name == "void" else typenames.simple(scope, name, tuple(_type(scope, each) for each in arguments))
    if not isinstance(found, Type):
        return Type("unknown", name)
    return typenames.optional(scope, found) if written.endswith("?") else found


def _place(declaration: Declaration, host: Declaration) -> None:
    declaration.access, declaration.path, declaration.member = "public", host.path, host.member
    declaration.start, declaration.end = host.start, host.end


def _holders(parsed: Parsed, name: str) -> Iterator[Node]:
    """The syntax around each mention."""
    for found in re.finditer(name.encode(), parsed.source):
        node = parsed.root.named_descendant_for_byte_range(*found.span())
        holder = node.parent if node and node.type == "identifier" and parsed.text(node).lstrip("@") == name else None
        while holder and holder.type in ("qualified_name", "alias_qualified_name", "generic_name"):
            holder = holder.parent
        if holder:
            yield holder
