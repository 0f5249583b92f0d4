"""Finds the type arguments of an example's C# that its Rust has as type arguments too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from autoclaude.learn.reading import split_list
from autoclaude.learn.terms import Term
from autoclaude.patterns.forms import name_of, type_argument_nodes
from autoclaude.patterns.templates import CSHARP_TYPES
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.variables import transformed
from autoclaude.syntax.parsing import Parsed

_TURBOFISH = re.compile(r"(?<=::<).*(?=>(?:::|$))", re.DOTALL)
_KEYWORDS = {csharp: rust for rust, csharp in CSHARP_TYPES.items()}


def with_type_holes(terms: list[Term], template: rs.Expr) -> tuple[rs.Expr, dict[Node, str]]:
    """The template, and the hole for each type argument of these terms that became one."""
    holes: dict[Node, str] = {}
    names: dict[str, str] = {}
    for node, rust in (each for term in terms for each in _arguments_of(term)):
        if rust and rust not in names and len(names) < len("TUVW"):
            name = "TUVW"[len(names)]
            changed = _with_hole(template, rust, name)
            # Rust that names the type elsewhere too, as in `as i32` or `read_i32`, is written for that type.
            if changed != template and not re.search(rf"(?<![A-Za-z]){re.escape(rust)}", _short(show(changed))):
                template, names[rust] = changed, name
        if rust in names:
            holes[node] = names[rust]
    return template, holes


def _arguments_of(term: Term) -> Iterator[tuple[Node, str]]:
    nodes = type_argument_nodes(term.node)
    known = term.seen.type_arguments if term.seen else [_guess(term.parsed, each) for each in nodes]
    return zip(nodes, map(_short, known), strict=False)


def _guess(parsed: Parsed, node: Node) -> str:
    if node.type in ("identifier", "predefined_type"):
        return _KEYWORDS.get(name := name_of(parsed, node), name)
    return ""


def _short(rust: str) -> str:
    """Without paths and spaces, since the person may have imported it."""
    return re.sub(r"\b[a-z_]\w*::(?!<)|(?<=,) ", "", rust)


def _with_hole(template: rs.Expr, rust: str, name: str) -> rs.Expr:
    def listed(found: re.Match[str]) -> str:
        return ", ".join(f"${name}" if _short(each) == rust else each for each in split_list(found[0]))

    def change(node: rs.Node) -> rs.Node:
        match node:
            case rs.Name(text):
                return replace(node, text=_TURBOFISH.sub(listed, text))
            case rs.MethodCall(_, method):
                return replace(node, name=_TURBOFISH.sub(listed, method))
        return node

    return transformed(template, change)
