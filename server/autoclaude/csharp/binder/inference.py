"""Infers the type arguments of a generic call."""

from __future__ import annotations

from dataclasses import replace

from autoclaude.csharp.binder import aggregates, relations
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.pending import Function
from autoclaude.csharp.binder.shapes import is_comparison, is_sequence, is_vague, mentions, same_constructor
from autoclaude.csharp.bound import Expr, Spread
from autoclaude.csharp.types import UNKNOWN, VOID, Type


def infer(cx: Context, variables: tuple[str, ...], pairs: list[tuple[Expr, Type]]) -> dict[str, Type] | None:
    """Each pair is an argument and its parameter's type."""
    state = _Inference(cx, variables)
    for argument, wanted in pairs:
        state.learn(argument, wanted)
    while state.waiting:
        if not state.advance():
            return None
    return state.fixed if all(state.fix(name) for name in variables) else None


class _Inference:
    def __init__(self, cx: Context, variables: tuple[str, ...]) -> None:
        self.cx = cx
        self.exact: dict[str, list[Type]] = {name: [] for name in variables}
        self.lower: dict[str, list[Type]] = {name: [] for name in variables}
        self.upper: dict[str, list[Type]] = {name: [] for name in variables}
        self.fixed: dict[str, Type] = {}
        self.waiting: list[tuple[Function, Type]] = []

    def learn(self, argument: Expr, wanted: Type) -> None:
        if not mentions(wanted, self.exact):
            return
        if isinstance(argument, Function) and wanted.kind == "delegate":
            for given, parameter in zip(argument.given_parameters() or (), wanted.arguments[:-1], strict=False):
                self._bound(given, parameter, self.exact)
            self.waiting.append((argument, wanted))
        elif isinstance(argument, aggregates.TupleLiteral) and wanted.kind == "tuple":
            for item, each in zip(argument.items, wanted.arguments, strict=False):
                self.learn(item, each)
        elif isinstance(argument, aggregates.CollectionLiteral):
            element = self.cx.library.element(wanted)
            for item in argument.items if element else ():
                is_spread = isinstance(item, Spread)
                self.learn(Expr(type=item.type) if is_spread else item, element or UNKNOWN)
        elif relations.has_type(argument) and argument.type != VOID:
            self._bound(argument.type, wanted, self.lower)

    def advance(self) -> bool:
        """Uses a function whose parameters are known, or else fixes what one waits for."""
        unfixed = self.exact.keys() - self.fixed.keys()
        for function, wanted in self.waiting:
            if not any(mentions(each, unfixed) for each in wanted.arguments[:-1]):
                self.waiting.remove((function, wanted))
                return self._learn_result(function, wanted)
        needed = [
            n
            for n in self.exact
            if n in unfixed and any(mentions(e, {n}) for _, w in self.waiting for e in w.arguments[:-1])
        ]
        independent = [n for n in needed if not any(mentions(wanted.arguments[-1], {n}) for _, wanted in self.waiting)]
        return any(self.fix(name) for name in (*independent, *needed))

    def _learn_result(self, function: Function, wanted: Type) -> bool:
        if not function.takes(len(wanted.arguments) - 1):
            return False
        result = wanted.arguments[-1]
        if mentions(result, self.exact):
            given = function.result_for(tuple(each.substitute(self.fixed) for each in wanted.arguments[:-1]))
            if given and given != VOID:
                self._bound(given, result, self.lower)
        return True

    def fix(self, name: str) -> bool:
        if name in self.fixed:
            return True
        exact = [each for each in self.exact[name] if not is_vague(each)]
        bounds = exact[:1] or self.lower[name] or self.exact[name] or self.upper[name][:1]
        found = relations.common_type(self.cx, bounds)
        if found:
            self.fixed[name] = found
        return found is not None

    def _bound(self, given: Type, wanted: Type, bounds: dict[str, list[Type]]) -> None:
        if wanted.kind == "parameter":
            if wanted.name in bounds:
                bounds[wanted.name].append(replace(given, annotated=False) if wanted.annotated else given)
            return
        if given == UNKNOWN:
            for each in wanted.arguments:
                self._bound(given, each, self.lower)
            return
        element = self.cx.library.element(wanted)
        if (
            element
            and given.name != wanted.name
            and (is_sequence(wanted) or wanted.written or self.cx.library.is_view(wanted))
        ):
            if actual := relations.element_of(self.cx, given):
                self._bound(actual, element, bounds)
            return
        for view in relations.supertypes(self.cx, given):
            if (
                view.name == "IComparer" and is_comparison(wanted)
            ) or view.name == wanted.written == "IEqualityComparer":
                self._bound(view.arguments[0], wanted.arguments[0], self.upper)
            elif same_constructor(view, wanted):
                self._descend(view, wanted, bounds)
                return

    def _descend(self, given: Type, wanted: Type, bounds: dict[str, list[Type]]) -> None:
        varies = wanted.kind in ("array", "tuple", "nullable", "delegate") or is_sequence(wanted)
        for index, (actual, each) in enumerate(zip(given.arguments, wanted.arguments, strict=True)):
            is_input = wanted.kind == "delegate" and index < len(wanted.arguments) - 1
            self._bound(actual, each, self.upper if is_input else bounds if varies else self.exact)
