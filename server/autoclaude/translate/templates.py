"""What a catalogue template does with its holes, and which of its steps can be left out once they are filled."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from autoclaude.rust import tree as rs
from autoclaude.rust.walk import children, rebuild, walk
from autoclaude.translate import build
from autoclaude.translate.build import method

Use = Literal["own", "ref", "mut", "receiver", "called"]
_TAKE_ITERABLES = (
    "extend",
    "chain",
    "zip",
    "from_iter",
    "join",
    "except_with",
    "union_with",
    "intersect_with",
    "except",
    "intersect",
)


class Survey:
    """How a template uses each of its holes."""

    def __init__(self, template: rs.Expr) -> None:
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self.enclosed: set[str] = set()
        """Those inside a closure."""
        self.changed: set[str] = set()
        """Those of which an element is borrowed mutably."""
        self._visit(template, "own", in_closure=False)
        self._order = list(self.uses)

    def position(self, name: str) -> int:
        """In the order in which Rust comes to the holes. One that the template leaves out is first."""
        return self._order.index(name) if name in self._order else -1

    def _visit(self, node: rs.Node, use: Use, in_closure: bool) -> None:
        if isinstance(node, rs.Hole):
            self.uses[node.name].append(use)
            if in_closure:
                self.enclosed.add(node.name)
        for at, child in enumerate(children(node)):
            how = _use_by(node, at)
            if how == "receiver" and use == "mut":
                if isinstance(node, rs.Index) and isinstance(child, rs.Hole):
                    self.changed.add(child.name)
                elif isinstance(child, rs.Index):
                    how = "mut"
            self._visit(child, how, in_closure or isinstance(node, rs.Closure))


def _use_by(parent: rs.Node, at: int) -> Use:
    match parent:
        case rs.Unary(operator) if operator.startswith("&"):
            return "mut" if operator == "&mut" else "ref"
        case rs.MethodCall() | rs.Index() | rs.Field() if at == 0:
            return "receiver"
        case rs.Call() if at == 0:
            return "called"
    return "own"


def only_prints(template: rs.Expr, name: str) -> bool:
    calls = (node for node in walk(template) if isinstance(node, rs.Call))
    return any(call.function == rs.Name("dotnet::join") and call.arguments[-1] == rs.Hole(name) for call in calls)


def takes_any_iterable(template: rs.Expr, name: str) -> bool:
    calls = (node for node in walk(template) if isinstance(node, rs.MethodCall | rs.Call))
    return any(rs.Hole(name) in call.arguments and _callee(call) in _TAKE_ITERABLES for call in calls)


def _callee(call: rs.MethodCall | rs.Call) -> str:
    if isinstance(call, rs.MethodCall):
        return call.name
    return call.function.text.rpartition("::")[2] if isinstance(call.function, rs.Name) else ""


def simplified(code: rs.Expr) -> rs.Expr:
    """Drops the steps that a template takes for the sake of values which these holes cannot have."""
    code = rebuild(code, simplified) if not isinstance(code, rs.Closure) else code
    match code:
        case rs.MethodCall(rs.Call(rs.Name("Some"), (present,)), "unwrap_or_default"):
            return present
        case rs.MethodCall(rs.Macro("todo") as gap, "unwrap_or_default"):
            return gap
        case rs.MethodCall(rs.MethodCall(rs.Lit(unit), "to_string"), "repeat") if (
            unit.startswith("'") and '"' not in unit and unit != "'\\''"
        ):
            return replace(code, receiver=rs.Lit(f'"{unit[1:-1]}"'))
        case rs.Index(rs.Index(whole, rs.Range(None, None))) | rs.MethodCall(
            rs.Index(whole, rs.Range(None, None)), "len"
        ):
            return replace(code, receiver=whole)
        case rs.MethodCall(rs.Unary("&", receiver)):
            return replace(code, receiver=receiver)
        case rs.Cast(rs.MethodCall(rs.Cast(count, "i32"), "max", (rs.Lit("0"),)), "usize") if (
            isinstance(count, rs.MethodCall) and count.name == "len"
        ):
            return count
        case rs.Cast(rs.MethodCall(rs.Lit() as count, "max", (rs.Lit("0"),)), "usize") if (
            build.integer_of(count) is not None
        ):
            return rs.Lit(str(build.integer_of(count)))
        case rs.Call(rs.Name("dotnet::push_char"), (text, rs.Lit(unit) as literal)) if (
            unit.isascii() and "u{" not in unit
        ):
            return method(build.deref(text), "push", literal)
    return code
