"""Carries a source map over to the same code in another layout."""

from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher

from autoclaude.rust.printer import Printed
from autoclaude.rust.tokens import Token, partners, tokenize

_SEPARATORS = (",", ";")


def realign(old: Printed, text: str) -> Printed:
    """Each origin goes from the first to the last of its tokens that the new text still has."""
    if not old.origins or text == old.text:
        return Printed(text, old.origins)
    before, after = tokenize(old.text), tokenize(text)
    pairs = _pair_reformatted(before, after) or _pair_any(before, after)
    starts = [before[index].start for index, _ in pairs]
    origins = []
    for start, end, source in old.origins:
        first, last = bisect_left(starts, start), bisect_left(starts, end) - 1
        if first <= last:
            origins.append((after[pairs[first][1]].start, after[pairs[last][1]].end, source))
    return Printed(text, tuple(origins))


def _keys(tokens: Sequence[Token]) -> list[str]:
    return ["//" if token.kind == "comment" else token.text for token in tokens]


def _pair_reformatted(before: Sequence[Token], after: Sequence[Token]) -> list[tuple[int, int]] | None:
    """One pass, for texts that differ only as rustfmt makes them: in separators and in pairs of brackets."""
    old, new = [*_keys(before), ""], [*_keys(after), ""]
    old_partners, new_partners = partners(before), partners(after)
    dropped: set[int | None] = set()
    added: set[int | None] = set()
    pairs = []
    i = j = 0
    while old[i] or new[j]:
        if i in dropped:
            i += 1
        elif j in added:
            j += 1
        elif old[i] == new[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif old[i] in _SEPARATORS:
            i += 1
        elif new[j] in _SEPARATORS:
            j += 1
        elif new[j] == "{":
            added.update((j, new_partners.get(j)))
        elif old[i] in ("{", "("):
            dropped.update((i, old_partners.get(i)))
        else:
            return None
    return pairs


def _pair_any(before: Sequence[Token], after: Sequence[Token]) -> list[tuple[int, int]]:
    blocks = SequenceMatcher(None, _keys(before), _keys(after)).get_matching_blocks()
    return [(i + step, j + step) for i, j, size in blocks for step in range(size)]
