"""The variables that some Rust declares and uses, and renaming them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from autoclaude.rust import tree as rs
from autoclaude.rust.formats import Slot, captured_names, split_format
from autoclaude.rust.tidy import bindings
from autoclaude.rust.tokens import code_tokens, tokenize
from autoclaude.rust.walk import rebuild, walk

N = TypeVar("N", bound=rs.Node)


def transformed(node: N, change: Callable[[Any], Any]) -> N:
    """With `change` applied to every node, children first."""
    changed: N = change(rebuild(node, lambda child: transformed(child, change)))
    return changed


def bound_names(pattern: str) -> list[str]:
    """The variables that a pattern declares, in order."""
    names = bindings.bound_names(pattern)
    return list(dict.fromkeys(token.text for token in code_tokens(pattern) if token.text in names))


def is_variable(name: str) -> bool:
    return name.removeprefix("r#").isidentifier() and not name[0].isupper() and name != "_"


def declared_in(code: rs.Node) -> list[str]:
    """In the order in which they are written."""
    found = []
    for node in walk(code):
        if isinstance(node, rs.Let | rs.For | rs.Matches | rs.Arm):
            found += bound_names(node.pattern)
        elif isinstance(node, rs.Closure):
            found += [name for parameter in node.parameters for name in bound_names(parameter)]
        elif isinstance(node, rs.Macro) and node.name == "matches" and isinstance(node.arguments[-1], rs.Name):
            found += bound_names(node.arguments[-1].text)
    return found


def free_variables(code: rs.Node) -> set[str]:
    """Shadowing is not considered."""
    nodes = list(walk(code))
    called = {id(node.function) for node in nodes if isinstance(node, rs.Call)}
    macros = (node for node in nodes if isinstance(node, rs.Macro))
    labels = {id(each.target) for macro in macros for each in macro.arguments if isinstance(each, rs.Assign)}
    names = {node.text for node in nodes if isinstance(node, rs.Name) and id(node) not in called | labels}
    return set(filter(is_variable, names)) - set(declared_in(code))


def renamed(code: rs.Expr, names: Mapping[str, str]) -> rs.Expr:
    def spelled(text: str) -> str:
        for token in reversed(tokenize(text)):
            text = text[: token.start] + names.get(token.text, token.text) + text[token.end :]
        return text

    def captured(argument: rs.Expr) -> rs.Expr:
        if not isinstance(argument, rs.Lit) or names.keys().isdisjoint(captured_names(argument.text)):
            return argument
        parts = split_format(argument.text)
        slots = (
            replace(each, argument=names.get(each.argument, each.argument)) if isinstance(each, Slot) else each
            for each in parts
        )
        return replace(argument, text="".join(map(str, slots)))

    def change(node: Any) -> Any:
        if isinstance(node, rs.Name):
            return replace(node, text=names.get(node.text, node.text))
        if isinstance(node, rs.Macro):
            return replace(node, arguments=tuple(map(captured, node.arguments)))
        if isinstance(node, rs.Closure):
            return replace(node, parameters=tuple(map(spelled, node.parameters)))
        return replace(node, pattern=spelled(node.pattern)) if hasattr(node, "pattern") else node

    return transformed(code, change) if names else code
