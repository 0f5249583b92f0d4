"""C# enums: a Rust enum, or `bitflags` where values without a name occur."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.csharp.types import INT, LONG
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import screaming
from autoclaude.rust.literals import string_literal
from autoclaude.translate import build, coercion, errors, expressions, operators, out_arguments, signatures
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import fields, limits
from autoclaude.translate.report import Part, Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def _symbol(shape: Shape) -> TypeSymbol:
    assert shape.type.symbol is not None
    return shape.type.symbol


def _number(case_: Field) -> int:
    value = fold(case_.constant) if case_.constant else None
    return value if isinstance(value, int) else 0


def _distinct(symbol: TypeSymbol) -> dict[int, Field]:
    """The first case of each value."""
    found: dict[int, Field] = {}
    for field in symbol.fields:
        found.setdefault(_number(field), field)
    return found


def is_flags(cx: Scope, shape: Shape) -> bool:
    return shape.type.symbol in cx.facts.traits.open_enums


def numbers(shape: Shape) -> list[int]:
    return list(_distinct(_symbol(shape)))


def underlying(cx: Scope, shape: Shape) -> Shape:
    return cx.places.fresh(LONG if shape.type.kind == "parameter" else _symbol(shape).base or INT)


def _name(cx: Scope, field: Field) -> str:
    if field in cx.types.ported.cases:
        return cx.names.members[field]
    if field in cx.types.ported.missing and cx.top.owner is not field.owner:
        raise fields.absent(field.name, field.owner)
    if field.owner in cx.facts.traits.open_enums:
        return screaming(field.name)
    return cx.names.members[_distinct(field.owner)[_number(field)]]


def case(cx: Scope, field: Field) -> rs.Expr:
    return rs.Name(f"{cx.types.struct(field.owner)}::{_name(cx, field)}")


def pattern_of(cx: Scope, shape: Shape, value: int) -> str | None:
    field = _distinct(_symbol(shape)).get(value)
    return f"{cx.types.struct(field.owner)}::{_name(cx, field)}" if field else None


def of_constant(cx: Scope, shape: Shape, value: int) -> rs.Expr:
    named = pattern_of(cx, shape, value)
    return rs.Name(named) if named else from_number(cx, shape, build.integer(value))


def from_number(cx: Scope, shape: Shape, code: rs.Expr) -> rs.Expr:
    if shape.type.kind == "parameter":
        return call(f"{cx.types.bare(shape)}::from_case_number", code)
    limits.check_numbers(cx, shape, "From")
    return call(f"{cx.types.bare(shape)}::{'from_bits_retain' if is_flags(cx, shape) else 'from'}", code)


def to_number(cx: Scope, value: Value) -> Value:
    shape = underlying(cx, value.shape)
    if value.shape.type.kind == "parameter":
        return Value(method(value.code, "case_number"), shape)
    limits.check_numbers(cx, value.shape)
    return Value(
        method(value.code, "bits") if is_flags(cx, value.shape) else rs.Cast(value.code, cx.types.bare(shape)), shape
    )


def intrinsic(cx: Scope, node: b.Intrinsic) -> Value:
    shape = cx.shape(node)
    if node.name == "has_flag":
        value, flag = operators.pair(cx, node.arguments[0], node.arguments[1])
        return Value(method(value.code, "contains", flag.code), shape)
    subject = cx.facts.traits.enum_of(node)
    if subject is None:
        raise Unsupported(node.name)
    cases = rs.Name(f"{cx.types.bare(subject)}::CASES")
    if node.name == "enum_values":
        return Value(method(cases, "to_vec"), shape, bare=True)
    if node.name == "enum_defined" and subject.type.symbol is None:
        raise Unsupported("Enum.IsDefined of a type parameter")
    if node.name == "enum_defined":
        return Value(
            method(cases, "contains", build.ref(coercion.own(cx, expressions.operand(cx, node.arguments[0])))), shape
        )
    number = build.closure("case", rs.Cast(to_number(cx, Value(rs.Name("case"), subject)).code, "i64"))
    text = coercion.as_text(cx, expressions.lower(cx, node.arguments[0]))
    parsed = call("dotnet::parse_enum", text, cases, number, build.TRUE if node.ignores_case else build.FALSE)
    integer = cx.types.bare(underlying(cx, subject))
    read: rs.Expr = rs.Cast(rs.Name("number"), integer)
    if integer in ("i8", "u8", "i16", "u16", "u32"):
        parsed, read = method(parsed, "and_then", rs.Name(f"dotnet::narrow::<{integer}>")), rs.Name("number")
    parsed = method(parsed, "map", build.closure("number", from_number(cx, subject, read)))
    if node.name == "enum_parse":
        return Value(errors.propagate(cx, parsed, node, loud=node not in cx.facts.throwing.failing), shape)
    out = node.arguments[1]
    assert isinstance(out, b.ByRef)
    return Value(out_arguments.fill(cx, method(parsed, "ok"), [out]), shape)


def declare(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    shape, name = cx.types.own_shape(symbol), cx.names.types[symbol]
    needed, rust = cx.facts.traits.needed[symbol], cx.types.bare(underlying(cx, shape))
    flags = is_flags(cx, shape)
    parts = [_flags(cx, symbol, rust) if flags else _plain(cx, symbol, rust)]
    cases = sorted(_distinct(symbol).items(), key=lambda pair: pair[0] % (1 << 64))
    if "cases" in needed:
        listed = rs.Unary("&", rs.Array(tuple(rs.Name(f"Self::{_name(cx, field)}") for _, field in cases)))
        parts.append(Part("const", "CASES", rs.Constant("pub const CASES: &[Self]", listed), f"impl {name}"))
    if needed & {"Display", "cases"}:
        shown = _flags_text(cx, symbol, cases) if flags else _text(cx, cases)
        parts.append(display(f"impl std::fmt::Display for {name}", rs.Block((), method(rs.Name("f"), "pad", shown))))
    if "Text" in needed:
        parts.append(text_by_display(f"impl dotnet::Text for {name}"))
    if "Cases" in needed:
        parts += _for_generic_code(cx, shape)
    if "from_number" in needed and not flags:
        arms = [
            rs.Arm(str(number), None, rs.Name(f"Self::{_name(cx, field)}"))
            for number, field in _distinct(symbol).items()
        ]
        arms.append(rs.Arm("_", None, rs.Macro("panic", (rs.Lit(f'"no {name} is {{number}}"'),))))
        body = rs.Block((), rs.Match(rs.Name("number"), tuple(arms)))
        parts.append(
            Part("fn", "from", rs.Function(f"fn from(number: {rust}) -> Self", body), f"impl From<{rust}> for {name}")
        )
        cx.report.note(f"A number that names no case of {symbol.name} panics when it is cast to it.", symbol.start)
    return parts


def _for_generic_code(cx: Scope, shape: Shape) -> list[Part]:
    container, rust = f"impl dotnet::Cases for {cx.names.types[_symbol(shape)]}", cx.types.bare(underlying(cx, shape))
    number = rs.Block((), rs.Cast(to_number(cx, Value(rs.Name("self"), shape)).code, "i64"))
    made = rs.Block((), from_number(cx, shape, rs.Cast(rs.Name("number"), rust)))
    return [
        Part("const", "CASES", rs.Constant("const CASES: &'static [Self]", rs.Name("Self::CASES")), container),
        Part("fn", "case_number", rs.Function("fn case_number(self) -> i64", number), container),
        Part("fn", "from_case_number", rs.Function("fn from_case_number(number: i64) -> Self", made), container),
    ]


def display(container: str, body: rs.Block) -> Part:
    return Part(
        "fn", "fmt", rs.Function("fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result", body), container
    )


def text_by_display(container: str) -> Part:
    return Part(
        "fn",
        "text",
        rs.Function("fn text(&self) -> String", rs.Block((), method(rs.Name("self"), "to_string"))),
        container,
    )


def _plain(cx: Scope, symbol: TypeSymbol, rust: str) -> Part:
    lines, expected = [], 0
    needed = cx.facts.traits.needed[symbol]
    first = (
        (_distinct(symbol).get(0) or next(iter(symbol.fields), None))
        if "Default" in needed or symbol in cx.flow.defaulted
        else None
    )
    if first is not None and _number(first):
        cx.report.note(
            f"{symbol.name} has no case for 0, so {first.name} stands in where a lookup finds nothing.", symbol.start
        )
    for number, field in _distinct(symbol).items():
        explicit = f" = {number}" if number != expected else ""
        attributes = signatures.preamble(field) + ("#[default]" if field is first else "")
        lines.append(f"{attributes}\n{cx.names.members[field]}{explicit},".replace("\n\n", "\n").lstrip())
        expected = number + 1
    derives = _derives(needed, bool(first)) + "\n"
    layout = f"#[repr({rust})]\n" if rust != "i32" and lines else ""
    name = cx.names.types[symbol]
    return Part(
        "enum",
        name,
        rs.Verbatim(f"{signatures.preamble(symbol)}{derives}{layout}pub enum {name} {{\n{_indented(lines)}}}"),
    )


def _flags(cx: Scope, symbol: TypeSymbol, rust: str) -> Part:
    lines = [f"{signatures.preamble(field)}const {_name(cx, field)} = {_number(field)};" for field in symbol.fields]
    name = cx.names.types[symbol]
    derives = _derives(cx.facts.traits.needed[symbol], has_default=True)
    body = _indented([*lines, "const _ = !0;"])
    inner = f"{signatures.preamble(symbol)}{derives}\npub struct {name}: {rust} {{\n{body}}}"
    return Part("macro", name, rs.Verbatim(f"bitflags::bitflags! {{\n{_indented([inner])}}}"))


def _derives(needed: set[str], has_default: bool) -> str:
    traits = ["Clone", "Copy", "Debug", *(["Default"] if has_default else []), "PartialEq", "Eq"]
    if "PartialOrd" in needed:
        traits += ["PartialOrd", "Ord"]
    if "Hash" in needed:
        traits.append("Hash")
    return f"#[derive({', '.join(traits)})]"


def _indented(entries: list[str]) -> str:
    return "".join(f"    {line}\n" for entry in entries for line in entry.splitlines())


def _text(cx: Scope, cases: list[tuple[int, Field]]) -> rs.Expr:
    if cases and all(_name(cx, field) == field.name for _, field in cases):
        return build.ref(rs.Macro("format", (rs.Lit('"{self:?}"'),)))
    return rs.Match(
        build.deref(rs.Name("self")), tuple(rs.Arm(f"Self::{_name(cx, f)}", None, build.text(f.name)) for _, f in cases)
    )


def _flags_text(cx: Scope, symbol: TypeSymbol, cases: list[tuple[int, Field]]) -> rs.Expr:
    names = rs.Array(
        tuple(rs.Tuple((rs.Lit(string_literal(field.name)), build.integer(number))) for number, field in cases)
    )
    combines = any(name == "Flags" for name, _ in symbol.attributes)
    bits = method(method(rs.Name("self"), "bits"), "into")
    return build.ref(call("dotnet::flags_text" if combines else "dotnet::case_text", bits, build.ref(names)))
