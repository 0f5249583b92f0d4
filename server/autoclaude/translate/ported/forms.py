"""What Rust types are, as far as fitting a C# value to them goes."""

import re
from collections.abc import Container

from autoclaude.csharp.types import Type
from autoclaude.rust.declarations import RustType

POINTERS = ("Box", "Rc", "Arc")
CELLS = ("Cell", "RefCell", "Locked")
CALLABLES = ("Fn", "FnMut", "FnOnce")
ITERATORS = ("Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator")
_INTEGER = re.compile(r"[iu](8|16|32|64|128|size)")


def is_integer(rust: RustType) -> bool:
    return _INTEGER.fullmatch(rust.name) is not None


def is_float(rust: RustType) -> bool:
    return rust.name in ("f32", "f64")


def is_unit(rust: RustType) -> bool:
    return rust.name == "()" and not rust.arguments


def is_exception(rust: RustType) -> bool:
    return rust.path[-2:] == ("dotnet", "Exception")


def success(rust: RustType) -> RustType:
    """What a function gives if it does not fail."""
    return rust.inside("Result") or rust


def failure(rust: RustType) -> RustType | None:
    """The error of an outside crate's `Result<T>` is taken to be its `Error`, as with `io` and `anyhow`."""
    if rust.name != "Result":
        return None
    return rust.arguments[1] if len(rust.arguments) > 1 else RustType("Error", (), (*rust.path[:-1], "Error"), "Error")


def core(rust: RustType) -> RustType:
    """Without the references, pointers and options around it."""
    inner = rust.inside("&", "&mut", "Option", "dyn", "Cow", *POINTERS)
    return core(inner) if inner else rust


def bound(rust: RustType, *traits: str) -> RustType | None:
    return next((each for each in rust.arguments if each.name in traits), None) if rust.name == "impl" else None


def same(ours: RustType, theirs: RustType, parameters: Container[str] = ()) -> bool:
    """Types go by their last segments. `parameters` are the type parameters that `ours` may name."""
    if theirs.name == "impl" and ours.name in parameters:
        return True
    mine, others = ours.arguments, theirs.arguments
    if ours.name == theirs.name == "dyn":
        mine, others = mine[:1], others[:1]
    alike = ours.name == theirs.name != "?" and len(mine) == len(others)
    return alike and all(same(a, b, parameters) for a, b in zip(mine, others, strict=True))


def may_hold(csharp: Type, rust: RustType) -> bool:
    """A first look, for telling which parameter is which."""
    csharp, rust = csharp.unwrapped, core(rust)
    if rust.name == "impl":
        return True
    if is_integer(rust) or is_float(rust):
        return csharp.is_enum or (csharp.kind == "primitive" and csharp.name != "bool")
    if rust.name in ("bool", "char"):
        return csharp.name == rust.name
    if rust.name in ("str", "String"):
        return csharp.kind == "string"
    return csharp.kind not in ("primitive", "string") or len(rust.path) > 1
