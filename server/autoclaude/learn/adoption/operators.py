"""The operators that only one side of a linked pair has."""

from autoclaude.learn.adoption.profiles import Body

# With the names of the methods that do the same.
_ARITHMETIC = {
    "+": ("add", "sum", "format", "concat", "push", "extend"),
    "-": ("sub", "neg", "absdiff", "rev", "last"),
    "*": ("mul", "pow", "powi", "product", "repeat"),
    "/": ("div", "divceil", "diveuclid"),
    "%": ("rem", "remeuclid", "ismultipleof"),
    "<<": ("shl", "rotateleft", "frombebytes", "fromlebytes"),
    ">>": ("shr", "rotateright", "tobebytes", "tolebytes"),
    "^": ("bitxor",),
}
# Patterns, ranges and `Option` make these come and go, so one counts only where its sibling has taken its place.
_SIBLINGS = (
    ("<", "<="),
    (">", ">="),
    ("<", ">"),
    ("<=", ">="),
    ("==", "!="),
    ("&&", "||"),
    ("&", "|"),
    ("true", "false"),
)
_PREFIXES = ("wrapping", "checked", "saturating", "overflowing")


def one_sided(own: Body, other: Body) -> tuple[str, ...]:
    names = {name.removeprefix(prefix) for name in other.calls for prefix in _PREFIXES}
    stepped = {operator[0] for operator in other.operators & {"++", "--"}}
    ours, theirs = own.operators - other.operators - stepped, other.operators - own.operators
    found = {each for each in ours & _ARITHMETIC.keys() if names.isdisjoint(_ARITHMETIC[each])}
    if own.strings or other.strings:
        found.discard("+")
    for pair in _SIBLINGS:
        found.update(one for one, sibling in (pair, pair[::-1]) if one in ours and sibling in theirs)
    return tuple(sorted(found))


def operator_of(written: str) -> str:
    """`+` for `+=`."""
    return written if written in ("==", "!=", "<=", ">=") else written.removesuffix("=")
