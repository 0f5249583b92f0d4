"""Turns Rust trees into the text that goes in a file: printed, with short paths, and formatted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autoclaude.rust import tree as rs
from autoclaude.rust.alignment import realign
from autoclaude.rust.paths import Code, Imports, shorten
from autoclaude.rust.printer import Origin, Printed, print_fragment, print_node
from autoclaude.rust.rustfmt import format_all
from autoclaude.rust.tokens import INDENT, last_block


@dataclass(frozen=True)
class Piece:
    node: rs.Node
    container: str = ""
    """The header of the block that will hold it."""
    module: str = "crate"
    taken: frozenset[str] = frozenset()
    """Names that no import may have."""
    is_item: bool = True
    """rustfmt cannot read anything else, such as a lone field."""


@dataclass(frozen=True)
class Finished:
    text: str
    container: str
    uses: frozenset[str]
    """Paths to import. A trait whose name is not free ends in ` as _`. The module's own children are left out."""
    crates: frozenset[str]
    origins: tuple[Origin, ...]
    stub: str | None
    """For a function with a body: its header over a bare `todo!()`."""
    claims: frozenset[object] = frozenset()


def finish(files: Iterable[tuple[Sequence[Piece], Imports]]) -> list[Finished]:
    """Of each file's pieces in turn. The files share a run of rustfmt, which is slower to start than to format one."""
    printed: list[tuple[Piece, Code]] = []
    for pieces, imports in files:
        codes = [Code([print_node(each.node), Printed(each.container)], each.module, each.taken) for each in pieces]
        shorten(codes, imports)
        printed += zip(pieces, codes, strict=True)
    items = iter(format_all([(code.texts[0].text, code.texts[1].text) for piece, code in printed if piece.is_item]))
    texts = (next(items) if piece.is_item else code.texts[0].text for piece, code in printed)
    return [
        _finished(code, text, _stub(text) if isinstance(piece.node, rs.Function) and piece.node.body else None)
        for (piece, code), text in zip(printed, texts, strict=True)
    ]


def finish_fragment(
    nodes: Sequence[rs.Node], tail: rs.Expr | None, module: str = "crate", taken: frozenset[str] = frozenset()
) -> Finished:
    """The same for loose statements, an expression, or both."""
    code = Code([print_fragment(nodes, tail), Printed("")], module, taken)
    shorten([code])
    [text] = format_all([(code.texts[0].text, "fn fragment()")])
    return _finished(code, text, None)


def _finished(code: Code, text: str, stub: str | None) -> Finished:
    printed, container = code.texts
    origins = realign(printed, text).origins
    return Finished(
        text, container.text, frozenset(code.uses), frozenset(code.crates), origins, stub, frozenset(code.claims)
    )


def _stub(function: str) -> str | None:
    body = last_block(function)
    return None if body is None else f"{function[: body[0]]}\n{INDENT}todo!()\n}}"
