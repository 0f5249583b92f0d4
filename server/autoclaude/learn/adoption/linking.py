"""Turns the aligner's pairs into the ledger's links, around whatever people have decided already."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autoclaude.learn.adoption.aligner import align
from autoclaude.learn.adoption.csharp_side import Original, originals
from autoclaude.learn.adoption.marks import REVIEW
from autoclaude.learn.adoption.pairs import Pair
from autoclaude.learn.adoption.rust_side import Ported, RustTree, rust_files
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Source
from autoclaude.port.ledger import Ledger, Seen, Standing, following, linking, versions
from autoclaude.port.ledger.roster import Roster
from autoclaude.port.ledger.rust_items import WHOLE_FILE
from autoclaude.port.ledger.view import linked
from autoclaude.port.placement import MemberKey
from autoclaude.syntax.outline import Member

ADOPTED = "adopted"


class Linking:
    def __init__(self, ledger: Ledger, sources: Sequence[Source], folder: Path) -> None:
        """`sources` is the C# that was ported, which may be older than the ledger's."""
        self._ledger = ledger
        current = ledger.codebase.all_sources()
        self._sources = {source.key: source for source in (*sources, *current)}
        self._moves = _moves(sources, current)
        self._files = {path.relative_to(folder).as_posix(): path for path in rust_files(folder)}
        self._folder = folder
        self._originals = [each for source in sources for each in originals(source.key, source.members)]
        self._tree = RustTree.of((key, ledger.rust.file(path)) for key, path in self._files.items())
        self.warnings = [
            f"{ledger.codebase.project.roots.display(path)} has a syntax error, so some of its items may be missed."
            for path in self._files.values()
            if not ledger.rust.file(path).sound
        ]

    def store(self, memory: Memory, *, backdate: bool) -> None:
        """`backdate` says that earlier adoptions, too, were of this very C#."""
        ledger, held = self._ledger, self._held()
        by_entry = {item.entry: item for item in self._tree.items}

        def items_of(standing: Standing) -> list[Ported]:
            return [by_entry[seen.entry] for seen in standing.seen if seen and seen.entry in by_entry]

        rejected = linking.rejected(memory)
        keys = {name: ledger.codebase.key(path) for name, path in self._files.items()}
        pairs = align(
            self._originals,
            self._tree,
            settled={original: items_of(standing) for original, standing in held.items()},
            taken={item for standing in ledger.standings.values() for item in items_of(standing)},
            is_rejected=lambda original, file, path: (keys[file], path) in rejected.get(self._key(original), ()),
        )
        with memory.transaction():
            ledger.settle()
            proposed = {self._key(pair.original) for pair in pairs}
            for key, standing in ledger.doubtful.items():
                if key not in proposed and self._is_open(standing):
                    memory.links.remove_member(*key)
            for pair in pairs:
                self._link(pair, backdate)
            for original, standing in held.items() if backdate else ():
                if self._is_open(standing) and standing.fingerprint != original.member.fingerprint.exact:
                    source, member = self._end(original)
                    link = replace(standing.link, details=versions.without_earlier(standing.link.details))
                    memory.links.save(replace(link, members=(linked(source.key, member),)))

    def _held(self) -> dict[Original, Standing]:
        """The members that have a link or a mark."""
        found = ((original, self._ledger.standings.get(self._key(original))) for original in self._originals)
        return {original: each for original, each in found if each and (each.is_present or each.link.mark)}

    def _is_open(self, standing: Standing) -> bool:
        """Whether an adoption of this folder made the link, and nobody has said anything of it."""
        link = standing.link
        is_here = standing.file is not None and standing.file.is_relative_to(self._folder)
        return is_here and link.origin == ADOPTED and not link.mark and REVIEW not in link.details

    def _link(self, pair: Pair, backdate: bool) -> None:
        seen, score = list(self._seen(pair)), round(min(pair.score, 0.99), 2)
        waiting = self._ledger.doubtful.get(self._key(pair.original))
        if waiting and waiting.main is seen[0]:
            # Linking it anew would forget which C# was ported.
            is_as_before = waiting.fingerprint == pair.original.member.fingerprint.exact
            if (not pair.is_sure and is_as_before) or not (backdate or is_as_before):
                return
        details = {"evidence": list(pair.reasons)} | ({"names": pair.names} if pair.names else {})
        members = [self._end(pair.original)]
        linking.join(
            self._ledger, members, seen, origin=ADOPTED, score=score, doubtful=not pair.is_sure, details=details
        )

    def _seen(self, pair: Pair) -> Iterator[Seen]:
        if pair.home:
            yield from self._ledger.rust.find(self._files[pair.home], WHOLE_FILE)
        for item in pair.items:
            yield from (
                seen
                for seen in self._ledger.rust.find(self._files[item.file], item.address)
                if seen.entry is item.entry
            )

    def _end(self, original: Original) -> tuple[Source, Member]:
        """The member as it was ported, where it is now."""
        file, name = self._key(original)
        return self._sources[file], original.member if name == original.member.name else replace(
            original.member, name=name
        )

    def _key(self, original: Original) -> MemberKey:
        key = original.file, original.member.name
        return self._moves.get(key, key)


def _moves(ported: Sequence[Source], current: Sequence[Source]) -> dict[MemberKey, MemberKey]:
    """Where members have gone since they were ported."""
    then, now = ({(s.key, m.name): (s, m) for s in sources for m in s.members} for sources in (ported, current))
    lost = [linked(source.key, member) for key, (source, member) in then.items() if key not in now]
    if not lost:
        return {}
    with Memory() as blank:
        return following.csharp_moves(lost, (now[key] for key in now if key not in then), Roster(blank, "csharp"))
