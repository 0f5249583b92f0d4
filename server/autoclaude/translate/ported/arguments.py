"""Gives a C# call's arguments to a function that a person wrote, in its order and its types."""

from dataclasses import dataclass, field

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee as method_of
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType, Slot, parse_type
from autoclaude.translate import build, calls, expressions, lambdas, ordering, signatures
from autoclaude.translate.ordering import Operand
from autoclaude.translate.ported import forms, values
from autoclaude.translate.ported.parameters import Callee, key
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope


@dataclass
class Arguments:
    operands: dict[Slot, Operand] = field(default_factory=dict)
    """In C#'s order."""
    returned: list[b.ByRef] = field(default_factory=list)
    """The `ref` and `out` arguments that the function cannot change, and so must give back."""
    after: list[rs.Node] = field(default_factory=list)
    stores: list[b.Store] = field(default_factory=list)
    """What is left of an object initialiser."""


def gathered(cx: Scope, node: b.Call | b.New, callee: Callee) -> Arguments:
    method, found = method_of(node), Arguments()
    if callee.this is not None and isinstance(node, b.Call) and node.receiver is not None:
        found.operands[callee.this] = operand(cx, node.receiver, callee.this.type)
    for parameter, argument in zip(method.parameters, node.arguments, strict=True):
        slot = callee.slots.get(parameter)
        if isinstance(argument, b.ByRef) and (slot is None or slot.type.name != "&mut"):
            found.returned.append(argument)
        if slot is not None:
            found.operands[slot] = _argument(cx, parameter, argument, slot.type, found.after)
        elif parameter is not callee.receiver and parameter.modifier != "out":
            _leave_out(cx, node, parameter, argument, callee)
    for store in node.stores if isinstance(node, b.New) else ():
        free = (slot for slot in callee.item.declared.slots if slot not in found.operands)
        if slot := next((slot for slot in free if key(slot.name) == key(store.field.name)), None):
            found.operands[slot] = operand(cx, store.value, slot.type)
        else:
            found.stores.append(store)
    return found


def in_order(cx: Scope, node: b.Node, callee: Callee, found: Arguments, first: list[Operand]) -> list[rs.Expr]:
    """The codes of `first`, and then one for each of the Rust's parameters."""
    slots = callee.item.declared.slots if callee.item.declared.kind == "fn" else tuple(found.operands)
    if list(found.operands) != [slot for slot in slots if slot in found.operands]:
        for each in found.operands.values():
            others = (other for other in found.operands.values() if other is not each)
            each.early = not each.borrow and any(ordering.interfere(cx, each.node, other.node) for other in others)
    codes = ordering.in_order(cx, [*first, *found.operands.values()])
    given = dict(zip(found.operands, codes[len(first) :], strict=True))
    return [*codes[: len(first)], *(given.get(slot) or _extra(cx, node, callee, slot) for slot in slots)]


def operand(cx: Scope, node: b.Expr, rust: RustType) -> Operand:
    reference = (rust.inside("Option") or rust).name

    def make() -> rs.Expr:
        target, called = cx.target(node), forms.core(rust)
        if target.type.kind == "delegate" and (called.name in forms.CALLABLES or forms.bound(called, *forms.CALLABLES)):
            return _closure(cx, node, rust)
        value = expressions.lower(cx, node, reference == "&mut" and not cx.types.is_handle(target))
        _note_null(cx, node, value.optional and not value.is_null, rust)
        return values.given(cx, value, target, rust)

    def typed() -> rs.Expr:
        """Rust cannot tell the type of a gap from a bound."""
        code = expressions.or_gap(cx, node, make)
        if not build.is_gap(code) or all(part.name != "impl" for part in rust.parts()):
            return code
        if (into := forms.bound(rust, "Into")) and into.arguments:
            return build.call(f"std::convert::identity::<{cx.types.spelled(into.arguments[0])}>", code)
        raise Unsupported(f"gap as the Rust's {rust.text}")

    return Operand(node, typed, "mut" if reference == "&mut" else "ref" if reference == "&" else "")


def _closure(cx: Scope, node: b.Expr, rust: RustType) -> rs.Expr:
    if isinstance(node, b.Literal) and rust.name == "Option":
        return build.NONE
    if inner := rust.inside("Option"):
        return build.call("Some", _closure(cx, node, inner))
    target, core = cx.target(node), forms.core(rust)
    theirs = forms.bound(core, *forms.CALLABLES) or core
    if not values.spells(cx, f"dyn {values.quiet(cx).types.callable(target, theirs.name)}", RustType("dyn", (theirs,))):
        cx.report.note(f"The Rust calls this function as `{theirs.text}`, which is not how it is written.", node.start)
    code = lambdas.lent(cx, node, target, as_reference=False)
    if rust.is_reference:
        return rs.Unary(rust.name, code)
    return (
        build.call(f"{cx.types.spelled(RustType(rust.name, (), rust.path))}::new", code)
        if rust.name in forms.POINTERS
        else code
    )


def _note_null(cx: Scope, node: b.Expr, may_be_null: bool, rust: RustType) -> None:
    if may_be_null and node not in cx.flow.narrowed and all(part.name != "Option" for part in rust.parts()):
        cx.report.note(f"This may be null, which the Rust's {rust.text} cannot be. That panics here.", node.start)


def _argument(cx: Scope, parameter: Variable, node: b.Expr, rust: RustType, after: list[rs.Node]) -> Operand:
    method = cx.outline.owners[parameter]
    generics = [each.name for each in (*method.type_parameters, *method.owner.type_parameters)]
    is_usual = forms.same(parse_type(signatures.parameter_type(values.quiet(cx), parameter)), rust, generics)
    if is_usual and (cx.target(node).optional or not cx.shape(node).optional or isinstance(node, b.ByRef)):
        return calls.argument(cx, parameter, node, after)
    if not isinstance(node, b.ByRef):
        return operand(cx, node, rust)
    if rust.name != "&mut":
        return operand(cx, node.target, rust)
    raise Unsupported(f"{parameter.modifier} {parameter.type} as the Rust's {rust.text}")


def _leave_out(cx: Scope, node: b.Node, parameter: Variable, argument: b.Expr, callee: Callee) -> None:
    """An argument can go only if the call left it to its default, or nothing reads it."""
    is_default = not node.start <= argument.start < argument.end <= node.end
    is_unread = cx.outline.owners[parameter].body is not None and not cx.outline.uses[parameter]
    if not is_default and not (is_unread and not ordering.has_effects(cx, argument)):
        raise Unsupported(f"argument {parameter.name}, which the Rust's {callee.item.name} does not take")


def _extra(cx: Scope, node: b.Node, callee: Callee, slot: Slot) -> rs.Expr:
    if slot.type.name != "Option":
        return cx.report.lacking("parameter", slot.name, slot.type.text, node.start)
    cx.report.note(f"The Rust's {callee.item.name} also takes {slot.name}, and is given None.", node.start)
    return build.NONE
