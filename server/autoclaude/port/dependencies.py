"""Finds the versions of the outside crates that a lesson names, in the manifests of the port's other crates."""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_PATH_ROOT = re.compile(r"(?<![\w:])(\w+)::")


def named_in(rust: Iterable[str], manifests: Iterable[str]) -> dict[str, Any]:
    """Without those given by a path, which holds only from its own manifest's folder."""
    roots, found = {root for text in rust for root in _PATH_ROOT.findall(text)}, {}
    for manifest in manifests:
        with suppress(tomllib.TOMLDecodeError, AttributeError):
            for name, value in tomllib.loads(manifest).get("dependencies", {}).items():
                is_portable = isinstance(value, str) or (isinstance(value, dict) and "path" not in value)
                if is_portable and name.replace("-", "_") in roots:
                    found[name] = value
    return found
