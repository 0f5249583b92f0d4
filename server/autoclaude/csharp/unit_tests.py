"""Spells out what a test runner does: one function for each case of each xUnit, NUnit or MSTest test."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import cast, fold
from autoclaude.csharp.symbols import Method, Program, TypeSymbol, Variable
from autoclaude.csharp.types import VOID, Type

_TESTS = frozenset({"Fact", "Theory", "Test", "TestCase", "TestMethod", "DataTestMethod"})
_CASES = frozenset({"InlineData", "TestCase", "DataRow"})
_BEFORE = ("OneTimeSetUp", "SetUp", "TestInitialize")
_AFTER = ("TearDown", "TestCleanup", "OneTimeTearDown")
_UNREAD = frozenset({"ExpectedException", "MemberData", "ClassData", "TestCaseSource", "DynamicData"})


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
            for number, (values, named) in enumerate(cases or [([], {})], 1):
                symbol.methods.append(
                    _runner(test, values, named.get("ExpectedResult"), f"_{number}" if len(cases) > 1 else "")
                )


def _runner(test: Method, values: list[b.Expr], expected: b.Expr | None, suffix: str) -> Method:
    symbol = test.owner
    skipped = any(name == "Ignore" for name, _ in test.attributes) or any(
        "Skip" in named for named in test.attribute_options
    )
    unread = next((name for name, _ in test.attributes if name in _UNREAD), "ExpectedResult" if expected else None)
    arguments = _arguments(test, values)
    if unread or arguments is None:
        gap = b.Unknown(unread or "test case", type=VOID, start=test.start, end=test.end)
        steps: list[b.Statement] = [b.Evaluate(gap, start=test.start, end=test.end)]
    else:
        steps = _steps(symbol, test, arguments)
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


def _steps(symbol: TypeSymbol, test: Method, arguments: list[b.Expr]) -> list[b.Statement]:
    fixture = Variable(name="fixture", type=symbol.type)
    constructor = next((m for m in symbol.methods if m.kind == "constructor" and not m.parameters), None)
    if constructor is None and not symbol.static:
        return [b.Evaluate(b.Unknown("test fixture", type=VOID, start=symbol.start, end=symbol.start))]

    def run(method: Method, given: list[b.Expr]) -> b.Statement:
        call = b.Call(None if method.static else b.Local(fixture, type=symbol.type), method, given, type=method.result)
        return b.Evaluate(b.Await(call, type=VOID) if method.result.name == "Task" else call)

    def marked(names: tuple[str, ...]) -> list[b.Statement]:
        return [run(m, []) for name in names for m in symbol.methods if any(a == name for a, _ in m.attributes)]

    disposal = [run(method, []) for method in symbol.methods if method.role == "dispose"]
    made = [b.Declare(fixture, b.New(constructor, [], type=symbol.type))] if constructor else []
    return [*made, *marked(_BEFORE), run(test, arguments), *marked(_AFTER), *disposal]


def _arguments(test: Method, values: list[b.Expr]) -> list[b.Expr] | None:
    found = [_converted(value, parameter.type) for value, parameter in zip(values, test.parameters, strict=False)]
    return None if len(values) != len(test.parameters) or None in found else list(filter(None, found))


def _converted(value: b.Expr, wanted: Type) -> b.Expr | None:
    """The runner converts a case's values, which C# holds as objects."""
    while isinstance(value, b.Convert) and value.type.kind == "object":
        value = value.operand
    if value.type == wanted:
        return value
    if isinstance(value, b.Literal) and value.value is None:
        return replace(value, type=wanted)
    if wanted.kind in ("nullable", "object"):
        inner = _converted(value, wanted.unwrapped) if wanted.kind == "nullable" else value
        return inner and b.Convert(inner, "wrap" if wanted.kind == "nullable" else "upcast", type=wanted)
    constant = fold(value)
    number = cast(constant, wanted) if constant is not None and not isinstance(constant, str) else None
    return None if number is None else b.Literal(number, type=wanted, start=value.start, end=value.end)
