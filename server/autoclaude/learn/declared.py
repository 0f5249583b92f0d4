"""The type mappings and the names that an edit to a declaration shows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from autoclaude.csharp.binder.catalog import library_index
from autoclaude.learn.findings import Finding
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.reading import read_item
from autoclaude.patterns.forms import name_of
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import Declared, RustType, Slot, declaration, parse_type
from autoclaude.rust.identifiers import snake
from autoclaude.rust.index_tokens import words
from autoclaude.rust.variables import bound_names
from autoclaude.rust.walk import walk
from autoclaude.syntax.outline import Member
from autoclaude.syntax.trees import descendants

_UNTRANSLATED = "Untranslated"
# How a value is held is decided for each place, and is no part of its type's mapping.
_HOLDERS = ("&", "&mut", "Option", "Result", "Rc", "Arc", "RefCell", "Cell", "Mutex", "RwLock", "Box")
_OWNED = {"str": "String", "Path": "std::path::PathBuf"}
_PARAMETERS = ("T",), ("K", "V"), ("A", "B", "C")


class Edited(NamedTuple):
    kind: str
    draft: str
    text: str


def _declared(kind: str, text: str) -> Declared | None:
    return declaration(f"struct Holder {{ {text}\n}}" if kind == "field" else text)


def renamings(member: Member, items: Sequence[Edited]) -> Iterator[Finding]:
    """Of the member's main item, and of the fields and variants in it."""
    item = next((each for each in items if each.kind not in ("impl", "comment")), None)
    old, new = (_declared(item.kind, text) for text in item[1:]) if item else (None, None)
    if item is None or old is None or new is None:
        return
    pairs = [(member.name, old.name, new.name)]
    if item.kind == "field":
        pairs = [(member.name, was.name, now.name) for was, now in zip(old.slots, new.slots, strict=False)]
    elif member.kind == "type":
        written = {snake(name).strip("_"): name for name in _own_names(member)}
        for parts in ((old.slots, new.slots), (old.variants, new.variants)):
            was, now = ([each.name for each in side] for side in parts)
            aligned = zip(was, now, strict=True) if len(was) == len(now) else ()
            pairs += [
                (f"{member.name}.{written[snake(one)]}", one, other)
                for one, other in aligned
                if snake(one) in written and one not in now and other not in was
            ]
    yield from (name_finding(name, now) for name, was, now in pairs if was != now)


def name_finding(member: str, rust: str) -> Finding:
    return Finding("name", member, rust, member, rust, signature={"kind": "name"})


def _own_names(member: Member) -> list[str]:
    nodes = (
        node for node in descendants(member.node) if node.type in ("variable_declarator", "enum_member_declaration")
    )
    return [member.parsed.text(name) for node in nodes if (name := node.child_by_field_name("name"))]


def type_mappings(
    member: Member, items: Sequence[Edited], surroundings: Surroundings, own_types: Collection[str]
) -> Iterator[Finding]:
    """Only for a type that the person replaced by one and the same throughout the member."""
    written = _written_types(member)
    found: dict[str, set[str]] = defaultdict(set)
    left = words("\n".join(item.text for item in items)) - {_UNTRANSLATED}
    for item in items:
        for name, old, new in _slots(item):
            if (node := written.get(name.removeprefix("r#").strip("_"))) is None:
                continue
            candidates = [each for each in _named_types(node) if name_of(member.parsed, each) not in own_types]
            for was, now in _differences(old, new):
                source = next((each for each in candidates if _becomes(member, each, was.name)), None)
                if source is not None and was.name not in left and (mapping := _mapping(member, source, now)):
                    candidates.remove(source)
                    found[mapping[0]].add(surroundings.qualified(mapping[1]))
    for csharp, (rust, *others) in found.items():
        if not others:
            yield Finding("type", csharp, rust, csharp, rust)


def _written_types(member: Member) -> dict[str, Node]:
    """By the Rust name of what is declared. The member's own type has no name."""
    own = member.node.child_by_field_name("returns") or member.node.child_by_field_name("type")
    found = {"": own} if own else {}
    for node in descendants(member.node):
        holder = node.parent if node.type == "variable_declarator" else node
        name, type_ = node.child_by_field_name("name"), holder.child_by_field_name("type") if holder else None
        if name and type_:
            found.setdefault(snake(member.parsed.text(name)).strip("_"), type_)
    return found


def _slots(item: Edited) -> Iterator[tuple[str, RustType, RustType]]:
    old, new = (_declared(item.kind, text) for text in item[1:])
    if old is None or new is None:
        return
    yield "", old.type, new.type
    for was, now in ((old.slots, new.slots), (_locals(item.draft), _locals(item.text))):
        by_name = {each.name: each for each in now}
        for at, slot in enumerate(was):
            if other := by_name.get(slot.name) or (now[at] if len(was) == len(now) else None):
                yield slot.name, slot.type, other.type


def _locals(text: str) -> tuple[Slot, ...]:
    item = read_item(text)
    lets = [node for node in walk(item.body) if isinstance(node, rs.Let)] if item else []
    return tuple(Slot(name, parse_type(let.type)) for let in lets if let.type for name in bound_names(let.pattern))


def _differences(old: RustType, new: RustType) -> Iterator[tuple[RustType, RustType]]:
    old, new = _held(old), _held(new)
    if old.name != new.name and not {old.name, new.name} <= {"Vec", "[]"}:
        yield old, new
    if old.name != _UNTRANSLATED and len(old.arguments) == len(new.arguments):
        for was, now in zip(old.arguments, new.arguments, strict=True):
            yield from _differences(was, now)


def _held(type_: RustType) -> RustType:
    while (inner := type_.inside(*_HOLDERS)) is not None and inner.name != "dyn":
        type_ = inner
    return type_


def _named_types(node: Node) -> Iterator[Node]:
    if node.type == "qualified_name":
        yield from _named_types(node.children[-1])
        return
    if node.type in ("identifier", "generic_name") or (node.type == "predefined_type" and node.text == b"decimal"):
        yield node
    for child in node.named_children[node.type == "generic_name" :]:
        yield from _named_types(child)


def _arity(node: Node) -> int:
    return node.children[1].named_child_count if node.type == "generic_name" else 0


def _becomes(member: Member, csharp: Node, rust: str) -> bool:
    """Whether the translator gives that Rust type for it. Numbers, text and lists differ from place to place."""
    name, library = name_of(member.parsed, csharp), library_index()
    known = library.named(name, (library.named("int"),) * _arity(csharp))  # type: ignore[arg-type]
    declared = library.declaration(known) if known and known.kind == "library" else None
    if declared is None or not declared.rust:
        is_variable = len(name) == 1 or (name[0] == "T" and name[1].isupper())
        return rust == _UNTRANSLATED and not is_variable
    forms = [parse_type(each.replace("$", "")).name for each in (declared.rust, declared.ordered) if each]
    return rust in forms and rust not in ("Vec", "String") and not rust.islower()


def _mapping(member: Member, csharp: Node, rust: RustType) -> tuple[str, str] | None:
    name, arity = name_of(member.parsed, csharp), _arity(csharp)
    if rust.name in ("?", "impl", "dyn", "&", "&mut", "_") or _UNTRANSLATED in rust.text or rust.text == "()":
        return None
    if not arity:
        return name, _OWNED.get(rust.name) or (f"Vec<{rust.arguments[0].text}>" if rust.name == "[]" else rust.text)
    if arity != len(rust.arguments) or arity > len(_PARAMETERS):
        return None
    head, listed = "Vec" if rust.name == "[]" else rust.text.partition("<")[0], ", ".join(_PARAMETERS[arity - 1])
    return f"{name}<{listed}>", f"{head}<{listed}>"
