"""Keeps a syntax error inside the member that holds it.

tree-sitter's own recovery may swallow the rest of a file, and reads the methods after a missing brace as local
functions. So a broken file is cut into declarations, each is parsed alone, and of one that fails only as much
is kept as still parses: its header if possible, and otherwise its name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from autoclaude.syntax.extents import Extents
from autoclaude.syntax.repairs import repaired_tree
from autoclaude.syntax.scanning import Span, blank

_NAME = rb"@?[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_MODIFIERS = (
    rb"(?:(?:public|private|protected|internal|static|sealed|abstract|partial|readonly|ref|unsafe|file|new)\s+)*"
)
_CONTAINER = re.compile(
    rb"%b(?:(?P<namespace>namespace)\s+[\w.\x80-\xff]+|(?:record\s+)?(?:class|struct|interface|record)\s+%b"
    rb"(?:\s*<[\w\s,]*>)?|extension(?=\s*[(<]))" % (_MODIFIERS, _NAME)
)
_OTHER_TYPE = rb"%b(?:enum|delegate)\s" % _MODIFIERS
_DECLARATION = re.compile(
    rb"%b|(?:global\s+)?using\s+(?:static\s+)?[\w.]+\s*(?:[;=]|$)|extern\s+alias\b" % _OTHER_TYPE, re.MULTILINE
)
_TYPE_ON_A_LINE = re.compile(rb"^[ \t]*(?:\[.*\]\s*)*(?:%b|%b)" % (_CONTAINER.pattern, _OTHER_TYPE), re.MULTILINE)
_NAME_AND_PARAMETERS = re.compile(rb"(%b)\s*(?:<[\w\s,]*>\s*)?\(" % _NAME)
_NOT_A_NAME = re.compile(rb"public|private|protected|internal|static|readonly|override|virtual|abstract|async")
_TYPE_AND_NAME = re.compile(
    rb"\W*(?:(?:%b)\s+)*(?P<type>%b)(?:<[^(){}]*>|[\s\[\],?.])*(?P<name>%b)?" % (_NOT_A_NAME.pattern, _NAME, _NAME)
)
_OPERATOR_OR_INDEXER = re.compile(rb"\boperator\b[^)]*\)|\bthis\s*\[[^\]]*\]")
_NOT_IN_A_FIELD = re.compile(rb"[(){}]|\bget\b")
_CONTINUES_HEADER = re.compile(rb"[:,({<]|where\b")
_MOST_DAMAGE = 1000  # past this many broken declarations, the text is hardly C#, and the rest is given up


@dataclass
class _Container:
    indent: int
    holds_members: bool
    is_indented: bool


def mask_damage(code: bytearray, skeleton: bytes) -> tuple[Span, ...]:
    """Edits the code so that it parses, and says where. Closing braces may be added past its end."""
    return _Recovery(code, skeleton).run()


class _Recovery:
    def __init__(self, code: bytearray, skeleton: bytes) -> None:
        self._code = code
        self._text = skeleton
        self._extents = Extents(skeleton)
        self._missing = self._extents.missing_braces
        self._open: list[_Container] = []
        self._damaged: list[Span] = []

    def run(self) -> tuple[Span, ...]:
        size, position = len(self._text), 0
        while (start := self._extents.next_token(position)) < size:
            position = self._drop(start, size) if len(self._damaged) > _MOST_DAMAGE else self._step(start)
        end = self._extents.previous_end(size)
        for _ in self._open:
            end = self._close_at(end)
        return tuple(self._damaged)

    def _step(self, start: int) -> int:
        extents, sign = self._extents, self._text[start : start + 1]
        if self._has_left_container(start):
            self._open.pop()
            self._missing -= 1
            self._close_at(extents.previous_end(start))
            return start
        if sign == b"}" and self._open:
            self._open.pop()
            return start + 1
        if sign == b"}":
            self._missing += 1
            return self._drop(start, start + 1)
        if sign == b";":
            return start + 1
        first = extents.after_attributes(start)
        if (header := _CONTAINER.match(self._text, first)) and (position := self._enter(start, header)):
            return position
        if self._open or header or _DECLARATION.match(self._text, first) or first > start:
            return self._declaration(start)
        return self._statements(start)

    def _has_left_container(self, start: int) -> bool:
        """Whether the layout shows that the innermost container's closing brace is missing before this point."""
        if self._missing <= 0 or not self._open or not self._extents.begins_line(start):
            return False
        container, indent = self._open[-1], self._extents.indent(start)
        if self._text.startswith(b"}", start):
            return indent < container.indent
        return container.is_indented and indent <= container.indent

    def _close_at(self, position: int) -> int:
        while position < len(self._code) and not self._code[position : position + 1].isspace():
            position += 1
        self._code[position : position + 1] = b"}"
        self._damaged.append((position, position + 1))
        return position + 1

    def _drop(self, start: int, end: int) -> int:
        blank(self._code, start, end)
        self._damaged.append((start, end))
        return end

    def _enter(self, start: int, header: re.Match[bytes]) -> int | None:
        """Opens a namespace, type or extension block. None if it has no body."""
        extents = self._extents
        opener = self._opener(start, header)
        if opener is None:
            return None
        if not self._parses(self._code[start:opener] + b"{}"):
            self._drop(header.end(), opener)
            blank(self._code, start, header.start())
            if not self._parses(self._code[start:opener] + b"{}"):
                return None
        indent, inner = extents.indent(start), extents.next_token(opener + 1)
        self._open.append(_Container(indent, not header["namespace"], extents.indent(inner) > indent))
        return opener + 1

    def _opener(self, start: int, header: re.Match[bytes]) -> int | None:
        extents = self._extents
        sign, position = next(extents.structure(header.end()), (b";", len(self._text)))
        line_end = self._text.find(b"\n", header.end(), position)
        while line_end >= 0:
            following = extents.next_token(line_end)
            if self._text.startswith(b"{", following):
                return following
            is_continued = self._text[extents.previous_end(line_end) - 1] in b",:(<"
            if not is_continued and not _CONTINUES_HEADER.match(self._text, following):
                if self._missing < 0 and extents.indent(following) > extents.indent(start):
                    self._missing += 1
                    self._code[line_end] = ord("{")
                    self._damaged.append((line_end, line_end + 1))
                    return line_end
                if header["namespace"]:
                    return None
            line_end = self._text.find(b"\n", following, position)
        return position if sign == b"{" else None

    def _declaration(self, start: int) -> int:
        end = max(self._extent(start), start + 1)
        self._missing -= self._text.count(b"{", start, end) - self._text.count(b"}", start, end)
        if self._parses(self._code[start:end]):
            return end
        room = self._extents.next_token(end) - start + (end == len(self._text))
        for remnant in self._remnants(start, end):
            if len(remnant) <= room and self._parses(remnant):
                self._code[start : start + len(remnant)] = remnant
                self._damaged.append((start + len(remnant) - len(remnant.lstrip()), end))
                return end
        return self._drop(start, end)

    def _extent(self, start: int) -> int:
        extents = self._extents
        end = extents.end_by_brackets(start)
        indented = not self._open or self._open[-1].is_indented
        if self._missing < 0 and self._ends_early(start, end):
            return extents.end_by_layout(start, end, indented=indented)
        if not self._parses(self._code[start:end]):
            by_layout = extents.end_by_layout(start, start, indented=indented)
            return by_layout if by_layout < end or self._ends_early(start, end) else end
        opener = self._text.find(b"{", start, end)
        if self._missing > 0 and opener >= 0:
            return min(end, extents.end_by_layout(start, opener, indented=indented))
        return end

    def _ends_early(self, start: int, end: int) -> bool:
        """Whether the layout shows that the text after `end` still belongs to the declaration."""
        extents = self._extents
        level, following = extents.indent(start), extents.next_token(end)
        if following == len(self._text) or not self._open or not self._open[-1].is_indented:
            return False
        if self._text.startswith(b"}", following):
            return extents.indent(following) >= level
        return (
            extents.indent(following) > level
            or not extents.begins_line(following)
            or self._text.startswith(b"{", following)
        )

    def _remnants(self, start: int, end: int) -> Iterator[bytes]:
        """Ever smaller parts of a broken declaration, each padded to its length and closed."""
        code, text = bytes(self._code[start:end]), self._text[start:end]
        first = self._extents.after_attributes(start) - start

        def closed(kept: bytes, opener: bytes, closer: bytes) -> bytes:
            return (kept + opener).ljust(len(code) - len(closer)) + closer

        def name_alone(name_start: int, name_end: int) -> bytes:
            return b"_ "[:name_start].ljust(name_start) + text[name_start:name_end]

        if not text.endswith((b";", b"}")):
            yield code + b";"
        sign, body = next(self._extents.structure(start), (b"", end))
        body = min(body, end) - start
        has_body = sign == b"{" or text.startswith(b"=>", body)
        if has_body:
            yield closed(code[:body], b"{", b"}")
        if parameters := _OPERATOR_OR_INDEXER.search(text, first, body):
            yield closed(code[: parameters.end()], b"{", b"}")
        for call in _NAME_AND_PARAMETERS.finditer(text, first, body):
            if not _NOT_A_NAME.fullmatch(call[1]) and call[1] not in (b"base", b"this"):
                close = text.find(b")", call.end()) + 1
                yield closed(code[first:close].rjust(close), b"{", b"}")
                yield closed(code[: call.end()], b"){", b"}")
                yield closed(name_alone(*call.span()), b"){", b"}")
                break
        is_field = not has_body and not _NOT_IN_A_FIELD.search(text if sign != b"=" else text[:body], first)
        if is_field:
            yield closed(code[:body], b"", b";")
        elif name := _TYPE_AND_NAME.match(text, first):
            yield closed(name_alone(*name.span("name" if name["name"] else "type")), b"{", b"}")

    def _statements(self, start: int) -> int:
        """Top-level statements are one member, which runs up to the first type."""
        following = _TYPE_ON_A_LINE.search(self._text, start + 1)
        end = self._extents.previous_end(following.start() if following else len(self._text))
        self._missing -= self._text.count(b"{", start, end) - self._text.count(b"}", start, end)
        if not self._parses(self._code[start:end]):
            self._drop(start, end)
            # Stray signs hold no code, and must not give a library an entry point.
            if re.search(_NAME, self._text[start:end]):
                self._code[start:end] = b"{".ljust(end - start - 1) + b"}" if end - start > 1 else b";"
        return end

    def _parses(self, text: bytes | bytearray) -> bool:
        """In the kind of place where it stands."""
        in_type = bool(self._open) and self._open[-1].holds_members
        before, after = (b"class _{", b"}") if in_type else (b"namespace _{", b"}") if self._open else (b"", b"")
        root = repaired_tree(bytearray(before + text + after))
        return not root.has_error and (not self._open or root.child_count == 1)
