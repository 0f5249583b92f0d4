"""Conditions, as chains whose links may bind variables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.narrowing import matches_null
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.facts.sameness import is_swap
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import build, coercion, expressions, locals_, matching, out_arguments
from autoclaude.translate.ported import outs
from autoclaude.translate.scope import Scope

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
Chain = list[rs.Expr]
"""Tests that must all hold. A `Matches` among them binds variables for those after it."""


def boolean(cx: Scope, node: b.Expr) -> rs.Expr:
    """A plain `bool`."""

    def make() -> rs.Expr:
        if isinstance(node, b.Binary) and node.operator == "||":
            if binds(node.left) and is_negation(node.left) and _contained(cx, node.left, [node]):
                with restoring(cx):
                    return build.negated(as_bool(chain(cx, node, [node], holds=False)))
            return rs.Binary(boolean(cx, node.left), "||", cx.nested(lambda: boolean(cx, node.right)))
        if isinstance(node, b.Is) or (isinstance(node, b.Binary) and node.operator == "&&"):
            with restoring(cx):
                return as_bool(chain(cx, node, [node]))
        return expressions.owned(cx, node, cx.shape(node).present())

    return expressions.or_gap(cx, node, make)


def as_bool(tests: Chain) -> rs.Expr:
    if len(tests) == 1 and isinstance(tests[0], rs.Matches):
        return rs.Macro("matches", (tests[0].value, rs.Name(tests[0].pattern)))
    if any(isinstance(test, rs.Matches) for test in tests):
        return build.choice(build.joined("&&", tests), build.TRUE, build.FALSE)
    return build.joined("&&", tests)


@contextmanager
def restoring(cx: Scope) -> Iterator[None]:
    """What a chain narrows holds only inside this."""
    before = {variable: binding.narrowed for variable, binding in cx.bindings.items()}
    try:
        yield
    finally:
        for variable, narrowed in before.items():
            if cx.bindings[variable].narrowed is not narrowed:
                cx.bindings[variable] = replace(cx.bindings[variable], narrowed=None)


def chain(cx: Scope, node: b.Expr, region: Sequence[b.Node], holds: bool = True) -> Chain:
    """Tests that the condition holds, or that it fails. What they bind is for the region, which includes them."""
    tests: Chain = []
    for part, wanted in links(node, holds):
        if not tests:
            tests += _link(cx, part, wanted, region)
            continue
        with cx.apart() as prelude:
            found = _link(cx, part, wanted, region)
        tests += with_prelude(prelude, found, lasts=binds(part))
    return tests


def with_prelude(prelude: list[rs.Node], tests: Chain, lasts: bool = False) -> Chain:
    """`lasts` says that later links may use what the prelude declares."""
    if not prelude:
        return tests
    if tests and not lasts and not any(isinstance(test, rs.Matches) for test in tests):
        return [rs.Block(tuple(prelude), build.joined("&&", tests))]
    return [
        *(
            rs.Matches(n.pattern, n.value) if isinstance(n, rs.Let) and n.value else rs.Block((n,), build.TRUE)
            for n in prelude
        ),
        *tests,
    ]


def links(node: b.Expr, holds: bool) -> list[tuple[b.Expr, bool]]:
    if isinstance(node, b.Unary) and node.operator == "!" and node.type.kind != "nullable":
        return links(node.operand, not holds)
    if isinstance(node, b.Binary) and node.operator == ("&&" if holds else "||"):
        return [*links(node.left, holds), *links(node.right, holds)]
    return [(node, holds)]


def _link(cx: Scope, node: b.Expr, holds: bool, region: Sequence[b.Node]) -> Chain:
    found: Chain = []

    def make() -> rs.Expr:
        found.extend(_tests(cx, node, holds, region))
        return build.TRUE

    gap = expressions.or_gap(cx, node, make)
    return found if gap is build.TRUE else [gap if holds else build.negated(gap)]


def _tests(cx: Scope, node: b.Expr, holds: bool, region: Sequence[b.Node]) -> Chain:
    if isinstance(node, b.Is):
        pattern = node.pattern
        while isinstance(pattern, b.Not):
            pattern, holds = pattern.inner, not holds
        if isinstance(pattern, b.Null) and not holds and (narrowing := _narrow(cx, node.subject, region)):
            return narrowing
        if holds and _contained(cx, node, region):
            return matching.test(cx, pattern, matching.subject(cx, node.subject, [pattern], region))
        test = _escaping(cx, node, pattern)
    elif isinstance(node, b.LibraryCall) and holds and binds(node) and _contained(cx, node, region):
        return out_arguments.binding_test(cx, node) or [boolean(cx, node)]
    elif isinstance(node, b.Call) and holds and binds(node) and _contained(cx, node, region):
        return outs.binding_test(cx, node) or [boolean(cx, node)]
    else:
        test = boolean(cx, node)
    return [test if holds else opposite(node, test)]


def opposite(node: b.Expr | None, test: rs.Expr) -> rs.Expr:
    """Only NaN keeps `!(a < b)` from being `a >= b`."""
    exact = isinstance(node, b.Binary) and (node.left.type.is_integer or node.left.type.name == "char")
    if exact and isinstance(test, rs.Binary) and test.operator in _OPPOSITES:
        return replace(test, operator=_OPPOSITES[test.operator])
    return build.negated(test)


def _escaping(cx: Scope, node: b.Is, pattern: b.Pattern) -> rs.Expr:
    """A test whose variables are used where no Rust pattern could reach. They are declared before the statement."""
    variables = [
        variable for variable in _declared(pattern) if variable.kind != "temporary" and cx.outline.uses[variable]
    ]
    tests = matching.test(cx, pattern, matching.subject(cx, node.subject, [pattern], [node]))
    stores = []
    for variable in variables:
        found = cx.bindings[variable].value.but(movable=False)
        inner, shape = cx.fresh(f"found_{variable.name}"), cx.places.of(variable)
        stores.append((variable, inner, coercion.own(cx, found, cx.places.optional(shape))))
    if not stores:
        return as_bool(tests)
    hit = build.call("Some", rs.Tuple(tuple(code for _, _, code in stores)))
    outcome = build.choice(build.joined("&&", tests), hit, build.NONE)
    steps: list[rs.Node] = []
    for variable, inner, _ in stores:
        cx.declarations.append(locals_.declare_optional(cx, variable))
        mark = cx.bindings[variable].mutability
        assert mark is not None
        mark.wanted = True
        steps.append(rs.Assign(cx.bindings[variable].value.code, rs.Name(inner)))
    names = "".join(f"{inner}, " for _, inner, _ in stores)
    return build.choice(rs.Matches(f"Some(({names}))", outcome), rs.Block(tuple(steps), build.TRUE), build.FALSE)


def _narrow(cx: Scope, subject: b.Expr, region: Sequence[b.Node]) -> Chain:
    """`if let Some(x) = x`, for a variable that the region goes on to read."""
    if not isinstance(subject, b.Local) or (binding := cx.bindings.get(subject.variable)) is None:
        return []
    variable, value = subject.variable, binding.value
    inside = {node for part in region for node in b.walk(part)}
    reads = [use for use in cx.outline.uses[variable] if use in inside and use in cx.flow.narrowed]
    if binding.boxed or not value.optional or not reads or binding.narrowed is not None:
        return []
    stores = [store for store in cx.outline.assigned[variable] if store in inside]
    changed = any(
        a.writes and a.path.root is variable and a.path.steps for p in region for a in cx.facts.sharing.accesses(p)
    )
    repeated = any(
        isinstance(p, b.Loop | b.ForEach | b.Try) and p in inside for s in stores for p in cx.outline.enclosing(s)
    )
    tested_again = any(
        use in inside and use not in cx.flow.narrowed and use is not subject for use in cx.outline.uses[variable]
    )
    swapped = any(isinstance(store, b.Assign) and is_swap(store) for store in stores)
    if repeated or changed or swapped or (stores and not coercion.is_cheap(cx, value.shape)):
        return []
    name = (
        cx.fresh(f"{variable.name}_value" if variable.name == "current" else "current")
        if stores or tested_again
        else cx.name(variable)
    )
    option = coercion.openable(
        cx, value.but(code=coercion.taken(cx, value), form="value", lent=False) if stores else value
    )
    cx.bindings[variable] = replace(binding, narrowed=coercion.contents(option, rs.Name(name)).but(form="place"))
    return [rs.Matches(f"Some({name})", matching.scrutinee(option))]


def _declared(node: b.Node) -> list[Variable]:
    return list(filter(None, map(declared_by, b.walk(node, into_functions=False))))


def binds(node: b.Expr) -> bool:
    return any(variable.kind != "temporary" for variable in _declared(node))


def is_negation(node: b.Expr) -> bool:
    """It binds or narrows where it fails."""
    for part, wanted in links(node, holds=False):
        if isinstance(part, b.Is) and matches_null(part.pattern) != wanted:
            return True
        if isinstance(part, b.LibraryCall) and wanted and binds(part):
            return True
    return False


def _contained(cx: Scope, node: b.Expr, region: Sequence[b.Node]) -> bool:
    """What it declares is used only in the region."""
    uses = [use for variable in _declared(node) for use in cx.outline.uses[variable]]
    inside = {inner for part in region for inner in b.walk(part)} if uses else set()
    lifted = any(
        cx.outline.homes[use].kind == "local" and cx.outline.homes[use] is not cx.outline.homes[node] for use in uses
    )
    return not lifted and all(use in inside for use in uses)


def guard(cx: Scope, node: b.If, rest: Sequence[b.Statement]) -> list[tuple[list[rs.Node], rs.Expr]]:
    """For an `if` that leaves: each test that must pass for the statements after it to run, with its prelude."""
    found = []
    for part, wanted in links(node.condition, holds=False):
        with cx.apart() as prelude:
            tests = _link(cx, part, wanted, [node.condition, *rest])
        found += [(prelude if index == 0 else [], test) for index, test in enumerate(tests or [build.TRUE])]
    return found


def is_guard(cx: Scope, node: b.If) -> bool:
    """Its condition binds or narrows for the statements after it, and its body needs none of that."""
    used = {cx.outline.variable(inner) for inner in b.walk(node.then)}
    tested = [part.subject for part, _ in links(node.condition, False) if isinstance(part, b.Is)]
    narrows = any(isinstance(s, b.Local) and s.variable not in used and cx.shape(s).optional for s in tested)
    declares = binds(node.condition) and used.isdisjoint(_declared(node.condition))
    single = len(links(node.condition, False)) == 1 or len(node.then.statements) == 1
    return is_negation(node.condition) and single and (declares or (narrows and not binds(node.condition)))
