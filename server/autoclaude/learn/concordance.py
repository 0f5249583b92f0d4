"""How did we port this before? Finds some C# or Rust in the lessons, the segments and the linked members."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autoclaude.catalogue import loader
from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.patterns.recall import Recall
from autoclaude.port.ledger import Ledger, Standing
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse

_WORD = re.compile(r"\$+\w+|\w+")
_CALLEE = re.compile(r"[^()]*\w\s*\(")
_SIMILAR = 3


@dataclass(frozen=True)
class Hit:
    """The field names are keys of `--json`."""

    kind: Literal["lesson", "improvement", "member", "segment", "similar", "catalogue"]
    id: str
    csharp: str
    rust: str
    member: str = ""
    file: str = ""
    rust_file: str = ""
    csharp_lines: tuple[str, ...] = ()
    rust_lines: tuple[str, ...] = ()
    """Of a whole member: the lines that have the query, and those that port them."""


def search(query: str, ledger: Ledger, fuzzy: Recall | None, display: Callable[[Path], str]) -> list[Hit]:
    """What people wrote comes first. Code that has the words in a row comes before code that merely has them all."""
    if not query.strip():
        raise AutoClaudeError("There is nothing to search for. Give a name, or some C# or Rust.")
    hits = _search(_Query(query), ledger, display)
    if not hits and (callee := _CALLEE.match(query)):
        # Nobody remembers what the arguments were called.
        hits = _search(_Query(callee[0]), ledger, display)
    if fuzzy and "(" in query:
        known = {hit.csharp for hit in hits}
        similar = (match.found for match in fuzzy.similar(query, limit=_SIMILAR, cutoff=0.7))
        hits += [Hit("similar", each.id, each.csharp, each.rust) for each in similar if each.csharp not in known]
    return sorted(hits, key=lambda hit: hit.kind == "catalogue")


def _search(wanted: "_Query", ledger: Ledger, display: Callable[[Path], str]) -> list[Hit]:
    memory = ledger.memory
    stored = [*_lessons(memory), *_members(ledger, wanted, display), *_segments(memory, wanted)] if memory else []
    examples = (
        {example.lesson for example in memory.provenance.examples() if wanted.fit(example.csharp)} if memory else ()
    )
    distinct: dict[tuple[str, ...], Hit] = {}
    for hit in stored:
        if wanted.fit(hit.csharp, hit.rust, hit.member) or hit.id in examples:
            distinct.setdefault((hit.member, hit.csharp, "".join(hit.rust.split())), hit)
    hits = sorted(distinct.values(), key=lambda hit: -wanted.fit(hit.csharp, hit.rust))
    entries = (entry for entry in loader.load().entries if wanted.fit(entry.id) == _IN_A_ROW)
    return [*hits, *(Hit("catalogue", entry.id, entry.id, entry.rust) for entry in entries)]


_SCATTERED, _IN_A_ROW = 1, 2


class _Query:
    """It ignores case, layout and the names of holes."""

    def __init__(self, text: str) -> None:
        self._words = [word.casefold() for word in _WORD.findall(text) if not word.startswith("$")]
        self._text = _squeezed(text)

    def fit(self, *texts: str) -> int:
        squeezed = [_squeezed(text) for text in texts]
        if any(self._text in text for text in squeezed):
            return _IN_A_ROW
        return _SCATTERED * any(bool(self._words) and all(word in text for word in self._words) for text in squeezed)

    def lines(self, text: str) -> tuple[str, ...]:
        return tuple(line.strip() for line in text.split("\n") if self.fit(line))


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _lessons(memory: Memory) -> Iterator[Hit]:
    yield from (Hit("lesson", each.id, each.csharp, each.rust) for each in memory.patterns.all())
    yield from (Hit("improvement", each.id, each.before, each.after) for each in memory.optimizations.all())


def _members(ledger: Ledger, wanted: _Query, display: Callable[[Path], str]) -> Iterator[Hit]:
    """With their Rust as it is now. Those that a person had a hand in are first."""
    standings = sorted(ledger.standings.items(), key=lambda pair: _is_draft(pair[1]))
    for (path, name), standing in standings:
        entries = [seen.entry for seen in standing.seen if seen and not seen.is_stub]
        csharp = standing.linked.csharp
        rust = "\n\n".join(entry.unindented for entry in entries)
        if entries and standing.file and wanted.fit(csharp, rust, name):
            csharp = csharp if entries[0].kind == "fn" else _without_members(csharp)
            lines = wanted.lines(csharp), _counterparts(standing, csharp, wanted) or wanted.lines(rust)
            yield Hit("member", standing.link.id, csharp, rust, name, path, display(standing.file), *lines)


def _without_members(csharp: str) -> str:
    """A type's text holds its methods, which are members in their own right."""
    source = (parsed := parse(csharp)).source
    outline = members(parsed)
    for member in sorted(outline[1:] if outline and outline[0].kind == "type" else (), key=lambda each: -each.start):
        if member.kind != "type":
            source = source[: member.start].rstrip() + source[member.end :]
    return source.decode(errors="replace")


def _is_draft(standing: Standing) -> bool:
    return standing.link.origin == "converted" and standing.is_untouched


def _counterparts(standing: Standing, csharp: str, wanted: _Query) -> tuple[str, ...]:
    """The source map tells them for as long as the Rust is the draft."""
    found: dict[str, None] = {}
    source = csharp.encode()
    for item in standing.link.items if _is_draft(standing) else ():
        spans: Sequence[tuple[int, int]] = [
            (start, end)
            for start, end, csharp_start, csharp_end, *_ in item.source_map
            if wanted.fit(source[max(csharp_start, 0) : csharp_end].decode(errors="replace"))
        ]
        for start, end in spans:
            if not any(start <= inner[0] and inner[1] <= end and inner != (start, end) for inner in spans):
                lines = item.draft[item.draft.rfind("\n", 0, start) + 1 : end] + item.draft[end:].partition("\n")[0]
                found.update(dict.fromkeys(line.strip() for line in lines.split("\n")))
    return tuple(found)


def _segments(memory: Memory, wanted: _Query) -> Iterator[Hit]:
    for each in memory.segments.all():
        if not each.retired_by and wanted.fit(each.csharp, each.rust, each.member):
            lines = wanted.lines(each.csharp), wanted.lines(each.rust)
            yield Hit("segment", each.id, each.csharp, each.rust, each.member, each.file, "", *lines)
