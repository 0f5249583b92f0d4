"""What a Rust item declares, as plain values: its name, its signature and the types in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from tree_sitter import Node, Parser

from autoclaude.syntax.trees import rust_language

ItemPath = tuple[str, ...]


@dataclass(frozen=True)
class RustType:
    name: str
    """A path's last segment, or `&`, `&mut`, `[]`, `[;]`, `()`, `dyn`, `impl`, or `?` for any other form.

    A type parameter is an `impl` of its bounds.
    """
    arguments: tuple["RustType", ...] = ()
    """`Item = T` counts as `T`, and `Fn(A) -> B` has `A` and `B`."""
    path: ItemPath = ()
    text: str = field(default="", compare=False)
    """As it was written."""

    @property
    def is_reference(self) -> bool:
        return self.name in ("&", "&mut")

    def inside(self, *names: str) -> "RustType | None":
        """`T`, if this is one of the named types around a `T`."""
        return self.arguments[0] if self.name in names and self.arguments else None

    def parts(self) -> Iterator["RustType"]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def substitute(self, types: Mapping[str, "RustType"]) -> "RustType":
        if len(self.path) == 1 and self.path[0] in types:
            return types[self.path[0]]
        return replace(self, arguments=tuple(argument.substitute(types) for argument in self.arguments))


UNIT = RustType("()", text="()")


@dataclass(frozen=True)
class Slot:
    """A parameter or a field. The fields of a tuple struct are named by their numbers."""

    name: str
    type: RustType
    visibility: str = ""


@dataclass(frozen=True)
class Variant:
    name: str
    fields: tuple[Slot, ...] = ()
    number: int | None = None
    """Its discriminant, where that is plain to see."""


@dataclass(frozen=True)
class Declared:
    kind: Literal["fn", "struct", "enum", "trait", "type", "const", "static", "field", "impl"]
    name: str
    visibility: str = ""
    """Without spaces: `pub`, `pub(crate)`, or nothing."""
    type: RustType = UNIT
    """A function's result, what an alias stands for, what an `impl` is for, or the type of a value."""
    slots: tuple[Slot, ...] = ()
    receiver: RustType | None = None
    variants: tuple[Variant, ...] = ()
    traits: tuple[RustType, ...] = ()
    """Those that a type derives, or the one that an `impl` implements."""
    generics: tuple[tuple[str, RustType], ...] = ()
    """Each type parameter, as the `impl` of its bounds or as an alias's default."""
    modifiers: tuple[str, ...] = ()
    """Such as `async` and `unsafe`."""
    lifetimes: int = 0
    hints: tuple[str, ...] = ()
    """Its attributes that change no behaviour, such as `inline(always)`."""

    def with_types(self, change: Callable[[RustType], RustType]) -> "Declared":
        def changed(slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
            return tuple(replace(slot, type=change(slot.type)) for slot in slots)

        variants = tuple(replace(variant, fields=changed(variant.fields)) for variant in self.variants)
        traits = tuple(map(change, self.traits))
        return replace(self, type=change(self.type), slots=changed(self.slots), variants=variants, traits=traits)


_KINDS: Mapping[str, Literal["fn", "struct", "enum", "trait", "type", "const", "static", "impl"]] = {
    "function_item": "fn",
    "function_signature_item": "fn",
    "struct_item": "struct",
    "enum_item": "enum",
    "trait_item": "trait",
    "type_item": "type",
    "const_item": "const",
    "static_item": "static",
    "impl_item": "impl",
}
_NAMES = ("type_identifier", "primitive_type", "scoped_type_identifier", "identifier", "scoped_identifier")
_NOT_TYPES = ("lifetime", "line_comment", "block_comment", "attribute_item", "removed_trait_bound", "use_bounds")
_SELF = RustType("Self", path=("Self",), text="Self")
_HINT = re.compile(r"#\[(inline(?:\(\w+\))?|cold|must_use)\]")
_DERIVE = re.compile(r"#\[\s*derive\s*\(([^)]*)\)")


def _items(text: str) -> list[Node]:
    return Parser(rust_language()).parse(text.encode(errors="replace")).root_node.named_children


@lru_cache(maxsize=16384)
def declaration(text: str) -> Declared | None:
    """Of one item with its attributes. A block may be only its header and `{}`."""
    nodes = _items(text)
    node = next((node for node in nodes if node.type in _KINDS), None)
    if node is None:
        return None
    kind, generics = _KINDS[node.type], _generics(node)
    body = node.child_by_field_name("body")
    result = node.child_by_field_name("return_type" if kind == "fn" else "type")
    derives = (found for each in nodes if each.type == "attribute_item" for found in _DERIVE.findall(_text(each)))
    traits = [parse_type(name) for found in derives for name in found.split(",") if name.strip()]
    traits += [_type(trait) for trait in [node.child_by_field_name("trait")] if trait]
    receiver, parameters = _parameters(node.child_by_field_name("parameters"))
    listed = node.child_by_field_name("type_parameters")
    declared = Declared(
        kind,
        _text(node.child_by_field_name("name")),
        _visibility(node),
        _type(result) if result else UNIT,
        _fields(body) if kind == "struct" else parameters,
        receiver,
        tuple(_variants(body)) if kind == "enum" and body else (),
        tuple(traits),
        tuple(generics.items()),
        tuple(word for part in node.children if part.type == "function_modifiers" for word in _text(part).split()),
        sum(child.type == "lifetime_parameter" for child in listed.named_children) if listed else 0,
        tuple(hint[1] for each in nodes if each.type == "attribute_item" and (hint := _HINT.fullmatch(_text(each)))),
    )
    return declared if kind == "type" else declared.with_types(lambda type_: type_.substitute(generics))


@lru_cache(maxsize=16384)
def parse_type(text: str) -> RustType:
    nodes = _items(f"fn f() -> {text} {{}}")
    node = nodes[0].child_by_field_name("return_type") if nodes and not nodes[0].has_error else None
    return _type(node) if node else RustType("?", text=text)


def _text(node: Node | None) -> str:
    return " ".join((node.text or b"").decode(errors="replace").split()) if node else ""


def _visibility(node: Node) -> str:
    return "".join(_text(child).replace(" ", "") for child in node.children if child.type == "visibility_modifier")


def _types(node: Node | None) -> tuple[RustType, ...]:
    return tuple(_type(child) for child in node.named_children if child.type not in _NOT_TYPES) if node else ()


def _type(node: Node) -> RustType:
    text, part = _text(node), node.child_by_field_name
    inner = part("type") or part("element") or part("trait")
    if node.type in _NAMES:
        path = tuple(text.replace(" ", "").removeprefix("::").split("::"))
        return RustType("?" if "<" in text else path[-1], (), path, text)
    if node.type in ("unit_type", "tuple_type"):
        return RustType("()", _types(node), text=text)
    if node.type == "function_type":
        result = _type(returned) if (returned := part("return_type")) else UNIT
        return RustType(_type(inner).name if inner else "fn", (*_types(part("parameters")), result), text=text)
    if node.type == "bounded_type":
        first, *others = _types(node) or (UNIT,)
        return (
            replace(first, text=text) if first.name == "dyn" else replace(first, arguments=(*first.arguments, *others))
        )
    if inner is None:
        return RustType("?", text=text)
    match node.type:
        case "generic_type":
            return replace(_type(inner), arguments=_types(part("type_arguments")), text=text)
        case "reference_type":
            mutable = any(child.type == "mutable_specifier" for child in node.children)
            return RustType("&mut" if mutable else "&", (_type(inner),), text=text)
        case "array_type":
            return RustType("[;]" if part("length") else "[]", (_type(inner),), text=text)
        case "abstract_type" | "dynamic_type":
            return RustType("impl" if node.type == "abstract_type" else "dyn", (_type(inner),), text=text)
        case "type_binding" | "higher_ranked_trait_bound":
            return _type(inner)
    return RustType("?", text=text)


def _generics(node: Node) -> dict[str, RustType]:
    declared = node.child_by_field_name("type_parameters")
    parameters = [child for child in declared.named_children if child.type == "type_parameter"] if declared else []
    clauses = [each for child in node.children if child.type == "where_clause" for each in child.named_children]
    found = {}
    for parameter in parameters:
        name, default = _text(parameter.child_by_field_name("name")), parameter.child_by_field_name("default_type")
        holders = [parameter, *(clause for clause in clauses if _text(clause.child_by_field_name("left")) == name)]
        bounds = tuple(bound for holder in holders for bound in _types(holder.child_by_field_name("bounds")))
        is_default = default is not None and node.type == "type_item"
        found[name] = _type(default) if default and is_default else RustType("impl", bounds, (name,), name)
    return {name: replace(t, arguments=tuple(b.substitute(found) for b in t.arguments)) for name, t in found.items()}


def _parameters(node: Node | None) -> tuple[RustType | None, tuple[Slot, ...]]:
    receiver, slots = None, []
    for child in node.named_children if node else ():
        type_, name = child.child_by_field_name("type"), _text(child.child_by_field_name("pattern"))
        if child.type == "self_parameter":
            reference = "&mut" if "mut " in _text(child) else "&"
            receiver = RustType(reference, (_SELF,), text=_text(child)) if _text(child)[0] == "&" else _SELF
        elif type_ is not None and name == "self":
            receiver = _type(type_)
        elif type_ is not None:
            slots.append(Slot(name.removeprefix("mut "), _type(type_)))
    return receiver, tuple(slots)


def _fields(body: Node | None) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    visibility = ""
    for child in body.named_children if body else ():
        if child.type == "visibility_modifier":
            visibility = _text(child).replace(" ", "")
        elif child.type == "field_declaration" and (type_ := child.child_by_field_name("type")):
            slots.append(Slot(_text(child.child_by_field_name("name")), _type(type_), _visibility(child)))
        elif child.type not in _NOT_TYPES:
            slots.append(Slot(str(len(slots)), _type(child), visibility))
            visibility = ""
    return tuple(slots)


def _variants(body: Node) -> Iterator[Variant]:
    number: int | None = 0
    for child in body.named_children:
        if child.type == "enum_variant":
            if value := child.child_by_field_name("value"):
                number = _integer(_text(value))
            yield Variant(_text(child.child_by_field_name("name")), _fields(child.child_by_field_name("body")), number)
            number = None if number is None else number + 1


def _integer(text: str) -> int | None:
    try:
        return int(re.sub(r"_| |[iu](8|16|32|64|size)$", "", text), 0)
    except ValueError:
        return None
