"""The rules for what is moved, what is borrowed, and how each parameter is passed."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.closures import Closures
from autoclaude.csharp.facts.construction import phases
from autoclaude.csharp.facts.hierarchy import compared_type
from autoclaude.csharp.facts.liveness import last_reads
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.facts.paths import Objects, Path
from autoclaude.csharp.facts.shapes import is_value_type
from autoclaude.csharp.facts.traits import Traits
from autoclaude.csharp.facts.usage import Held, Mode, Reliance, Usage
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.interpreter import Memo


class Borrows:
    def __init__(self, closures: Closures, traits: Traits, choices: Choices) -> None:
        self.closures, self.traits, self.choices = closures, traits, choices
        self.flow, self.outline, self.hierarchy = closures.flow, closures.outline, closures.hierarchy
        self.objects = Objects(self.flow)
        self.last_reads = last_reads(self.outline, self.outline.nodes)
        early = (step for method in self.outline.tops if method.kind == "constructor" for step in phases(method)[0])
        self.unborn = {node for step in early for node in b.walk(step) if isinstance(node, b.This)}
        """Each `this` whose fields are still only variables of its constructor."""
        self._fluent = Memo(self._is_fluent)
        self._twins = Memo(self._find_twins)
        self._fixed_mode = Memo(self._find_fixed_mode)
        self.usage = Usage()
        self.copied: set[Variable] = set()
        """The variables of which a copy is made somewhere."""
        self.held: dict[Variable, Held] = {}
        self.paths: dict[b.Node, Path] = {}
        self.late_changes = 0
        """The far changes that iterators and tasks make, whenever they get to run."""
        self.reliance = Reliance()

    def forget(self, functions: list[Method], variables: list[Variable]) -> None:
        """All that following one member found, which rests on what is shared and on which locals borrow."""
        usage = self.usage
        for found in (usage.owned, usage.written, usage.borrowing, usage.handed_out, self.copied):
            found.difference_update(variables)
        for variable in variables:
            self.held.pop(variable, None)
        for method in functions:
            if usage.summaries.pop(method, None):
                for node in self.outline.nodes[method]:
                    self.paths.pop(node, None)

    def forget_choices(self) -> None:
        self._fixed_mode.clear()

    def far_changes(self, source: Method | None) -> int:
        return self.late_changes if source is None else self.usage.summaries[source].far

    def mode(self, parameter: Variable) -> Mode:
        fixed = self._fixed_mode[parameter]
        if fixed is not None:
            return fixed
        mode = self._free_mode(parameter)
        self.reliance.on_mode(parameter, mode)
        return mode

    def _free_mode(self, parameter: Variable) -> Mode:
        twins = self._twins[parameter]
        written = not self.usage.written.isdisjoint(twins)
        if parameter is self.outline.this[self.outline.owners[parameter]]:
            return "mut" if written else "ref"
        if not self.usage.owned.isdisjoint(twins) or (written and is_value_type(parameter.type.unwrapped)):
            return "own" if self.flow.places.of(parameter).category != "view" else "mut"
        return "mut" if written else "ref"

    def _find_fixed_mode(self, parameter: Variable) -> Mode | None:
        method, shape = self.outline.owners[parameter], self.flow.places.of(parameter)
        twins = self._twins[parameter]
        if parameter.modifier in ("ref", "out"):
            return "mut"
        if (ported := self._ported_mode(parameter)) is not None:
            return ported
        if parameter not in method.parameters or shape.category == "view":
            return None
        if method.kind == "lambda" or parameter in self.closures.lent or self.traits.is_copy(shape):
            return "own"
        compares = method.role in ("equals", "compare_to") or compared_type(method)
        if (method.kind in ("operator", "conversion") and len(twins) == 1) or compares:
            return "own" if self.outline.assigned[parameter] or parameter in self.closures.boxed else "ref"
        generic = len(twins) > 1 and any(twin.type.kind == "parameter" for twin in twins)
        replaced = any(self.outline.assigned[twin] or twin in self.closures.boxed for twin in twins)
        chosen = self.choices.parameter_type(method, parameter.name)
        pinned = self.choices.pinned(method).get("modes", {}).get(parameter.name)
        asked_by_value = pinned == "own" or (chosen and "&" not in chosen)
        if generic or replaced or asked_by_value or shape.type.kind == "delegate":
            return "own"
        return "mut" if pinned == "mut" and not shape.shared else None

    def _ported_mode(self, parameter: Variable) -> Mode | None:
        """As a person's Rust takes it, for this method or one that shares its signature."""
        fixed, method, twins = self.choices.fixed, self.outline.owners[parameter], self._twins[parameter]
        if parameter is self.outline.this[method]:
            found = [fixed.changes_receiver[p] for p in self.hierarchy.peers(method) if p in fixed.changes_receiver]
            return ("mut" if found[0] else "ref") if found and method.parent is None else None
        mode = next((fixed.modes[twin] for twin in twins if twin in fixed.modes), None)
        must_own = self.outline.assigned[parameter] or parameter in self.closures.boxed
        return None if must_own or self.flow.places.of(parameter).category in ("view", "delegate") else mode

    def _find_twins(self, parameter: Variable) -> list[Variable]:
        """The same parameter of each method that must have the same signature."""
        method = self.outline.owners[parameter]
        peers = self.hierarchy.peers(method)
        if parameter not in method.parameters:
            return [self.outline.this[peer] for peer in peers] if parameter.name == "this" else [parameter]
        return [peer.parameters[method.parameters.index(parameter)] for peer in peers]

    def moves(self, node: b.Expr) -> bool:
        """Whether this read takes the variable's value. A parameter that could give it up is then taken by value."""
        while isinstance(node, b.Convert) and node.kind in ("stand_in", "unwrap", "wrap", "upcast"):
            node = node.operand
        if not isinstance(node, b.Local) or node not in self.last_reads:
            return False
        variable, shape = node.variable, self.flow.places.of(node.variable)
        if variable in self.usage.borrowing or variable in self.closures.boxed or shape.category == "view":
            return False
        owner = self.outline.owners[variable]
        if variable not in owner.parameters or self.closures.outlives_call(owner):
            return True
        parent = self.outline.parents[node]
        looped = isinstance(parent, b.ForEach | b.LibraryCall) and shape.category == "sequence"
        if not (shape.type.kind == "string" or shape.shared or looped or _is_enumeration(parent)):
            self.usage.owned.add(variable)
        return self.mode(variable) == "own"

    def is_last_read(self, node: b.Expr) -> bool:
        return node in self.last_reads

    def is_changed_through(self, view: Variable) -> bool:
        return any(twin in self.usage.written for twin in self._twins[view]) and view.type.written != "ReadOnlySpan"

    def is_own(self, variable: Variable, method: Method) -> bool:
        """Its value ends with the function, unless it is moved on."""
        inside = self.outline.owners[variable] is method or self.outline.owners[variable] in self.closures.inline
        if variable.kind != "parameter":
            return inside and variable not in self.closures.boxed
        return inside and self.mode(variable) == "own"

    def is_given(self, root: object, method: Method) -> bool:
        """It comes from the caller, who sees the change."""
        if not isinstance(root, Variable):
            return False
        if self.outline.owners[root] is method:
            constructing = method.kind == "constructor" and root is self.outline.this[method]
            return root.kind == "parameter" and method.kind != "lambda" and not constructing
        return root in self.outline.captures.get(method, ())

    def may_borrow(self, variable: Variable, value: b.Expr, path: Path, elementwise: bool) -> bool:
        shape = self.flow.places.of(variable)
        if shape.category == "view":
            return path.root is not None
        if variable in self.usage.unborrowable or self.outline.assigned[variable] or variable in self.closures.boxed:
            return False
        settled = path.settled()
        if settled.root is None and settled.cell is None:
            return False
        if isinstance(value, b.Local) and value in self.last_reads and value.variable not in self.usage.borrowing:
            owner = self.outline.owners[value.variable]
            if value.variable not in owner.parameters or self.mode(value.variable) == "own":
                return False
        if elementwise:
            return True
        guarded = settled.cell is not None or settled.root in self.closures.boxed
        plain = shape.category in ("mutable", "declared", "parameter", "string") and not self.traits.is_copy(shape)
        exact = isinstance(value, b.Local | b.FieldRef | b.Element | b.LibraryCall | b.TupleItem | b.This | b.Call)
        present = variable.kind == "temporary" or not shape.optional
        return plain and exact and present and not guarded and not shape.shared

    def lender(self, loop: b.ForEach) -> b.Expr | None:
        """The collection whose elements the loop can borrow in turn."""
        source = loop.source
        if isinstance(source, b.LibraryCall) and source.entry.name == "Values" and "this" in source.holes:
            return source.holes["this"] if source.entry.rust == "$this.values().cloned()" else None
        source = source.operand if isinstance(source, b.Convert) and source.kind == "enumerate" else source
        shape = self.flow.shapes[source]
        if shape.category == "sequence" and (shape.group.lazy or not isinstance(source, b.Local | b.FieldRef)):
            return None
        return source if shape.library is not None and shape.library.item_refs else None

    def is_fluent(self, method: Method) -> bool:
        return self._fluent[method]

    def _is_fluent(self, method: Method) -> bool:
        """It returns its own receiver, and so can return a borrow."""
        returns = [node for node in self.outline.nodes.get(method, ()) if isinstance(node, b.Return)]
        plain = not (method.virtual or method.implements or method.parent or method.static)
        if not (returns and plain and method.result.symbol is method.owner and method.owner.kind == "class"):
            return False
        is_final = self.hierarchy.styles[method.owner] == "struct"
        return is_final and all(self._is_receiver(each.value, method) for each in returns)

    def _is_receiver(self, value: b.Expr | None, method: Method) -> bool:
        if isinstance(value, b.Call) and value.method is not method and value.method.start != method.start:
            returns = (node for node in self.outline.nodes[value.method] if isinstance(node, b.Return))
            direct = all(isinstance(each.value, b.This) for each in returns)
            return direct and self.is_fluent(value.method) and self._is_receiver(value.receiver, method)
        return isinstance(value, b.This)

    def takes_handle(self, method: Method) -> bool:
        """Its receiver is the `Rc` itself, because it hands `this` on."""
        if method.static or not self.hierarchy.families[method.owner].root.shared or method.owner.kind == "struct":
            return False
        peers = self.hierarchy.peers(method)
        return self.is_fluent(method) or any(self.outline.this[peer] in self.usage.handed_out for peer in peers)

    def is_fresh(self, value: b.Expr | None, seen: frozenset[Variable] = frozenset()) -> bool:
        """Nothing else refers to the object."""
        if isinstance(value, b.Local):
            self.reliance.copies.add(value.variable)
            alone = value in self.last_reads and value.variable not in self.copied
            return value.variable in seen or (alone and self.holds_fresh(value.variable, seen))
        if isinstance(value, b.Sequence):
            return self.is_fresh(value.result, seen)
        if isinstance(value, b.Conditional):
            return self.is_fresh(value.then, seen) and self.is_fresh(value.otherwise, seen)
        if isinstance(value, b.SwitchValue):
            return all(self.is_fresh(arm.value, seen) for arm in value.arms)
        path = self.paths.get(value) if value else None
        return isinstance(value, b.Literal | b.Throw) or (path is not None and path.fresh and not path.steps)

    def holds_fresh(self, variable: Variable, seen: frozenset[Variable] = frozenset()) -> bool:
        stores = self.outline.assigned[variable]
        values = [store.value if isinstance(store, b.Assign) else None for store in stores]
        values += [self.outline.values[variable]] if variable in self.outline.values else []
        declared = isinstance(self.outline.declarations.get(variable), b.Declare)
        return bool(values) and declared and all(self.is_fresh(v, seen | {variable}) for v in values)

    def is_assigned(self, node: b.Expr) -> bool:
        parent = self.outline.parents.get(node)
        while isinstance(parent, b.TupleOf):
            parent = self.outline.parents.get(parent)
        return isinstance(parent, b.Assign) and node in targets(parent.target)

    def changes_a_copy(self, receiver: b.Expr) -> bool:
        """C# copies a struct out of a list, a readonly field or a loop variable before it calls a method on it."""
        symbol = receiver.type.symbol
        if symbol is None or symbol.kind != "struct":
            return False
        if isinstance(receiver, b.FieldRef):
            constructing = self.outline.homes[receiver].kind == "constructor"
            return receiver.field.kind == "property" or (receiver.field.readonly and not constructing)
        if isinstance(receiver, b.Local):
            return receiver.variable in self.usage.borrowing
        return isinstance(receiver, b.LibraryCall) or (isinstance(receiver, b.Convert) and receiver.kind == "unwrap")


def _is_enumeration(node: b.Node) -> bool:
    return isinstance(node, b.Convert) and node.kind == "enumerate"
