"""Recognises `for` loops that count through a range."""

from dataclasses import dataclass

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.symbols import Variable


@dataclass(frozen=True)
class Count:
    variable: Variable
    first: b.Expr
    limit: b.Expr
    inclusive: bool
    descending: bool
    stride: int
    step: b.Assign


def counted_loop(loop: b.Loop, outline: Outline) -> Count | None:
    """The caller must still check that the limit stays the same, since C# reads it before every turn."""
    match loop.setup, loop.condition, loop.steps:
        case (
            [b.Declare(variable, b.Expr() as first)],
            b.Binary(b.Local(tested), "<" | "<=" | ">" | ">=" as comparison, limit),
            [b.Evaluate(b.Assign(b.Local(stepped), b.Binary(b.Current(), "+" | "-" as sign, amount)) as step)],
        ) if variable is tested is stepped and variable.type.is_integer:
            stride, descending = fold(amount), sign == "-"
            if not isinstance(stride, int) or stride < 1 or descending != (comparison[0] == ">"):
                return None
            if outline.assigned[variable] != [step] or any(outline.variable(n) is variable for n in b.walk(limit)):
                return None
            return Count(variable, first, limit, "=" in comparison, descending, stride, step)
    return None
