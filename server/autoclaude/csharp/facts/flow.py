"""Gives every expression a shape, and joins the shapes that values flow between."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.blame import blaming
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.construction import always_set, constructors, set_by_initializers, unset_fields
from autoclaude.csharp.facts.hierarchy import Hierarchy, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.narrowing import narrowed_reads
from autoclaude.csharp.facts.outline import Outline, callee
from autoclaude.csharp.facts.places import Places, Site, generic_of, site_of
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.facts.slots import mark_slotted
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.csharp.types import Type

# Their result is the same in any order of enumeration.
_ORDERLESS = frozenset({"Any", "All", "Contains", "Count", "Max", "Min", "Sum"})


class Flow:
    def __init__(self, outline: Outline, hierarchy: Hierarchy, choices: Choices) -> None:
        self.outline, self.hierarchy = outline, hierarchy
        self.places = Places(hierarchy, choices.numbers)
        self.nulls = self.places.nulls
        self.shapes: dict[b.Node, Shape] = {}
        self.expected: dict[b.Expr, Shape] = {}
        """The shape of the place that a value goes to."""
        self.sites: dict[b.Expr, Site] = {}
        self.required: set[Field] = set()
        """Fields that only object initialisers set. They become parameters of the constructors."""
        self.defaulted: set[TypeSymbol] = set()
        """The enums of which some place is left at zero."""
        self.narrowed = {read for top in outline.tops if top.body for read in narrowed_reads(top.body)}
        self._ordered: list[Shape] = []
        self._multicast: list[Shape] = []
        self._current: list[Shape] = []
        self._scope: TypeSymbol | Method
        self._unset_parameters: list[tuple[Shape, TypeSymbol | Method]] = []
        self._defaults_given_out: list[tuple[Shape, TypeSymbol | Method]] = []
        self.zeroed: list[tuple[Shape, TypeSymbol | Method]] = []
        """The unset places of a type parameter that only ever stands for value types."""
        for symbol in hierarchy.types:
            self._scope = symbol
            self._declare(symbol, choices)
        for field, initializer in outline.initializers.items():
            self.places.unify(self.places.of(field), self.places.of(initializer))
        for method in outline.tops:
            self._scope = method
            with blaming(method):
                self._function(method)
        self._finish()

    def _declare(self, symbol: TypeSymbol, choices: Choices) -> None:
        places = self.places
        for base in places.bases(symbol):
            self._note_instances(base, symbol)
        for field in [*unset_fields(symbol, self.outline), *(f for f in symbol.fields if f.static)]:
            if field.initializer is None and field.constant is None:
                self._leave_default(places.of(field))
        for field in symbol.fields:
            shape = places.of(field)
            self._note_instances(shape, symbol)
            self._choose_option(shape, choices.field_type(field), field.name in choices.pin(field).get("optional", ()))
            if field.kind == "event":
                self._multicast.append(shape)
            if not (field.static or is_value_type(field.type) or places.has_empty(shape)):
                if set_by_initializers(field, self.outline) and not self.hierarchy.descendants[symbol]:
                    self.required.add(field)
                elif not all(field in always_set(c, early=True) for c in constructors(symbol) if self.outline.calls[c]):
                    self._leave_default(shape)
        for method in symbol.methods:
            self._declare_method(method, choices)

    def _declare_method(self, method: Method, choices: Choices) -> None:
        places = self.places
        if method.role in ("equals", "compare_to") and method.parameters[0].type.kind == "object":
            # Rust compares like with like.
            places.slots[method.parameters[0]] = self._self_shape(method.owner).present()
        elif method.role in ("equals", "compare_to", "compare") or method.kind == "operator":
            for parameter in method.parameters:
                parameter.type = replace(parameter.type, annotated=False)
        if method.role == "to_string":
            method.result = replace(method.result, annotated=False)
        pinned = choices.pinned(method).get("optional", ())
        for parameter in method.parameters:
            self._choose_option(
                places.of(parameter), choices.parameter_type(method, parameter.name), parameter.name in pinned
            )
        self._choose_option(places.of(method), choices.result_type(method), "return" in pinned)
        for other in filter(None, [method.overrides, *method.implements]):
            site = site_of(places.as_base(self._self_shape(method.owner), other.owner))
            for mine, theirs in zip(method.parameters, other.parameters, strict=False):
                places.unify(places.of(mine), places.of(theirs).instantiate(site))
            places.unify(self._result(method, {}), self._result(other, site))

    def _choose_option(self, shape: Shape, rust: str | None, is_pinned: bool) -> None:
        if (rust or "").startswith("Option<"):
            self.nulls.explicit(shape)
        elif is_pinned:
            # It holds the place to its form, and must not spread further than the null that first gave it that.
            self.nulls.implied(shape, has_empty=False)

    def _self_shape(self, symbol: TypeSymbol) -> Shape:
        return self.places.fresh(symbol.type)

    def _function(self, method: Method) -> None:
        self.places.of(method)
        for parameter in method.parameters:
            self._note_instances(self.places.of(parameter), method)
        for node in filter(None, [method.chain, method.body]):
            self.visit(node)

    def _finish(self) -> None:
        for shape, scope in self._unset_parameters:
            if self.places.is_always_value(shape.type.name, scope):
                self.zeroed.append((shape, scope))
            else:
                self.nulls.implied(shape, has_empty=False)
        for shape, scope in self._defaults_given_out:
            if not self.places.is_always_value(shape.type.name, scope):
                self.nulls.explicit(shape)
        for shape in self._multicast:
            if shape.flow is not None:
                shape.group.multicast = True
        for shape in self._ordered:
            shape.group.ordered = True
        mark_slotted(self.shapes, self.outline)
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
                return (
                    shape
                    if shape.type == node.type.unwrapped or shape.type.kind == "array"
                    else places.fresh(node.type)
                )
            case b.Element(source) | b.TupleItem(source):
                whole = self.shape(source)
                for index in b.children(node)[1:]:
                    self.visit(index)
                position = node.index if isinstance(node, b.TupleItem) else 0
                return whole.arguments[position] if whole.arguments else places.fresh(node.type)
            case b.ByRef(target):
                return self.shape(target)
            case b.Call() | b.New():
                return self._call(node)
            case b.LibraryCall():
                return self._library_call(node)
            case b.Lambda(method):
                self._function(method)
                parts = (*map(places.of, method.parameters), self._result(method, {}))
                return replace(places.fresh(node.type), arguments=parts)
            case b.Invoke(target, arguments):
                parts = self.shape(target).arguments or tuple(places.fresh(e.type) for e in [*arguments, node])
                for argument, parameter in zip(arguments, parts, strict=False):
                    self.into(argument, parameter)
                return parts[-1]
            case b.With(source, stores):
                shape = self.shape(source).present()
                self._stores(stores, shape)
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
                self._test(receiver)
                self.into(access, shape)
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
            case b.Intrinsic("get_enumerator" | "clone" as name, [source]):
                origin = self.shape(source)
                if origin.arguments and shape.arguments and (name == "clone" or origin.category == "sequence"):
                    places.unify(origin.arguments[0], shape.arguments[0])
            case _:
                for child in b.children(node):
                    self.visit(child)
                if isinstance(node, b.NewArray):
                    self._leave_default(shape.arguments[0])
                elif isinstance(node, b.Default) and node.type.kind == "parameter":
                    self._default_of_parameter(node, shape)
                elif isinstance(node, b.Default):
                    self._leave_default(shape)
                elif isinstance(node, b.Intrinsic) and node.name == "inner_exception":
                    nulls.explicit(shape)

    def _default_of_parameter(self, node: b.Default, shape: Shape) -> None:
        self._leave_default(shape)
        target = self.expected.get(node)
        if target is not None:
            self._leave_default(target)
            if isinstance(self.outline.parents.get(node), b.Conditional | b.Arm | b.Return):
                self._defaults_given_out.append((shape, self._scope))

    def _leave_default(self, shape: Shape) -> None:
        if shape.type.kind == "parameter":
            self._unset_parameters.append((shape, self._scope))
            return
        self.nulls.implied(shape, self.places.has_empty(shape))
        symbol = shape.type.symbol
        if symbol is not None and symbol.kind == "enum":
            self.defaulted.add(symbol)
        elif symbol is not None and symbol.kind == "struct":
            for field in instance_fields(symbol):
                self._leave_default(self.places.of(field))
        elif shape.type.kind == "tuple":
            for part in shape.arguments:
                self._leave_default(part)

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
            if not self.outline.calls[owner] and not owner.role and owner.kind in ("method", "constructor"):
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
            return self._enumerate(node, source, shape)
        places.match(source, shape)
        if node.kind == "try_cast":
            self.nulls.explicit(shape)
        elif node.kind != "unwrap":
            self.nulls.flow(source, shape)
        return shape

    def _enumerate(self, node: b.Convert, source: Shape, shape: Shape) -> Shape:
        places, library, symbol = self.places, source.library, source.type.symbol
        if library is not None and library.element is not None:
            shape.arguments = (places.named(library.element, node.type.arguments[0], site_of(source)),)
            if library.ordered and self._order_matters(node):
                self._ordered.append(source)
            if source.category == "sequence":
                places.match(source, shape)
        elif symbol is not None and (method := self.hierarchy.role(symbol, "get_enumerator")):
            enumerator = places.of(method).instantiate(site_of(places.as_base(source, method.owner)))
            shape.arguments = enumerator.arguments or shape.arguments
        return shape

    def _order_matters(self, sequence: b.Expr) -> bool:
        consumer = self.outline.parents.get(sequence)
        exact = isinstance(consumer, b.Expr) and not consumer.type.is_float
        return not (isinstance(consumer, b.LibraryCall) and consumer.entry.name in _ORDERLESS and exact)

    def _call(self, node: b.Call | b.New) -> Shape:
        places, method = self.places, callee(node)
        scope = self.outline.homes[node]
        owner = None
        if isinstance(node, b.New):
            owner = places.fresh(node.type)
        elif node.receiver is not None:
            owner = places.as_base(self.shape(node.receiver), method.owner)
        elif method.kind == "constructor":
            owner = places.as_base(places.of(self.outline.this[scope]), method.owner)
        types = node.types if isinstance(node, b.Call) else {}
        site = self.sites[node] = {name: places.fresh(type_) for name, type_ in types.items()} | site_of(owner)
        for name, shape in site.items():
            places.instances[generic_of(name, method)].append((shape, scope))
        for argument, parameter in zip(node.arguments, method.parameters, strict=False):
            wanted = places.of(parameter).instantiate(site)
            if isinstance(argument, b.ByRef):
                self.expected[argument] = wanted
                places.unify(self.shape(argument), wanted)
                if argument.out:
                    outer, self._scope = self._scope, method
                    self._leave_default(places.of(parameter))
                    self._scope = outer
            else:
                self.into(argument, wanted)
        if isinstance(node, b.New) and owner is not None:
            self._stores(node.stores, owner)
            return owner
        return self._result(method, site)

    def _result(self, method: Method, site: Site) -> Shape:
        result = self.places.of(method).instantiate(site)
        if method.is_async and method.result.kind == "library" and not method.is_iterator:
            return Shape(method.result, (result,) if method.result.arguments else ())
        return result

    def _stores(self, stores: list[b.Store], owner: Shape) -> None:
        for store in stores:
            site = site_of(self.places.as_base(owner, store.field.owner))
            self.into(store.value, self.places.of(store.field).instantiate(site))

    def _library_call(self, node: b.LibraryCall) -> Shape:
        places, entry = self.places, node.entry
        site = self.sites[node] = {name: places.fresh(type_) for name, type_ in node.types.items()}
        names = {"this": entry.owner} | {parameter.name: parameter.type for parameter in entry.parameters}
        for name, value in node.holes.items():
            spelled = names[name]
            if any(p.name == name and p.modifier == "params" for p in entry.parameters) and spelled.name != "[]":
                spelled = replace(spelled, name="[]", arguments=(spelled,))
            wanted = places.named(spelled, value.type, site)
            if isinstance(value, b.ByRef):
                self.expected[value] = wanted
                target = self.shape(value)
                self.nulls.flow(wanted, target)
                places.match(wanted, target)
                if value.out and target.type.kind == "parameter":
                    self._leave_default(target)
                elif value.out:
                    self.nulls.implied(target, places.has_empty(target))
            elif name in ("this", "key") or spelled.name == "str":
                self.expected[value] = wanted
                places.match(self.shape(value), wanted)
                self.nulls.share(self.shapes[value], wanted)
            else:
                self.into(value, wanted)
        receiver = self.expected[node.holes["this"]] if "this" in node.holes else None
        if receiver and receiver.library and receiver.library.ordered and entry.ordered and self._order_matters(node):
            self._ordered.append(receiver)
        if entry.fluent and receiver is not None:
            return receiver
        result = places.named(entry.result, node.type, site)
        if "Self" in site and (owner := receiver or (result if entry.kind == "constructor" else None)):
            site["Self"] = owner
        return result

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

    def _note_instances(self, shape: Shape, scope: TypeSymbol | Method) -> None:
        for part in shape.parts():
            if part.type.symbol is not None:
                for name, argument in site_of(part).items():
                    self.places.instances[part.type.symbol, name].append((argument, scope))
