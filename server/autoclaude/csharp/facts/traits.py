"""Finds the uses that need a trait, a cast, or an enum whose values need not be cases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from autoclaude.catalogue.model import Entry
from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.places import generic_of, site_of
from autoclaude.csharp.facts.requirements import Requirements, Scope
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.symbols import Method, TypeSymbol
from autoclaude.csharp.types import CHAR, Type

_OF_INTRINSIC = {"equals": "PartialEq", "compare_to": "PartialOrd", "hash_code": "Hash"}
_HOLDS_CODE = ("IEnumerator", "Task", "IOrderedEnumerable", "IAsyncEnumerable", "IAsyncEnumerator")
_OF_CONSTRAINT = {"IComparable": "PartialOrd", "IEquatable": "PartialEq"}


class Traits(Requirements):
    def __init__(self, flow: Flow) -> None:
        super().__init__(flow)
        self.casts: dict[TypeSymbol, dict[TypeSymbol, None]] = defaultdict(dict)
        """For each polymorphic type, the types that its values are cast to."""
        self.viewed: set[TypeSymbol] = set()
        """The shared families that are cast from a plain `&self` too."""
        self.open_enums = {s for s in self.hierarchy.types if any(name == "Flags" for name, _ in s.attributes)}
        """Those whose values need not be cases."""
        removals = (n for n in flow.outline.everything() if isinstance(n, b.Binary) and n.operator == "-")
        self._unsubscribes = any(node.type.kind == "delegate" for node in removals)
        self.minds_nan = any(map(_expects_nan, flow.outline.everything()))
        """It expects NaN, which `Equals` finds equal to itself and Rust does not."""
        self._objects: dict[str, Shape] = {}
        self._boxed_arguments: list[Shape] = []
        self.entries: dict[b.LibraryCall, Entry] = {}
        for symbol in self.hierarchy.types:
            self._declaration(symbol)
        self._object_casts: list[Shape] = []
        self.open_enums.update(symbol for symbol in flow.defaulted if 0 not in _values(symbol))
        for method, nodes in flow.outline.nodes.items():
            with blaming(method):
                self._constraints(method)
                for shape in (self.places.of(method), *map(self.places.of, method.parameters)):
                    self._well_formed(shape, method)
                for node in nodes:
                    self._node(node, method)
                    self._enum_use(node)
        flags = self.hierarchy.fixed.flags
        self.open_enums = {symbol for symbol in (*self.open_enums, *flags) if flags.get(symbol, True)}
        for shape, scope in flow.defaults.zeroed:
            self.require(shape, "Default", scope)
        for target in self._object_casts:
            if target.category == "sequence" and target.arguments[0].type.kind == "object":
                for _, item in self.boxed_sequences(target):
                    self._box(item, self.hierarchy.types[0])
        self._box_arguments()
        for target in self._object_casts:
            for form in self.boxed_forms(target):
                self._cast(form, target, self.hierarchy.types[0])

    def take_in(self, nodes: Iterable[b.Node]) -> None:
        """New nodes that ask nothing of the workspace's types."""
        for node in nodes:
            self._node(node, self.flow.outline.homes[node])

    def give_up_debug(self) -> None:
        """A type that has turned out to be shared has no `Debug` after all."""
        for node in [
            node for node, entry in self.entries.items() if any("Debug" in each for each in entry.when.values())
        ]:
            self._library_call(node, self.flow.outline.homes[node])

    def is_viewed(self, trait: Shape) -> bool:
        return any(self.hierarchy.families[symbol].root is trait.group for symbol in self.viewed)

    def boxed_forms(self, target: Shape) -> list[Shape]:
        """The types that are made into objects anywhere, and that may turn out to be the target."""
        wanted = target.type.symbol
        if wanted is None or target.arguments:
            return []
        related = self._may_be(wanted)
        return [shape for shape in self._objects.values() if shape.type.symbol in related]

    def boxed_sequences(self, target: Shape) -> list[tuple[Shape, Shape]]:
        """The same for an `IEnumerable<T>`: each type, with its items."""
        wanted, found = target.arguments[0].type, []
        for form in self._objects.values():
            item = self._item_of(form)
            if item is None or any(part.type.kind == "parameter" for part in form.parts()):
                continue
            is_base = item.type.symbol is not None and wanted.symbol in self.hierarchy.ancestors[item.type.symbol]
            varies = not is_value_type(item.type) and (is_base or wanted.kind == "object")
            if item.type == wanted or varies or target.type.written == "IEnumerable":
                found.append((form, item))
        return found

    def _item_of(self, collection: Shape) -> Shape | None:
        if collection.type.symbol is not None:
            role = self.hierarchy.role(collection.type.symbol, "get_enumerator")
            items = self.places.of(role).instantiate(site_of(collection)).arguments if role else ()
            return items[0] if items else None
        if collection.type.kind == "string":
            return self.places.fresh(CHAR)
        is_enumerable = collection.arguments and collection.library and collection.library.element
        return self.flow.element(collection) if is_enumerable else None

    @property
    def boxes_enums(self) -> bool:
        return any(shape.type.is_enum for shape in self._objects.values())

    def cast_arguments(self, parameter: Shape, scope: Scope) -> list[Shape]:
        """The types that a cast to a type parameter may be a cast to."""
        given = self.places.arguments_of(parameter.type.name, scope)
        return list({(each.type, each.optional): each for each in given if each.type.kind != "parameter"}.values())

    def enum_of(self, node: b.Intrinsic) -> Shape | None:
        shapes = [self.flow.shapes[part] for part in (node, *node.arguments)]
        parts = (part for shape in shapes for part in shape.parts())
        return next((part for part in parts if part.type.is_enum or part.type.kind == "parameter"), None)

    def _declaration(self, symbol: TypeSymbol) -> None:
        self._constraints(symbol)
        for field in symbol.fields:
            self._well_formed(self.places.of(field), symbol)
            if field.static and field.constant is None:
                self._require_all(self.places.fresh(symbol.type).arguments, "'static", symbol)
        own = self.places.fresh(symbol.type)
        if symbol.kind == "struct" or any(m.synthesized and not m.parameters for m in symbol.methods):
            self._default_enums(self.parts(symbol))
        if any(method.role == "to_string" for method in symbol.methods):
            self.require(own, "Display", symbol)
        if self.hierarchy.ancestors[symbol] or self.hierarchy.descendants[symbol]:
            self._require_all(own.arguments, "'static", symbol)
        for role, trait in (("equals", "PartialEq"), ("compare_to", "PartialOrd"), ("hash_code", "Hash")):
            if any(method.role == role for method in symbol.methods) and self.hierarchy.styles[symbol] == "struct":
                self.require(own, trait, symbol)

    def _constraints(self, scope: Scope) -> None:
        for parameter in scope.type_parameters:
            shape = self.places.fresh(Type("parameter", parameter.name))
            for constraint in parameter.constraints:
                if constraint.name in _OF_CONSTRAINT:
                    self.require(shape, _OF_CONSTRAINT[constraint.name], scope)
                elif constraint.symbol is not None:
                    self.needed[constraint.symbol].add("constraint")
                    if any(each.optional for each in self.places.arguments_of(parameter.name, scope)):
                        self._allow_null(constraint.symbol)
            if "new" in parameter.keywords and self.can_be_made(parameter.name, scope):
                self.require(shape, "Default", scope)

    def _allow_null(self, constraint: TypeSymbol) -> None:
        for symbol in (constraint, *self.hierarchy.ancestors[constraint]):
            self.needed[symbol].add("constraint on null")

    def can_be_made(self, parameter: str, scope: Scope) -> bool:
        """A pointer to a trait object has no `Default`."""
        symbols = (each.type.symbol for each in self.places.arguments_of(parameter, scope))
        return all(symbol is None or self.hierarchy.styles[symbol] != "trait" for symbol in symbols)

    def _well_formed(self, shape: Shape, scope: Scope) -> None:
        for part in shape.parts():
            if part.has_comparer:
                self.require(part.arguments[0], "'static", scope)
            elif part.library is not None:
                self._bounds(part.library.bounds, site_of(part), scope)
            kept = part.type.kind == "delegate" or part.type.name in _HOLDS_CODE
            if kept or (part.category == "sequence" and part.group.lazy):
                self._require_all(part.arguments, "'static", scope)

    def _bounds(self, bounds: Mapping[str, tuple[str, ...]], site: Mapping[str, Shape], scope: Scope) -> None:
        for name, traits in bounds.items():
            for trait in traits if name in site else ():
                self.require(site[name], trait, scope)
                symbol = site[name].type.symbol
                if (
                    trait in ("PartialEq", "Eq")
                    and symbol
                    and symbol.kind == "class"
                    and not self.compares_by_value(symbol)
                ):
                    # Without this, a class with `CompareTo` would be equal wherever it is in the same place in order.
                    self.share(site[name], "compared by identity")

    def _node(self, node: b.Node, scope: Method) -> None:
        shapes = self.flow.shapes
        match node:
            case b.Placeholder(value):
                is_formatted = node.format is not None and self._is_constrained(shapes[value], scope, "INumber")
                self.require(shapes[value], "Format" if is_formatted else "Display", scope)
            case b.Binary(left, "==" | "!=", right) if left.type.kind not in ("primitive", "string", "delegate"):
                symbol = left.type.symbol
                if (symbol and not symbol.record) or shapes[left].category == "mutable":
                    self._identity(shapes[left], shapes[right])
                else:
                    self.require(shapes[left], "PartialEq", scope)
            case b.Intrinsic("same", [left, right]) if not isinstance(left, b.This) or scope.role != "equals":
                self._identity(shapes[left], shapes[right])
            case b.Intrinsic(name, [first, *_]) if name in _OF_INTRINSIC:
                self.require(shapes[first], _OF_INTRINSIC[name], scope)
                if any(isinstance(each, b.Default) for each in node.arguments):
                    self.require(shapes[first], "'static", scope)
            case b.With(source) | b.Intrinsic("clone", [source]):
                self.require(shapes[source], "Clone", scope)
                if (symbol := source.type.symbol) is not None:
                    self.needed[symbol].add("copy" if isinstance(node, b.With) else "memberwise")
                    for store in node.stores if isinstance(node, b.With) else ():
                        self.needed[store.field.owner].add("stores to a copy")
            case b.ByRef(b.Local(declares=True), True) if node.type.kind == "parameter" and self._goes_to_delegate(
                node
            ):
                self.require(shapes[node], "Default", scope)
            case b.Intrinsic("type_name" | "full_type_name", [first]):
                self.require(shapes[first], "type_name", scope)
            case b.Default() if node.type.kind == "parameter":
                if not self.flow.expected.get(node, shapes[node]).optional:
                    self.require(shapes[node].present(), "Default", scope)
            case b.LibraryCall():
                self._library_call(node, scope)
            case b.FieldRef(None, field, types) if field.constant is None:
                for parameter, type_ in zip(field.owner.type_parameters, types, strict=False):
                    for trait in list(self.bounds[field.owner, parameter.name]):
                        self.require(self.places.fresh(type_), trait, scope)
            case b.Collection():
                self._well_formed(shapes[node], scope)
            case b.Convert(operand, "upcast") if node.type.kind == "object":
                self._box(shapes[operand], scope)
            case b.Convert(operand, "upcast") if operand.type.kind == "parameter" and node.type.symbol is not None:
                self.require(shapes[operand], "'static", scope)
                self.casts[node.type.symbol][node.type.symbol] = None
            case b.Convert(operand, "downcast" | "try_cast"):
                self._cast(shapes[operand], shapes[node], scope)
            case b.OfType(variable):
                if shapes[node].type.kind == "parameter" and shapes[node].type != variable.type:
                    self.require(shapes[node], "'static", scope)
                self._cast(shapes[node], self.places.of(variable), scope)
            case b.This() if self.hierarchy.styles[scope.owner] == "trait":
                parent = self.flow.outline.parents.get(node)
                is_receiver = isinstance(parent, b.Call | b.FieldRef) and parent.receiver is node
                is_kept = scope.parent is not None or scope.is_iterator or scope.is_async
                if is_kept or not is_receiver:
                    self.casts[scope.owner][scope.owner] = None
                    self.viewed.add(scope.owner)
            case b.Declare(variable):
                self._well_formed(self.places.of(variable), scope)
            case b.Lambda(inner, group) if group is not None and shapes[node].group.multicast and self._unsubscribes:
                for call in self.flow.outline.nodes[inner]:
                    if isinstance(call, b.Call) and call.receiver is not None:
                        self.share(shapes[call.receiver], "its methods are removed from an event by identity")
            case b.Lambda() | b.Yield():
                for variable in [self.flow.outline.this[scope], *scope.parameters] if scope.is_iterator else ():
                    self.require(self.places.of(variable), "'static", scope)

    def _goes_to_delegate(self, argument: b.ByRef) -> bool:
        return isinstance(self.flow.outline.parents[argument], b.Invoke)

    def _box(self, shape: Shape, scope: Scope) -> None:
        self._objects.setdefault(str(shape.type.unwrapped), shape.present())
        if shape.type.kind == "parameter":
            self._boxed_arguments += self.places.arguments_of(shape.type.name, scope)
        self.require(shape, "Display", scope)
        if self.is_comparable_as_object(shape):
            self.require(shape, "PartialEq", scope)
        self.require(shape, "'static", scope)
        if self._is_constrained(shape, scope, "Enum"):
            self._as_enum(shape, scope)
        if shape.type.symbol is not None and not shape.type.symbol.record:
            self.share(shape, "held as an object")

    def _box_arguments(self) -> None:
        """What generic code makes into an object may be cast to one of its bases or subtypes."""
        targets = filter(None, {target.type.symbol for target in self._object_casts})
        related = {each for target in targets for each in self._may_be(target) if each is not target}
        for shape in list(self._boxed_arguments):
            if shape.type.symbol in related and not shape.arguments:
                self._box(shape, self.hierarchy.types[0])

    def _may_be(self, wanted: TypeSymbol) -> set[TypeSymbol]:
        """The types whose values may be of it: also another interface of a class that has both."""
        heirs = [wanted, *self.hierarchy.descendants[wanted]]
        return {each for heir in heirs for each in (heir, *self.hierarchy.ancestors[heir])}

    def _is_constrained(self, shape: Shape, scope: Scope, constraint: str) -> bool:
        declared = generic_of(shape.type.name, scope)[0].type_parameters if shape.type.kind == "parameter" else []
        return any(c.name == constraint for p in declared if p.name == shape.type.name for c in p.constraints)

    def _identity(self, *shapes: Shape) -> None:
        for shape in shapes:
            self.share(shape, "compared by identity")

    def _cast(self, source: Shape, target: Shape, scope: Scope) -> None:
        mine, theirs = source.type.symbol, target.type.symbol
        if source.type.kind == "object":
            self._object_casts.append(target)
            self.require(target, "'static", scope)
        elif mine and target.type.kind == "parameter":
            self.require(target, "'static", scope)
            self.share(source, "cast to a type parameter")
            for argument in self.cast_arguments(target, scope):
                self._cast(source, argument, scope)
        elif mine and theirs and mine is not theirs:
            is_upcast = theirs in self.hierarchy.ancestors[mine]
            if not is_upcast and len(theirs.type_parameters) <= len(mine.type_parameters):
                self.casts[mine][theirs] = None
            elif not is_upcast:
                self.needed[mine].add("Any")

    def _enum_use(self, node: b.Node) -> None:
        match node:
            case b.Binary(_, "&" | "|" | "^") | b.Unary("~"):
                if (symbol := node.type.unwrapped.symbol) is not None:
                    self.open_enums.add(symbol)
            case b.Binary(left, "<" | "<=" | ">" | ">=") | b.Compare("<" | "<=" | ">" | ">=", left):
                if (symbol := left.type.unwrapped.symbol) is not None:
                    self.needed[symbol].add("PartialOrd")
            case b.Loop(_, b.Binary(counter, "<=" | ">="), _, [_, *_]) if counter.type.is_enum and counter.type.symbol:
                # It steps one past the last case before it stops.
                self.open_enums.add(counter.type.symbol)
            case b.LibraryCall(holes, entry):
                if entry.result.name == "?" or any(isinstance(hole, b.ByRef) for hole in holes.values()):
                    self._default_enums(self.flow.sites[node].values())
            case b.Literal() | b.Convert(_, "numeric") if node.type.is_enum and node.type.symbol is not None:
                value = fold(node)
                if value is None and isinstance(node, b.Convert):
                    self.needed[node.type.symbol].add("from_number")
                elif value is not None and value not in _values(node.type.symbol):
                    self.open_enums.add(node.type.symbol)
            case b.Intrinsic(name) if name.startswith("enum_") or name == "has_flag":
                if (enum := self.enum_of(node)) and enum.type.symbol is not None:
                    self._enum_intrinsic(name, enum.type.symbol)
                elif enum:
                    self._as_enum(enum, self.flow.outline.homes[node])

    def _as_enum(self, parameter: Shape, scope: Scope) -> None:
        for trait in ("Cases", "PartialEq", "Default"):
            self.require(parameter, trait, scope)
        for each in self.places.arguments_of(parameter.type.name, scope):
            if each.type.symbol is not None:
                self.needed[each.type.symbol].update(["cases", "from_number"])

    def _enum_intrinsic(self, name: str, enum: TypeSymbol) -> None:
        needed = self.needed[enum]
        if name != "has_flag":
            needed.add("cases")
        if "parse" in name:
            needed.update(["from_number", "Default"])
        if name in ("enum_defined", "has_flag"):
            self.open_enums.add(enum)

    def _default_enums(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            for part in shape.parts():
                if part.type.symbol is not None and part.type.is_enum:
                    self.needed[part.type.symbol].add("Default")

    def _library_call(self, node: b.LibraryCall, scope: Method) -> None:
        site = self.flow.sites[node]
        fitting = (
            entry
            for entry in node.variants
            if all(self._offers(site[name], trait) for name, traits in entry.when.items() for trait in traits)
        )
        entry = self.entries[node] = next(fitting, node.entry)
        items = (item for hole in node.holes.values() for item in self.flow.shapes[hole].arguments)
        if entry.with_nulls and any(item.optional for item in items):
            self.entries[node] = replace(entry, rust=entry.with_nulls)
        if entry.with_nans and self.minds_nan and site["T"].type.is_float:
            self.entries[node] = replace(entry, rust=entry.with_nans)
        if entry.with_comparer and self.flow.shapes[node.holes["this"]].has_comparer:
            self.entries[node] = replace(entry, rust=entry.with_comparer)
        texts = {name: hole for name, hole in node.holes.items() if name != "this" and hole.type.kind == "string"}
        nulls = [name for name, hole in texts.items() if self.flow.shapes[hole].optional]
        if nulls := [name for name in nulls if texts[name] not in self.flow.narrowed]:
            self.entries[node] = self.entries[node].taking_null(nulls)
        self._bounds(entry.bounds, site, scope)
        self._bounds({name: traits for name, traits in entry.when.items() if traits != ("Option",)}, site, scope)
        self._well_formed(self.flow.shapes[node], scope)

    def _offers(self, shape: Shape, trait: str) -> bool:
        if trait == "Option":
            return shape.optional
        if trait == "Text":
            return all(
                part.type.kind in ("primitive", "string", "tuple") or part.type.is_enum for part in shape.parts()
            )
        return self.has(shape, trait)


def _expects_nan(node: b.Node) -> bool:
    if isinstance(node, b.Intrinsic):
        return node.name == "equals" and node.arguments[0].type.is_float
    if not isinstance(node, b.LibraryCall):
        return False
    compares = node.entry.name == "Equals" and node.entry.owner.name in ("float", "double")
    return compares or node.entry.name in ("NaN", "IsNaN", "IsFinite")


def _values(enum: TypeSymbol) -> set[object]:
    return {fold(field.constant) for field in enum.fields if field.constant is not None}
