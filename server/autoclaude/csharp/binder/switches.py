"""The `switch` statement, and the jumps between its sections."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from tree_sitter import Node

from autoclaude.csharp.binder import expressions, flow, matching, remarks
from autoclaude.csharp.binder.building import assign, at, gap, read
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of, operands_of, part
from autoclaude.csharp.bound import (
    Anything,
    Block,
    Case,
    Compare,
    Declare,
    Evaluate,
    Local,
    Section,
    Statement,
    Switch,
    walk,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.types import VOID, Type


@dataclass
class _Written:
    """The grammar gives each label a section of its own; this is all those that share their statements."""

    labels: list[Node]
    statements: list[Node]

    @property
    def is_default(self) -> bool:
        return any(label.children[0].type == "default" for label in self.labels)


def switch(cx: Context, node: Node) -> list[Statement]:
    subject, body = expressions.value(cx, part(node, "value")), part(node, "body")
    cx = cx.nested()
    written = list(_sections(body))
    sections = []
    start = body.start_byte
    for each in written:
        inner = cx.nested()
        cases = [_case(inner, label, subject.type) for label in each.labels]
        made = flow.statements(replace(inner, jump=partial(_jump, cx, written, subject.type, [each])), each.statements)
        # A variable belongs to the whole switch.
        cx.names.update(
            {
                one.variable.name: one.variable
                for one in made
                if isinstance(one, Declare) and one.variable.kind == "local"
            }
        )
        end = min(remarks.line_end(cx.scope.parsed, each.labels[-1].end_byte), body.end_byte)
        following = each.labels[-1].next_named_sibling
        end = min(end, following.start_byte) if following else body.end_byte
        section = Section(
            cases, Block(made, start=start, end=end), start=each.labels[0].start_byte, end=each.labels[-1].end_byte
        )
        sections.append((each.is_default, section))
        start = end
    whole = Switch(subject, _default_last(sections))
    shared = list(_take_shared_variables(whole))
    return [Block([*shared, whole])] if shared else [whole]


def _take_shared_variables(whole: Switch) -> Iterator[Statement]:
    """Those that one section declares and another uses are declared ahead of them all."""
    used = {each: {node.variable for node in walk(each) if isinstance(node, Local)} for each in whole.sections}
    for section in whole.sections:
        others = set().union(*(variables for each, variables in used.items() if each is not section))
        for step in [each for each in section.body.statements if isinstance(each, Declare) and each.variable in others]:
            place = section.body.statements.index(step)
            stores = [at(step, assign(read(step.variable), step.value))] if step.value else []
            section.body.statements[place : place + 1] = stores
            yield Declare(step.variable, None)


def _default_last(sections: list[tuple[bool, Section]]) -> list[Section]:
    return [section for _, section in sorted(sections, key=lambda pair: pair[0])]


def _sections(body: Node) -> Iterator[_Written]:
    labels: list[Node] = []
    for section in body.named_children:
        labels.append(section)
        colon = children_of(section, ":")[0]
        if listed := [each for each in section.named_children if each.start_byte >= colon.end_byte]:
            yield _Written(labels, listed)
            labels = []
    if labels:
        yield _Written(labels, [])


def _case(cx: Context, label: Node, subject: Type) -> Case:
    if label.children[0].type == "default":
        return at(label.children[0], Case(Anything()))
    return matching.case(cx, label.children[1], child_of(label, "when_clause"), subject)


def _jump(cx: Context, written: list[_Written], subject: Type, path: list[_Written], node: Node) -> list[Statement]:
    wanted = fold(expressions.typed(cx, operands_of(node)[0], subject.unwrapped)) if child_of(node, "case") else None

    def is_target(section: _Written) -> bool:
        if child_of(node, "default"):
            return section.is_default
        cases = [_case(cx.nested(), label, subject) for label in section.labels]
        compared = [each.pattern for each in cases if isinstance(each.pattern, Compare) and not each.guard]
        return wanted is not None and any(each.operator == "==" and fold(each.value) == wanted for each in compared)

    target = next(filter(is_target, written), None)
    if target is None or any(target is each for each in path):
        return [Evaluate(gap("goto case", type=VOID))]
    inner = replace(cx.nested(), jump=partial(_jump, cx, written, subject, [*path, target]))
    return flow.statements(inner, target.statements)
