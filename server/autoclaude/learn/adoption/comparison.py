"""Puts each linked member beside its Rust as both are now, for review and for mining."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autoclaude.learn.adoption import csharp_side, rust_side
from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.differences import Differences, Glossary, differences
from autoclaude.learn.adoption.marks import Marked, mark_of
from autoclaude.learn.adoption.profiles import Body, key_of
from autoclaude.learn.adoption.rust_side import Ported
from autoclaude.port.codebase import Source
from autoclaude.port.ledger import Ledger, Seen, Standing
from autoclaude.port.placement import MemberKey
from autoclaude.rust.declarations import declaration


@dataclass(frozen=True, eq=False)
class Compared:
    source: Source
    original: Original
    standing: Standing
    main: Seen
    items: tuple[Ported, ...]
    differences: Differences
    marked: Marked | None

    @property
    def name(self) -> str:
        return self.original.member.name

    @property
    def key(self) -> MemberKey:
        return self.source.key, self.name


def compare(ledger: Ledger, keys: Iterable[MemberKey]) -> Iterator[Compared]:
    """Those of the members that have Rust."""
    lessons = ledger.memory.patterns.applying() if ledger.memory else []
    glossary = Glossary(((each.csharp, each.rust) for each in lessons), _linked_names(ledger))

    @cache
    def rust_constants(file: Path) -> dict[str, Body]:
        found = (seen for seen in ledger.rust.items(file) if seen.address.kind in ("const", "static"))
        return {key_of(seen.entry.name): rust_side.ported("", seen.address, seen.entry).body for seen in found}

    csharp_constants = cache(lambda source: csharp_side.constants_in(source.members))
    for key in keys:
        standing, found = ledger.standing(key), ledger.member(key)
        if not (standing and standing.main and found):
            continue
        source, main = found[0], standing.main
        original = csharp_side.original(source.key, found[1])
        seen = (each for each in standing.seen if each and each.address.kind != "file")
        items = tuple(rust_side.ported(ledger.codebase.key(each.file), each.address, each.entry) for each in seen)
        if original.role == "type":
            bodies = _declared_values(original, items, csharp_constants(source))
        else:
            together = filter(None, (ledger.member((end.file, end.name)) for end in standing.link.members))
            others = (csharp_side.original(each.key, member) for each, member in together if member is not found[1])
            bodies = _code([original, *others], items)
        constants = csharp_constants(source) | rust_constants(main.file)
        found_differences = differences(*bodies, glossary, constants)
        yield Compared(source, original, standing, main, items, found_differences, mark_of(ledger, standing))


def _code(originals: list[Original], items: tuple[Ported, ...]) -> tuple[Body, Body]:
    """Calls among the pieces of one link are not differences. An automatic property or a derive has no code."""
    if not any(each.has_body for each in originals) or not any(item.role in ("function", "constant") for item in items):
        return Body(), Body()
    csharp, rust = Body.of_all(each.body for each in originals), Body.of_all(item.body for item in items)
    for own in (*originals, *items):
        csharp.calls.pop(own.key, None)
        rust.calls.pop(own.key, None)
    return csharp, rust


def _declared_values(original: Original, items: tuple[Ported, ...], constants: dict[str, Body]) -> tuple[Body, Body]:
    """A type's variants and constants. Other fields get their first values in a Rust constructor."""
    if original.member.node.type == "enum_declaration" and items and items[0].entry.kind == "enum":
        declared = declaration(items[0].entry.text)
        variants = declared.variants if declared else ()
        # Variants that carry data have no numbers to speak of.
        theirs = {each.name: None if any(other.fields for other in variants) else each.number for each in variants}
        ours = csharp_side.variants_of(original.member)
        return _variants(ours, theirs), _variants(theirs, ours)
    shared = [item for item in items if item.role == "constant" and item.key in constants]
    return Body.of_all(constants[item.key] for item in shared), Body.of_all(item.body for item in shared)


def _variants(own: Mapping[str, int | None], other: Mapping[str, int | None]) -> Body:
    """Those that the other side lacks, or gives another number."""
    there = {key_of(name): number for name, number in other.items()}
    differing = [
        name if number is None else f"{name} = {number}"
        for name, number in own.items()
        if key_of(name) not in there or (number is not None and there[key_of(name)] not in (None, number))
    ]
    return Body(numbers={text: text for text in differing})


def _linked_names(ledger: Ledger) -> Iterator[tuple[str, str]]:
    for key, standing in ledger.standings.items():
        if found := ledger.member(key):
            name = csharp_side.name_of(found[1])
            yield from ((name, seen.entry.name) for seen in standing.seen if seen and seen.address.kind == "fn")
        names = standing.link.details.get("names")
        yield from ((str(old), str(new)) for old, new in names.items()) if isinstance(names, dict) else ()
