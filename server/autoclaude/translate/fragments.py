"""Drafts that are shown rather than placed in a file: of a selection, or of the members of a snippet."""

from collections.abc import Iterable

from autoclaude.csharp import bound as b
from autoclaude.rust import tree as rs
from autoclaude.rust.editions import without_let_chains
from autoclaude.rust.finish import finish_fragment
from autoclaude.rust.tidy import tidy_block
from autoclaude.translate.contract import Draft, Item, MemberDraft
from autoclaude.translate.ported import limits
from autoclaude.translate.report import Report
from autoclaude.translate.scope import Scope


def selected(nodes: list[b.Node], start: int, end: int) -> list[b.Node]:
    """The outermost statements in the range; or the widest expression in it; or the narrowest node around it."""
    inside = [node for node in nodes if start <= node.start < node.end <= end]
    statements = [node for node in inside if isinstance(node, b.Statement)]
    if statements:
        held = {inner for node in statements for child in b.children(node) for inner in b.walk(child)}
        return [node for node in statements if node not in held]
    around = [node for node in nodes if node.start <= start and end <= node.end]
    if inside:
        return [max(reversed(inside), key=lambda node: node.end - node.start)]
    return [min(around, key=lambda node: node.end - node.start)] if around else []


def draft(cx: Scope, chosen: list[b.Node], module: str, taken: frozenset[str]) -> Draft:
    """What the nodes were lowered to, with the gaps and notes on their lines."""
    nodes = [cx.finished(code) for node in chosen for code in cx.lowered[node]]
    tail = None
    if isinstance(chosen[0], b.Expr) and isinstance(last := nodes[-1], rs.Expr):
        nodes, tail = nodes[:-1], last
    block = tidy_block(rs.Block(tuple(nodes), tail))
    block = without_let_chains(block) if cx.types.crate_style.edition < 2024 else block
    text = limits.for_crate(
        finish_fragment(block.statements, block.tail, module, taken), cx.types.crate_style, cx.report
    )
    parsed = cx.report.unit.parsed
    lines = range(parsed.line(chosen[0].start), parsed.line(chosen[-1].end - 1) + 1)
    return Draft(
        text.text,
        tuple(gap for gap in cx.report.gaps if gap.line in lines),
        tuple(note for note in cx.report.notes if note.line in lines),
        tuple(dict.fromkeys(source.pattern for _, _, source in text.origins if source.pattern)),
    )


def gap(report: Report, construct: str, start: int, end: int) -> Draft:
    text = finish_fragment([], report.gap(construct, start, end)).text
    return Draft(text, tuple(report.gaps)[-1:])


def joined(drafts: list[MemberDraft], with_containers: bool) -> Draft:
    return Draft(
        _as_text([item for each in drafts for item in each.items], with_containers),
        tuple(gap for each in drafts for gap in each.gaps),
        tuple(note for each in drafts for note in each.notes),
        tuple(dict.fromkeys(pattern for each in drafts for pattern in each.patterns)),
    )


def _as_text(items: list[Item], with_containers: bool) -> str:
    """Items as they would stand in a file."""
    blocks: dict[str, list[str]] = {}
    for item in items:
        if item.kind == "field" and (struct := _struct_of(item, blocks)) is not None:
            blocks = {_with_field(head, item) if head == struct else head: inner for head, inner in blocks.items()}
        elif item.container and with_containers:
            blocks.setdefault(item.container, []).append(item.text)
        else:
            blocks.setdefault(item.text, [])
    return "\n\n".join(_block(head, inner) for head, inner in blocks.items())


def _struct_of(field: Item, heads: Iterable[str]) -> str | None:
    name = field.name.partition(".")[0]
    return next((head for head in heads if f"struct {name}" in head and head.endswith("}")), None)


def _with_field(struct: str, field: Item) -> str:
    opened = struct[:-1] if struct.endswith("\n}") else struct[:-1] + "\n"
    return opened + "".join(f"    {line}\n" for line in field.text.splitlines()) + "}"


def _block(head: str, inner: list[str]) -> str:
    if not inner:
        return head
    lines = (f"    {line}".rstrip() for line in "\n\n".join(inner).splitlines())
    return "\n".join((f"{head} {{", *lines, "}"))
