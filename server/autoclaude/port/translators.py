"""Keeps the translator from one request to the next, since binding and analysis are the slow part."""

import json
from collections.abc import Iterable
from dataclasses import replace

from autoclaude.port.placement import MemberKey
from autoclaude.translate.analysis import constraining
from autoclaude.translate.contract import Inputs, Pin
from autoclaude.translate.translator import Translator


class TranslatorCache:
    def __init__(self) -> None:
        self.last: tuple[Inputs, Translator] | None = None

    def translator(self, inputs: Inputs, pinned: Iterable[MemberKey]) -> Translator:
        last, self.last = self.last, None
        if last:
            last = _moved(*last, replace(inputs, pins=last[0].pins, ported=last[0].ported))
        if last:
            pins = _without_redundant(*last, inputs, pinned) if last[0].ported == inputs.ported else inputs.pins
            last = _moved(*last, replace(inputs, pins=pins))
        self.last = last or (inputs, Translator(inputs))
        return self.last[1]


def _moved(old: Inputs, translator: Translator, new: Inputs) -> tuple[Inputs, Translator] | None:
    heir = translator if old == new else translator.after(new)
    return (new, heir) if heir else None


def _without_redundant(old: Inputs, translator: Translator, new: Inputs, pinned: Iterable[MemberKey]) -> dict[str, Pin]:
    """Accepting a draft pins what the analysis had found anyway, so it need not run again."""
    added = constraining({name: pin for name, pin in new.pins.items() if name not in old.pins})
    rest = {name: pin for name, pin in new.pins.items() if name not in added}
    if not added or constraining(rest) != constraining(old.pins):
        return dict(new.pins)
    paths = {path for path, name in pinned if name in added} & {unit.path for unit in new.units}
    drafted = {draft.member.name: draft.pin for path in paths for draft in translator.drafts(path)}
    is_redundant = all(json.loads(json.dumps(drafted.get(name))) == new.pins[name] for name in added)
    return rest if is_redundant else dict(new.pins)
