"""The gaps that are open in a Rust file, and the remembered ways to fill them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from autoclaude.errors import AutoClaudeError
from autoclaude.port import imports
from autoclaude.port.atlas import Atlas, Charted
from autoclaude.port.crates import CrateEditor
from autoclaude.port.drafting import Drafting
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.placement import MemberKey
from autoclaude.rust.index import index
from autoclaude.rust.index_tokens import Token, reindent, tokens, words

_ESCAPE = re.compile(r"\\u\{([0-9a-fA-F]{1,5})\}|\\(.)|([{}])\3", re.DOTALL)
_HOLE = re.compile(r"\$+\w+(?::[\w<>?\[\],]+)?")
_WORD = re.compile(r"\w+")
_MOST_WAYS = 5


@dataclass(frozen=True)
class OpenGap:
    start: int
    end: int
    """Characters of the file's normalised text."""
    text: str
    kind: Literal["code", "body", "type"]
    """Some C# that was not translated, a whole body that is still to be ported, or a type without Rust."""
    csharp: str
    owner: Charted

    def csharp_span(self) -> tuple[int, int] | None:
        """The bytes of the C# file that it quotes."""
        member, quoted = self.owner.member, self.csharp.removesuffix("…").split()
        pattern = rb"\s+".join(re.escape(word.encode(errors="replace")) for word in quoted)
        found = re.compile(pattern).search(member.parsed.source, member.start, member.end) if quoted else None
        return found.span() if found else None


@dataclass(frozen=True)
class Way:
    rust: str
    """For a lesson, with its holes."""
    lesson: str = ""
    source: Charted | None = None
    """Or else the member in which a person filled the same gap."""


def may_have_gap(text: str) -> bool:
    return "todo!" in text or "unimplemented!" in text or "Untranslated" in text


def open_gaps(atlas: Atlas, file: Path, text: str) -> Iterator[OpenGap]:
    """Those in linked Rust. `text` is normalised."""
    if not may_have_gap(text):
        return
    found = _code(text)
    for at, token in enumerate(found):
        is_macro = token.text in ("todo", "unimplemented") and [t.text for t in found[at + 1 : at + 3]] == ["!", "("]
        is_type = token.text == "Untranslated"
        owner = atlas.owner(file, text.count("\n", 0, token.start) + 1) if is_macro or is_type else None
        if owner and is_type:
            yield OpenGap(token.start, token.end, token.text, "type", "", owner)
        elif owner and (last := _closing(found, at + 2)):
            quote = found[at + 3].text
            csharp = _ESCAPE.sub(_unescaped, quote[1:-1]) if quote.startswith('"') else ""
            kind: Literal["code", "body"] = "body" if owner.rust and owner.rust.is_stub else "code"
            yield OpenGap(token.start, last.end, text[token.start : last.end], kind, csharp, owner)


def ways(atlas: Atlas, gap: OpenGap) -> list[Way]:
    """It neither binds nor analyses, so a lesson is one that has the C#'s names, and may yet turn out not to fit."""
    if not gap.csharp:
        return []
    found: dict[str, Way] = {}
    for draft, seen, member in atlas.drafted_with(_code(gap.text)[3].text):
        if rust := _successor(gap.text, draft, seen.entry.text):
            found.setdefault(rust, Way(rust, source=member))
    quoted = _WORD.findall(gap.owner.member.text if gap.csharp.endswith("…") else gap.csharp)
    for lesson in atlas.knowledge.lessons:
        fixed, rest = _WORD.findall(_HOLE.sub("", lesson.csharp)), iter(quoted)
        if fixed and all(word in rest for word in fixed):
            found.setdefault(lesson.rust, Way(lesson.rust, lesson.id))
    return list(found.values())[:_MOST_WAYS]


def fill(drafting: Drafting, file: Path, gap: OpenGap, way: Way) -> list[Change]:
    span = gap.start, gap.end
    if way.source and way.source.rust:
        named = words(way.rust)
        theirs = imports.imported(drafting.ledger.rust_file(way.source.rust.file))
        return put(drafting, gap.owner.key, file, span, way.rust, [p for p in theirs if imports.bound_name(p) in named])
    path, name = gap.owner.key
    standing = gap.owner.standing
    olds = [*(item.draft for item in standing.link.items), *(s.text for s in standing.seen if s)] if standing else []
    for attempt in (drafting, drafting.preferring(way.lesson, everywhere=True)):
        draft = next((each for each in attempt.translated(path) if each.member.name == name), None)
        if draft and way.lesson in draft.patterns:
            fills = (_successor(gap.text, old, item.text) for old in olds for item in draft.items)
            if rust := next(filter(None, fills), None):
                return put(drafting, gap.owner.key, file, span, rust, draft.uses, draft.crates)
    raise AutoClaudeError("That lesson does not fit this gap. Fill it by hand, and the memory learns when you save.")


def put(
    drafting: Drafting,
    key: MemberKey,
    file: Path,
    span: tuple[int, int],
    rust: str,
    uses: Collection[str] = (),
    crates: Collection[str] = (),
) -> list[Change]:
    """Puts some of a member's Rust in place of a span, and adds what it needs to the file and its crate."""
    files = drafting.codebase.files
    before = files.read(file)
    text = normalised(before or "")
    text = text[: span[0]] + reindent(rust.strip(), "", _indent_at(text, span[0])) + text[span[1] :]
    place = drafting.layout.place(*key)
    if place.file != file:
        indexed = index(text)
        imports.add_uses(indexed, uses)
        return [Change(file, before, indexed.text)]
    editor = CrateEditor(
        drafting.layout, Files({**{path: files.read(path) or "" for path in files.open_paths}, file: text})
    )
    editor.provide(place, [rust], uses, crates)
    changes = {change.path: change for change in editor.changes()}
    changes[file] = replace(changes.get(file) or Change(file, None, text), before=before)
    return list(changes.values())


def _successor(gap: str, draft: str, later: str) -> str | None:
    """What stands in a later version where a draft had a gap, if the code around it is the same."""
    old, new = [token.text for token in _code(draft)], _code(later)
    wanted = [token.text for token in _code(gap)]
    at = next((at for at in range(len(old)) if old[at : at + len(wanted)] == wanted), None)
    if at is None or gap in later:
        return None
    old[at : at + len(wanted)] = [""]
    steps = SequenceMatcher(None, old, [token.text for token in new], autojunk=False).get_opcodes()
    for kind, old_start, old_end, start, end in steps:
        is_in_its_place = kind == "replace" and old_start == at and old[at + 1 : old_end] in ([], [";"])
        if is_in_its_place and _is_balanced(new[start:end]):
            return reindent(later[new[start].start : new[end - 1].end], _indent_at(later, new[start].start), "")
    return None


def _code(text: str) -> list[Token]:
    """Without the trailing commas that formatting adds."""
    found = [token for token in tokens(text) if token.kind != "comment"]
    following = [*(token.text for token in found[1:]), ""]
    return [token for token, after in zip(found, following, strict=False) if token.text != "," or after not in ")]}"]


def _depths(found: Sequence[Token]) -> Iterator[int]:
    depth = 0
    for token in found:
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        yield depth


def _is_balanced(found: Sequence[Token]) -> bool:
    depths = list(_depths(found))
    return min(depths) == depths[-1] == 0


def _closing(found: Sequence[Token], opener: int) -> Token | None:
    return next((found[at] for at, depth in enumerate(_depths(found[opener:]), opener) if depth == 0), None)


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2] or found[3]
