"""Text and characters as Rust spells them."""

import re
import unicodedata

SURROGATE_OFFSET = 0x100000
"""A `char` cannot be a surrogate, so a lone one stands in the last private use plane."""

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"}
_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")


def string_literal(text: str) -> str:
    return f'"{_escaped(text)}"'


def format_text(text: str) -> str:
    """Escaped for the inside of a format string, without the quotes."""
    return _escaped(text.replace("{", "{{").replace("}", "}}"))


def char_literal(code: int) -> str:
    character = chr(code)
    # A combining mark would merge with the quote before it.
    if unicodedata.category(character).startswith("M"):
        return f"'\\u{{{code:x}}}'"
    return "'" + _character(character, "'") + "'"


def _escaped(text: str) -> str:
    text = _PAIR.sub(lambda pair: pair[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le"), text)
    spelled = [_character(character, '"') for character in text]
    # `\0` before a digit reads like an octal escape, which Rust lacks.
    for found in re.finditer(r"\x00(?=[0-7])", text):
        spelled[found.start()] = "\\x00"
    return "".join(spelled)


def _character(character: str, quote: str) -> str:
    if character == quote:
        return "\\" + quote
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{{{code + SURROGATE_OFFSET if 0xD800 <= code <= 0xDFFF else code:x}}}"
