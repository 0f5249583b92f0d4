"""Gives every expression a shape, and joins the shapes that values flow between."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.call_flow import CallFlow
from autoclaude.csharp.facts.changes import Changes
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.construction import stored_in
from autoclaude.csharp.facts.declarations import Declarations
from autoclaude.csharp.facts.defaults import Defaults
from autoclaude.csharp.facts.hierarchy import Hierarchy, compared_type
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.narrowing import Narrowing
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.facts.places import Places, Site, site_of
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.facts.slots import mark_slotted
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import Type


class Flow:
    def __init__(self, outline: Outline, hierarchy: Hierarchy, choices: Choices) -> None:
        self.outline, self.hierarchy = outline, hierarchy
        self.places = Places(hierarchy, choices.numbers)
        self.nulls = self.places.nulls
        self.shapes: dict[b.Node, Shape] = {}
        self.expected: dict[b.Expr, Shape] = {}
        """The shape of the place that a value goes to."""
        self.sites: dict[b.Expr, Site] = {}
        self.defaults = Defaults(self.places)
        self.defaulted = self.defaults.enums
        self.changes = Changes(outline, hierarchy)
        self.narrowing = Narrowing(outline, self.changes)
        self.narrowed = self.narrowing.found
        self._calls = CallFlow(self)
        self._current: list[Shape] = []
        declarations = Declarations(outline, self.defaults, choices)
        for symbol in hierarchy.types:
            declarations.declare(symbol)
        self.required = declarations.required
        """Fields that only object initialisers set. They become parameters of the constructors."""
        self._multicast = list(declarations.events)
        for field, initializer in outline.initializers.items():
            self.places.unify(self.places.of(field), self.places.of(initializer))
        for method in outline.tops:
            self.defaults.scope = method
            with blaming(method):
                self._function(method)
        self._finish()

    def take_in(self, code: list[b.Node]) -> None:
        """Gives shapes to new code through which nothing flows but plain numbers."""
        for node in code:
            stores = (each for each in self.outline.enclosing(node) if isinstance(each, b.Assign))
            self._current = [self.shapes[s.target] for s in stores if s.target in self.shapes][:1]
            self.visit(node)
        self.nulls.forget_flows()

    def _function(self, method: Method) -> None:
        self.places.of(method)
        for parameter in method.parameters:
            self.places.note_instances(self.places.of(parameter), method)
        for node in filter(None, [method.chain, method.body]):
            self.visit(node)

    def _finish(self) -> None:
        self.defaults.settle()
        for shape in self._multicast:
            if shape.flow is not None:
                shape.group.multicast = True
        for shape in self._calls.ordered:
            shape.group.ordered = True
        mark_slotted(self.shapes, self.outline)
        for slot, ordered in self.hierarchy.fixed.ordered.items():
            if (shape := self.places.of(slot)).flow is not None:
                shape.group.ordered, shape.group.slotted = ordered, False
        for method, node in self.outline.lambdas.items():
            self.shapes[node].group.lambdas.append(method)
        self.nulls.solve()

    def into(self, value: b.Expr, target: Shape) -> None:
        self.expected[value] = target
        source = self.shape(value)
        self.nulls.flow(source, target)
        self.places.match(source, target)

    def shape(self, node: b.Expr) -> Shape:
        shape = self._shape(node)
        if node in self.narrowed and not is_value_type(shape.type):
            place, shape = shape, shape.present()
            self.nulls.share(place, shape)
            self.nulls.share(shape, place)
        self.shapes[node] = shape
        return shape

    def visit(self, node: b.Node) -> None:
        places = self.places
        match node:
            case b.Expr():
                self.shape(node)
            case b.Declare(variable, value):
                if value is not None:
                    self.into(value, places.of(variable))
            case b.Destructure(value, pattern):
                self._pattern(pattern, self.shape(value))
            case b.ForEach(source, pattern, body):
                elements = self.shape(source).arguments
                self._pattern(pattern, elements[0] if elements else places.fresh(source.type))
                self.visit(body)
            case b.Switch(subject, sections):
                tested = self.shape(subject)
                for section in sections:
                    for case in section.cases:
                        self._case(case, tested)
                    self.visit(section.body)
            case b.Return(value) if value is not None:
                self.into(value, places.of(self.outline.homes[node]))
            case b.Yield(value):
                result = places.of(self.outline.homes[node])
                self.into(value, result.arguments[0] if result.arguments else places.fresh(value.type))
            case b.LocalFunction(method):
                self._function(method)
            case _:
                for child in b.children(node):
                    self.visit(child)

    def _shape(self, node: b.Expr) -> Shape:
        places, nulls = self.places, self.nulls
        match node:
            case b.Local(variable):
                return places.of(variable)
            case b.This():
                return places.of(self.outline.this[self.outline.homes[node]])
            case b.Current():
                return self._current[-1]
            case b.FieldRef(receiver, field):
                owner = places.as_base(self.shape(receiver), field.owner) if receiver else None
                shape = places.of(field).instantiate(site_of(owner))
                fits = shape.type == node.type.unwrapped or shape.type.kind == "array"
                return shape if fits else places.fresh(node.type)
            case b.Element(source) | b.TupleItem(source):
                whole = self.shape(source)
                for index in b.children(node)[1:]:
                    self.visit(index)
                position = node.index if isinstance(node, b.TupleItem) else 0
                return whole.arguments[position] if whole.arguments else places.fresh(node.type)
            case b.ByRef(target):
                return self.shape(target)
            case b.Call() | b.New():
                return self._calls.call(node)
            case b.LibraryCall():
                return self._calls.library_call(node)
            case b.Lambda(method):
                self._function(method)
                parts = (*map(places.of, method.parameters), self.places.result_of(method, {}))
                return replace(places.fresh(node.type), arguments=parts)
            case b.Invoke(target, arguments):
                parts = self.shape(target).arguments or tuple(places.fresh(e.type) for e in [*arguments, node])
                for argument, parameter in zip(arguments, parts, strict=False):
                    self.into(argument, parameter)
                return parts[-1]
            case b.With(source, stores):
                shape = self.shape(source).present()
                self._calls.stores(stores, shape)
                return shape
            case b.Assign():
                return self._assign(node)
            case b.Convert():
                return self._convert(node)
            case b.Sequence(statements, result):
                for statement in statements:
                    self.visit(statement)
                return self.shape(result)
            case b.Await(task):
                awaited = self.shape(task)
                return awaited.arguments[0] if awaited.arguments else places.fresh(node.type)
        shape = places.fresh(node.type)
        self._fill(node, shape)
        if isinstance(node, b.Literal) and node.value is None:
            nulls.explicit(shape)
        return shape

    def _fill(self, node: b.Expr, shape: Shape) -> None:
        """For the expressions that make a new value."""
        places, nulls = self.places, self.nulls
        match node:
            case b.Conditional(condition, then, otherwise):
                self.visit(condition)
                self.into(then, shape)
                self.into(otherwise, shape)
            case b.SwitchValue(subject, arms):
                tested = self.shape(subject)
                for arm in arms:
                    self._case(arm.case, tested)
                    self.into(arm.value, shape)
            case b.Coalesce(left, right):
                places.match(self.shape(left), shape)
                self._test(left, guard=isinstance(right, b.Throw))
                self.into(right, shape)
            case b.IfPresent(receiver, variable, access):
                places.match(self.shape(receiver), places.of(variable))
                nulls.share(self.shapes[receiver], places.of(variable))
                self.into(access, shape)
                if node.implied:
                    nulls.flow(self.shapes[receiver], shape)
                else:
                    self._test(receiver)
                    if node.type.kind != "void":
                        nulls.explicit(shape)
            case b.Is(subject, pattern):
                self._pattern(pattern, self.shape(subject))
                if any(isinstance(part, b.Null) for part in b.walk(pattern)):
                    self._test(subject, guard=self._is_guard(node))
            case b.TupleOf(items):
                for item, part in zip(items, shape.arguments, strict=True):
                    self.into(item, part)
            case b.Collection(items):
                self._items(items, shape)
            case b.Slice(source):
                for part, whole in zip(shape.arguments, self.shape(source).arguments, strict=False):
                    places.unify(part, whole)
                for limit in b.children(node)[1:]:
                    self.visit(limit)
            case b.Binary(left, operator, right) if left.type.kind == "delegate" and operator in "+-":
                self._multicast.append(shape)
                self.into(left, shape)
                self.into(right, shape)
            case b.Binary(left, "==" | "!=", right) | b.Intrinsic("equals" | "same" | "compare_to", [left, right]):
                places.match(self.shape(left), self.shape(right))
                for mine, theirs in ((left, right), (right, left)):
                    if fold(theirs) == "":
                        # It would tell null from the empty string that stands in for it.
                        nulls.tested(self.shapes[mine])
            case b.Intrinsic("get_enumerator" | "clone" as name, [source]):
                origin = self.shape(source)
                if origin.arguments and shape.arguments and (name == "clone" or origin.category == "sequence"):
                    places.unify(origin.arguments[0], shape.arguments[0])
            case _:
                for child in b.children(node):
                    self.visit(child)
                if isinstance(node, b.NewArray):
                    self.defaults.leave(shape.arguments[0])
                elif isinstance(node, b.Default) and node.type.kind == "parameter":
                    self._default_of_parameter(node, shape)
                elif isinstance(node, b.Default):
                    self.defaults.leave(shape)
                elif (isinstance(node, b.Intrinsic) and node.name == "inner_exception") or (
                    isinstance(node, b.Taught) and node.type.annotated
                ):
                    nulls.explicit(shape)
                elif isinstance(node, b.Unknown):
                    # Whatever fills the gap may be null, so a test for that must stay.
                    nulls.implied(shape, has_empty=True)

    def _default_of_parameter(self, node: b.Default, shape: Shape) -> None:
        self.defaults.leave(shape)
        target = self.expected.get(node)
        if target is not None:
            self.defaults.leave(target)
            if isinstance(self.outline.parents.get(node), b.Conditional | b.Arm | b.Return):
                self.defaults.give_out(shape)
            elif isinstance(made := self.outline.parents.get(node), b.New):
                for field in stored_in(made.constructor, made.arguments.index(node)):
                    self.defaults.leave_in(self.places.of(field), made.constructor)

    def _items(self, items: list[b.Expr], shape: Shape) -> None:
        element = self.element(shape)
        for item in items:
            if isinstance(item, b.Spread):
                self.shapes[item] = source = self.shape(item.source)
                if source.arguments:
                    self.places.unify(source.arguments[0], element)
            elif isinstance(item, b.Collection) and shape.type.name.startswith("[,") and item.type != element.type:
                self.shapes[item] = shape
                self._items(item.items, shape)
            else:
                self.into(item, element)

    def element(self, shape: Shape) -> Shape:
        """What a collection holds: a map holds pairs."""
        if len(shape.arguments) == 2:
            return Shape(Type("tuple", "KeyValuePair", shape.type.arguments), shape.arguments)
        return shape.arguments[0] if shape.arguments else shape

    def _test(self, subject: b.Expr, guard: bool = False) -> None:
        shape = self.shapes[subject]
        self.nulls.tested(shape)
        if isinstance(subject, b.Local) and subject.variable.kind == "parameter" and not guard:
            # Callers outside the workspace may pass null.
            owner = self.outline.owners[subject.variable]
            is_contract = owner.role or compared_type(owner)
            if not self.outline.calls[owner] and not is_contract and owner.kind in ("method", "constructor"):
                self.nulls.explicit(shape)

    def _is_guard(self, test: b.Is) -> bool:
        """It only refuses null, by throwing."""
        for parent in self.outline.enclosing(test):
            if isinstance(parent, b.If):
                return any(isinstance(s, b.Evaluate) and isinstance(s.value, b.Throw) for s in code_of(parent.then))
            if not (isinstance(parent, b.Binary) and parent.operator == "||"):
                break
        return False

    def _assign(self, node: b.Assign) -> Shape:
        target = self.shape(node.target)
        if isinstance(node.target, b.TupleOf):
            for item, part in zip(node.target.items, target.arguments, strict=True):
                self.nulls.flow(part, self.shapes[item])
        self._current.append(target)
        self.into(node.value, target)
        self._current.pop()
        result = target.present()
        self.nulls.share(target, result)
        self.nulls.flow(self.shapes[node.value], result)
        return target if is_value_type(target.type) else result

    def _convert(self, node: b.Convert) -> Shape:
        places = self.places
        source, shape = self.shape(node.operand), places.fresh(node.type)
        if node.kind == "enumerate":
            return self._calls.enumerate(node, source, shape)
        places.match(source, shape)
        if node.kind == "try_cast":
            self.nulls.explicit(shape)
        elif node.kind != "unwrap":
            self.nulls.flow(source, shape)
        return shape

    def _case(self, case: b.Case, subject: Shape) -> None:
        self._pattern(case.pattern, subject)
        if case.guard is not None:
            self.visit(case.guard)

    def _pattern(self, pattern: b.Pattern, subject: Shape) -> None:
        places = self.places
        self.shapes[pattern] = subject
        match pattern:
            case b.Anything(variable) if variable is not None:
                self.nulls.flow(subject, places.of(variable))
                places.match(subject, places.of(variable))
            case b.Null():
                self.nulls.tested(subject)
            case b.Compare(_, value):
                self.visit(value)
            case b.OfType(variable, parts, inner):
                self.nulls.tested(subject)
                places.match(subject, places.of(variable))
                self.nulls.share(subject, places.of(variable))
                for part in parts:
                    self._pattern(part.pattern, self.shape(part.access))
                if inner is not None:
                    self._pattern(inner, places.of(variable))
            case b.TuplePattern(items):
                for index, item in enumerate(items):
                    self._pattern(item, subject.arguments[index] if index < len(subject.arguments) else subject)
            case b.ListPattern(before, rest, after):
                for item in [*before, *after]:
                    self._pattern(item, self.element(subject))
                if rest is not None:
                    self._pattern(rest, subject.present())
            case b.Not() | b.Combined():
                for child in b.children(pattern):
                    assert isinstance(child, b.Pattern)
                    self._pattern(child, subject)
