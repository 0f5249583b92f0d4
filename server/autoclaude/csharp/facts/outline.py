"""An index of the program's code: its functions, who calls whom, and what each closure captures."""

from collections import defaultdict

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Declaration, Field, Method, Program, Variable


class Outline:
    def __init__(self, program: Program) -> None:
        self.initializers = {f: _initializer(f) for t in program.types for f in t.fields if f.initializer is not None}
        self.tops = [*(m for t in program.types for m in t.methods), *self.initializers.values()]
        """The members' own functions, with one for each static initialiser."""
        self.nodes: dict[Method, list[b.Node]] = {}
        """Of every function, without those of the functions inside it."""
        self.parents: dict[b.Node, b.Node] = {}
        self.owners: dict[Variable, Method] = {}
        self.declarations: dict[Variable, b.Node] = {}
        self.this: dict[Method, Variable] = {}
        self.uses: dict[Variable, list[b.Expr]] = defaultdict(list)
        self.calls: dict[Method, list[b.Call | b.New]] = defaultdict(list)
        self.assigned: dict[Variable, list[b.Node]] = defaultdict(list)
        """The assignments and `ref` arguments that replace a variable's value."""
        self.values: dict[Variable, b.Expr] = {}
        """What a local is declared with."""
        self.homes: dict[b.Node, Method] = {}
        self.lambdas: dict[Method, b.Lambda] = {}
        self.users: dict[Declaration, set[str]] = defaultdict(set)
        """The files whose code names each field and method."""
        for method in self.tops:
            self._index(method, Variable(name="this", type=method.owner.type, kind="parameter"))
        for node, method in self.homes.items():
            self._record_names(node, method)
        self.captures = self._captures()
        self.reads_parameter_names = any(
            isinstance(n, b.Intrinsic) and n.name == "parameter_name" for n in self.everything()
        )

    def index_again(self, top: Method, functions: list[Method]) -> None:
        """After an edit that kept its calls, its lambdas and what they capture."""
        for variable in [self.this[top], *self.owned_by(functions)]:
            for table in (self.owners, self.declarations, self.uses, self.assigned, self.values):
                table.pop(variable, None)
        for node in (node for method in functions for node in self.nodes[method]):
            self.parents.pop(node, None)
            self.homes.pop(node, None)
        self._index(top, self.this[top])

    def owned_by(self, functions: list[Method]) -> list[Variable]:
        declared = (declared_by(node) for method in functions for node in self.nodes[method])
        return [*(parameter for method in functions for parameter in method.parameters), *filter(None, declared)]

    def callees_first(self) -> list[Method]:
        """The members' functions, each after those that it calls wherever there is no cycle."""
        called: dict[Method, list[Method]] = defaultdict(list)
        for method, sites in self.calls.items():
            for site in sites:
                called[top_of(self.homes[site])].append(top_of(method))
        order: list[Method] = []
        seen: set[Method] = set()
        stack = [(top, False) for top in reversed(self.tops)]
        while stack:
            top, is_done = stack.pop()
            if is_done:
                order.append(top)
            elif top not in seen and top in self.nodes:
                seen.add(top)
                stack += [(top, True), *((other, False) for other in called[top])]
        return order

    def variables_of(self, method: Method) -> list[Variable]:
        """With those of the functions inside it."""
        declared = filter(None, map(declared_by, b.walk(method.body))) if method.body else ()
        return [*method.parameters, *declared]

    def everything(self) -> list[b.Node]:
        return [node for nodes in self.nodes.values() for node in nodes]

    def variable(self, node: b.Node) -> Variable | None:
        if isinstance(node, b.This):
            return self.this[self.homes[node]]
        return node.variable if isinstance(node, b.Local) else None

    def enclosing(self, node: b.Node) -> list[b.Node]:
        """From the parent outwards, as far as the function's body."""
        found = []
        while (parent := self.parents.get(node)) is not None and not isinstance(parent, b.Lambda | b.LocalFunction):
            found.append(parent)
            node = parent
        return found

    def _index(self, method: Method, this: Variable) -> None:
        self.this[method] = this
        self.owners.setdefault(this, method)
        self.owners.update(dict.fromkeys(method.parameters, method))
        nodes = self.nodes[method] = []
        stack: list[b.Node] = list(filter(None, [method.body, method.chain]))
        while stack:
            node = stack.pop()
            nodes.append(node)
            self.homes[node] = method
            self._record(node, method)
            inside = b.children(node)
            self.parents.update(dict.fromkeys(inside, node))
            if isinstance(node, b.Lambda | b.LocalFunction):
                node.method.parent = method
                self._index(node.method, this)
            else:
                stack.extend(reversed(inside))

    def _record(self, node: b.Node, method: Method) -> None:
        if (declared := declared_by(node)) is not None:
            self.owners[declared] = method
            self.declarations[declared] = node
        if (used := self.variable(node)) is not None and isinstance(node, b.Expr):
            self.uses[used].append(node)
        match node:
            case b.Declare(variable, value) if value is not None:
                self.values[variable] = value
            case b.Lambda(inner):
                self.lambdas[inner] = node
            case b.Assign(target) | b.ByRef(target):
                for place in targets(target):
                    if isinstance(place, b.Local) and not place.declares:
                        self.assigned[place.variable].append(node)

    def _record_names(self, node: b.Node, method: Method) -> None:
        if isinstance(node, (b.Call, b.New)):
            self.calls[callee(node)].append(node)
            self.users[callee(node)].add(top_of(method).path)
        elif isinstance(node, (b.FieldRef, b.Store)):
            self.users[node.field].add(top_of(method).path)

    def _captures(self) -> dict[Method, list[Variable]]:
        inner = [method for method in self.nodes if method.parent is not None]
        found: dict[Method, dict[Variable, None]] = {method: {} for method in inner}
        changed = True
        while changed:
            changed = False
            for method in inner:
                before = len(found[method])
                for node in self.nodes[method]:
                    other = node.method if isinstance(node, b.Lambda | b.Call) else None
                    for variable in list(found[other]) if other in found else [self.variable(node)]:
                        if variable and variable.constant is None and self.owners.get(variable) is not method:
                            found[method][variable] = None
                changed |= len(found[method]) != before
        return {method: list(variables) for method, variables in found.items()}


def callee(node: b.Call | b.New) -> Method:
    return node.method if isinstance(node, b.Call) else node.constructor


def top_of(method: Method) -> Method:
    return method if method.parent is None else top_of(method.parent)


def slot_of(node: b.Node | None) -> Variable | Field | None:
    return node.variable if isinstance(node, b.Local) else node.field if isinstance(node, b.FieldRef) else None


def targets(target: b.Expr) -> list[b.Expr]:
    return [t for item in target.items for t in targets(item)] if isinstance(target, b.TupleOf) else [target]


def declared_by(node: b.Node) -> Variable | None:
    if isinstance(node, (b.Declare, b.Anything, b.OfType, b.Catch, b.IfPresent)):
        return node.variable
    return node.variable if isinstance(node, b.Local) and node.declares else None


def _initializer(field: Field) -> Method:
    return Method(
        name=field.name,
        owner=field.owner,
        path=field.path,
        member=field.member,
        static=True,
        synthesized=True,
        result=field.type,
        body=b.Block([b.Return(field.initializer)]),
    )
