"""Gives the analyses other pins and ported signatures, where those ask for nothing but what was found anyway.

Accepting a draft, editing its body and asking for it again are all of that kind.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from autoclaude.csharp.edits.grafting import Differs
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.fixed import Fixed, Slot
from autoclaude.csharp.facts.integers import Integers
from autoclaude.csharp.facts.nulls import FLOWS_IN
from autoclaude.csharp.facts.shapes import is_value_type
from autoclaude.csharp.facts.throwing import Throwing
from autoclaude.csharp.symbols import Declaration, Field, Method


def rechoose(facts: Facts, repinned: Sequence[Declaration], pins: Mapping[str, Any], fixed: Fixed) -> None:
    """Raises `Differs` if only a new analysis can tell. The facts are then of no further use."""
    choices, added = facts.choices, _added(facts.choices.fixed, fixed)
    methods = list(dict.fromkeys([*(each for each in repinned if isinstance(each, Method)), *added.fallible]))
    stored = [each for each in dict.fromkeys([*repinned, *added.optional]) if isinstance(each, Field)]
    modes, held, shared = _modes(facts, methods), set(_pinned_optional(facts, methods, stored)), choices.pinned_shared()
    were_pinned = {each for each in repinned if choices.pin(each).keys() - {"signatures"}}

    choices.take(pins, fixed)
    facts.borrows.forget_choices()
    holding = set(_pinned_optional(facts, methods, stored))
    if not (
        _modes(facts, methods) == modes
        and all(_keeps_option(facts, slot, added, slot in holding) for slot in {*held ^ holding, *added.optional})
        and not any(_may_change_literals(facts, method, method in were_pinned) for method in methods)
        and _holds(facts, added)
        and shared <= choices.pinned_shared()
        and facts.sharing.take_choices()
    ):
        raise Differs
    for slot in (slot for slot, is_optional in added.optional.items() if not is_optional):
        facts.flow.nulls.bar_solved(facts.places.of(slot))
    if not all(facts.throwing.is_unswayed(method) for method in methods):
        facts.throwing = Throwing(facts.closures, facts.traits, choices)
    freed: list[Slot] = [each for each in stored if each in were_pinned]
    freed += [parameter for method in methods if method in were_pinned for parameter in method.parameters]
    if any(map(facts.integers.is_swayed, freed)):
        facts.integers = Integers(facts.closures, choices)
    else:
        facts.integers.apply_choices()


def _added(old: Fixed, new: Fixed) -> Fixed:
    added = Fixed(plain=new.plain - old.plain)
    for name in (each.name for each in fields(Fixed) if each.name != "plain"):
        before, after = getattr(old, name), getattr(new, name)
        if not before.items() <= after.items():
            raise Differs
        setattr(added, name, {key: value for key, value in after.items() if key not in before})
    if not old.plain <= new.plain:
        raise Differs
    return added


def _modes(facts: Facts, methods: Iterable[Method]) -> list[str]:
    peers = (peer for method in methods for peer in facts.hierarchy.peers(method))
    return [facts.borrows.mode(each) for peer in peers for each in (facts.outline.this[peer], *peer.parameters)]


def _pinned_optional(facts: Facts, methods: Iterable[Method], stored: Iterable[Field]) -> Iterator[Slot]:
    yield from (each for each in stored if each.name in facts.choices.pin(each).get("optional", ()))
    for method in methods:
        names = facts.choices.pinned(method).get("optional", ())
        yield from (each for each in method.parameters if each.name in names)
        yield from [method] if "return" in names else []


def _keeps_option(facts: Facts, slot: Slot, added: Fixed, is_pinned: bool) -> bool:
    """Of a place whose pin or real type is new."""
    shape, real = facts.places.of(slot), facts.choices.fixed.optional.get(slot)
    null = shape.null.root
    if is_value_type(shape.type):
        return True
    if added.optional.get(slot) is False:
        return not null.optional and not is_pinned
    if is_pinned:
        was_a_source = real and slot not in added.optional
        return null.optional and not was_a_source
    if real:
        return null.optional and null.reason == FLOWS_IN
    return null.optional and not null.only_pinned


def _may_change_literals(facts: Facts, method: Method, was_pinned: bool) -> bool:
    """A private function gives a `&'static str` unless it is held to a `String`."""
    texts = [part for part in facts.places.of(method).parts() if part.type.kind == "string"]
    if any(part.is_literal for part in texts):
        pin = facts.choices.pinned(method)
        return method in facts.choices.fixed.fallible or bool(pin and not pin.get("literal"))
    return bool(texts) and was_pinned and method.access == "private"


def _holds(facts: Facts, added: Fixed) -> bool:
    shapes = [(facts.places.of(slot), ordered) for slot, ordered in added.ordered.items()]
    return (
        not (added.styles or any(added.shared.values()))
        and all(facts.traits.is_copy(facts.places.fresh(each.type)) == copies for each, copies in added.copy.items())
        and all((each in facts.traits.open_enums) == is_open for each, is_open in added.flags.items())
        and all(s.flow is None or (s.group.ordered, s.group.slotted) == (ordered, False) for s, ordered in shapes)
        and all((field in facts.sharing.cells) == is_cell for field, is_cell in added.cells.items())
    )
