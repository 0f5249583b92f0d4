"""Respells a finished function in the ways that the conventions choose, none of which changes what it does."""

import re
from collections.abc import Container
from dataclasses import replace

from autoclaude.csharp.symbols import Method
from autoclaude.rust import tree as rs
from autoclaude.rust.variables import declared_in, transformed
from autoclaude.rust.walk import mentions, rebuild, walk
from autoclaude.translate.scope import Scope

_MUTABLE_PARAMETER = re.compile(r"(?<=[( ])mut (?!self\b)((?:r#)?\w+)(?=: )")


def respelled(cx: Scope, method: Method, node: rs.Node) -> rs.Node:
    chosen = cx.facts.choices.conventions
    if chosen.get("whole_floats") == "1.":
        node = _short_floats(node)
    if isinstance(node, rs.Function) and chosen.get("reassignments") == "let":
        numbers = {cx.name(each) for each in cx.outline.variables_of(method) if each.type.kind == "primitive"}
        node = transformed(node, lambda each: _shadowing(each, numbers) if isinstance(each, rs.Block) else each)
    if isinstance(node, rs.Function) and chosen.get("changed_parameters") == "let":
        node = _rebinding_parameters(node)
    return node


def _short_floats(node: rs.Node) -> rs.Node:
    """Before a dot, `1.` would be read as something else."""
    if isinstance(node, rs.Lit):
        return replace(node, text=node.text[:-1]) if re.fullmatch(r"[\d_]+\.0", node.text) else node
    if isinstance(node, rs.Range):
        return node
    changed = rebuild(node, _short_floats)
    if isinstance(node, rs.MethodCall) and isinstance(changed, rs.MethodCall) and isinstance(node.receiver, rs.Lit):
        return replace(changed, receiver=node.receiver)
    return changed


def _rebinding_parameters(function: rs.Function) -> rs.Function:
    preamble, newline, signature = function.header.rpartition("\n")
    names = _MUTABLE_PARAMETER.findall(signature)
    if function.body is None or not names:
        return function
    lets = [rs.Let(f"mut {name}", rs.Name(name)) for name in names]
    body = replace(function.body, statements=(*lets, *function.body.statements))
    return replace(function, header=preamble + newline + _MUTABLE_PARAMETER.sub(r"\1", signature), body=body)


def _shadowing(block: rs.Block, numbers: Container[str]) -> rs.Block:
    """A number that only this block's own statements change is declared again by each of them."""
    statements = list(block.statements)
    for at, let in enumerate(block.statements):
        if not (isinstance(let, rs.Let) and let.pattern.startswith("mut ") and let.value and let.type is None):
            continue
        name = let.pattern.removeprefix("mut ")
        rest = [*block.statements[at + 1 :], *filter(None, [block.tail])]
        if name not in numbers or isinstance(let.value, rs.Lit) or any(name in declared_in(each) for each in rest):
            continue
        changes = [node for each in rest for node in walk(each) if _changes(node, name)]
        steps = {n: each for n, each in enumerate(block.statements) if n > at and _is_step(each, name)}
        if steps and len(steps) == len(changes):
            statements[at] = replace(let, pattern=name)
            for number, step in steps.items():
                assert isinstance(step, rs.Assign)
                value = step.value if step.operator == "=" else rs.Binary(step.target, step.operator[:-1], step.value)
                statements[number] = rs.Let(name, value, source=step.source)
    return replace(block, statements=tuple(statements))


def _changes(node: rs.Node, name: str) -> bool:
    if isinstance(node, rs.Assign):
        return mentions(node.target, name)
    return isinstance(node, rs.Unary) and node.operator == "&mut" and mentions(node.operand, name)


def _is_step(node: rs.Node, name: str) -> bool:
    """It makes the new value from the old, which so keeps its type."""
    if not isinstance(node, rs.Assign) or node.target != rs.Name(name):
        return False
    return node.operator != "=" or mentions(node.value, name)
