"""Works out which members a selection means, from the outline alone."""

from dataclasses import dataclass

from autoclaude.errors import AutoClaudeError
from autoclaude.port.codebase import Source
from autoclaude.syntax.outline import Member


@dataclass(frozen=True)
class Selection:
    """Lines and characters count from 0, as in an editor."""

    start: tuple[int, int]
    end: tuple[int, int]
    encoding: str = "utf-16"

    def offsets(self, source: Source) -> tuple[int, int]:
        positions = source.parsed.positions
        start, end = sorted(positions.offset(*point, self.encoding) for point in (self.start, self.end))
        # A cursor in the margin means the code on its line.
        if start == end and not source.parsed.source[positions.line_span(self.start[0])[0] : start].strip():
            line_end = positions.line_span(self.start[0])[1]
            start = end = line_end - len(source.parsed.source[start:line_end].lstrip())
        return _trimmed(source, start, end)


@dataclass(frozen=True)
class Lines:
    """Lines count from 1, as on a command line."""

    first: int
    last: int

    def offsets(self, source: Source) -> tuple[int, int]:
        positions = source.parsed.positions
        count = source.parsed.line(max(len(source.parsed.source) - 1, 0))
        if self.first > count:
            raise AutoClaudeError(f"{source.shown} has no line {self.first}. Its last line is {count}.")
        return _trimmed(source, positions.line_span(self.first - 1)[0], positions.line_span(self.last - 1)[1])


@dataclass(frozen=True)
class Offer:
    title: str
    members: tuple[str, ...]


def _trimmed(source: Source, start: int, end: int) -> tuple[int, int]:
    text = source.parsed.source[start:end]
    start += len(text) - len(text.lstrip())
    return start, start + len(text.strip())


def members_in(source: Source, start: int, end: int) -> list[Member]:
    """The members that a span touches. A type counts if the span touches its own text, not just a member's."""

    def touches(member: Member) -> bool:
        if start == end:
            return member.start <= start <= member.end
        return member.start < end and start < member.end

    touched = [member for member in source.members if touches(member)]
    return [member for member in touched if member.kind != "type" or _touches_own(member, touched, start, end)]


def _touches_own(owner: Member, touched: list[Member], start: int, end: int) -> bool:
    inner = [member for member in touched if owner.start < member.start and member.end <= owner.end]
    if not inner or start <= owner.start:
        return True
    body = owner.node.child_by_field_name("body")
    own = [node for node in (body.named_children if body else ()) if node.type.endswith("field_declaration")]
    in_header = body is not None and start < body.start_byte
    return in_header or any(node.start_byte < end and start < node.end_byte for node in own)


def is_inside_body(member: Member, start: int, end: int) -> bool:
    """Whether a span means some of a member's statements or expressions, and not the member."""
    if start == end or member.kind == "type":
        return False
    if member.kind == "statements":
        return start > member.start or end < member.end
    bodies = [node for node in member.node.children if node.type in _BODIES]
    if not bodies or start <= bodies[0].start_byte or end > member.end:
        return False
    code = member.parsed.between(start, end)
    return any(character not in "{}; \t\n" for character in code) and _within_code(member, start, end)


def _within_code(member: Member, start: int, end: int) -> bool:
    node = member.node.descendant_for_byte_range(start, end)
    return node is not None and node.type not in ("accessor_list", "accessor_declaration", "get", "set", "init")


_BODIES = ("block", "arrow_expression_clause", "accessor_list")


def offers(source: Source, start: int, end: int) -> list[Offer]:
    """What was selected, then its type, then the file, as far as these differ."""
    found: dict[tuple[str, ...], str] = {}
    if selected := members_in(source, start, end):
        owner = selected[0].type_name
        whole = _names([member for member in source.members if f"{member.type_name}.".startswith(f"{owner}.")])
        if len(selected) > 1:
            found[_names(selected)] = f"{len(selected)} selected members"
        elif selected[0].kind != "type":
            found[_names(selected)] = _short(selected[0])
        if set(_names(selected)) <= set(whole):
            found.setdefault(whole, owner.rpartition(".")[2])
    if source.members:
        found.setdefault(_names(list(source.members)), source.file.name)
    return [Offer(f"Convert {what} to Rust", names) for names, what in found.items()]


def _names(members: list[Member]) -> tuple[str, ...]:
    return tuple(member.name for member in members)


def _short(member: Member) -> str:
    return "the top-level statements" if member.kind == "statements" else member.name[len(member.type_name) + 1 :]
