"""What survives porting, in terms that are the same for C# and Rust: names, signatures, constants and comments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from autoclaude.rust.identifiers import snake

Role = Literal["type", "function", "constructor", "property", "field", "constant"]

_MARKERS = frozenset("imsk")  # IShape, mGain, s_cache, kLimit
_PHRASE_LENGTH = 3
_MARKUP = re.compile(r"</?\w[^<>]*?(?:ref=\"([^\"]*)\"[^<>]*)?>")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_ESCAPE = re.compile(r"\\(?:u\{(\w{1,6})\}|u(\w{4})|x([0-9a-fA-F]{2})|\n\s*|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_SUFFIX = re.compile(r"(?:[iuf](?:8|16|32|64|128|size)|[ulfdm]+)$")
_WHOLE_SUFFIX = re.compile(r"(?:[iu](?:8|16|32|64|128|size)|[ul]+)$")


class Parameter(NamedTuple):
    name: str
    type: str


@dataclass
class Body:
    """Each table leads from a form that both languages share to the spelling in the source."""

    words: set[str] = field(default_factory=set)
    calls: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)
    strings: dict[str, str] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)
    """Constants and variants, such as `OpCode.PUSH1`."""
    operators: set[str] = field(default_factory=set)
    """With `true` and `false`."""
    throws: list[str] = field(default_factory=list)

    @property
    def terms(self) -> frozenset[str]:
        return frozenset((*self.words, *(f"#{n}" for n in self.numbers), *(f'"{s}' for s in self.strings)))

    @classmethod
    def of_all(cls, bodies: Iterable["Body"]) -> "Body":
        whole = cls()
        for body in bodies:
            whole.words |= body.words
            whole.calls |= body.calls
            whole.numbers |= body.numbers
            whole.strings |= body.strings
            whole.named |= body.named
            whole.operators |= body.operators
            whole.throws += body.throws
        return whole


@dataclass(eq=False, kw_only=True)
class Profile:
    role: Role
    name: str
    owner: str
    """The simple name of the type that it belongs to, or that it is. A free function has none."""
    file: str
    parameters: tuple[Parameter, ...] = ()
    result: str = ""
    parts: tuple[Parameter, ...] = ()
    """A type's fields or variants."""
    body: Body = field(default_factory=Body)
    has_body: bool = False
    comments: str = ""
    is_test: bool = False
    is_scaffolding: bool = False
    """Whether it lies among tests."""

    @cached_property
    def key(self) -> str:
        return key_of(self.name)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.body.terms

    @cached_property
    def phrases(self) -> frozenset[str]:
        words = re.findall(r"[^\W_]+", _MARKUP.sub(r" \1 ", self.comments).replace("_", "").lower())
        return frozenset(" ".join(words[at : at + _PHRASE_LENGTH]) for at in range(len(words) - _PHRASE_LENGTH + 1))


@lru_cache(maxsize=1 << 16)
def words_of(name: str) -> tuple[str, ...]:
    words = tuple(word for word in snake(name.removeprefix("r#")).removeprefix("r#").split("_") if word)
    return words[1:] if len(words) > 1 and words[0] in _MARKERS else words


@lru_cache(maxsize=1 << 16)
def key_of(name: str) -> str:
    """Equal for `ReadUInt16`, `read_uint16` and `READ_UINT_16`."""
    return "".join(words_of(name)) or name


def number_of(literal: str) -> str:
    """Equal for `0x10`, `16u8` and `16.0f`."""
    text = literal.replace("_", "").lower()
    try:
        if text.startswith(("0x", "0b", "0o")):
            return str(int(_WHOLE_SUFFIX.sub("", text), 0))
        text = _SUFFIX.sub("", text)
        return str(int(text)) if text.isdigit() else repr(float(text)).removesuffix(".0")
    except ValueError:
        return text


def string_of(literal: str) -> str:
    """What a string or a character holds, with its placeholders emptied."""
    prefix = re.match(r"[^\"']*", literal)
    marks = prefix[0] if prefix else ""
    text = literal[len(marks) :].removesuffix("u8").rstrip("#")
    text = text.strip('"').strip() if text.startswith('"""') and "@" not in marks else text[1:-1]
    if "@" in marks:
        text = text.replace('""', '"')
    elif "r" not in marks:
        text = _ESCAPE.sub(_unescaped, text)
    text = _PLACEHOLDER.sub("{}", text)
    # A text of several lines is indented with the code around it.
    return " ".join(text.split()) if text.count("\n") > 1 and text.strip() else text


def _unescaped(escape: re.Match[str]) -> str:
    try:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(escape[4], escape[4] or "")
    except ValueError:
        return escape[0]
