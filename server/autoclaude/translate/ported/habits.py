"""What several of a person's signatures agree on, which new functions then do too."""

from collections.abc import Mapping

from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method
from autoclaude.translate.ported.naming import Naming
from autoclaude.translate.ported.parameters import Callee
from autoclaude.translate.ported.votes import agreed


class Habits:
    def __init__(self, callees: Mapping[Method, Callee]) -> None:
        functions = {callee.item: method for method, callee in callees.items() if callee.item.declared.kind == "fn"}
        self.parameters = agreed(
            (parameter.name, slot.name.lstrip("_"))
            for method in functions.values()
            for parameter, slot in callees[method].slots.items()
            if slot.name.lstrip("_").isidentifier() and method.kind != "setter"
        )
        """The Rust name for a C# parameter's, such as `ctx` for `context`."""
        self.naming = Naming({method: item.name for item, method in functions.items() if item.trait is None})
        self._hints = agreed(
            (mark, item.declared.hints) for item, method in functions.items() for mark in _marks(method)
        )
        self._visibilities = agreed(
            ((method.access, method.owner.access), item.declared.visibility)
            for item, method in functions.items()
            if item.trait is None
        )

    def visibility(self, method: Method) -> str | None:
        """What the port gives to methods of this access, in types of this access."""
        return self._visibilities.get((method.access, method.owner.access))

    def attributes(self, method: Method) -> str:
        """Those that the port writes where the C# has this method's, a line each."""
        hints = (hint for mark in _marks(method) for hint in self._hints.get(mark, ()))
        return "".join(f"#[{hint}]\n" for hint in dict.fromkeys(hints))


def _marks(method: Method) -> list[str]:
    """Its attributes, and its kind if it is a constructor or a getter that no trait declares."""
    has_kind = method.kind in ("constructor", "getter") and not method.virtual and not method.implements
    return [f"{name}{[fold(value) for value in values]}" for name, values in method.attributes] + [
        method.kind
    ] * has_kind
