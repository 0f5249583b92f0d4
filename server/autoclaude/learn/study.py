"""Explains the difference between a draft and a person's Rust by the smallest patterns."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from autoclaude.errors import AutoClaudeError
from autoclaude.learn import diff, judging
from autoclaude.learn.arithmetic import against_arithmetic, calls_a_numeric_method
from autoclaude.learn.coercions import bare, last_name, peeled
from autoclaude.learn.diff import Change, is_gap, with_setup
from autoclaude.learn.findings import Finding
from autoclaude.learn.holes import Abstraction, abstraction, on_one_line, values_in
from autoclaude.learn.locating import locate
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.phrasing import Phrasing, mutable_variables, without_context
from autoclaude.learn.reading import Item
from autoclaude.learn.terms import Term, term_at
from autoclaude.learn.wording import head_of, heads_in, likeness
from autoclaude.patterns.conversions import spelled
from autoclaude.patterns.templates import csharp_type
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.variables import declared_in, free_variables
from autoclaude.rust.walk import walk
from autoclaude.syntax.parsing import Parsed
from autoclaude.translate.observing import Observation, Span

_KEEP_THE_TYPE = ("+", "-", "*", "/", "%")
_ANOTHER_MEMBER = "it names another member"


@dataclass
class Study:
    """One member's C#. The sources in a draft count from `start`."""

    parsed: Parsed
    start: int
    observe: Callable[[], Mapping[Span, Observation]]
    """It takes an analysis of the workspace, so it is called only once there is a change to explain."""
    surroundings: Surroundings = field(default_factory=Surroundings)
    is_drafted: Callable[[str], bool] = lambda name: False
    """Whether the translator gave some member of the workspace this name."""
    reasons: list[tuple[str, str]] = field(default_factory=list)
    """The C# of each change that gave no rule, and why."""
    renames: dict[str, str] = field(default_factory=dict)
    """What the person called the workspace's members where they are used, by their full names."""
    _made_mutable: set[str] = field(default_factory=set)

    @cached_property
    def _observations(self) -> Mapping[Span, Observation]:
        return self.observe()

    def findings(self, draft: Item, edited: Item) -> list[Finding]:
        self._made_mutable = mutable_variables(edited) - mutable_variables(draft)
        found = [finding for change in diff.changes(draft, edited) for finding in self._of_change(change)]
        return list({(each.csharp, each.rust, each.example_csharp): each for each in found}.values())

    def _of_change(self, change: Change) -> Iterator[Finding]:
        source, new = change.old.source, change.new
        if source is None or not isinstance(new, rs.Expr):
            return
        term = term_at(self.parsed, self.start + source.start, self.start + source.end, {})
        if term is None or not (is_gap(change.old) or term.node.type.endswith("_expression")):
            return
        term = replace(term, observations=self._observations)
        if not change.is_aligned:
            yield from self._of_parts([term], list(values_in(new)), must_be_alike=True)
        elif is_gap(change.old):
            code = _statements_for(term, change) or with_setup(new, change.before)
            yield from self._of_gap(term, code, csharp_type(change.stated_type))
        elif term.kind in ("library", "declared", "taught") and not term.is_variable:
            yield from self._of_correction(term, change.old, with_setup(new, change.before))
        elif term.is_arithmetic and calls_a_numeric_method(new):
            found = abstraction(term, new)
            yield from self._accepted(found, new, against_arithmetic(found, change.old))

    def _of_gap(self, term: Term, code: rs.Expr, hint: str = "") -> Iterator[Finding]:
        """The translator had no Rust for the term, and this is the person's. `hint` is its C# type, if that shows."""
        core = peeled(code)[0]
        if term.is_open:
            found = abstraction(term, without_context(term, code))
            yield from self._accepted(found, code, judging.against_any(found), hint)
            if judging.outside_variables(found):
                # Something that belongs to this place was added around it.
                inside = locate(term, list(values_in(code))[1:])
                yield from self._of_gap(term, inside) if inside and likeness(term, peeled(inside)[0]) >= 1 else ()
        elif isinstance(core, rs.Binary) and core.operator == term.operator and len(term.children) == 2:
            # Rust converts no number by itself, so an operand has the type of the result.
            wanted = term.seen.wanted if term.seen and core is code else None
            hint = spelled(wanted) if wanted and wanted.kind == "primitive" else hint
            for part, side in zip(term.children, (core.left, core.right), strict=True):
                yield from self._of_gap(part, side, hint if term.operator in _KEEP_THE_TYPE else "")
        else:
            yield from self._of_parts(term.children, list(values_in(code))[term.uses_a_member or bool(term.operator) :])

    def _of_parts(
        self, parts: list[Term], candidates: list[rs.Expr], *, must_be_alike: bool = False
    ) -> Iterator[Finding]:
        """The unknown code among them, wherever its Rust is."""
        for part in parts:
            found = locate(part, candidates, parts) if part.is_open else None
            if found is not None and (likeness(part, peeled(found)[0]) >= 1 or not must_be_alike):
                is_cast = part.node.parent is not None and part.node.parent.type == "cast_expression"
                yield from self._of_gap(part, found.operand if is_cast and isinstance(found, rs.Cast) else found)
            else:
                yield from self._of_parts(part.children, candidates, must_be_alike=must_be_alike or part.is_open)

    def _of_correction(self, term: Term, old: rs.Node, code: rs.Expr) -> Iterator[Finding]:
        found = abstraction(term, without_context(term, code))
        if term.kind == "declared" and term.seen and (name := _new_name(bare(old), bare(code))):
            if not self.is_drafted(name):
                self.renames[term.seen.callee] = name
            elif self.is_drafted(last_name(head_of(bare(old)))):
                self.reasons.append((on_one_line(term.text), _ANOTHER_MEMBER))
            return
        reason = self._against_other_member(term, old, code) if term.kind == "declared" else ""
        yield from self._accepted(
            found, code, reason or judging.against_correction(found, old) or judging.against_any(found)
        )

    def _against_other_member(self, term: Term, old: rs.Node, code: rs.Expr) -> str:
        """A use of the workspace's own member may be renamed, or give way to a library. Nothing else is general."""
        if term.node.type != "invocation_expression":
            return _ANOTHER_MEMBER
        calls_another = any(map(self.is_drafted, set(heads_in(code)) - set(heads_in(old))))
        return judging.LOGIC if calls_another and likeness(term, peeled(code)[0]) < 2 else ""

    def _accepted(self, found: Abstraction, written: rs.Expr, reason: str, hint: str = "") -> Iterator[Finding]:
        if not reason:
            try:
                yield Phrasing(self.surroundings, self._made_mutable).finding(found, written, hint)
            except AutoClaudeError:
                reason = "a pattern cannot express it"
        if reason:
            self.reasons.append((on_one_line(found.term.text), reason))
        for part, code in found.inner:
            yield from self._of_gap(part, code)


def _statements_for(term: Term, change: Change) -> rs.Expr | None:
    """All the statements that stand for one, unless one of them is plainly it. Added printing is not among them."""
    if not (change.beside and term.is_statement) or any(likeness(term, node) >= 1 for node in walk(change.new)):
        return None
    variables = term.variables.union(declared_in(rs.Block(change.beside)))
    steps = tuple(
        each
        for each in change.beside
        if each is change.new
        or isinstance(each, rs.Let)
        or (free_variables(each) & variables and not isinstance(each, rs.Macro))
    )
    return rs.Block(steps) if len(steps) > 1 else None


def _new_name(old: rs.Node, new: rs.Node) -> str:
    """The last name of what it calls or reads, if they differ in nothing else."""
    was, now = head_of(old), head_of(new)
    is_same_path = was.rpartition("::")[0] == now.rpartition("::")[0]
    if not (was and now and is_same_path) or was == now:
        return ""
    before, after = (re.sub(rf"\b{re.escape(was)}\b", lambda _: now, show(each)) for each in (old, new))
    return last_name(now) if before == after else ""
