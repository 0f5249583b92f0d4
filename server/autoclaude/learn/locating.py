"""Finds the Rust for C# of which the translator knows nothing, among what a person wrote."""

from collections.abc import Sequence

from autoclaude.learn.coercions import bare, peeled
from autoclaude.learn.terms import Term
from autoclaude.learn.wording import head_of, likeness
from autoclaude.rust import tree as rs
from autoclaude.rust.variables import free_variables
from autoclaude.rust.walk import walk


def locate(part: Term, candidates: Sequence[rs.Expr], siblings: Sequence[Term] = ()) -> rs.Expr | None:
    """What uses just its variables, and is named most like it. Without any likeness, it must be the only such."""
    # A logger or a client that the port does without need not be there.
    wanted = [
        each.variables for each in part.walk() if each.is_variable and each.type.kind not in ("unknown", "mapped")
    ]
    own = {bare(code) for each in part.walk() if each.is_literal for code in each.codes}
    foreign = {bare(code) for each in siblings if each.is_literal for code in each.codes} - own

    def fits(code: rs.Expr) -> bool:
        core, named = peeled(code)[0], free_variables(code)
        is_operation = bool(head_of(core)) or isinstance(core, rs.Binary)
        has_its_variables = named <= part.variables | {"self"} and all(named & each for each in wanted)
        return is_operation and has_its_variables and foreign.isdisjoint(walk(bare(code)))

    scores = [(likeness(part, peeled(code)[0]), code) for code in candidates if fits(code)]
    best = max((score for score, _ in scores), default=0)
    fitting = [code for score, code in scores if score == best and not _is_an_operand(part, code)]
    is_sure = len(set(fitting)) == 1 if best else len(fitting) == 1 and bool(wanted)
    return fitting[0] if is_sure else None


def _is_an_operand(part: Term, code: rs.Expr) -> bool:
    """`self.count` is an operation with the right variables, but stands for the argument."""
    core = bare(peeled(code)[0])
    return any(core == bare(each) for inner in part.walk() if inner is not part for each in inner.codes)
