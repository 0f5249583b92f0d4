"""Finds where declarations end without parsing them, from brackets and, where those fail, from layout."""

import re
from collections.abc import Iterator

_NOT_SPACE = re.compile(rb"\S")
_INDENT = re.compile(rb"[ \t]*")
_BRACE = re.compile(rb"[{}]")
_STRUCTURE = re.compile(rb"[{}();\[\]=]")
_ATTRIBUTES = re.compile(rb"(?:\[(?:[^\[\]]|\[[^\[\]]*\])*+\]\s*)*+")
_ACCESS = rb"(?:public|private|protected|internal)\b"
_MEMBER_BY_MODIFIER = rb"(?<![\w@])%b(?!\s*(?:(?:%b|readonly\b)\s*)*(?:get|set|init)\b)" % (_ACCESS, _ACCESS)
_NEVER_FIRST = rb"(?:where|if|else|for|foreach|while|do|switch|try|catch|finally|return|throw|var)\b"
_LANDMARK = re.compile(
    rb"^[ \t]*+(?P<line>(?!%b)[\w@\[~(}\x80-\xff])|%b" % (_NEVER_FIRST, _MEMBER_BY_MODIFIER), re.MULTILINE
)
_STARTS_MEMBER = re.compile(_MEMBER_BY_MODIFIER)
_MODIFIERS = re.compile(rb"(?:(?:%b|static\b|new\b|sealed\b|abstract\b|unsafe\b|readonly\b)\s*)*+" % _ACCESS)


class Extents:
    """Works on a skeleton, in which every bracket is real."""

    def __init__(self, skeleton: bytes) -> None:
        self.text = skeleton
        self.missing_braces = skeleton.count(b"{") - skeleton.count(b"}")
        """Negative if there are too many closing ones."""
        self._closers: dict[int, int] = {}
        opened = []
        for brace in _BRACE.finditer(skeleton):
            if brace[0] == b"{":
                opened.append(brace.start())
            elif opened:
                self._closers[opened.pop()] = brace.end()

    def next_token(self, position: int) -> int:
        match = _NOT_SPACE.search(self.text, position)
        return match.start() if match else len(self.text)

    def previous_end(self, position: int) -> int:
        while position and self.text[position - 1 : position].isspace():
            position -= 1
        return position

    def after_attributes(self, position: int) -> int:
        return _end_of(_ATTRIBUTES, self.text, position)

    def indent(self, position: int) -> int:
        """Of the line that holds a position."""
        start = self.text.rfind(b"\n", 0, position) + 1
        return len(self.text[start : _end_of(_INDENT, self.text, start)].expandtabs(4))

    def begins_line(self, position: int) -> bool:
        before = self.previous_end(position)
        return before == 0 or b"\n" in self.text[before:position]

    def structure(self, position: int) -> Iterator[tuple[bytes, int]]:
        """The `{`, `}`, `;` and `=` from here on that are in no bracket. A `{` stands for its whole block."""
        depth = 0
        while match := _STRUCTURE.search(self.text, position):
            sign, position = match[0], match.end()
            if sign in b"([":
                depth += 1
            elif sign in b")]":
                depth = max(depth - 1, 0)
            elif sign != b"=" or not _is_in_operator(self.text, match.start()):
                if not depth or sign in b";}":
                    yield sign, match.start()
                if sign == b"{":
                    position = self.block_end(match.start())

    def block_end(self, opener: int) -> int:
        return self._closers.get(opener, len(self.text))

    def end_by_brackets(self, start: int) -> int:
        in_expression = False
        for sign, position in self.structure(start):
            if sign == b";":
                return position + 1
            if sign == b"}":
                return self.previous_end(position)
            in_expression |= sign == b"="
            if sign == b"{" and not in_expression:
                end = self.block_end(position)
                if not self.text.startswith(b"=", self.next_token(end)):
                    return self.previous_end(end)
        return self.previous_end(len(self.text))

    def end_by_layout(self, start: int, not_before: int, *, indented: bool) -> int:
        """Before the next line that is level with the declaration, or the next modifier that only a member has."""
        level = self.indent(start)
        first = _end_of(_MODIFIERS, self.text, self.after_attributes(start))
        for match in _LANDMARK.finditer(self.text, max(first + 1, not_before)):
            if not match["line"]:
                return self.previous_end(match.start())
            position = match.start("line")
            indent = self.indent(position)
            closes_outer = match["line"] == b"}" and indent < level
            is_level = match["line"] != b"}" and indented and indent == level
            if closes_outer or is_level or _STARTS_MEMBER.match(self.text, position):
                return self.previous_end(position)
        return self.previous_end(len(self.text))


def _end_of(pattern: re.Pattern[bytes], text: bytes, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _is_in_operator(text: bytes, position: int) -> bool:
    """Whether an `=` is part of the name in `operator ==` and its like."""
    return text[max(position - 40, 0) : position].rstrip(b"=!<>+-*/%&|^ ").endswith((b"operator", b"checked"))
