"""What the Rust of a lesson shows of itself: its result type, the holes that it changes, and whether it fails."""

import re
from collections.abc import Mapping
from functools import lru_cache

from autoclaude.rust import tree as rs
from autoclaude.rust.formats import FORMAT_POSITION
from autoclaude.rust.templates import parse_template
from autoclaude.rust.tokens import code_tokens, text_at
from autoclaude.rust.walk import children, walk

CSHARP_TYPES: Mapping[str, str] = {
    "i8": "sbyte", "u8": "byte", "i16": "short", "u16": "ushort", "i32": "int", "u32": "uint", "i64": "long",
    "u64": "ulong", "f32": "float", "f64": "double", "bool": "bool", "char": "char", "String": "string",
}  # fmt: skip

BORROWS_TEXT = frozenset(("trim", "trim_start", "trim_end", "trim_matches", "as_str"))
COUNTS = frozenset(("len", "count"))
_METHODS = {
    "string": "to_string to_uppercase to_lowercase to_ascii_uppercase to_ascii_lowercase replacen join into_owned",
    "bool": "contains contains_key starts_with ends_with any all eq ne eq_ignore_ascii_case exists",
    "double": "as_secs_f64",
    "uint": "count_ones count_zeros leading_zeros trailing_zeros ilog2 ilog10",
    "byte[]": "into_bytes",
    # The receiver's own type.
    "": "abs min max clamp pow powi powf sqrt cbrt exp ln log2 log10 sin cos tan hypot floor ceil round trunc signum "
    "to_radians to_degrees mul_add rem_euclid div_euclid rotate_left rotate_right swap_bytes clone to_owned replace "
    "repeat",
}
_RESULTS = {name: result for result, names in _METHODS.items() for name in names.split()}
_OF_FLOATS = frozenset(("powi", "powf", "sqrt", "cbrt", "exp", "ln", "hypot", "floor", "ceil", "round", "to_radians"))
_MUTATORS = re.compile(
    r"(push|pop|insert|remove|retain|sort|dedup|extend|append|drain|truncate|resize|fill|set|shuffle|swap_remove)(_\w+)?"
    r"|clear|reverse|swap|entry|copy_from_slice|\w+_mut"
)
_GIVES_ITS_TYPE = re.compile(r"\b(?:from_\w+|parse|deserialize)::<\$(\w+)>$")
_TAKE_A_FORMAT = ("trace", "debug", "info", "warn", "error", "anyhow", "bail")
_LEND_ITEMS = ("filter", "find", "rfind", "take_while", "skip_while", "min_by_key", "max_by_key", "partition")
_KEEP_ITEMS = ("rev", "skip", "take", "filter", "take_while", "skip_while")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||")


def csharp_type(rust: str) -> str:
    """The C# type that a Rust type stands for, if that is plain to see."""
    rust = "".join(rust.split())
    if found := re.fullmatch(r"Result<(.+?)(,[^,]+)?>", rust):
        return csharp_type(found[1])
    if (found := re.fullmatch(r"Option<(.+)>", rust)) and (inner := csharp_type(found[1])):
        return f"{inner}?"
    return "byte[]" if rust == "Vec<u8>" else CSHARP_TYPES.get(rust, "")


def with_types(text: str, types: Mapping[str, str]) -> str:
    """With these types in place of their holes."""
    tokens = code_tokens(text) if types else []
    for at, token in reversed(list(enumerate(tokens))):
        if token.kind == "hole" and (type_ := types.get(token.text[1:])):
            needs_brackets = text_at(tokens, at + 1) == "::" and not type_.replace("::", "").isidentifier()
            text = text[: token.start] + (f"<{type_}>" if needs_brackets else type_) + text[token.end :]
    return text


def result_of(code: rs.Node | None, holes: Mapping[str, str]) -> str:
    """Its C# type, given those of the holes. Empty if the Rust does not tell."""
    match code:
        case rs.Hole(name):
            return holes.get(name, "")
        case rs.Lit(text):
            return _literal_type(text)
        case rs.Cast(_, rust):
            return csharp_type(rust)
        case rs.Macro(name):
            return {"format": "string", "matches": "bool"}.get(name, "")
        case rs.Binary(left, operator, right):
            return "bool" if operator in _COMPARISONS else _operand_type(left, operator, right, holes)
        case rs.Unary("-" | "!", inner) | rs.Try(inner) | rs.Block(_, inner):
            return result_of(inner, holes)
        case rs.If(_, then, otherwise):
            return _operand_type(then, "", otherwise, holes)
        case rs.Call(rs.Name(path)) | rs.MethodCall(_, path) if found := _GIVES_ITS_TYPE.search(path):
            return holes.get(found[1], "")
        case rs.Call(rs.Name(path)) if re.fullmatch(r"\w+::(new|from\w*|try_from|min|max)", path):
            return csharp_type(path.partition("::")[0])
        case rs.Name(path) if found := re.search(r"\b([iuf]\d+)::(consts::)?[A-Z_0-9]+$", path):
            return csharp_type(found[1])
        case rs.Call(rs.Name(path)) if path.endswith(("read_to_string", "env::var")):
            return "string"
        case rs.MethodCall():
            return _method_result(code, holes)
    return ""


def _literal_type(text: str) -> str:
    if suffix := re.fullmatch(r"\d[\d_.]*([iuf]\d+)", text):
        return csharp_type(suffix[1])
    kinds = {r'".*': "string", r"'.*": "char", r"true|false": "bool", r"[\d_]+": "int", r"[\d_]+\.[\d_]*": "double"}
    return next((kind for spelling, kind in kinds.items() if re.fullmatch(spelling, text, re.DOTALL)), "")


def _operand_type(left: rs.Node, operator: str, right: rs.Node | None, holes: Mapping[str, str]) -> str:
    """A plain integer takes the type of the other side, and so says nothing of its own."""
    sides = [left] if operator in ("<<", ">>") else [left, right]
    telling = [side for side in sides if not (operator and isinstance(side, rs.Lit) and side.text.isdigit())]
    return next(filter(None, (result_of(side, holes) for side in telling or sides)), "")


def _method_result(call: rs.MethodCall, holes: Mapping[str, str]) -> str:
    name, _, generic = call.name.partition("::")
    if generic and name in ("parse", "collect", "sum", "product"):
        return csharp_type(generic[1:-1])
    if name.startswith(("unwrap", "expect")):
        return result_of(call.receiver, holes).removesuffix("?")
    if name == "ok" and (inner := result_of(call.receiver, holes)):
        return f"{inner}?"
    if name in BORROWS_TEXT or name in COUNTS:
        return "int" if name in COUNTS else "string"
    if name.startswith(("is_", "has_")):
        return "bool"
    if _RESULTS.get(name) == "" or name.startswith(("wrapping_", "saturating_")):
        return result_of(call.receiver, holes) or ("double" if name in _OF_FLOATS else "")
    return _RESULTS.get(name, "")


@lru_cache(maxsize=8192)
def changed_holes(rust: str) -> frozenset[str]:
    found = set()
    for node in walk(parse_template(rust)):
        match node:
            case rs.Unary("&mut", place) | rs.Assign(place):
                found.add(_root(place))
            case rs.MethodCall(place, name) if _MUTATORS.fullmatch(name):
                found.add(_root(place))
    return frozenset(filter(None, found))


def _root(place: rs.Node) -> str:
    while isinstance(place, rs.Field | rs.Index):
        place = place.receiver
    return place.name if isinstance(place, rs.Hole) else ""


def may_fail(code: rs.Node) -> bool:
    """It has a `?` that would leave the function around it."""
    if isinstance(code, rs.Closure | rs.Function):
        return False
    return isinstance(code, rs.Try) or any(map(may_fail, children(code)))


def takes_format(macro: str, position: int) -> bool:
    """The macro wants a format string there, which only a literal can be."""
    name = macro.rpartition("::")[2]
    return position == (0 if name in _TAKE_A_FORMAT else FORMAT_POSITION.get(name))


def references_to_items(items: rs.Expr, method: str) -> int:
    """How many references an iterator's method puts around the item that it gives to its closure."""
    while isinstance(items, rs.MethodCall) and items.name in _KEEP_ITEMS:
        items = items.receiver
    if not isinstance(items, rs.MethodCall) or items.name not in ("iter", "into_iter", "copied", "cloned", "chars"):
        return 0
    return (items.name == "iter") + (method in _LEND_ITEMS)
