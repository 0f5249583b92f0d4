"""Rewrites plainly lowered Rust into what a person would write, without knowing types or changing behaviour.

A rule takes a node whose children are tidy already, and returns its replacement or None.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from autoclaude.rust import tree as rs
from autoclaude.rust.tidy import blocks, branches, conditions, exits, format_macros, lets, loops, operators, unused
from autoclaude.rust.tidy.shapes import inherit
from autoclaude.rust.walk import rebuild

__all__ = ["tidy", "tidy_block"]

Root = TypeVar("Root", rs.Function, rs.Block)

_MAX_PASSES = 8
_RULES: Mapping[type, Sequence[Callable[[Any], rs.Node | None]]] = {
    rs.Function: (exits.in_function,),
    rs.Closure: (exits.in_closure, blocks.bare_closure_body, operators.forwarding_closure),
    rs.Block: (
        blocks.drop_unreachable,
        blocks.drop_idle,
        blocks.flatten,
        blocks.end_statement,
        lets.join_late_init,
        lets.return_directly,
        exits.in_prefixed_block,
        loops.unused_block_label,
    ),
    rs.Let: (blocks.bare_initializer,),
    rs.If: (branches.drop_empty_branch, branches.collapse, branches.of_bools),
    rs.Match: (branches.match_of_bools, branches.single_arm),
    rs.Matches: (conditions.variant_test,),
    rs.While: (exits.in_loop, loops.needless_label, loops.find_condition),
    rs.For: (exits.in_loop, loops.needless_label),
    rs.Unary: (conditions.negation, operators.dereferenced_borrow),
    rs.Binary: (conditions.against_bool, conditions.emptiness, conditions.range_test),
    rs.Assign: (operators.compound_assignment,),
    rs.Field: (operators.automatic_dereference,),
    rs.Index: (operators.automatic_dereference,),
    rs.MethodCall: (operators.automatic_dereference, operators.push_character),
    rs.Macro: (format_macros.inline_arguments, format_macros.line_ending, format_macros.useless_format),
}


def tidy(function: rs.Function) -> rs.Function:
    return _settle(function, unused.mark_unused)


def tidy_block(block: rs.Block) -> rs.Block:
    """For a fragment: its `return`s stay, and code that follows it may use its variables."""
    return _settle(block, unused.mark_unused_inside)


def _settle(root: Root, mark_unused: Callable[[Root], Root]) -> Root:
    """One rewrite makes room for another, above or below it."""
    for _ in range(_MAX_PASSES):
        result = _rewrite(mark_unused(root))
        assert isinstance(result, type(root))
        if result is root:
            break
        root = result
    return root


def _rewrite(node: rs.Node) -> rs.Node:
    # Most methods cannot be called in a constant.
    if isinstance(node, (rs.Name, rs.Lit, rs.Constant)) or (isinstance(node, rs.Block) and node.prefix == "const"):
        return node
    node = blocks.bare_operands(rebuild(node, _rewrite))
    kind = type(node)
    for rule in _RULES.get(kind, ()):
        if type(node) is kind and (result := rule(node)) is not None:
            node = inherit(result, node)
    return node
