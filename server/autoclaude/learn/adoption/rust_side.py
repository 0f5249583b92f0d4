"""Profiles of the items in a Rust tree, from syntax alone."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from autoclaude.learn.adoption.operators import operator_of
from autoclaude.learn.adoption.profiles import (
    Body,
    Parameter,
    Profile,
    Role,
    key_of,
    number_of,
    string_of,
)
from autoclaude.rust.identifiers import KEYWORDS
from autoclaude.rust.index import Address, Entry, RustFile
from autoclaude.rust.index_tokens import Token, tokens
from autoclaude.syntax.trees import rust_tree

_ROLES: dict[str, Role] = {
    "fn": "function",
    "struct": "type",
    "enum": "type",
    "trait": "type",
    "type": "type",
    "field": "field",
    "const": "constant",
    "static": "constant",
}
_NUMBER = re.compile(r"0[xbo]\w+|\d[\d_]*(?:\.(?![.A-Za-z_])[\d_]*)?(?:[eE][-+]?[\d_]+)?\w*")
_AMONG_TESTS = re.compile(r"(?:^|/)(?:tests|benches|examples)(?:/|\.rs)")
_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case)\b")
_FAILING = frozenset({"panic", "unreachable", "bail", "ensure", "ok_or", "ok_or_else", "expect"})
_ATTRIBUTE = re.compile(r"^[ \t]*#!?\[.*\]$", re.MULTILINE)
# Spacing tells `a < b` from `Vec<T>`, and `a * b` from `*p`.
_OPERATOR = re.compile(
    r"""(?<=\ )(?:(?:<<|>>|[-+*/%^&|<>])=?|&&|\|\|)(?=\ ) | [=!]= | \b(?:true|false)\b
      | (?<=[\w)\]])(?:[-+*/%^]=?|<<|<=|&&|\|\|)(?=[\w(])""",
    re.VERBOSE,
)
_DERIVE = re.compile(r"\bderive\(([^)]*)\)")


@dataclass(eq=False, kw_only=True)
class Ported(Profile):
    address: Address
    entry: Entry
    trait: str = ""
    """The one that its `impl` block implements."""
    has_self: bool = False
    is_in_trait: bool = False
    """Whether a trait declares it, or dictates its name."""

    @property
    def derives(self) -> set[str]:
        return {name for found in _DERIVE.findall(self.entry.head) for name in re.findall(r"\w+", found)}


@dataclass
class RustTree:
    items: list[Ported] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    """For each file, the comments that speak of it as a whole."""

    @classmethod
    def of(cls, files: Iterable[tuple[str, RustFile]]) -> "RustTree":
        tree = cls()
        for name, file in files:
            tree.items += ported_items(name, file)
            loose = [
                each.entry for each in file.walk() if each.entry.kind in ("header", "comment", "use", "mod", "impl")
            ]
            tree.headers[name] = "\n".join(comments_in(entry.head) for entry in (*file.entries[:1], *loose))
        return tree


def rust_files(root: Path) -> Iterator[Path]:
    """In a fixed order, without hidden folders, cargo's output or vendored crates. Links are not followed."""
    for folder, inner, names in os.walk(root):
        is_foreign = Path(folder) != root and {"CACHEDIR.TAG", ".cargo-checksum.json"} & set(names)
        skipped = {"node_modules", *(["target"] if "Cargo.toml" in names else [])}
        inner[:] = [] if is_foreign else sorted(name for name in inner if name[0] != "." and name not in skipped)
        paths = (Path(folder, name) for name in sorted(names) if name.endswith(".rs") and not is_foreign)
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def ported_items(file: str, indexed: RustFile) -> Iterator[Ported]:
    scopes = {indexed.root: ("", "", bool(_AMONG_TESTS.search(file)))}
    for located in indexed.walk():
        entry, (owner, trait, in_tests) = located.entry, scopes[located.parent]
        if entry.kind == "impl":
            target, _, implemented = entry.name.removeprefix("<").partition(" as ")
            scopes[entry] = (simple_name(target), simple_name(implemented), in_tests)
        elif entry.kind == "mod":
            scopes[entry] = ("", "", in_tests or "cfg(test)" in entry.head)
        else:
            scopes[entry] = (entry.name, "", in_tests)
        is_associated_type = entry.kind == "type" and located.parent.kind in ("impl", "trait")
        if entry.kind in _ROLES and not is_associated_type:
            item = ported(file, located.address, entry, owner, trait)
            item.is_scaffolding, item.is_in_trait = in_tests, bool(trait) or located.parent.kind == "trait"
            yield item


def ported(file: str, address: Address, entry: Entry, owner: str = "", trait: str = "") -> Ported:
    role = _ROLES.get(entry.kind, "function")
    text = entry.head + "}" if entry.is_scope and entry.kind != "enum" else entry.text
    source = (f"struct S {{\n{text}\n}}" if role == "field" else text).encode(errors="replace")
    node = declaration_in(source)
    if node and role == "field":
        node = next(_children(node.child_by_field_name("body"), "field_declaration"), None)

    def part(name: str, holder: Node | None = node) -> str:
        found = holder.child_by_field_name(name) if holder else None
        return source[found.start_byte : found.end_byte].decode(errors="replace") if found else ""

    listed = node.child_by_field_name("parameters") if node else None
    inner = node.child_by_field_name("body") if node else None
    parameters = [Parameter(part("pattern", each), part("type", each)) for each in _children(listed, "parameter")]
    parts = _children(inner, "field_declaration", "enum_variant")
    return Ported(
        role=role,
        name=entry.name,
        owner=entry.name if role == "type" else owner,
        file=file,
        parameters=tuple(each for each in parameters if each.name != "self"),
        result=part("return_type") or part("type"),
        parts=tuple(Parameter(part("name", each), part("type", each)) for each in parts),
        body=body_of(part("body") or part("value") if entry.kind in _ROLES else entry.text),
        has_body=role == "function" and inner is not None,
        comments=comments_in(text),
        is_test=role == "function" and bool(_TEST.search(entry.head)),
        address=address,
        entry=entry,
        trait=trait,
        has_self=any(_children(listed, "self_parameter")) or any(each.name == "self" for each in parameters),
    )


def declaration_in(source: bytes) -> Node | None:
    """The item in an entry's text."""
    return next((node for node in rust_tree(source).children if node.child_by_field_name("name")), None)


def comments_in(text: str) -> str:
    has_any = "//" in text or "/*" in text
    return "\n".join(token.text for token in tokens(text) if token.kind == "comment") if has_any else ""


def simple_name(written: str) -> str:
    """`Stack` for `&mut vm::Stack<T>`."""
    return next(reversed(re.findall(r"\w+", written.partition("<")[0])), "")


def body_of(text: str) -> Body:
    """Read from tokens, since the grammar does not look inside a macro's arguments."""
    text = _ATTRIBUTE.sub("", text)
    body, found, number_end = Body(), [token for token in tokens(text) if token.kind != "comment"], 0
    body.operators.update(map(operator_of, _OPERATOR.findall(_spaced(found))))
    for at, token in enumerate(found):
        if token.kind in ("string", "char"):
            body.strings.setdefault(string_of(token.text), token.text)
            body.words.update(map(key_of, re.findall(r"\{(\w+)[:}]", token.text)))
        elif token.kind != "word" or token.start < number_end or token.text in KEYWORDS:
            continue
        elif not token.text[0].isdigit():
            _read_name(body, text, found, at)
        elif (number := _NUMBER.match(text, token.start)) and not (at and found[at - 1].text == "."):
            body.numbers.setdefault(number_of(number[0]), number[0])
            number_end = number.end()
    return body


def _spaced(found: Sequence[Token]) -> str:
    """The code with its spacing, and without its comments and the content of its strings."""
    ends = [0, *(token.end for token in found)]
    return "".join(
        " " * (token.start > end) + ("s" if token.kind in ("string", "char") else token.text)
        for token, end in zip(found, ends, strict=False)
    )


def _read_name(body: Body, text: str, found: Sequence[Token], at: int) -> None:
    name = found[at].text
    after = "".join(token.text for token in found[at + 1 : at + 3])
    body.words.add(key_of(name))
    is_macro = after in ("!(", "![", "!{")
    if is_macro or after.startswith("(") or (after == "::<" and name[0].islower()):
        end = _closing(found, at)
        is_raised = name == "Err" and "".join(token.text for token in found[end + 1 : end + 3])[:1] not in ("=", "|")
        if is_raised or name in _FAILING or (is_macro and name.startswith("assert")):
            body.throws.append(" ".join(text[found[at].start : found[end].end].split()))
        elif not name[0].isupper():
            body.calls.setdefault(key_of(name), name + "!" * is_macro)
    elif name[0].isupper() and not after.startswith(("::", "{")):
        holder = found[at - 2].text if at > 1 and found[at - 1].text == "::" else ""
        if holder[:1].isupper() or (name.isupper() and len(name) > 1):
            body.named.setdefault(key_of(name), f"{holder}::{name}" if holder else name)


def _closing(found: Sequence[Token], start: int) -> int:
    """Where the arguments end, for those calls whose text is kept."""
    if found[start].text not in _FAILING and not found[start].text.startswith(("assert", "Err")):
        return start
    depth = 0
    for at in range(start, len(found)):
        depth += (found[at].text in ("(", "[", "{")) - (closes := found[at].text in (")", "]", "}"))
        if closes and depth <= 0:
            return at
    return len(found) - 1


def _children(node: Node | None, *kinds: str) -> Iterator[Node]:
    return (child for child in (node.children if node else ()) if child.type in kinds)
