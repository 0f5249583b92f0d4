"""What several of a person's signatures agree on, which new functions then do too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method
from autoclaude.translate.ported.parameters import Callee

_Answer = TypeVar("_Answer")
_SEVERAL = 3
_SHARE = 2 / 3


class Habits:
    def __init__(self, callees: Mapping[Method, Callee]) -> None:
        functions = {callee.item: method for method, callee in callees.items() if callee.item.declared.kind == "fn"}
        self.parameters = _agreed(
            (parameter.name, slot.name.lstrip("_"))
            for method in functions.values()
            for parameter, slot in callees[method].slots.items()
            if slot.name.lstrip("_").isidentifier() and method.kind != "setter"
        )
        """The Rust name for a C# parameter's, such as `ctx` for `context`."""
        self._hints = _agreed(
            (mark, item.declared.hints) for item, method in functions.items() for mark in _marks(method)
        )

    def attributes(self, method: Method) -> str:
        """Those that the port writes where the C# has this method's, a line each."""
        hints = (hint for mark in _marks(method) for hint in self._hints.get(mark, ()))
        return "".join(f"#[{hint}]\n" for hint in dict.fromkeys(hints))


def _marks(method: Method) -> list[str]:
    return [f"{name}{[fold(value) for value in values]}" for name, values in method.attributes]


def _agreed(votes: Iterable[tuple[str, _Answer]]) -> dict[str, _Answer]:
    counts: dict[str, Counter[_Answer]] = defaultdict(Counter)
    for subject, answer in votes:
        counts[subject][answer] += 1
    return {
        subject: answer
        for subject, answers in counts.items()
        for answer, count in answers.most_common(1)
        if count >= max(_SEVERAL, _SHARE * answers.total())
    }
