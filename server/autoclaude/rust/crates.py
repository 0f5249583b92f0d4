"""The outside crates that translated code may use, from `grammars/crates.toml`."""

import tomllib
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.resources import GRAMMARS


def package_name(name: str) -> str | None:
    """The Cargo.toml key of a known crate, given that or the root of its paths: `num_bigint` is `num-bigint`."""
    return _packages().get(name.replace("-", "_"))


def dependency(name: str) -> str | dict[str, Any]:
    """The crate's value in Cargo.toml's `[dependencies]`."""
    package = package_name(name)
    if package is None:
        raise AutoClaudeError(f"No version of the crate `{name}` is known. Add it to Cargo.toml yourself.")
    value: str | dict[str, Any] = deepcopy(_document()["dependencies"][package])
    return value


@cache
def outside_traits() -> Mapping[str, str]:
    """By method name, the path of the trait that a template's call of it needs."""
    return {method: path for path, methods in _document()["traits"].items() for method in methods}


def trait_methods(path: str) -> frozenset[str]:
    """The methods and macros that need this trait to be imported; none if it is not a known trait."""
    return frozenset(method for table in ("traits", "module_traits") for method in _document()[table].get(path, ()))


@cache
def _packages() -> Mapping[str, str]:
    return {package.replace("-", "_"): package for package in _document()["dependencies"]}


@cache
def _document() -> Mapping[str, Any]:
    return tomllib.loads((GRAMMARS / "crates.toml").read_text(encoding="utf-8"))
