"""Completes one-to-one pairs: accessors, split functions, collapsed overloads, derived traits, fields and variants."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from autoclaude.learn.adoption import naming
from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.evidence import Scales
from autoclaude.learn.adoption.pairs import DOUBTFUL, Pair
from autoclaude.learn.adoption.profiles import Parameter, key_of
from autoclaude.learn.adoption.rust_side import Ported

_T = TypeVar("_T")
_K = TypeVar("_K", bound=Hashable)
_DERIVED = {
    "Equals": "PartialEq",
    "operator ==": "PartialEq",
    "operator !=": "PartialEq",
    "GetHashCode": "Hash",
    "CompareTo": "PartialOrd",
    "Clone": "Clone",
}
_UNSURE = DOUBTFUL - 0.2


def grouped(things: Iterable[_T], key: Callable[[_T], _K]) -> dict[_K, list[_T]]:
    groups: dict[_K, list[_T]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return groups


def add_items(pairs: Sequence[Pair], free: Sequence[Ported], scales: Scales) -> None:
    """Gives pairs those of the unpaired items that are further parts of their ports."""
    by_file = grouped(free, lambda item: item.file)
    left = set(free)
    for pair in pairs:
        main = pair.items[0]
        parts = [item for item in by_file[main.file] if item in left and _is_another_face(pair.original, main, item)]
        left.difference_update(parts)
        pair.items += parts
        pair.items.sort(key=lambda item: (not item.has_body, pair.original.role == "property" and len(item.parameters)))
    best: dict[Ported, tuple[float, Pair]] = {}
    for pair in pairs:
        for item, weight in _pieces(pair, by_file[pair.file], scales):
            if item in left and weight > best.get(item, (0,))[0]:
                best[item] = weight, pair
    for item, (_, pair) in best.items():
        pair.items.append(item)


def _is_another_face(original: Original, main: Ported, item: Ported) -> bool:
    """A property's other accessors and its field, or one function as a trait declares and implements it."""
    if original.role == "property":
        if item.owner != main.owner or (item.role == "field" and not original.is_automatic):
            return False
        bare = naming.essence(original.name)
        return item.role != "type" and naming.essence(item.name) in (bare, f"set{bare}", f"{bare}mut", f"setis{bare}")
    if original.role == "type" or item.role != "function" or item.is_test:
        return False
    if original.member.kind == "indexer":
        return item.owner == main.owner and (main.name, item.name) in (
            ("index", "index_mut"),
            ("index_mut", "index"),
            ("get", "set"),
            ("set", "get"),
        )
    if original.name == "CompareTo" and item.owner == main.owner:
        return {main.name, item.name} == {"cmp", "partial_cmp"}
    if item.name != main.name:
        return False
    is_extension = "static" in original.modifiers and (main.trait or main.owner) == (item.trait or item.owner)
    return (
        is_extension
        and item.owner != main.owner
        and bool(original.parameters)
        and original.parameters[0].type.startswith("this ")
    ) or (item.owner == main.owner and bool(item.trait) != bool(main.trait))


def _pieces(pair: Pair, nearby: Sequence[Ported], scales: Scales) -> Iterator[tuple[Ported, float]]:
    """Functions that hold what the C# has and the main item lacks: its comments, its literals, its very words."""
    original, main = pair.original, pair.items[0]
    if not (original.has_body and main.has_body and pair.is_sure):
        return
    called = [item for item in nearby if item.key in main.body.calls]
    for item in dict.fromkeys([*called, *scales.phrases.sharers(original, 4), *scales.literals.sharers(original, 1)]):
        if item.has_body and not item.is_test and item.is_scaffolding == main.is_scaffolding:
            moved = (original.terms & item.terms) - main.terms
            weight = sum(scales.terms.weights[term] for term in sorted(moved))
            copied = sum(
                scales.phrases.weights[each] for each in sorted((original.phrases & item.phrases) - main.phrases)
            )
            share = weight / (scales.terms.mass(item) or 1)
            is_called = item.key in main.body.words and item.key not in original.body.words
            if (
                (is_called and share > 0.25 and weight > 0.5)
                or (share > 0.15 and copied > 6)
                or (share > 0.4 and weight > 3)
            ):
                yield item, weight + copied


def for_members(alone: Sequence[Original], pairs: Sequence[Pair], items: Sequence[Ported]) -> Iterator[Pair]:
    """Pairs for members that have no Rust of their own, because another's does their work."""
    by_type = grouped((pair for pair in pairs if pair.is_sure), lambda pair: pair.original.member.type_name)
    for original in alone:
        siblings = by_type.get(original.member.type_name, [])
        overloads = [
            pair for pair in siblings if (pair.original.name, pair.original.role) == (original.name, original.role)
        ]
        holder = next((pair.items[0] for pair in siblings if pair.original.role == "type"), None)
        if original.role == "type":
            # The other half of a partial type, or a class of static members that became a module.
            if holder:
                yield Pair(original, [holder], overloads[0].score, ("partial type",))
            elif (
                siblings
                and not original.parts
                and all("static" in pair.original.modifiers or pair.original.is_test for pair in siblings)
            ):
                home = Counter(pair.file for pair in siblings).most_common(1)[0][0]
                yield Pair(original, [], max(pair.score for pair in siblings), ("its members",), home=home)
        elif overloads and original.role == "function" and _forwards(original, overloads):
            fullest = max(overloads, key=lambda pair: len(pair.original.parameters))
            # Without a way to leave an argument out, the short form is simply not there yet.
            is_collapsed = any("Option<" in each.type or "impl " in each.type for each in fullest.items[0].parameters)
            yield Pair(original, fullest.items[:1], fullest.score if is_collapsed else _UNSURE, ("collapsed overload",))
        elif holder and _DERIVED.get(original.name) in holder.derives:
            yield Pair(original, [holder], _UNSURE, (f"derives {_DERIVED[original.name]}",))


def _forwards(original: Original, overloads: Sequence[Pair]) -> bool:
    if all(len(pair.original.parameters) < len(original.parameters) for pair in overloads):
        return False
    return original.key in original.body.calls and len(original.body.calls) <= 2 and not original.body.throws


def add_fields(pairs: Sequence[Pair], originals: Sequence[Original], items: Sequence[Ported]) -> None:
    """Names each type's fields and variants, and gives it the constants that port its own."""
    constants = grouped((item for item in items if item.role == "constant"), lambda item: item.file)
    taken = {item for pair in pairs for item in pair.items}
    files = grouped((pair for pair in pairs if pair.is_sure), lambda pair: pair.original.member.type_name)
    for pair in (pair for pair in pairs if pair.original.role == "type"):
        holder = pair.items[0] if pair.items else None
        homes = dict.fromkeys([pair.file, *(each.file for each in files[pair.original.member.type_name])])
        owners = ("", holder.name if holder else pair.original.name)
        near = {c.name: c for file in reversed(homes) for c in constants[file] if c.owner in owners and c not in taken}
        found = _matched(pair.original.constants, [Parameter(name, "") for name in near])
        pair.items += (near[name] for name in found.values())
        others = (
            [
                part
                for part in holder.parts
                if not any(
                    p.items and key_of(part.name) == p.original.key
                    for p in files[pair.original.member.type_name]
                    if p.original.is_automatic
                )
            ]
            if holder
            else []
        )
        pair.names = found | _matched(pair.original.parts, others)


def _matched(ours: Sequence[Parameter], theirs: Sequence[Parameter]) -> dict[str, str]:
    """By name: the same first, and then the much alike, where the types agree."""
    by_key = {key_of(part.name): part.name for part in theirs}
    found = {part.name: by_key.pop(key_of(part.name)) for part in ours if key_of(part.name) in by_key}
    rest = [(a, b) for a in ours if a.name not in found for b in theirs if key_of(b.name) in by_key]
    for one, other in sorted(rest, key=lambda each: -naming.likeness(each[0].name, each[1].name)):
        likeness = naming.likeness(one.name, other.name)
        agrees = bool(naming.type_words(one.type) & naming.type_words(other.type))
        if (
            likeness >= (0.45 if agrees else naming.CUSTOMARY)
            and one.name not in found
            and other.name not in found.values()
        ):
            found[one.name] = other.name
    return found
