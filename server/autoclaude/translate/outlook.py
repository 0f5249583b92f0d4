"""What lowering sees of the whole workspace, kept so as to tell which drafts other pins or ported Rust outdate."""

from collections.abc import Iterable
from dataclasses import replace

from autoclaude.csharp.facts import Facts
from autoclaude.csharp.symbols import Declaration, Method
from autoclaude.translate.names import Names
from autoclaude.translate.ported.counterparts import Counterparts
from autoclaude.translate.ported.inputs import RealType


class Outlook:
    def __init__(self, facts: Facts, ported: Counterparts, names: Names) -> None:
        self._ported, self._integers = ported, dict(facts.integers.types)
        self._throwing = facts.throwing
        self._general = (
            [family.root.shared for family in facts.hierarchy.families.values()],
            (names.types, names.members, names.declared, names.hiding_traits),
            (ported.links, ported.fields, ported.cases, ported.missing, ported.inherited, ported.overrides),
            replace(ported.inputs, members={}, types={}),
        )

    def changed_since(self, before: "Outlook", repinned: Iterable[Declaration]) -> set[Method] | None:
        """The functions that are called or declared in another way. None if more than that has changed."""
        old, new = before._ported, self._ported
        ported = {m for m in (*old.callees, *new.callees) if old.callees.get(m) != new.callees.get(m)}
        methods = ported.union(each for each in repinned if isinstance(each, Method))
        own = {slot for method in methods for slot in (method, *method.parameters)}
        callees = (found.callees[method] for found in (old, new) for method in ported if method in found.callees)
        crates = {callee.item.home.definition[0] for callee in callees}
        is_local = (
            self._general == before._general
            and self._throwing.agrees_with(before._throwing)
            and own.issuperset(slot for slot, _ in self._integers.items() ^ before._integers.items())
            and all(_form(real) == _form(new.inputs.types.get(path)) for path, real in old.inputs.types.items())
            # Their functions set the habits of all new ones.
            and not any(new.inputs.style(crate).is_theirs for crate in crates)
        )
        return methods if is_local else None


def _form(real: RealType | None) -> object:
    return real and (real.declared, real.home, real.fields, real.traits)
