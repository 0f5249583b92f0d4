"""Inheritance: which types are related, which methods dispatch together, and what each type becomes."""

from collections import defaultdict
from typing import Literal

from autoclaude.csharp import bound
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.shapes import Group
from autoclaude.csharp.symbols import Field, Method, Program, TypeSymbol

Style = Literal["struct", "trait", "enum", "cases", "exception", "module"]
"""`enum` is a closed family of types, `cases` a C# enum, and `module` a class that only holds static members."""


class Hierarchy:
    def __init__(self, program: Program, created: set[TypeSymbol], choices: Choices) -> None:
        self.types, self.fixed = program.types, choices.fixed
        self.ancestors = {symbol: _ancestors(symbol) for symbol in self.types}
        self.descendants: dict[TypeSymbol, list[TypeSymbol]] = defaultdict(list)
        for symbol in self.types:
            for ancestor in self.ancestors[symbol]:
                self.descendants[ancestor].append(symbol)
        self.variant_of: dict[TypeSymbol, TypeSymbol] = {}
        generics: list[TypeSymbol | Method] = [*self.types, *(m for symbol in self.types for m in symbol.methods)]
        self._bounds = {bound.symbol for each in generics for p in each.type_parameters for bound in p.constraints}
        self.styles = {symbol: self._style(symbol, created, choices) for symbol in self.types}
        self.families = {symbol: Group(symbol.name) for symbol in self.types}
        for symbol in self.types:
            for ancestor in self.ancestors[symbol]:
                if self.styles.get(ancestor) == "trait":
                    self.families[ancestor].join(self.families[symbol])
        self._peers: dict[Method, list[Method]] = {}
        for symbol in self.types:
            for method in symbol.methods:
                for other in filter(None, [method.overrides, *method.implements]):
                    self._link(method, other)

    def peers(self, method: Method) -> list[Method]:
        """The methods that share its signature through overriding and implementing, itself included."""
        return self._peers.get(method) or [method]

    def origin(self, method: Method) -> Method:
        """The declaration that it overrides or implements in the end."""
        while method.overrides is not None:
            method = method.overrides
        return self.origin(method.implements[0]) if method.implements else method

    def implementation(self, symbol: TypeSymbol, method: Method) -> Method | None:
        """What a call of `method` runs on an instance of exactly `symbol`."""
        peers = self.peers(method)
        for owner in [*class_chain(symbol), *self.ancestors[symbol]]:
            found = [peer for peer in peers if peer.owner is owner and peer.body is not None]
            if found:
                return next((peer for peer in found if method in peer.implements), found[0])
        return None

    def concrete(self, symbol: TypeSymbol) -> list[TypeSymbol]:
        return [s for s in [symbol, *self.descendants[symbol]] if not s.abstract and s.kind != "interface"]

    def role(self, symbol: TypeSymbol, role: str) -> Method | None:
        """The nearest method that fulfils a library contract."""
        owners = [*class_chain(symbol), *self.ancestors[symbol]]
        return next((method for owner in owners for method in owner.methods if method.role == role), None)

    def _link(self, first: Method, second: Method) -> None:
        merged = list(dict.fromkeys([*self.peers(second), *self.peers(first)]))
        for method in merged:
            self._peers[method] = merged

    def _style(self, symbol: TypeSymbol, created: set[TypeSymbol], choices: Choices) -> Style:
        if symbol.kind == "enum":
            return "cases"
        top = class_chain(symbol)[-1].base
        if top is not None and top.kind == "exception":
            return "exception"
        fixed = self.fixed.styles.get(symbol)
        if self._is_closed_family(symbol, fixed or choices.for_type(symbol, "polymorphism")):
            self.variant_of.update(dict.fromkeys(self.descendants[symbol], symbol))
            return "enum"
        if fixed is not None:
            return "trait" if fixed == "trait" else "struct"
        has_instances = instance_fields(symbol) or any(not m.static and not m.synthesized for m in symbol.methods)
        alone = not (symbol.base or symbol.interfaces or self.descendants[symbol])
        plain = symbol.kind == "class" and not symbol.record and symbol not in created
        if symbol.static or (plain and alone and not has_instances and any(m.static for m in symbol.methods)):
            return "module"
        return "trait" if symbol.kind == "interface" or symbol.abstract or self.descendants[symbol] else "struct"

    def _is_closed_family(self, symbol: TypeSymbol, wanted: str | None) -> bool:
        variants = self.descendants[symbol]
        methods = [m for m in symbol.methods if not m.static and m.kind != "constructor"]
        possible = (
            (symbol.abstract or symbol.kind == "interface")
            and bool(variants)
            and not (symbol.base or symbol.interfaces or symbol.type_parameters or instance_fields(symbol))
            and not any(
                self.descendants[v] or v.type_parameters or v.abstract or v in self.variant_of for v in variants
            )
            and all(v.kind != "interface" for v in variants)
            and not any(m.static and m.virtual for m in symbol.methods)
            and not any(m.body is not None for m in methods)
            and not any(m.kind == "constructor" and not m.synthesized for m in symbol.methods)
        )
        if wanted is not None:
            return possible and wanted == "enum"
        if symbol in self._bounds and not any(m.type_parameters for m in methods):
            return False  # Only a trait can bound a type parameter.
        return possible and (not methods or any(m.type_parameters for m in methods) or all(v.record for v in variants))


def base_class(symbol: TypeSymbol) -> TypeSymbol | None:
    return symbol.base.symbol if symbol.base is not None and symbol.kind == "class" else None


def class_chain(symbol: TypeSymbol) -> list[TypeSymbol]:
    """The type, then its base classes."""
    chain = [symbol]
    while (base := base_class(chain[-1])) is not None and base not in chain:
        chain.append(base)
    return chain


def compared_type(method: Method) -> TypeSymbol | None:
    """For an `Equals(object)` or `CompareTo(object)` that is Rust's comparison: the type that it takes there."""
    found = None
    current: Method | None = method
    while current is not None:
        if current.role in ("equals", "compare_to") and current.parameters[0].type.kind == "object":
            found = current.owner
        current = current.overrides
    return found


def instance_fields(symbol: TypeSymbol) -> list[Field]:
    return [field for field in symbol.fields if not field.static and field.constant is None]


def created_types(nodes: list[bound.Node]) -> set[TypeSymbol]:
    return {node.constructor.owner for node in nodes if isinstance(node, bound.New)}


def _ancestors(symbol: TypeSymbol) -> list[TypeSymbol]:
    found = [symbol]
    for current in found:
        for parent in [current.base, *current.interfaces]:
            if parent is not None and parent.symbol is not None and parent.symbol not in found:
                found.append(parent.symbol)
    return found[1:]
