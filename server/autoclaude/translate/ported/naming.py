"""How a port names its functions: where its words part, and what tells overloads apart."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from autoclaude.csharp.symbols import Method
from autoclaude.rust.identifiers import snake
from autoclaude.translate.ported.parameters import key
from autoclaude.translate.ported.votes import agreed

_BEFORE_DIGIT = re.compile(r"(?<=[a-z])(?=\d)")
_RUST_WORDS = {
    "sbyte": "i8", "byte": "u8", "short": "i16", "ushort": "u16", "int": "i32", "uint": "u32", "long": "i64",
    "ulong": "u64", "float": "f32", "double": "f64", "bool": "bool", "char": "char", "string": "str",
}  # fmt: skip


def _by_dimensions(method: Method) -> str:
    axes = {parameter.name[0] for parameter in method.parameters} & set("xyz")
    return f"{len(axes)}d" if len(axes) > 1 else ""


def _by_rust_type(method: Method) -> str:
    return _RUST_WORDS.get(method.parameters[-1].type.name, "") if method.parameters else ""


_SUFFIXES: tuple[Callable[[Method], str], ...] = (_by_dimensions, _by_rust_type)


class Naming:
    def __init__(self, names: Mapping[Method, str]) -> None:
        """`names` are those that a person gave."""
        self._names = {method: name for method, name in names.items() if method.kind == "method"}
        numbered = ((_BEFORE_DIGIT.search(snake(m.name)), m, name) for m, name in self._names.items())
        parted = (
            ("digits", not _BEFORE_DIGIT.search(name))
            for digit, method, name in numbered
            if digit and key(name).startswith(key(method.name))
        )
        self._parts_digits = agreed(parted).get("digits", False)
        followed = agreed(
            (scheme.__name__, name.endswith(f"_{suffix}"))
            for method, name in self._names.items()
            for scheme in _SUFFIXES
            if (suffix := _suffix(method, scheme))
        )
        self._schemes = [scheme for scheme in _SUFFIXES if followed.get(scheme.__name__)]

    def stem(self, method: Method, usual: str) -> str:
        """An overload parts its words as its ported siblings do."""
        for name in filter(None, map(self._names.get, _overloads(method) if self._names else ())):
            words = name.split("_")
            starts = ("_".join(words[:count]) for count in range(1, len(words) + 1))
            if found := next((start for start in starts if key(start) == key(usual)), None):
                return found.removeprefix("r#")
        return _BEFORE_DIGIT.sub("_", usual) if self._parts_digits else usual

    def suffix(self, method: Method) -> str:
        """What the port would add to this overload's name, if anything."""
        return next(filter(None, (_suffix(method, scheme) for scheme in self._schemes)), "")


def _overloads(method: Method) -> list[Method]:
    return [each for each in method.owner.methods if (each.name, each.kind) == (method.name, "method")]


def _suffix(method: Method, scheme: Callable[[Method], str]) -> str:
    """Only one that tells it from its overloads."""
    suffix = scheme(method)
    counts = Counter(map(scheme, _overloads(method))) if suffix else Counter()
    return suffix if counts.total() > 1 and counts[suffix] == 1 else ""
