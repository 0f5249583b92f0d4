"""Names for crates, modules and files that cargo, rustc and every file system accept."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

KEYWORDS = frozenset(
    {
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn",
        "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
        "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct",
        "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while",
        "yield",
    }
)  # fmt: skip
_DEVICES = frozenset({"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(1, 10))})
_IN_ANY_FOLDER = KEYWORDS | _DEVICES | {"dotnet", "std"}
_IN_SRC = _IN_ANY_FOLDER | {"main", "lib", "bin"}
_FOR_CRATES = _IN_ANY_FOLDER | {
    "core", "alloc", "test", "proc_macro", "build", "deps", "examples", "incremental", "src", "target",
}  # fmt: skip
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SPELLED = str.maketrans({"ß": "ss", "æ": "ae", "Æ": "Ae", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "#": "sharp"})


def module_name(name: str, *, in_src: bool) -> str:
    return _identifier(name, _IN_SRC if in_src else _IN_ANY_FOLDER)


def crate_name(name: str) -> str:
    return _identifier(name, _FOR_CRATES)


def unique(name: str, taken: Container[str]) -> str:
    numbered = (f"{name.rstrip('_')}_{number}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def _identifier(name: str, reserved: Container[str]) -> str:
    # rustc loads a module from a file only if its name is ASCII.
    plain = "".join(
        character if character.isascii() else f"_u{ord(character):x}_" if character.isalnum() else "_"
        for character in unicodedata.normalize("NFKD", name.translate(_SPELLED))
        if not unicodedata.combining(character)
    )
    result = "_".join(re.findall(r"[a-z0-9]+", _WORD_BREAK.sub("_", plain).lower())) or "unnamed"
    if result[0].isdigit():
        return f"n{result}"
    return f"{result}_" if result in reserved else result
