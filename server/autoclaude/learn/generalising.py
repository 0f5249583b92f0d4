"""What further examples do to a pattern: widen it where they differ and agree, or split it where they disagree."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from autoclaude.catalogue.loader import load
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.findings import Finding
from autoclaude.memory.provenance import Example
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.conversions import UNTYPED
from autoclaude.patterns.forms import takes_type_arguments
from autoclaude.patterns.pattern import Fixed, Hole, Part, Pattern, parse_pattern

_LITERAL = r'"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)\'|\d+(?:\.\d+)?|true\b|false\b'
_TOKEN = re.compile(
    rf"(\s*)(?:(?P<hole>\$+\w+)(?::(?P<type>\w+(?:<[\w\s,<>\[\]?]*>)?(?:\[,*\]|\?(?![.?\[]))*))?|(?P<literal>{_LITERAL})|\w+|\S)"
)


class _Token(NamedTuple):
    text: str
    space: str
    is_value: bool
    """A hole or a literal."""
    type: str


def _tokens(text: str) -> list[_Token]:
    return [
        _Token(each["hole"] or each[0].lstrip(), each[1], bool(each["hole"] or each["literal"]), each["type"] or "")
        for each in _TOKEN.finditer(text)
    ]


def generalised(first: tuple[str, str], second: tuple[str, str]) -> tuple[str, str] | None:
    """Their anti-unification: the narrowest lesson that gives both, if it is wider than either is alone.

    Each pair of values in which the C# differs becomes a hole, provided that the Rust differs in just the same way.
    """
    csharp, rust = (_paired(first[side], second[side]) for side in (0, 1))
    if csharp is None or rust is None:
        return None
    types: dict[tuple[str, str], str | None] = {}
    for one, other in csharp:
        if one.text != other.text or one.text[0] == "$":
            types.setdefault((one.text, other.text), _common_type(one, other))
    in_rust = {(one.text, other.text) for one, other in rust if one.text != other.text or one.text[0] == "$"}
    new = {pair for pair in types if "$" not in (pair[0][0], pair[1][0])}
    if None in types.values() or not in_rust <= types.keys() or not new <= in_rust or len(types) > len("xyzabc"):
        return None
    names = {pair: ("$$$" if "$$$" in pair[0] else "$") + name for pair, name in zip(types, "xyzabc", strict=False)}
    typed = {pair: f"{name}:{types[pair]}" if types[pair] else name for pair, name in names.items()}
    wider = _written(csharp, typed), _written(rust, names)
    try:
        pattern = checked_pattern(*wider)
        is_wider = not any(covers(checked_pattern(*each), pattern) for each in (first, second))
    except AutoClaudeError:
        return None
    return wider if is_wider else None


def _paired(first: str, second: str) -> list[tuple[_Token, _Token]] | None:
    ours, theirs = _tokens(first), _tokens(second)
    pairs = list(zip(ours, theirs, strict=False))
    agree = all(one.text == other.text or (one.is_value and other.is_value) for one, other in pairs)
    return pairs if agree and len(ours) == len(theirs) else None


def _common_type(one: _Token, other: _Token) -> str | None:
    """None where there is no telling which other types the Rust would suit."""
    first, second = _type_of(one), _type_of(other)
    if first == second or not (first and second):
        return first if first == second else ""
    head = first.partition("<")[0]
    return head if head == second.partition("<")[0] else None


def _type_of(token: _Token) -> str:
    if token.text[0] == "$":
        return token.type
    kinds = {'"': "string", "'": "char", "t": "bool", "f": "bool"}
    return kinds.get(token.text[0]) or ("double" if "." in token.text else "int")


def _written(pairs: Iterable[tuple[_Token, _Token]], holes: Mapping[tuple[str, str], str]) -> str:
    return "".join(one.space + holes.get((one.text, other.text), one.text) for one, other in pairs)


def split(finding: Finding, rivals: Sequence[Example]) -> Finding | None:
    """For the same pattern with other Rust: the pattern for just the literals that set this example apart."""
    apart = {
        f"${name}": code
        for name, code in finding.fillings.items()
        if re.fullmatch(_LITERAL, code) and code[0] != '"' and all(each.fillings.get(name) != code for each in rivals)
    }
    if not apart or not rivals:
        return None

    def filled(text: str) -> str:
        whole = {
            each: apart.get(each.text) or each.text + (f":{each.type}" if each.type else "") for each in _tokens(text)
        }
        return "".join(each.space + whole[each] for each in _tokens(text))

    fillings = {name: code for name, code in finding.fillings.items() if f"${name}" not in apart}
    return replace(finding, csharp=filled(finding.csharp), rust=filled(finding.rust), fillings=fillings)


def is_same_lesson(first: tuple[str, str], second: tuple[str, str]) -> bool:
    """Apart from spacing and the names of the holes."""
    return _numbered(*first) == _numbered(*second)


def _numbered(csharp: str, rust: str) -> list[object]:
    tokens = [*_tokens(csharp), *_tokens(rust)]
    numbers = {text: at for at, text in enumerate(dict.fromkeys(each.text for each in tokens if each.text[0] == "$"))}
    return [(numbers.get(each.text, each.text), each.type) for each in tokens]


def covers(wide: Pattern, narrow: Pattern) -> bool:
    """Whether the first matches all the code that the second does."""
    return (narrow.is_statement or not wide.is_statement) and _covers(wide.root, narrow.root, {})


def _covers(wide: Part, narrow: Part, taken: dict[str, Part]) -> bool:
    if isinstance(wide, Hole):
        if taken.setdefault(wide.name, narrow) != narrow:
            return False
        if wide.type is None or isinstance(narrow, Fixed):
            return wide.many or not (isinstance(narrow, Hole) and narrow.many)
        return (
            narrow.type is not None
            and wide.type.name == narrow.type.name
            and wide.type.arguments in ((), narrow.type.arguments)
        )
    if isinstance(narrow, Hole):
        return False
    ours, theirs = wide.form, narrow.form
    if (ours.kind, ours.label) != (theirs.kind, theirs.label) or not takes_type_arguments(
        ours.type_arguments, theirs.type_arguments
    ):
        return False
    if any(isinstance(part, Hole) and part.many for part in ours.parts):
        return len(theirs.parts) >= len(ours.parts) - 1
    pairs = zip(ours.parts, theirs.parts, strict=False)
    return len(ours.parts) == len(theirs.parts) and all(_covers(one, other, taken) for one, other in pairs)


def is_plain_literal(code: str) -> bool:
    return re.fullmatch(_LITERAL, code) is not None


def replay_of(csharp: str, fillings: Mapping[str, str]) -> str:
    """A method in which the pattern matches: its literals are the example's, and its other holes are parameters."""
    code, parameters, holes = "", {}, parse_pattern(csharp).holes
    for token in _tokens(csharp):
        name = token.text.lstrip("$") if token.is_value and token.text[0] == "$" else ""
        filling = fillings.get(name, "")
        if name in holes and holes[name].is_type:
            code += token.space + (filling or "int")
        else:
            code += token.space + (filling if is_plain_literal(filling) else name or token.text)
        if token.type not in ("", UNTYPED):
            parameters[name] = f"{_declarable(token.type)} {name}"
    code = re.sub(r"\{\$(?=\w)", "{", code)
    statement = code if code.endswith(";") else f"var result = {code};"
    return f"void Run({', '.join(parameters.values())}) {{ {statement} }}"


def _declarable(required: str) -> str:
    """A hole may leave out type arguments."""
    arities = (len(each.parameters) for each in load().types.values() if each.name == required)
    arity = min(arities, default=int(required == "IEnumerable"))
    return f"{required}<{', '.join(['int'] * arity)}>" if arity else re.sub(r"\b_\b", "int", required)
