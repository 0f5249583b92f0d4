"""Brings a plan into line with its repairs, so that the ledger takes the repaired Rust for an untouched draft."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from autoclaude.check.ownership import Ownership, Region, entries_at
from autoclaude.check.sheet import Repair, Sheet
from autoclaude.port.conversion import Plan
from autoclaude.port.pieces import fields_of
from autoclaude.port.placement import Placed
from autoclaude.rust import tree as rs
from autoclaude.rust.alignment import realign
from autoclaude.rust.index import Address, Entry, index
from autoclaude.rust.printer import Printed
from autoclaude.translate.contract import Gap, Item, Origin

CONSTRUCT = "does not compile"


def amended(plan: Plan, files: Mapping[Path, tuple[Sheet, Ownership]]) -> Plan:
    placed = {id(each): each for each in plan.placed}
    for path, (sheet, ownership) in files.items():
        repairs: dict[Region, list[Repair]] = defaultdict(list)
        for repair in sheet.repairs.values():
            for region in ownership.touched(repair.cut):
                repairs[region].append(repair)
        entries = {address: (entry, start) for address, entry, start in entries_at(index(sheet.text))}
        for region, own in repairs.items():
            key = id(region.placed)
            placed[key] = _with_gaps(placed[key], region, own)
            if found := entries.get(region.address):
                fields = (other.address for other in ownership.regions if other.placed is not region.placed)
                digest = min(found[0].digests_without(fields_of(region.address.path, fields)))
                placed[key] = _with_text(placed[key], path, region.address, found[0], digest)
                placed[key] = _with_origins(placed[key], region, sheet, own, *found)
    return replace(plan, placed=list(placed.values()))


def _with_gaps(placed: Placed, region: Region, repairs: list[Repair]) -> Placed:
    draft, parsed = placed.draft, placed.draft.member.parsed
    gaps = []
    for repair in repairs:
        start, end = region.csharp(repair.cut)
        csharp = " ".join(parsed.between(start, end).split())
        gaps.append(Gap(draft.path, parsed.line(start), f"{CONSTRUCT}: {repair.error}", csharp))
    return replace(placed, draft=replace(draft, gaps=(*draft.gaps, *gaps)), is_repaired=True)


def _with_text(placed: Placed, path: Path, address: Address, entry: Entry, digest: str) -> Placed:
    items, drafts = list(placed.items), list(placed.drafts)
    for at, item in enumerate(items):
        if (item.file.resolve(), item.address) == (path, address) and not entry.is_scope:
            items[at], drafts[at] = replace(item, digest=digest), entry.unindented
    return replace(placed, items=tuple(items), drafts=tuple(drafts))


def _with_origins(
    placed: Placed, region: Region, sheet: Sheet, repairs: list[Repair], entry: Entry, start: int
) -> Placed:
    """The source map stays true, so that filling one of these gaps teaches as any other does."""
    if region.item is None or region.item.text not in region.placed.drafts or entry.children is not None:
        return placed
    moved = Printed(entry.text, tuple(_moved(region, sheet, repairs, start)))
    origins = realign(moved, entry.unindented).origins
    mapped = tuple(Origin(first, last, at.start, at.end, at.pattern, at.coercion) for first, last, at in origins)
    item: Item = replace(region.item, text=entry.unindented, origins=mapped)
    items = tuple(item if old is region.item else old for old in placed.draft.items)
    return replace(placed, draft=replace(placed.draft, items=items))


def _moved(region: Region, sheet: Sheet, repairs: list[Repair], offset: int) -> Iterator[tuple[int, int, rs.Source]]:
    gaps = {repair.cut.range: rs.Source(*region.csharp(repair.cut)) for repair in repairs}
    kept = [(start, end, source) for start, end, source in region.origins if (start, end) not in gaps]
    for start, end, source in [*kept, *((*place, source) for place, source in gaps.items())]:
        is_cut_away = (start, end) not in gaps and any(first <= start and end <= last for first, last in gaps)
        if not is_cut_away and (now := sheet.in_text(start, end)):
            yield now[0] - offset, now[1] - offset, source
