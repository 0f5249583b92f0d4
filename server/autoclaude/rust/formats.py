"""The format strings of `format!` and its kin."""

import re
from dataclasses import dataclass

# Where the format string is among each macro's arguments.
FORMAT_POSITION = {
    **dict.fromkeys(("format", "format_args", "print", "println", "eprint", "eprintln"), 0),
    **dict.fromkeys(("panic", "todo", "unimplemented", "unreachable"), 0),
    **dict.fromkeys(("write", "writeln", "assert", "debug_assert"), 1),
    **dict.fromkeys(("assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne"), 2),
}

_SLOT = r"\{\{|\}\}|\{(?P<argument>[^{}:]*)(?::(?P<spec>[^{}]*))?\}"
_IN_RAW = re.compile(_SLOT)
_IN_PLAIN = re.compile(r"\\u\{\w*\}|\\.|" + _SLOT, re.DOTALL)
_COUNT = re.compile(r"([^\W\d]\w*)\$")


@dataclass(frozen=True)
class Slot:
    """`{argument:spec}`. Either may be empty."""

    argument: str = ""
    spec: str = ""

    def __str__(self) -> str:
        return f"{{{self.argument}:{self.spec}}}" if self.spec else f"{{{self.argument}}}"


def split_format(literal: str) -> list[str | Slot]:
    """The slots of a string literal and the text between them, still escaped, with the quotes at the ends."""
    parts: list[str | Slot] = []
    position = 0
    for found in (_IN_RAW if literal.startswith("r") else _IN_PLAIN).finditer(literal):
        if found["argument"] is not None:
            parts += [literal[position : found.start()], Slot(found["argument"].strip(), found["spec"] or "")]
            position = found.end()
    return [*parts, literal[position:]]


def captured_names(literal: str) -> set[str]:
    """The variables that a format string names, as values, widths or precisions."""
    slots = [part for part in split_format(literal) if isinstance(part, Slot)]
    return {name for slot in slots for name in (slot.argument, *_COUNT.findall(slot.spec)) if name.isidentifier()}
