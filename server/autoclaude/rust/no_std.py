"""Spells Rust for a `no_std` crate, and tells what cannot do without `std`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from autoclaude.rust.index import Entry
from autoclaude.rust.support import support_module
from autoclaude.rust.tokens import code_tokens, text_at

Std = Literal["always", "linked", "never"]
"""A `no_std` crate may still link `std`, as for a feature."""
_IN_CORE = frozenset(
    """any array ascii cell char clone cmp convert default error f32 f64 fmt future hash hint iter marker mem num ops
    option pin ptr result slice str task time""".split()  # noqa: SIM905
)
_IN_ALLOC = frozenset({"borrow", "boxed", "collections", "rc", "string", "vec"})
_ELSEWHERE = {"sync::Arc": "alloc", "sync::Weak": "alloc", "sync::atomic": "core"}
_HASHED = ("collections::HashMap", "collections::HashSet", "collections::hash_map", "collections::hash_set")
_ONLY_IN_STD = ("hash::DefaultHasher", "hash::RandomState", "time::Instant", "time::SystemTime")
_PRELUDE = {
    "String": "alloc::string::String",
    "Vec": "alloc::vec::Vec",
    "Box": "alloc::boxed::Box",
    "vec!": "alloc::vec",
    "format!": "alloc::format",
    ".to_string": "alloc::string::ToString",
    ".to_owned": "alloc::borrow::ToOwned",
}
_MACROS = ("print", "println", "eprint", "eprintln", "thread_local")
_FLOAT_METHODS = frozenset(
    """acos asin atan atan2 cbrt ceil cos cosh exp floor ln log log10 log2 powf powi round round_ties_even sin sinh sqrt
    tan tanh trunc""".split()  # noqa: SIM905
)
_NO_STD = re.compile(r"^#!\[\s*(no_std\b|cfg_attr\b.*\bno_std\b)", re.DOTALL | re.MULTILINE)
_LINKS_STD = re.compile(r"\bextern\s+crate\s+std\b")
_STD_PATH = re.compile(r"std::(\w+(?:::\w+)?)")


def std_of(root: Iterable[Entry]) -> Std:
    """From the entries of a crate's root file."""
    heads = [entry.head for entry in root if entry.kind in ("header", "other")]
    found = next(filter(None, map(_NO_STD.search, heads)), None)
    if found is None:
        return "always"
    return "linked" if found[1] != "no_std" or any(map(_LINKS_STD.search, heads)) else "never"


def respelled(text: str, *, hashbrown: bool) -> str:
    """With `core` and `alloc` wherever they have what it names."""
    tokens, parts, position = code_tokens(text), [], 0
    for at, token in enumerate(tokens):
        if token.text == "std" and text_at(tokens, at - 1) != "::" and (path := _STD_PATH.match(text, token.start)):
            parts += [text[position : token.start], _path(path[1], hashbrown)]
            position = path.end()
    return "".join(parts) + text[position:]


def _path(path: str, hashbrown: bool) -> str:
    module = path.partition("::")[0]
    if path in _HASHED:
        return path.replace("collections", "hashbrown") if hashbrown else f"std::{path}"
    crate = _ELSEWHERE.get(path) or ("core" if module in _IN_CORE else "alloc" if module in _IN_ALLOC else "std")
    return f"{'std' if path in _ONLY_IN_STD else crate}::{path}"


def _names(text: str) -> set[str]:
    """A method has its dot, and a macro its `!`. The later segments of a path are left out."""
    tokens = code_tokens(text)
    return {
        "." * (text_at(tokens, at - 1) == ".") + token.text + "!" * (text_at(tokens, at + 1) == "!")
        for at, token in enumerate(tokens)
        if token.kind == "name" and text_at(tokens, at - 1) != "::"
    }


def prelude_imports(text: str) -> set[str]:
    """What `std`'s prelude and macros would have supplied."""
    names = _names(text)
    return {path for name, path in _PRELUDE.items() if name in names} | {
        f"std::{name}" for name in _MACROS if f"{name}!" in names
    }


@lru_cache(maxsize=4096)
def std_need(text: str, *, hashbrown: bool) -> str | None:
    """Something in the text, or in the part of the `dotnet` module that it uses, which only `std` has."""
    if need := _own_need(text, hashbrown):
        return need
    return f"{need}, through the dotnet module" if (need := _own_need(support_module([text]).text, hashbrown)) else None


def _own_need(text: str, hashbrown: bool) -> str | None:
    text = respelled(text, hashbrown=hashbrown)
    names = _names(text)
    found = [f"{name}!" for name in _MACROS if f"{name}!" in names]
    found += sorted(f"{name}() of a float" for name in _FLOAT_METHODS if f".{name}" in names)
    paths = (_STD_PATH.match(text, token.start) for token in code_tokens(text) if token.text == "std")
    return next((path[0] for path in paths if path), None) or next(iter(found), None)
