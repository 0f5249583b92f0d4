"""How each parameter is passed, and what a function's header says."""

from dataclasses import dataclass
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import top_of
from autoclaude.csharp.facts.places import Site
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Declaration, Field, Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.comments import comment_lines
from autoclaude.rust.modules import is_within
from autoclaude.translate import docs
from autoclaude.translate.ported import failures
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind, stored

# Rust's traits for these have only a plain reference to give.
_BY_REFERENCE = ("to_string", "equals", "hash_code", "compare_to")
Receiver = Literal["", "&self", "&mut self", "self", "&handle", "handle"]


@dataclass(frozen=True)
class Passing:
    how: Literal["own", "ref", "mut", "closure", "dyn"]
    exact: bool = False
    """A reference to the owned type itself, never to a slice or an `Option`'s contents."""
    bare: bool = False
    """A reference to a shared object, and not to its `Rc`."""


def passing(cx: Scope, parameter: Variable) -> Passing:
    shape, method = cx.places.of(parameter), cx.outline.owners[parameter]
    if parameter in cx.facts.closures.lent:
        passed_on = any(
            not isinstance(cx.outline.parents[use], b.Invoke | b.LibraryCall) for use in cx.outline.uses[parameter]
        )
        in_trait = cx.hierarchy.styles[method.owner] == "trait" and not method.static and method.kind != "constructor"
        is_slot = len(cx.hierarchy.peers(method)) > 1 or method.virtual or (in_trait and not method.type_parameters)
        return Passing("dyn" if passed_on or is_slot else "closure")
    mode = cx.facts.borrows.mode(parameter)
    if parameter.modifier in ("ref", "out"):
        return Passing("mut", exact=True)
    if shape.category == "view":
        return Passing("mut" if mode == "mut" and cx.facts.borrows.is_changed_through(parameter) else "ref")
    if mode == "mut" and cx.types.is_handle(shape):
        mode = "ref"
    compares = (
        any(peer.role in ("equals", "compare_to") for peer in cx.hierarchy.peers(method))
        and shape.type.symbol is not None
    )
    return (
        Passing("ref", bare=cx.types.is_handle(shape))
        if compares and not cx.outline.assigned[parameter]
        else Passing(mode, exact=False)
    )


def receiver(cx: Scope, method: Method) -> Receiver:
    if method.static or method.kind in ("constructor", "static_constructor"):
        return ""
    style = cx.hierarchy.styles[cx.hierarchy.origin(method).owner]
    style = cx.hierarchy.styles[method.owner] if style == "enum" else style
    if any(peer.role in _BY_REFERENCE for peer in cx.hierarchy.peers(method)):
        return "&self"
    if cx.facts.borrows.takes_handle(method):
        if style == "trait":
            return "handle"
        return "&handle" if style == "struct" else "&self"
    found = cx.types.ported
    dictated = found.callees[method].item.declared.receiver if method in found.inherited else None
    if dictated is not None and dictated.name == "&mut":
        return "&mut self"
    shared = cx.types.own_shape(method.owner).shared
    changes = cx.facts.borrows.mode(cx.outline.this[method]) == "mut" and not shared
    return "&mut self" if changes else "&self"


def bind_receiver(cx: Scope, method: Method) -> list[str]:
    kind, this = receiver(cx, method), cx.outline.this[method]
    if not kind:
        return []
    shape, handle = cx.places.of(this), cx.types.handle
    if cx.types.style(shape) == "exception":
        cx.bindings[this] = Binding(behind(rs.Name("this"), shape))
        return ["this: &dotnet::Exception"]
    value = (
        stored(rs.Name("self"), shape)
        if kind == "handle"
        else behind(rs.Name("self"), shape, cx.types.is_dynamic(shape) and "handle" not in kind)
    )
    cx.bindings[this] = Binding(value.but(bare="handle" not in kind and cx.types.is_handle(shape)))
    return [{"handle": f"self: {handle}<Self>", "&handle": f"self: &{handle}<Self>"}.get(kind, kind)]


def parameter_type(cx: Scope, parameter: Variable, shape: Shape | None = None) -> str:
    shape, types = shape or cx.places.of(parameter), cx.types
    passed = passing(cx, parameter)
    if passed.how in ("closure", "dyn"):
        return (
            f"impl {types.callable(shape, 'FnMut')}"
            if passed.how == "closure"
            else f"&mut dyn {types.callable(shape, 'FnMut')}"
        )
    if passed.how == "own":
        return cx.facts.integers.types.get(parameter) or types.owned(shape)
    mutable = passed.how == "mut"
    reference = "&mut " if mutable else "&"
    if passed.exact:
        return reference + types.owned(shape)
    inner = reference + (types.bare(shape) if passed.bare else types.borrowed(shape, mutable))
    return f"Option<{inner}>" if shape.optional else inner


def aliased(cx: Scope, parameter: Variable, rust: str) -> str:
    """The parameter's type, with the port's name for a number that the C# names by an alias."""
    aliases, member = cx.facts.choices.aliases, cx.outline.owners[parameter].member
    if not aliases or member is None or parameter.type.kind != "primitive":
        return rust
    listed = member.node.child_by_field_name("parameters")
    for node in listed.named_children if listed and cx.outline.owners[parameter].parent is None else ():
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name and written and member.parsed.text(name) == parameter.name and member.parsed.text(written) in aliases:
            return rust.replace(cx.types.bare(cx.places.of(parameter)), aliases[member.parsed.text(written)])
    return rust


def bind_parameter(cx: Scope, parameter: Variable) -> str:
    """Gives its pattern."""
    shape, name, passed = cx.places.of(parameter), cx.name(parameter), passing(cx, parameter)
    if passed.how in ("closure", "dyn"):
        code = rs.Name(name) if passed.how == "closure" else rs.Unary("*", rs.Name(name))
        cx.bindings[parameter] = Binding(stored(code, shape), callable=True)
        return f"mut {name}" if passed.how == "closure" and cx.outline.uses[parameter] else name
    if passed.how == "own":
        return cx.declare(parameter)
    if passed.exact and shape.category == "view":
        cx.bindings[parameter] = Binding(behind(rs.Unary("*", rs.Name(name)), shape, unsized=True))
        return name
    mutable = passed.how == "mut"
    unsized = (not passed.exact and cx.types.is_unsized(shape, mutable)) or (passed.bare and cx.types.is_dynamic(shape))
    if shape.optional and not passed.exact:
        cx.bindings[parameter] = Binding(
            Value(rs.Name(name), shape, optional=True, lent=True, exclusive=mutable, unsized=unsized, bare=passed.bare)
        )
        return f"mut {name}" if mutable else name
    cx.bindings[parameter] = Binding(
        behind(rs.Name(name), shape, unsized).but(optional=shape.optional, bare=passed.bare)
    )
    is_reassigned_view = shape.category == "view" and cx.outline.assigned[parameter]
    return f"mut {name}" if is_reassigned_view else name


def result_type(cx: Scope, method: Method, site: Site | None = None) -> str:
    types, shape = cx.types, cx.places.of(method).instantiate(site or {})
    if cx.facts.borrows.is_fluent(method):
        kind = receiver(cx, method)
        if kind == "&handle":
            return f"&{types.handle}<Self>"
        return "&mut Self" if kind == "&mut self" else "&Self"
    return cx.facts.integers.types.get(method) or types.owned(shape)


def arrow(cx: Scope, method: Method, site: Site | None = None) -> str:
    if method in cx.facts.closures.started and method.result.kind != "void":
        return f" -> dotnet::Task<{result_type(cx, method, site)}>"
    return failures.arrow(cx, method, result_type(cx, method, site))


def visibility(cx: Scope, declaration: Declaration) -> str:
    """As C# has it, or wider where a nested type, a partial class or a friend assembly reaches it."""
    units = cx.types.units
    in_struct = isinstance(declaration, Field) and not declaration.static and declaration.constant is None
    home = declaration.owner.path if in_struct and isinstance(declaration, Field) else declaration.path
    users = [units[path] for path in cx.outline.users[declaration] if path != home]
    if isinstance(declaration, Method) and declaration.kind == "static_constructor":
        return "pub "
    habit = cx.types.ported.habits.visibility(declaration) if isinstance(declaration, Method) else None
    if habit == "pub" or any(unit.crate != units[declaration.path].crate for unit in users):
        return "pub "
    if declaration.access in ("public", "protected"):
        return "pub(crate) " if habit == "pub(crate)" and _stays_in_crate(cx, declaration) else "pub "
    is_spread = bool(users) or (declaration.path in cx.types.ported.split and _is_used_elsewhere(cx, declaration))
    return "pub(crate) " if declaration.access == "internal" or is_spread else ""


def _stays_in_crate(cx: Scope, declaration: Declaration) -> bool:
    if not isinstance(declaration, Method) or declaration.owner.access == "public":
        return False
    callers = (top_of(cx.outline.homes[call]) for call in cx.outline.calls[declaration])
    return all(cx.types.module_of(caller)[0] == cx.types.module_of(declaration)[0] for caller in callers)


def _is_used_elsewhere(cx: Scope, declaration: Declaration) -> bool:
    """Where a person has spread one C# file over several modules."""
    if not isinstance(declaration, Method):
        return True
    home = cx.types.module_of(declaration)
    callers = (top_of(cx.outline.homes[call]) for call in cx.outline.calls[declaration])
    return not all(is_within(cx.types.module_of(caller), home) for caller in callers)


def preamble(declaration: Declaration, documents: bool = True) -> str:
    """Its comments."""
    return "".join(
        f"{line}\n" for text in docs.as_markdown(declaration.comments) for line in comment_lines(text, documents)
    )
