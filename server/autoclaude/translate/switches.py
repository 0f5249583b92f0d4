"""Switch statements and expressions: a `match` where Rust's patterns reach, and otherwise a chain of `if`s."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.reachability import breaks, never_completes
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    branching,
    build,
    conditions,
    enums,
    errors,
    expressions,
    matching,
    ordering,
    statements,
)
from autoclaude.translate.scope import Breakable, Scope
from autoclaude.translate.values import Value, behind

Branch = Callable[[b.Expr], rs.Expr]
_BINDING = re.compile(r"\((mut )?\w+\)$")


@dataclass
class _Choice:
    tests: list[rs.Expr]
    body: rs.Expr


def switch_value(cx: Scope, node: b.SwitchValue) -> Value:
    shape = cx.shape(node)
    if (
        shape.type.kind == "string"
        and not shape.optional
        and all(branching.is_lendable_text(arm.value) for arm in node.arms)
    ):
        return behind(choose(cx, node, partial(branching.lent_text, cx)), shape, unsized=True)
    return branching.chosen(branching.owned_choice(cx, node, shape), shape)


def choose(cx: Scope, node: b.SwitchValue, make: Branch) -> rs.Expr:
    arms = [([arm.case], partial(cx.nested, partial(make, arm.value))) for arm in node.arms]
    return _select(cx, node, arms, lambda: errors.unmatched(cx, node))


def switch(cx: Scope, node: b.Switch) -> rs.Expr:
    bodies = [_without_last_break(section.body) for section in node.sections]
    label = cx.label("switch") if any(map(breaks, bodies)) else ""
    with cx.inside(Breakable(label, is_loop=False)):
        arms = [
            (section.cases, partial(statements.block, cx, body))
            for section, body in zip(node.sections, bodies, strict=True)
        ]
        code = _select(cx, node, arms, rs.Block)
    return rs.Block((code,), None, f"{label}:") if label else code


def _without_last_break(body: b.Block) -> b.Block:
    steps = list(body.statements)
    last = max((at for at, step in enumerate(steps) if not isinstance(step, b.Comment)), default=None)
    match steps[last] if last is not None else None:
        case b.Break("") if last is not None:
            del steps[last]
        case b.Block() as inner if last is not None:
            steps[last] = _without_last_break(inner)
        case b.If(condition, then, otherwise) as choice if last is not None and otherwise and never_completes(choice):
            steps[last] = b.If(
                condition, _without_last_break(then), _without_last_break(otherwise), start=choice.start, end=choice.end
            )
    return b.Block(steps, start=body.start, end=body.end)


def _subject(cx: Scope, node: b.Switch | b.SwitchValue, patterns: list[b.Pattern]) -> Value:
    subject = node.subject
    if isinstance(subject, b.TupleOf) and all(
        isinstance(p, b.TuplePattern | b.Anything | b.Combined) for p in patterns
    ):
        items = tuple(matching.subject(cx, item, [*patterns, *patterns], [node]) for item in subject.items)
        if not any(isinstance(p, b.Anything) and p.variable for p in patterns):
            return Value(rs.Tuple(tuple(item.code for item in items)), cx.shape(subject), items=items)
    if not any(declared_by(part) for pattern in patterns for part in b.walk(pattern)):
        since = len(cx.guards)
        value = expressions.lower(cx, subject)
        plain = len(cx.guards) == since and value.shape.type.kind != "tuple"
        is_unread = isinstance(next(iter(patterns), b.Anything(None)), b.Anything) and ordering.has_effects(cx, subject)
        if plain and not is_unread and all(matching.native(cx, pattern, value) for pattern in patterns):
            return value
        del cx.guards[since:]
        return expressions.settled(cx, value, ordering.hint_of(subject))
    return matching.subject(cx, subject, [*patterns, *patterns], [node])


def _select(
    cx: Scope,
    node: b.Switch | b.SwitchValue,
    arms: Sequence[tuple[list[b.Case], Callable[[], rs.Expr]]],
    unmatched: Callable[[], rs.Expr],
) -> rs.Expr:
    value = _subject(cx, node, [case.pattern for cases, _ in arms for case in cases])
    scrutinee = matching.operand(cx, value)
    choices: list[_Choice] = []
    for cases, make in arms:
        spelled = [matching.native(cx, case.pattern, value) if case.guard is None else None for case in cases]
        if None not in spelled:
            pattern = " | ".join(filter(None, spelled))
            choices.append(_Choice([] if "_" in spelled else [rs.Matches(pattern, scrutinee)], make()))
            continue
        if len(cases) > 1 and not any(_binds(cx, case) for case in cases):
            either = build.joined(
                "||", (conditions.as_bool(_tests(cx, case, value, scrutinee, node)) for case in cases)
            )
            choices.append(_Choice([either], make()))
            continue
        for case in cases:
            with conditions.restoring(cx):
                choices.append(_Choice(_tests(cx, case, value, scrutinee, node), make()))
    total = next((at for at, choice in enumerate(choices) if _always(choice)), None)
    choices = choices if total is None else choices[: total + 1]
    heads = [choice.tests[0] for choice in choices if choice.tests and isinstance(choice.tests[0], rs.Matches)]
    common = heads[0].value if heads else None
    matches_again = any(isinstance(test, rs.Matches) for choice in choices for test in choice.tests[1:])
    if common is not None and all(head.value == common for head in heads) and not matches_again:
        return _as_match(cx, value, common, choices, unmatched)
    return _as_chain(choices, unmatched)


def _binds(cx: Scope, case: b.Case) -> bool:
    return any(v.kind != "temporary" and cx.outline.uses[v] for v in filter(None, map(declared_by, b.walk(case))))


def _always(choice: _Choice) -> bool:
    return all(isinstance(test, rs.Matches) and matching.is_irrefutable(test.pattern) for test in choice.tests)


def _tests(cx: Scope, case: b.Case, value: Value, scrutinee: rs.Expr, whole: b.Node) -> list[rs.Expr]:
    with cx.apart() as prelude:
        spelled = matching.native(cx, case.pattern, value)
        if spelled is None:
            tests = matching.test(cx, case.pattern, value)
        else:
            tests = [] if spelled == "_" else [rs.Matches(spelled, scrutinee)]
    tests = conditions.with_prelude(prelude, list(tests))
    if case.guard is not None:
        with cx.apart() as prelude:
            guard = conditions.chain(cx, case.guard, [cx.outline.parents.get(case, whole)])
        tests += conditions.with_prelude(prelude, guard)
    return tests


def _as_match(
    cx: Scope, value: Value, scrutinee: rs.Expr, choices: list[_Choice], unmatched: Callable[[], rs.Expr]
) -> rs.Expr:
    arms = []
    for choice in choices:
        head = choice.tests[0] if choice.tests and isinstance(choice.tests[0], rs.Matches) else None
        guards = choice.tests[1:] if head else choice.tests
        arms.append(rs.Arm(head.pattern if head else "_", build.joined("&&", guards) if guards else None, choice.body))
    sure = [arm for arm in arms if arm.guard is None and arm.pattern != "_"]
    covered = _covers(cx, value, {_BINDING.sub("", part) for arm in sure for part in arm.pattern.split(" | ")})
    has_default = bool(choices) and _always(choices[-1])
    if covered and has_default and arms[-1].pattern == "_":
        arms.pop()
    elif not covered and not has_default:
        arms.append(rs.Arm("_", None, unmatched()))
    return rs.Match(scrutinee, tuple(arms))


def _covers(cx: Scope, value: Value, patterns: set[str]) -> bool:
    symbol = value.shape.type.symbol
    if value.optional:
        return {"Some", "None"} <= patterns and not any(pattern.startswith("Some(") for pattern in patterns)
    if symbol is not None and cx.types.style(value.shape) == "enum":
        return len(patterns) == len(cx.hierarchy.descendants[symbol])
    if value.shape.type.is_enum and not enums.is_flags(cx, value.shape):
        return len(patterns) == len(enums.numbers(value.shape))
    return patterns == {"true", "false"}


def _as_chain(choices: list[_Choice], unmatched: Callable[[], rs.Expr]) -> rs.Expr:
    if choices and _always(choices[-1]):
        *choices, last = choices
        lets = [rs.Let(test.pattern, test.value) for test in last.tests if isinstance(test, rs.Matches)]
        code = build.after(lets, last.body)
    else:
        code = unmatched()
    for choice in reversed(choices):
        code = build.choice(build.joined("&&", choice.tests), choice.body, code)
    return code
