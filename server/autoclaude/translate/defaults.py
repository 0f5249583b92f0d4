"""The values that C# gives to places which nothing has set."""

from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.translate import build, enums
from autoclaude.translate.build import call
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_lazy, is_multicast
from autoclaude.translate.scope import Scope


def default_of(cx: Scope, shape: Shape) -> rs.Expr | None:
    type_, types = shape.type, cx.types
    library = types.library(shape)
    if shape.optional:
        return build.NONE
    if type_.kind == "primitive":
        return rs.Lit({"bool": "false", "char": "'\\0'"}.get(type_.name, "0.0" if type_.is_float else "0"))
    if type_.kind == "parameter":
        return call(f"{types.bare(shape)}::default") if "Default" in cx.facts.traits.bounds_of(shape, cx.top) else None
    if shape.is_literal:
        return build.text("")
    if type_.kind == "tuple":
        items = [default_of(cx, item) for item in shape.arguments]
        return None if None in items else rs.Tuple(tuple(filter(None, items)))
    if type_.is_enum and (zero := enums.pattern_of(cx, shape, 0)) is not None:
        return rs.Name(zero)
    if (real := types.ported.theirs(type_.symbol)) and not real.has("Default"):
        return None
    if type_.symbol is not None:
        return call(f"{types.struct(type_.symbol)}::default") if type_.symbol.kind in ("struct", "enum") else None
    if is_multicast(shape) or is_lazy(shape) or type_.kind in ("unknown", "mapped"):
        return call(f"{without_arguments(types.present(shape))}::default")
    if shape.category == "view":
        return rs.Unary("&", rs.Array())
    if library is None or library.default is None:
        return None
    if types.is_handle(shape):
        return call(f"{types.handle}::default")
    return parse_template(library.default.replace("$Self", without_arguments(types.bare(shape))))


def required(cx: Scope, shape: Shape) -> rs.Expr:
    found = default_of(cx, shape)
    if found is None:
        raise Unsupported(f"default of {shape.type.name}")
    return found


def without_arguments(rust: str) -> str:
    return rust.partition("<")[0]
