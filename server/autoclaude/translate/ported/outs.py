"""A `bool TryX(out T)` whose Rust gives an `Option` or a `Result`."""

from autoclaude.csharp import bound as b
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType
from autoclaude.translate import build, coercion, expressions, locals_, out_arguments, places
from autoclaude.translate.build import together
from autoclaude.translate.ported import invocations, values
from autoclaude.translate.ported.constraints import gives_outs
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def _found(cx: Scope, rust: RustType, outs: list[b.ByRef], names: list[str]) -> list[Value]:
    content = rust.arguments[0]
    parts = content.arguments if len(outs) > 1 and content.name == "()" else (content,)
    if len(parts) != len(outs):
        raise Unsupported(f"out arguments from the Rust's {rust.text}")
    triples = zip(outs, names, parts, strict=True)
    return [values.received(cx, Value(rs.Name(name), cx.target(out)), part) for out, name, part in triples]


def _pattern(rust: RustType, patterns: list[str]) -> str:
    inner = together(patterns)
    return f"{'Some' if rust.name == 'Option' else 'Ok'}({inner})"


def direct_targets(cx: Scope, outs: list[b.ByRef], types: list[RustType]) -> list[rs.Expr]:
    """The variables themselves, if all of them can take what the function gives back just as it is."""
    fits = all(values.holds(cx, cx.shape(out.target), rust) for out, rust in zip(outs, types, strict=True))
    return plain_targets(cx, outs) if fits else []


def plain_targets(cx: Scope, outs: list[b.ByRef]) -> list[rs.Expr]:
    """The variables themselves, if all of them are declared already and hold their values as they are."""
    for out in outs:
        target = out.target
        if not isinstance(target, b.Local) or target.declares or places.cell_of(cx, target) is not None:
            return []
        value = cx.bindings[target.variable].value
        if value.optional or value.integer:
            return []
    return [expressions.lower(cx, out.target, mutable=True).code for out in outs]


def filled(cx: Scope, code: rs.Expr, rust: RustType, outs: list[b.ByRef]) -> rs.Expr:
    """Stores what was found, or else defaults, and tells which."""
    if all(isinstance(out.target, b.Discard) for out in outs):
        return build.method(code, "is_some" if rust.name == "Option" else "is_ok")
    for out in outs:
        if isinstance(out.target, b.Local) and out.target.declares:
            locals_.declare_early(cx, out.target.variable)
    names = [cx.fresh("found") for _ in outs]
    hits = [out_arguments.store(cx, out, value) for out, value in zip(outs, _found(cx, rust, outs, names), strict=True)]
    misses = [out_arguments.store(cx, out, None) for out in outs]
    test = rs.Matches(_pattern(rust, names), code)
    return rs.If(test, rs.Block(tuple(hits), build.TRUE), rs.Block(tuple(misses), build.FALSE))


def binding_test(cx: Scope, node: b.Call) -> list[rs.Expr]:
    """`if let Some(x) = …`, for a call that declares all its `out` variables."""
    callee = cx.types.ported.callees.get(node.method)
    outs = [argument for argument in node.arguments if isinstance(argument, b.ByRef)]
    variables = [out.target.variable for out in outs if isinstance(out.target, b.Local) and out.target.declares]
    if callee is None or not gives_outs(node.method, callee) or len(variables) != len(outs):
        return []
    rust, names = callee.item.type, [cx.name(variable) for variable in variables]
    found = _found(cx, rust, outs, names)
    code = invocations.invoked(cx, node, callee)[0]
    inner: list[rs.Node] = []
    patterns = []
    for variable, name, value in zip(variables, names, found, strict=True):
        if value.code == rs.Name(name):
            patterns.append(locals_.adopt(cx, variable, value, inner))
        else:
            patterns.append(name)
            inner.append(locals_.bind(cx, variable, coercion.own(cx, value, cx.places.of(variable))))
    lets = [rs.Matches(let.pattern, let.value) for let in inner if isinstance(let, rs.Let) and let.value]
    return [rs.Matches(_pattern(rust, patterns), code), *lets]
