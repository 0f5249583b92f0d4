"""Finds C#'s comments, literals and directives without parsing, so that it works on broken code too."""

import re
from dataclasses import dataclass

from autoclaude.syntax.directives import LeftOut, Preprocessor
from autoclaude.syntax.limits import MAX_NESTING, too_nested

Span = tuple[int, int]

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_OPENERS = rb"""//|/\*|(?<!\$)\$++@?"|@\$*"|"|'"""
_IN_CODE = re.compile(_OPENERS + rb"|#")
_IN_HOLE = re.compile(_OPENERS + rb"|::|[:(){}\[\]]")
_DIRECTIVE_LINE = re.compile(rb"^[ \t\f\v]*#", re.MULTILINE)
_CHARACTER = re.compile(rb"'(?:[^'\\\n]|\\.){0,12}'")
_QUOTES = re.compile(rb'"+')
_IN_REGULAR = re.compile(rb'\\.|\{\{|["{\n]')
_IN_VERBATIM = re.compile(rb'""|\{\{|["{]')
_IN_RAW = re.compile(rb'"+|\{+')
_FORMAT = re.compile(rb'(?:[^}"\\\n]|\\.|"")*')
_WIDE_SPACE = re.compile(rb"(?<!')(?:\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xef\xbb\xbf)")
_BRACKET = re.compile(rb"[(){}\[\]]")


@dataclass(frozen=True, slots=True)
class Scan:
    """Two copies of the source, each as long as it is and with the same lines."""

    code: bytes
    """Without comments, directives and the branches left out."""
    skeleton: bytes
    """The code with each literal reduced to its first and last quote, so that every bracket in it is real."""
    comments: tuple[Span, ...]
    left_out: tuple[LeftOut, ...]


def blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)


def scan(source: bytes, defines: frozenset[str]) -> Scan:
    # C# takes these as white space, and they come with code that is pasted from the web.
    plain = source if source.isascii() else _WIDE_SPACE.sub(lambda space: b" " * len(space[0]), source)
    return _Scanner(plain, defines).run()


class _Scanner:
    def __init__(self, source: bytes, defines: frozenset[str]) -> None:
        self._source = source
        self._code = bytearray(source)
        self._preprocessor = Preprocessor(defines)
        self._comments: set[Span] = set()
        self._has_open_hole = False

    def run(self) -> Scan:
        literals: list[Span] = []
        position = 0
        while match := _IN_CODE.search(self._source, position):
            if match[0] == b"#":
                position = self._directives(match.start())
            else:
                position = self._comment_or_literal(match, 0)
                if not match[0].startswith(b"/"):
                    literals.append((match.start(), position))
        self._preprocessor.finish(len(self._source))
        skeleton = bytearray(self._code)
        for start, end in literals:
            blank(skeleton, start, end)
            skeleton[start] = skeleton[end - 1] = ord('"')
        self._check_nesting(skeleton)
        return Scan(
            bytes(self._code), bytes(skeleton), tuple(sorted(self._comments)), tuple(self._preprocessor.left_out)
        )

    def _check_nesting(self, skeleton: bytearray) -> None:
        depth = 0
        for bracket in _BRACKET.finditer(skeleton):
            depth = depth + 1 if bracket[0] in b"({[" else max(depth - 1, 0)
            if depth > MAX_NESTING:
                raise too_nested(self._source.count(b"\n", 0, bracket.start()) + 1)

    def _line_end(self, position: int) -> int:
        end = self._source.find(b"\n", position)
        return len(self._source) if end < 0 else end

    def _directives(self, position: int) -> int:
        """Blanks the directive here, and whatever it leaves out."""
        first = position
        while first and self._source[first - 1] in b" \t\f\v":
            first -= 1
        if first and self._source[first - 1] != ord("\n"):
            return position + 1
        start = first
        while True:
            end = min(self._line_end(start) + 1, len(self._source))
            self._preprocessor.feed(self._source[start:end].decode(), start, end)
            if self._preprocessor.active:
                break
            following = _DIRECTIVE_LINE.search(self._source, end)
            if following is None:
                end = len(self._source)
                break
            start = following.start()
        blank(self._code, first, end)
        return end

    def _comment_or_literal(self, opener: re.Match[bytes], depth: int) -> int:
        start = opener.start()
        if opener[0] == b"'":
            character = _CHARACTER.match(self._source, start)
            return character.end() if character else start + 1
        if opener[0] == b"//":
            end = self._line_end(start)
        elif opener[0] == b"/*":
            close = self._source.find(b"*/", start + 2)
            end = len(self._source) if close < 0 else close + 2
        else:
            return self._string(opener, depth)
        self._comments.add((start, end))
        blank(self._code, start, end)
        return end

    def _string(self, opener: re.Match[bytes], depth: int) -> int:
        if depth > MAX_NESTING:
            raise too_nested(self._source.count(b"\n", 0, opener.start()) + 1)
        dollars, verbatim = opener[0].count(b"$"), b"@" in opener[0]
        quotes = _QUOTES.match(self._source, opener.end() - 1)
        assert quotes
        if len(quotes[0]) >= 3 and not verbatim:
            return self._raw_string(quotes, dollars, depth)
        position = opener.end()
        while match := (_IN_VERBATIM if verbatim else _IN_REGULAR).search(self._source, position):
            position = match.end()
            if match[0] == b'"':
                return position
            if match[0] == b"\n":
                return match.start()
            if match[0] == b"{" and dollars:
                position = self._hole(position, depth)
        return self._line_end(opener.end())

    def _raw_string(self, quotes: re.Match[bytes], dollars: int, depth: int) -> int:
        position = quotes.end()
        while match := _IN_RAW.search(self._source, position):
            position = match.end()
            if match[0].startswith(quotes[0]):
                return position
            if dollars and match[0].startswith(b"{" * dollars):
                position = self._hole(position, depth)
        return self._line_end(quotes.end())

    def _hole(self, start: int, depth: int) -> int:
        """The end of the expression and format in an interpolated string's braces."""
        position, brackets = start, 0
        # Once a hole has run to the end of the file, searching that far for each later one would take for ever.
        while match := _IN_HOLE.search(self._source, position, self._hole_limit(start)):
            token, position = match[0], match.end()
            if token in b"({[":
                brackets += 1
                if brackets + depth > MAX_NESTING:
                    raise too_nested(self._source.count(b"\n", 0, position) + 1)
            elif token in b")}]":
                if not brackets:
                    return position
                brackets -= 1
            elif token == b":" and not brackets:
                return self._format(position)
            elif not token.startswith(b":"):
                position = self._comment_or_literal(match, depth + brackets + 1)
        self._has_open_hole = True
        return len(self._source)

    def _hole_limit(self, start: int) -> int:
        return self._line_end(start) if self._has_open_hole else len(self._source)

    def _format(self, start: int) -> int:
        match = _FORMAT.match(self._source, start)
        assert match
        # The grammar fails on a quote or a backslash in a format.
        self._code[start : match.end()] = re.sub(rb'["\\]', b"_", match[0])
        return match.end()
