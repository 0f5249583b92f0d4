"""One level of C# code, in the shape that patterns and the code that they are tried on have in common."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from tree_sitter import Node

from autoclaude.csharp import bound
from autoclaude.csharp.binder.catalog import library_index
from autoclaude.interpreter import record
from autoclaude.syntax.parsing import Parsed
from autoclaude.syntax.trees import descendants

Part = TypeVar("Part", covariant=True)

_PUNCTUATION = frozenset("()[]{},")
_SIMPLE_NAMES = ("identifier", "predefined_type", "generic_name")
_TRANSPARENT = ("parenthesized_expression", "collection_element", "expression_element")
_LEAVES = ("string_content", "interpolation_format_clause")


@record()
class Form(Generic[Part]):
    kind: str
    """`name`, `member`, `call`, `new`, `arguments`, `argument`, or else the grammar's name for it."""
    label: str = ""
    """A name, an operator, a literal's text, or an argument's `ref` or `out`."""
    parts: Sequence[Part] = ()
    type_arguments: str = ""


def essence(node: Node) -> Node:
    """The node without the parentheses, the `!` and the wrappers that mean nothing."""
    while (inner := unwrapped(node)) is not None:
        node = inner
    return node


def unwrapped(node: Node) -> Node | None:
    kind = node.type
    if kind in _TRANSPARENT:
        return next(child for child in node.children if child.type != "(")
    if kind == "postfix_unary_expression" and node.children[-1].type == "!":
        return node.children[0]
    if kind == "alias_qualified_name" or (kind == "argument" and not _modifier(node)):
        return node.children[-1]
    return None


def syntax_of(parsed: Parsed, node: bound.Node) -> Node | None:
    """The code that a bound node was made from."""
    found = parsed.root.descendant_for_byte_range(node.start, node.end)
    if found is None or found.byte_range != (node.start, node.end):
        return None
    if found.type == "initializer_expression" and found.parent and bound_at(found.parent) == found:
        return found.parent
    return essence(found)


def bound_at(node: Node) -> Node:
    """The part whose place the binder gives to the whole: the variable of `ref x`, or the items of a new array."""
    is_array = node.type.endswith("array_creation_expression") and node.children[-1].type == "initializer_expression"
    return node.children[-1] if is_array or node.type == "argument" else node


def form_of(parsed: Parsed, node: Node) -> Form[Node]:
    """For an `essence`."""
    kind, children = node.type, node.children
    if kind in _SIMPLE_NAMES:
        return Form("name", name_of(parsed, node), (), _type_arguments(parsed, node))
    if kind in ("member_access_expression", "qualified_name"):
        return Form("member", name_of(parsed, node), (children[0],), _type_arguments(parsed, children[-1]))
    if kind == "invocation_expression":
        return Form("call", "", children)
    if kind == "object_creation_expression":
        return Form("new", "", children[1:])
    if kind in ("argument_list", "bracketed_argument_list"):
        return Form("arguments", "", node.named_children)
    if kind == "argument":
        return Form("argument", _modifier(node), children[-1:])
    if not children or kind.endswith("_literal") or kind in _LEAVES:
        return Form(kind, parsed.text(node))
    parts = [child for child in children if child.is_named or child.type in ("this", "base")]
    marks = (child.type for child in children if child not in parts and child.type not in _PUNCTUATION)
    return Form(kind, " ".join(marks), parts)


def key_of(parsed: Parsed, node: Node) -> str:
    """What lessons are indexed by: the name of the member or the type that the code uses, or else its kind."""
    if node.type == "invocation_expression":
        node = essence(node.children[0])
    elif node.type == "object_creation_expression":
        node = node.children[1]
    return name_of(parsed, node) or node.type


def name_of(parsed: Parsed, node: Node) -> str:
    """The last name in it, if it is a name or a member access."""
    if node.type in ("member_access_expression", "qualified_name", "alias_qualified_name"):
        node = node.children[-1]
    if node.type not in _SIMPLE_NAMES:
        return ""
    return canonical(parsed.text(node.children[0] if node.type == "generic_name" else node).removeprefix("@"))


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """`String` is `string`, and `Int32` is `int`."""
    known = library_index().named(name)
    is_keyword = known is not None and not known.written and known.name.islower() and known.kind != "delegate"
    return known.name if known is not None and is_keyword else name


def argument_name(parsed: Parsed, argument: Node) -> str:
    name = argument.child_by_field_name("name") if argument.type == "argument" else None
    return parsed.text(name).removeprefix("@") if name else ""


def type_argument_nodes(node: Node) -> list[Node]:
    """Those that a call or a `new` is written with."""
    if node.type not in ("invocation_expression", "object_creation_expression"):
        return []
    name = essence(node.children[node.type == "object_creation_expression"])
    if name.type in ("member_access_expression", "qualified_name"):
        name = name.children[-1]
    return name.children[1].named_children if name.type == "generic_name" else []


def takes_type_arguments(wanted: str, given: str) -> bool:
    """A pattern's suit any if it has none, and a hole among them suits any one type."""
    if "$" not in wanted:
        return wanted in ("", given)
    ours, theirs = _listed(wanted), _listed(given)
    return len(ours) == len(theirs) and all(
        one[0] == "$" or one == other for one, other in zip(ours, theirs, strict=True)
    )


def _listed(arguments: str) -> list[str]:
    depth, found = 0, []
    for letter in arguments[:-1]:
        if depth == (letter == ",") and letter in "<,":
            found.append("")
        else:
            found[-1] += letter
        depth += (letter in "<([") - (letter in ">)]")
    return found


def words(parsed: Parsed, node: Node) -> list[str]:
    """Its tokens, to compare code by."""
    return [parsed.text(each) for each in descendants(node) if not each.children]


def _modifier(argument: Node) -> str:
    return next((child.type for child in argument.children if child.type in ("ref", "out")), "")


def _type_arguments(parsed: Parsed, name: Node) -> str:
    return "".join(map(canonical, words(parsed, name.children[1]))) if name.type == "generic_name" else ""
