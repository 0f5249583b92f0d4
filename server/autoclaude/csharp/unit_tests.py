"""Spells out what a test runner does: one function for each case of each xUnit, NUnit or MSTest test."""

import random
from dataclasses import replace
from typing import Any

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import cast, fold, limits
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.symbols import Method, Program, TypeSymbol, Variable
from autoclaude.csharp.types import BOOL, EXCEPTION, STRING, VOID, Type, sequence_of

_TESTS = frozenset({"Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod"})
_CASES = frozenset({"InlineData", "TestCase", "DataRow"})
_SOURCES = frozenset({"MemberData", "TestCaseSource", "DynamicData"})
_MOST_CHOICES = 1000
_BEFORE = ("OneTimeSetUp", "SetUp", "TestInitialize")
_AFTER = ("TearDown", "TestCleanup", "OneTimeTearDown")
_UNREAD = frozenset({"ExpectedException", "ClassData"})


def add_test_functions(program: Program) -> None:
    for symbol in program.types:
        tests = [method for method in symbol.methods if any(name in _TESTS for name, _ in method.attributes)]
        for test in tests if not symbol.abstract else ():
            options = [*test.attribute_options, *[{}] * len(test.attributes)]
            cases = [
                (values, named)
                for (name, values), named in zip(test.attributes, options, strict=False)
                if name in _CASES
            ]
            sources = [_rows(symbol, values) for name, values in test.attributes if name in _SOURCES]
            cases += [(row, {}) for rows in sources for row in rows] if all(sources) else []
            for number, (values, named) in enumerate(cases or [([], {})], 1):
                symbol.methods.append(
                    _runner(test, values, named.get("ExpectedResult"), f"_{number}" if len(cases) > 1 else "")
                )


def _runner(test: Method, values: list[b.Expr], expected: b.Expr | None, suffix: str) -> Method:
    symbol = test.owner
    skipped = any(name == "Ignore" for name, _ in test.attributes) or any(
        "Skip" in named for named in test.attribute_options
    )
    result = expected and test.result.unwrapped.kind in ("primitive", "string") and _converted(expected, test.result)
    unknown = (name for name, given in test.attributes if name in _SOURCES and not _rows(symbol, given))
    unread = next((name for name, _ in test.attributes if name in _UNREAD), None) or next(unknown, None)
    unread = unread or ("ExpectedResult" if expected and not result else None)
    arguments = _arguments(test, values)
    steps: list[b.Statement]
    choices = (
        [_choices(test, parameter) for parameter in test.parameters] if not values and _is_combinatorial(test) else []
    )
    if choices and all(choices) and not unread:
        steps = _every_combination(test, choices)
    elif unread or arguments is None:
        gap = b.Unknown(unread or "test case", type=VOID, start=test.start, end=test.end)
        steps = [b.Evaluate(gap, start=test.start, end=test.end)]
    else:
        steps = _steps(symbol, test, arguments, result or None)
    return Method(
        name=f"{symbol.name}_{test.name}{suffix}",
        owner=symbol,
        path=test.path,
        member=test.member,
        static=True,
        synthesized=True,
        role="test",
        is_async=any(isinstance(node, b.Await) for step in steps for node in b.walk(step)),
        comments=[f"// {symbol.full_name}.{test.name}"],
        attributes=[("test", []), *([("ignore", [])] if skipped else [])],
        body=b.Block(steps),
        start=test.start,
        end=test.end,
    )


def _rows(symbol: TypeSymbol, arguments: list[b.Expr]) -> list[list[b.Expr]]:
    """The cases of a member that spells them all out, as a collection of arrays or by yielding those."""
    name = fold(arguments[0]) if len(arguments) == 1 else None
    whole = next((each.initializer for each in symbol.fields if each.name == name), None)
    steps = code_of(next((each.body for each in symbol.methods if each.name == name), None))
    if len(steps) == 1 and isinstance(steps[0], b.Return):
        whole = steps[0].value
    yielded = [step.value for step in steps if isinstance(step, b.Yield)]
    rows = [_items(row) for row in (_items(whole) if whole else yielded if len(yielded) == len(steps) else [])]
    nodes = (node for row in rows for value in row for node in b.walk(value))
    is_plain = all(rows) and not any(isinstance(node, b.Local | b.Lambda | b.Spread) for node in nodes)
    return [[_copied(value) for value in row] for row in rows] if is_plain else []


def _items(value: b.Expr) -> list[b.Expr]:
    if isinstance(value, b.Convert):
        return _items(value.operand)
    return value.items if isinstance(value, b.Collection) else []


def _copied(part: Any) -> Any:
    if isinstance(part, b.Node):
        return replace(part, **{name: _copied(getattr(part, name)) for name in b.PARTS[type(part)]})
    if isinstance(part, dict):
        return {name: _copied(each) for name, each in part.items()}
    return [_copied(each) for each in part] if isinstance(part, list) else part


def _is_combinatorial(test: Method) -> bool:
    return all(name not in ("Sequential", "Pairwise") for name, _ in test.attributes)


def _every_combination(test: Method, choices: list[list[b.Expr]]) -> list[b.Statement]:
    variables = [Variable(name=parameter.name, type=parameter.type) for parameter in test.parameters]
    steps = _steps(test.owner, test, [b.Local(variable, type=variable.type) for variable in variables])
    for variable, values in reversed(list(zip(variables, choices, strict=True))):
        items = b.Collection(values, type=Type("array", "[]", (variable.type,)))
        source = b.Convert(items, "enumerate", type=sequence_of(variable.type))
        steps = [b.ForEach(source, b.Anything(variable), b.Block(steps))]
    return steps


def _choices(test: Method, parameter: Variable) -> list[b.Expr]:
    """The values that NUnit's attributes give a parameter. Random ones are drawn here, once and for all."""
    given: list[b.Expr] = []
    for name, values in parameter.attributes:
        numbers = [number for number in map(fold, values) if type(number) is int]
        match name, numbers if len(numbers) == len(values) and parameter.type.is_integer else None:
            case "Values", _ if values:
                given += values
            case "Values", _ if parameter.type == BOOL:
                given += [b.Literal(each, type=BOOL) for each in (True, False)]
            case "Range", [first, last] if abs(last - first) < _MOST_CHOICES:
                step = 1 if first <= last else -1
                given += [b.Literal(each, type=parameter.type) for each in range(first, last + step, step)]
            case "Random", [count] if 0 < count <= _MOST_CHOICES:
                given += _drawn(test, parameter, range(min(limits(parameter.type.name)[1], 2**32)), count)
            case "Random", [low, high, count] if 0 < count <= _MOST_CHOICES and 0 < high - low < 2**32:
                given += _drawn(test, parameter, range(low, high), count)
            case _:
                return []
    found = [_converted(value, parameter.type) for value in given]
    return [] if None in found else list(filter(None, found))


def _drawn(test: Method, parameter: Variable, numbers: range, count: int) -> list[b.Expr]:
    drawn = random.Random(f"{test.name} {parameter.name}").sample(numbers, min(count, len(numbers)))
    return [b.Literal(each, type=parameter.type) for each in drawn]


def _steps(
    symbol: TypeSymbol, test: Method, arguments: list[b.Expr], expected: b.Expr | None = None
) -> list[b.Statement]:
    fixture = Variable(name="fixture", type=symbol.type)
    constructor = next((m for m in symbol.methods if m.kind == "constructor" and not m.parameters), None)
    if constructor is None and not symbol.static:
        return [b.Evaluate(b.Unknown("test fixture", type=VOID, start=symbol.start, end=symbol.start))]

    def run(method: Method, given: list[b.Expr]) -> b.Statement:
        types = _type_arguments(method, given)
        receiver = None if method.static else b.Local(fixture, type=symbol.type)
        call = b.Call(receiver, method, given, types, type=method.result.substitute(types))
        if expected and method is test:
            wrong = b.NewException(b.Literal("not the expected result", type=STRING), type=EXCEPTION)
            differs = b.Unary("!", b.Intrinsic("equals", [call, expected], type=BOOL), type=BOOL)
            return b.If(differs, b.Block([b.Evaluate(b.Throw(wrong, type=VOID))]))
        return b.Evaluate(b.Await(call, type=VOID) if method.result.name == "Task" else call)

    def marked(names: tuple[str, ...]) -> list[b.Statement]:
        return [run(m, []) for name in names for m in symbol.methods if any(a == name for a, _ in m.attributes)]

    disposal = [run(method, []) for method in symbol.methods if method.role == "dispose"]
    made = [b.Declare(fixture, b.New(constructor, [], type=symbol.type))] if constructor else []
    return [*made, *marked(_BEFORE), run(test, arguments), *marked(_AFTER), *disposal]


def _arguments(test: Method, values: list[b.Expr]) -> list[b.Expr] | None:
    types = _type_arguments(test, values)
    if len(values) != len(test.parameters) or len(types) != len(test.type_parameters):
        return None
    found = [
        _converted(value, each.type.substitute(types)) for value, each in zip(values, test.parameters, strict=True)
    ]
    return None if None in found else list(filter(None, found))


def _type_arguments(test: Method, values: list[b.Expr]) -> dict[str, Type]:
    """Each is the type of the first value that is given for it."""
    own = {parameter.name for parameter in test.type_parameters}
    pairs = [(each.type, _unboxed(value).type) for each, value in zip(test.parameters, values, strict=False)]
    return {wanted.name: given for wanted, given in reversed(pairs) if wanted.name in own and given.kind != "null"}


def _unboxed(value: b.Expr) -> b.Expr:
    return _unboxed(value.operand) if isinstance(value, b.Convert) and value.type.kind == "object" else value


def _converted(value: b.Expr, wanted: Type) -> b.Expr | None:
    """The runner converts a case's values, which C# holds as objects."""
    value = _unboxed(value)
    if value.type == wanted:
        return value
    if isinstance(value, b.Literal) and value.value is None:
        return replace(value, type=wanted)
    if value.type.name == "[]" and wanted.kind == "library" and value.type.arguments == wanted.arguments:
        is_list = wanted.name == "List"
        fits = is_list or wanted.name == "IEnumerable"
        return b.Convert(value, "stand_in" if is_list else "enumerate", type=wanted) if fits else None
    if wanted.kind in ("nullable", "object"):
        inner = _converted(value, wanted.unwrapped) if wanted.kind == "nullable" else value
        return inner and b.Convert(inner, "wrap" if wanted.kind == "nullable" else "upcast", type=wanted)
    constant = fold(value)
    number = cast(constant, wanted) if constant is not None and not isinstance(constant, str) else None
    return None if number is None else b.Literal(number, type=wanted, start=value.start, end=value.end)
