"""What the name under a cursor becomes in Rust, from the outline alone."""

from dataclasses import dataclass

from tree_sitter import Node

from autoclaude.catalogue import loader
from autoclaude.port.atlas import Atlas, Charted
from autoclaude.port.codebase import Source
from autoclaude.syntax.outline import Member
from autoclaude.translate.rust_types import PRIMITIVES

_HOLD_TYPES = ("generic_name", "type_argument_list", "base_list", "nullable_type")
_TYPE_FIELDS = ("type", "returns")


@dataclass(frozen=True)
class Mapped:
    csharp: str
    rust: str
    origin: str


def name_span(member: Member) -> tuple[int, int]:
    """Of a member without a name, such as an operator, the rest of its first line."""
    if member.kind != "statements" and (name := member.node.child_by_field_name("name")):
        return name.byte_range
    start = next((node.start_byte for node in member.node.children if node.type != "attribute_list"), member.start)
    positions = member.parsed.positions
    return start, min(positions.line_span(positions.line(start))[1], member.end)


def explained(atlas: Atlas, source: Source, offset: int) -> tuple[tuple[int, int], Charted | Mapped] | None:
    """With the span of the name."""
    node = source.parsed.root.descendant_for_byte_range(offset, offset + 1)
    node = node.parent if node and node.parent and node.parent.type == "predefined_type" else node
    if node is None:
        return None
    if _names_type(node) and (found := _of_type(atlas, source.parsed.text(node), _arity(node))):
        return node.byte_range, found
    for member in source.members:
        if member.start <= offset < member.end and (span := name_span(member))[0] <= offset < span[1]:
            charted = atlas.members(source.file).get(member.name)
            return (span, charted) if charted else None
    return None


def _names_type(node: Node) -> bool:
    if node.type != "identifier" or (parent := node.parent) is None:
        return node.type == "predefined_type"
    if parent.type == "qualified_name":
        return node == parent.child_by_field_name("name") and _is_type_of_parent(parent)
    is_receiver = parent.type == "member_access_expression" and node == parent.child_by_field_name("expression")
    return is_receiver or _is_type_of_parent(node)


def _is_type_of_parent(node: Node) -> bool:
    parent = node.parent
    return parent is not None and (parent.type in _HOLD_TYPES or node in map(parent.child_by_field_name, _TYPE_FIELDS))


def _arity(name: Node) -> int:
    is_generic = name.parent is not None and name.parent.type == "generic_name"
    return name.next_named_sibling.named_child_count if is_generic and name.next_named_sibling else 0


def _of_type(atlas: Atlas, name: str, arity: int) -> Charted | Mapped | None:
    for chosen in atlas.knowledge.types:
        if chosen.csharp.partition("<")[0].rpartition(".")[2] == name:
            origin = "Learned from an edit." if chosen.origin == "learned" else "Mapped in this port."
            return Mapped(chosen.csharp, chosen.rust, origin)
    if declared := atlas.type_named(name):
        return declared
    if name in PRIMITIVES:
        return Mapped(name, PRIMITIVES[name], "Built in.")
    library = loader.load().types.get(loader.type_key(name, arity))
    if library is None or not library.rust:
        return None
    forms = [f" Borrowed, it is {library.borrowed}." if library.borrowed else ""]
    forms += [f" Where its order shows, it is {library.ordered}." if library.ordered else ""]
    csharp = f"{name}<{', '.join(library.parameters)}>" if library.parameters else name
    return Mapped(csharp, library.rust.replace("$", ""), "Built in." + "".join(forms).replace("$", ""))
