"""The drafts of one C# file, indexed, so that placing each of them does not go through all the others."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from autoclaude.port.pieces import Piece, pieces_of
from autoclaude.rust.index import Address
from autoclaude.translate.contract import MemberDraft


class Siblings:
    def __init__(self, drafts: Sequence[MemberDraft]) -> None:
        self.drafts = drafts
        self.by_name: dict[str, list[MemberDraft]] = defaultdict(list)
        for draft in drafts:
            self.by_name[draft.member.name].append(draft)

    @cached_property
    def _pieces(self) -> tuple[list[Piece], dict[tuple[str, Address], list[int]]]:
        owned = [(d.member.name, piece) for d in self.drafts for item in d.items for piece in pieces_of(item)]
        positions = defaultdict(list)
        for at, (name, piece) in enumerate(owned):
            positions[name, piece.address].append(at)
        return [piece for _, piece in owned], positions

    def around(self, member: str, address: Address) -> tuple[list[Piece], list[Piece]]:
        """Rust keeps the order of the C#, in whatever order its members are ported."""
        ordered, positions = self._pieces
        first, *twins = positions.get((member, address), [len(ordered)])
        later = ordered[first + 1 :]
        for at in reversed(twins):
            del later[at - first - 1]
        return ordered[:first], later
