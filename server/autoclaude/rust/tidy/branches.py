"""`if` and `match` that say less than their length suggests."""

from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.tidy.bindings import bound_names
from autoclaude.rust.tidy.conditions import fits, negate
from autoclaude.rust.tidy.shapes import FALSE, TRUE, as_block, binds, is_empty, is_inert, may_hold_guard, sole


def drop_empty_branch(node: rs.If) -> rs.Node | None:
    if is_empty(node.otherwise):
        return replace(node, otherwise=None)
    if node.otherwise is not None and is_empty(node.then) and not binds(node.condition):
        opposite = negate(node.condition)
        if not (isinstance(opposite, rs.Unary) and isinstance(opposite.operand, rs.Binary)):
            return rs.If(opposite, node.otherwise)
    return None


def collapse(node: rs.If) -> rs.Node | None:
    match node.otherwise, sole(node.then):
        case None, rs.If(condition, then, None):
            return rs.If(rs.Binary(node.condition, "&&", condition), then)
    return None


def of_bools(node: rs.If) -> rs.Node | None:
    """Its branches differ only in `true` and `false`."""
    if node.otherwise is None:
        return None
    match sole(node.then), sole(node.otherwise):
        case rs.Lit() as then, rs.Lit() as otherwise if node.then.tail and node.otherwise.tail:
            return _choice(node.condition, then, otherwise)
        case rs.Jump("return", rs.Lit() as then), rs.Jump("return", rs.Lit() as otherwise):
            value = _choice(node.condition, then, otherwise)
            return value and rs.Jump("return", value)
        case rs.Assign(target, then, "="), rs.Assign(other, otherwise, "=") if target == other and is_inert(target):
            value = _choice(node.condition, then, otherwise)
            return value and rs.Assign(target, value)
    return None


def _choice(condition: rs.Expr, then: rs.Expr, otherwise: rs.Expr) -> rs.Expr | None:
    if (then, otherwise) not in ((TRUE, FALSE), (FALSE, TRUE)):
        return None
    if isinstance(condition, rs.Matches):
        condition = fits(condition.value, condition.pattern)
    elif binds(condition):
        return None
    value = condition if then == TRUE else negate(condition)
    # A condition drops its temporaries at once, and so does a block.
    return rs.Block((), value) if may_hold_guard(value) else value


def _value(body: rs.Expr) -> rs.Node | None:
    return sole(body) if not isinstance(body, rs.Block) or body.tail else None


def match_of_bools(node: rs.Match) -> rs.Node | None:
    if len(node.arms) < 2:
        return None
    *tests, last = node.arms
    fallback = _value(last.body)
    if fallback not in (TRUE, FALSE) or last.guard is not None:
        return None
    if any(_value(arm.body) != (FALSE if fallback == TRUE else TRUE) for arm in tests):
        return None
    if len(tests) > 1 and any(arm.guard or bound_names(arm.pattern) for arm in tests):
        return None
    pattern = " | ".join(arm.pattern for arm in tests)
    test = fits(node.subject, f"{pattern} if {show(tests[0].guard)}" if tests[0].guard else pattern)
    return negate(test) if fallback == TRUE else test


def single_arm(node: rs.Match) -> rs.Node | None:
    match node.arms:
        case (rs.Arm(pattern, None, body), rs.Arm("_" | "None" | "true" | "false", None, rest)) if is_empty(rest):
            pass
        case (rs.Arm("None", None, rest), rs.Arm(pattern, None, body)) if is_empty(rest) and pattern.startswith(
            "Some("
        ):
            pass
        case _:
            return None
    condition = rs.Matches(pattern, node.subject) if bound_names(pattern) else fits(node.subject, pattern)
    return rs.If(condition, as_block(body))
