"""C# names in Rust's three cases, and Rust's keywords."""

import re
import unicodedata
from functools import lru_cache

KEYWORDS = frozenset(
    """abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
    impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try
    type typeof unsafe unsized use virtual where while yield""".split()  # noqa: SIM905
)
NUMBER_TYPE = re.compile(r"[iuf](8|16|32|64|128|size)")
_NEVER_RAW = frozenset(("self", "Self", "crate", "super"))

_UNICODE_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5})")
_FIELD_PREFIX = re.compile(r"^_*[ms]_+(?=[^\W\d_])")
_NOT_A_PLURAL = re.compile(r"(?<=[A-Z])(?=[IA]s[A-Z])")
# Over a name's shape: A is a capital, a is any other letter (s is itself), and 0 is a digit.
_WORD = re.compile(
    r"""A{2,}s(?![as])0*           # an acronym's plural: IDs
      | [A0]+?(?=A[as])            # an acronym before a word: XML in XMLReader
      | A?[as][as0]*(?:(?<=0)A(?![Aas]))?   # a word, with a dimension's letter: Vector3D
      | [A0]+[as0]*""",
    re.VERBOSE,
)


def snake(name: str) -> str:
    return _legal("_".join(word.lower() for word in _words(name)), name)


def screaming(name: str) -> str:
    return _legal("_".join(word.upper() for word in _words(name)), name)


def pascal(name: str) -> str:
    text = ""
    for word in _words(name):
        # Only an underscore keeps V1_2 and V12 apart.
        text += ("_" if text[-1:].isdigit() and word[0].isdigit() else "") + word.capitalize()
    return _legal(text, name)


def escape(name: str) -> str:
    """The name as Rust code must spell it."""
    if name in _NEVER_RAW:
        return name + "_"
    return "r#" + name if name in KEYWORDS else name


@lru_cache(maxsize=8192)
def _words(name: str) -> tuple[str, ...]:
    name = _UNICODE_ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), name)
    # C# ignores formatting characters in a name.
    name = "".join(each for each in unicodedata.normalize("NFC", name) if unicodedata.category(each) != "Cf")
    name = _NOT_A_PLURAL.sub("_", _FIELD_PREFIX.sub("", name.removeprefix("@")))
    return tuple(name[word.start() : word.end()] for word in _WORD.finditer("".join(map(_shape, name))))


def _shape(character: str) -> str:
    if character == "_" or not f"a{character}".isidentifier():
        return "_"
    if character.isdigit():
        return "0"
    if character.isupper():
        return "A"
    return "s" if character == "s" else "a"


def _legal(text: str, original: str) -> str:
    if not text:
        return "_" * max(original.count("_"), 1)
    return unicodedata.normalize("NFC", text if text.isidentifier() else "_" + text)
