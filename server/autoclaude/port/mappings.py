"""Checks a type mapping before it is stored, so that a slip of the keyboard cannot spread through a crate."""

from collections.abc import Sequence

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.types import StoredType
from autoclaude.port.imports import imported
from autoclaude.port.reports import MappedType
from autoclaude.rust.index import index, parses
from autoclaude.rust.index_tokens import tokens
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse


def check_types(csharp: str, rust: str) -> None:
    holder = parse(f"class C {{ void M({csharp} x) {{ }} }}")
    names = ["".join(member.name.split()) for member in members(holder)]
    if holder.errors or names != ["C", f"C.M({''.join(csharp.split())})"] or not csharp.strip():
        raise AutoClaudeError(f"`{csharp}` is not a C# type. Write it as in code, such as `decimal` or `Queue<T>`.")
    if not is_rust_type(rust):
        raise AutoClaudeError(f"`{rust}` is not a Rust type. Write it as in code, such as `f64` or `VecDeque<T>`.")


def is_rust_type(rust: str) -> bool:
    return _is_one_item(f"type Alias = {rust};")


def import_paths(imports: Sequence[str]) -> list[str]:
    """`a::{b, c}` and `use a::b;` are understood too."""
    paths = []
    for written in imports:
        line = f"use {written.strip().removeprefix('use ').removesuffix(';')};"
        if not _is_one_item(line):
            raise AutoClaudeError(f"`{written}` is not a path to import. Write one such as `std::rc::Rc`.")
        paths += imported(index(line))
    return paths


def _is_one_item(rust: str) -> bool:
    return parses(rust) and len(index(rust).entries) == 1 and all(token.kind != "comment" for token in tokens(rust))


def mapped(stored: StoredType) -> MappedType:
    return MappedType(stored.csharp, stored.rust, stored.imports, "default" if stored.is_default else "user")
