"""Which code outlives the call that made it: stored closures, iterators, deferred queries and started tasks."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.changes import Origin, root_of
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.symbols import Method, TypeSymbol, Variable


class Closures:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.outline, self.hierarchy = flow, flow.outline, flow.hierarchy
        outline = self.outline
        self._changes = flow.changes
        self.started = {method for method in outline.nodes if method.is_async and self._is_started(method)}
        """Async functions that give a running task, rather than a future which their callers await at once."""
        attempts = (node for method, nodes in outline.nodes.items() if method.is_iterator for node in nodes)
        self.iterators_clean_up = any(isinstance(node, b.Try) and node.cleanup for node in attempts)
        self.deferred: dict[b.Expr, list[Variable]] = {}
        """Stored queries that run each time they are enumerated, with the variables that they keep."""
        self.eager: list[b.Expr] = []
        """Queries that leave their function, and are run there."""
        self._find_lazy_sequences()
        self.inside_queries = {method for query in self.deferred for method in _lambdas_in(query)}
        """The lambdas of the deferred queries."""
        self.lent = {v for v in outline.owners if v.type.kind == "delegate" and self._may_be_lent(v)}
        """Delegate variables that are only called, and so need no `Rc`."""
        self.escaping: set[Method] = set()
        self._find_escaping()
        self.kept = {variable for method in self.escaping for variable in outline.captures[method]}
        self.boxed = set(filter(self._is_replaced, self.kept))
        """Variables that a closure and its surroundings both see change."""

    def outlives_call(self, method: Method) -> bool:
        return method.is_iterator or method in self.started

    def acts(self, node: b.Node) -> bool:
        """The node itself may have an effect outside the function's own variables."""
        if isinstance(node, b.Call | b.New):
            return self._changes.has_effects(callee(node))
        if isinstance(node, b.Placeholder) and (symbol := node.value.type.unwrapped.symbol) is not None:
            related = [symbol, *self.hierarchy.descendants[symbol]]
            return any(self._changes.has_effects(self.hierarchy.role(each, "to_string")) for each in related)
        return isinstance(node, b.Invoke | b.Await | b.Taught) or (
            isinstance(node, b.LibraryCall) and node.entry.effect
        )

    def runs_code(self, sequence: b.Expr) -> bool:
        """It matters when each of its items is asked for."""
        shapes = (self.flow.shapes.get(node) for node in b.walk(sequence, into_functions=False))
        lazy = any(shape is not None and shape.category == "sequence" and shape.group.lazy for shape in shapes)
        return lazy or any(map(self._has_effects, _lambdas_in(sequence)))

    def kept_by(self, method: Method) -> list[Variable]:
        """What the body of an iterator or a started task takes with it."""
        bodies = list(b.walk(method.body)) if method.body else []
        used = {self.outline.variable(node) for node in bodies}
        used.update(v for n in bodies if isinstance(n, b.Call) for v in self.outline.captures.get(n.method, ()))
        candidates = [self.outline.this[method], *method.parameters, *self.outline.captures.get(method, ())]
        return [variable for variable in dict.fromkeys(candidates) if variable in used]

    def _is_replaced(self, variable: Variable) -> bool:
        if self.outline.assigned[variable]:
            return True
        symbol = variable.type.symbol
        changeable = variable.type.kind == "tuple" or (symbol is not None and symbol.kind == "struct")
        around = (parent for use in self.outline.uses[variable] for parent in self.outline.enclosing(use))
        return changeable and any(self._stores_in(node, variable) for node in around)

    def _stores_in(self, node: b.Node, struct: Variable) -> bool:
        if isinstance(node, b.Call) and node.receiver and node.method.owner.kind == "struct":
            changes = any(self._changes.function_changes(node.method, field) for field in node.method.owner.fields)
            return changes and root_of(node.receiver) is struct and struct.name != "this"
        return isinstance(node, b.Assign | b.ByRef) and root_of(node.target) is struct

    def _is_started(self, method: Method) -> bool:
        calls = self.outline.calls[method]
        awaited = all(isinstance(self.outline.parents[call], b.Await) for call in calls)
        recursive = any(self.outline.homes[call] is method for call in calls)
        # A `dyn` can have no `async fn`.
        in_trait = self.hierarchy.styles[method.owner] == "trait" and not method.static and method.parent is None
        dispatched = method.virtual or bool(method.implements) or in_trait
        return not method.is_iterator and (method.kind == "lambda" or dispatched or recursive or not awaited)

    def _may_be_lent(self, variable: Variable) -> bool:
        shape, owner = self.flow.places.of(variable), self.outline.owners[variable]
        if shape.optional or shape.group.multicast or self.outline.assigned[variable] or variable.modifier:
            return False
        if variable.kind == "parameter":
            return owner.kind != "lambda" and not self.outlives_call(owner) and not self._shares_captures(variable)
        value = self.outline.values.get(variable)
        if not isinstance(value, b.Lambda) or value.method.is_async:
            return False
        captures = self.outline.captures[value.method]
        at_home = all(self.outline.homes[use].kind != "local" for use in self.outline.uses[variable])
        return at_home and all(not self.outline.assigned[v] and self._is_plain_value(v) for v in captures)

    def _shares_captures(self, parameter: Variable) -> bool:
        """A local function and a lambda that it is given would both borrow a variable which one of them changes."""
        function = self.outline.owners[parameter]
        if function.kind != "local":
            return False
        given = (call.arguments[function.parameters.index(parameter)] for call in self.outline.calls[function])
        return any(
            self._changes.function_changes(function, variable) or self._changes.function_changes(each.method, variable)
            for each in given
            if isinstance(each, b.Lambda)
            for variable in set(self.outline.captures[function]).intersection(self.outline.captures[each.method])
        )

    def _is_plain_value(self, variable: Variable) -> bool:
        return variable in self.outline.values and variable.type.kind in ("primitive", "string", "delegate")

    def _find_escaping(self) -> None:
        outline = self.outline
        while True:
            self.escaping = {m for m, node in outline.lambdas.items() if m.is_async or not self._only_called(node)}
            self.escaping |= self.inside_queries | {m for m in outline.captures if self.outlives_call(m)}
            kept = {v for method in self.escaping for v in outline.captures[method]}
            kept.update(v for variables in self.deferred.values() for v in variables)
            lent = {v for v in self.lent - kept if all(map(self._only_called, outline.uses[v])) and self._peers_lend(v)}
            if lent == self.lent:
                break
            self.lent = lent
        self.inline = self.inside_queries | (outline.lambdas.keys() - self.escaping)
        """Lambdas that borrow what they capture."""

    def _peers_lend(self, variable: Variable) -> bool:
        owner = self.outline.owners[variable]
        if variable not in owner.parameters:
            return True
        position = owner.parameters.index(variable)
        return all(peer.parameters[position] in self.lent for peer in self.hierarchy.peers(owner))

    def _only_called(self, delegate: b.Expr) -> bool:
        match self.outline.parents.get(delegate):
            case b.Invoke(target):
                return target is delegate
            case b.LibraryCall(holes, entry):
                name = next(name for name, value in holes.items() if value is delegate)
                return "move |" not in entry.rust and f"${name}(" in entry.rust
            case b.Call() | b.New() as call if delegate in call.arguments:
                return callee(call).parameters[call.arguments.index(delegate)] in self.lent
            case b.Declare(variable):
                return isinstance(delegate, b.Lambda) and variable in self.lent
            case b.Taught():
                return True
        return False

    def _find_lazy_sequences(self) -> None:
        outline, shapes = self.outline, self.flow.shapes
        for method in outline.nodes:
            result = self.flow.places.of(method)
            if method.is_iterator and result.category == "sequence":
                result.group.lazy = True
        calls = [node for node in outline.everything() if isinstance(node, b.LibraryCall)]
        conversions = [node for node in outline.everything() if isinstance(node, b.Convert)]
        queries = filter(self._is_stored_query, calls)
        pending: list[b.Expr] = [*queries, *filter(self._sees_its_loop, calls)]
        returned = (n for n in conversions if isinstance(outline.parents.get(n), b.Return))
        given = [*outline.values.values(), *(node for node in returned if isinstance(node.operand, b.FieldRef))]
        given += [node for node in conversions if self._goes_to_field(node)]
        views = (value for value in given if isinstance(value, b.Convert) and value.kind == "enumerate")
        pending += [view for view in views if shapes[view.operand].category == "mutable"]
        pending += [node for node in conversions if self._is_stored_enumerable(node)]
        while lazy := [query for query in pending if self._must_wait(query)]:
            for query in lazy:
                shapes[query].group.lazy = True
                used = (outline.variable(node) for node in b.walk(query))
                called = (v for n in b.walk(query) if isinstance(n, b.Call) for v in outline.captures.get(n.method, ()))
                inner = set(_lambdas_in(query))
                outside = (v for v in [*used, *called] if v and v.constant is None and outline.owners[v] not in inner)
                self.deferred[query] = list(dict.fromkeys(outside))
                pending.remove(query)
        self.eager = [q for q in pending if isinstance(outline.parents.get(q), b.Return) and _lambdas_in(q)]

    def _goes_to_field(self, view: b.Convert) -> bool:
        """It is a variable's collection, given to a function that stores it as it is."""
        call = self.outline.parents.get(view)
        if view.kind != "enumerate" or not isinstance(call, b.Call | b.New) or not isinstance(view.operand, b.Local):
            return False
        taking = (each for each, given in zip(callee(call).parameters, call.arguments, strict=False) if given is view)
        stores = (self.outline.parents.get(use) for each in taking for use in self.outline.uses[each])
        return any(isinstance(store, b.Assign) and isinstance(store.target, b.FieldRef) for store in stores)

    def _is_stored_enumerable(self, node: b.Convert) -> bool:
        """An object of the workspace that is held as a sequence, and whose enumeration acts or may never end."""
        symbol = node.operand.type.symbol
        method = self.hierarchy.role(symbol, "get_enumerator") if symbol and node.kind == "enumerate" else None
        if method is None or isinstance(
            self.outline.parents.get(node), b.LibraryCall | b.ForEach | b.Spread | b.Intrinsic
        ):
            return False
        endless = any(
            isinstance(step, b.Loop) and step.condition is None for step in self.outline.nodes.get(method, ())
        )
        return endless or self._changes.has_effects(method)

    def _is_stored_query(self, node: b.LibraryCall) -> bool:
        shape = self.flow.shapes.get(node)
        if shape is None or shape.category != "sequence" or node.entry.kind == "indexer":
            return False
        parent = self.outline.parents.get(node)
        if isinstance(parent, b.Return) and (made := self.outline.lambdas.get(self.outline.homes[node])):
            return not isinstance(self.outline.parents.get(made), b.LibraryCall)
        return not isinstance(parent, b.LibraryCall | b.ForEach | b.Spread | b.Convert | b.Intrinsic)

    def _must_wait(self, query: b.Expr) -> bool:
        if isinstance(query, b.Convert) and query.operand.type.symbol is not None:
            return True
        shapes = self.flow.shapes
        sources = [node for node in b.walk(query, into_functions=False) if node is not query and node in shapes]
        if any(shapes[s].category == "sequence" and shapes[s].group.lazy for s in sources):
            return True
        if any(self._has_effects(method) for method in _lambdas_in(query)):
            return True
        parent = self.outline.parents.get(query)
        local = parent.variable if isinstance(parent, b.Declare) else None
        if isinstance(parent, b.Assign) and isinstance(parent.target, b.Local):
            local = parent.target.variable
        if isinstance(parent, b.ForEach):
            return True
        if isinstance(query, b.Convert) and self._goes_to_field(query):
            read, nodes = self._reads(query), self.outline.nodes[self.outline.homes[query]]
            return any(self._changes.node_changes(node, read) for node in nodes if node.start >= query.end)
        if local is None:
            return isinstance(parent, b.Return) and self._changes_for_a_caller(query)
        made = (node for method in _lambdas_in(query) for node in self.outline.nodes[method] if isinstance(node, b.New))
        renews = len(self.outline.uses[local]) > 1 and any(self._is_changeable(node.constructor.owner) for node in made)
        return renews or self._changes_while_live(query, query, local)

    def _is_changeable(self, symbol: TypeSymbol) -> bool:
        """Each run of a query makes its objects anew, which shows if they are changed in between."""
        return symbol.kind == "class" and symbol in self._changes.changed_types

    def _reads(self, code: b.Node) -> set[Origin]:
        read: set[Origin] = {self.outline.variable(node) for node in b.walk(code)}
        named = (self.outline.values.get(each) for each in read if isinstance(each, Variable))
        # A local that is another name for a collection changes with it.
        aliased = [
            value
            for value in named
            if isinstance(value, b.Local | b.FieldRef) and self.flow.shapes[value].category == "mutable"
        ]
        read = read.union(*map(self._reads, aliased))
        return read.union(node.field for node in b.walk(code) if isinstance(node, b.FieldRef)) - {None}

    def _other_names(self, collections: set[Origin], method: Method) -> set[Variable]:
        declared = ((n.variable, n.value) for n in self.outline.nodes[method] if isinstance(n, b.Declare) and n.value)
        mutable = ((name, value) for name, value in declared if self.flow.shapes[value].category == "mutable")
        return {name for name, value in mutable if root_of(value) in collections}

    def _sees_its_loop(self, query: b.LibraryCall) -> bool:
        """Its lambdas read what the body of the loop over it changes."""
        loop = self.outline.parents.get(query)
        if not isinstance(loop, b.ForEach) or query.type.name != "IEnumerable":
            return False
        captured = {variable for method in _lambdas_in(query) for variable in self.outline.captures[method]}
        return any(self._changes.node_changes(node, captured) for node in b.walk(loop.body))

    def _changes_for_a_caller(self, query: b.Expr) -> bool:
        calls = (call for peer in self.hierarchy.peers(self.outline.homes[query]) for call in self.outline.calls[peer])
        stored = ((call, self.outline.parents.get(call)) for call in calls)
        return any(self._changes_while_live(query, call, d.variable) for call, d in stored if isinstance(d, b.Declare))

    def _changes_while_live(self, query: b.Expr, source: b.Expr, local: Variable) -> bool:
        """`source` gives the local its value: the query, or a call that returns it."""
        read = (self._reads(query) | self._reads(source)) - {local}
        read |= self._other_names(read, self.outline.homes[source])
        uses = [place for use in self.outline.uses[local] for place in [use, *self.outline.enclosing(use)]]
        loops = (n for n in uses if isinstance(n, b.Loop | b.ForEach) and n.start > source.start)
        end = max((node.end for node in [*self.outline.uses[local], *loops]), default=0)
        between = (n for n in self.outline.nodes[self.outline.homes[source]] if source.end <= n.start < end)
        return any(self._changes.node_changes(node, read) for node in between)

    def _has_effects(self, method: Method) -> bool:
        throws = any(isinstance(node, b.Throw) for node in self.outline.nodes[method])
        return throws or self._changes.has_effects(method)


def _lambdas_in(query: b.Expr) -> list[Method]:
    return [node.method for node in b.walk(query) if isinstance(node, b.Lambda)]
