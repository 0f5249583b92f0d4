"""Explains the difference between a draft and a person's Rust by the smallest patterns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from autoclaude.csharp.types import UNKNOWN
from autoclaude.errors import AutoClaudeError
from autoclaude.learn import diff, judging
from autoclaude.learn.coercions import bare, label_of, last_name, operand_of, peeled
from autoclaude.learn.diff import Change, is_gap, with_setup
from autoclaude.learn.findings import Finding
from autoclaude.learn.holes import Abstraction, abstraction, locate, on_one_line, values_in
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.reading import Item, declared_in, free_variables, parameters
from autoclaude.learn.terms import Term, term_at
from autoclaude.learn.wording import head_of, heads_in, likeness
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.conversions import spelled
from autoclaude.patterns.templates import COUNTS, changed_holes
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import print_fragment, show
from autoclaude.rust.walk import walk
from autoclaude.syntax.parsing import Parsed
from autoclaude.translate.observing import Observation, Span
from autoclaude.translate.rust_types import PRIMITIVES

_FOR_THE_PLACE = ("&", "&mut", "as_str", "as_slice", "as_ref", "into", "as usize")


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
    renames: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By a member's full name: what the draft called it here, and what the person did."""
    _made_mutable: set[str] = field(default_factory=set)

    @cached_property
    def _observations(self) -> Mapping[Span, Observation]:
        return self.observe()

    def findings(self, draft: Item, edited: Item) -> list[Finding]:
        self._made_mutable = _mutable(edited) - _mutable(draft)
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
            yield from self._of_parts([term], new, must_be_alike=True)
        elif is_gap(change.old):
            yield from self.of_gap(term, _statements_for(term, change) or with_setup(new, change.before))
        elif term.kind in ("library", "declared", "taught") and not term.is_variable:
            yield from self._of_correction(term, change.old, with_setup(new, change.before))

    def of_gap(self, term: Term, code: rs.Expr) -> Iterator[Finding]:
        """The translator had no Rust for the term, and this is the person's."""
        if term.is_open:
            found = abstraction(term, _without_context(term, code))
            reason = judging.against_any(found)
            yield from self._accepted(found, reason)
            if "uses" in reason:
                # Something that belongs to this place was added around it.
                yield from self._of_parts([term], code, must_be_alike=True, inside=True)
            return
        core = peeled(code)[0]
        is_same_operation = (
            isinstance(core, rs.Binary) and core.operator == term.node.children[1:2][0].type
            if term.node.type == "binary_expression"
            else False
        )
        if isinstance(core, rs.Binary) and is_same_operation and len(term.children) == 2:
            for part, side in zip(term.children, (core.left, core.right), strict=True):
                yield from self.of_gap(part, side)
        else:
            yield from self._of_parts(term.children, code)

    def _of_parts(
        self, parts: list[Term], code: rs.Expr, *, must_be_alike: bool = False, inside: bool = False
    ) -> Iterator[Finding]:
        """The unknown code among them, wherever its Rust is."""
        candidates = list(values_in(code))[inside:]
        for part in parts:
            found = locate(part, candidates) if part.is_open else None
            if found is not None and (likeness(part, peeled(found)[0]) >= 1 or not must_be_alike):
                yield from self.of_gap(part, _without_cast(part, found))
            elif not inside:
                yield from self._of_parts(part.children, code, must_be_alike=must_be_alike or part.is_open)

    def _of_correction(self, term: Term, old: rs.Node, code: rs.Expr) -> Iterator[Finding]:
        found = abstraction(term, _without_context(term, code))
        reason = judging.against_correction(found, old) or judging.against_any(found)
        if term.seen and term.seen.number == "usize" and not isinstance(code, rs.Cast) and head_of(code) not in COUNTS:
            # It stands where a `usize` stood, and a lesson gives the C# type.
            found.template = rs.Cast(found.template, PRIMITIVES[term.type.name])
        if term.kind == "declared":
            was, now = head_of(bare(old)), head_of(bare(code))
            if term.node.type != "invocation_expression" or _is_renamed(bare(old), bare(code)):
                if (
                    term.seen
                    and was
                    and now
                    and _is_renamed(bare(old), bare(code))
                    and not self.is_drafted(last_name(now))
                ):
                    self.renames[term.seen.callee] = last_name(was), last_name(now)
                reason = "it names another member"
            elif (
                any(map(self.is_drafted, set(heads_in(code)) - set(heads_in(old))))
                and likeness(term, peeled(code)[0]) < 2
            ):
                reason = judging.LOGIC
        yield from self._accepted(found, reason)

    def _accepted(self, found: Abstraction, reason: str) -> Iterator[Finding]:
        if not reason:
            try:
                yield self._finding(found)
            except AutoClaudeError:
                reason = "a pattern cannot express it"
        if reason:
            self.reasons.append((on_one_line(found.term.text), reason))
        for part, code in found.inner:
            yield from self.of_gap(part, code)

    def _finding(self, found: Abstraction) -> Finding:
        term, template = found.term, found.rust
        is_statement = term.node.parent is not None and term.node.parent.type == "expression_statement"
        rust = self.surroundings.qualified(text_of(template), declared_in(template))
        # Rust that was written for its effect may have another value, or none.
        csharp = found.csharp + (";" if is_statement and _has_no_value(found) else "")
        checked_pattern(csharp, rust)
        changes = {
            found.names[key]
            for part, key in found.holes.items()
            if part.variables & self._made_mutable or (part is term and "self" in self._made_mutable)
        }
        receivers = {
            node.receiver.name
            for node in walk(template)
            if isinstance(node, rs.MethodCall) and isinstance(node.receiver, rs.Hole)
        }
        needs_traits = any(isinstance(node, rs.MethodCall | rs.Macro | rs.Call) for node in walk(template))
        signature = {
            "result": "" if is_statement else _result_type(term, found.example),
            "verbatim": self.surroundings.written_in_full(text_of(template)),
            "imports": list(self.surroundings.traits) if needs_traits else [],
            "changes": sorted((changes & receivers) - changed_holes(rust)),
        }
        return Finding(
            "pattern",
            csharp,
            rust,
            on_one_line(term.text),
            text_of(found.example),
            found.fillings,
            {key: value for key, value in signature.items() if value},
            term.seen.lesson if term.seen else "",
        )


def text_of(code: rs.Expr) -> str:
    return (
        print_fragment(code.statements, code.tail).text
        if isinstance(code, rs.Block) and not code.prefix
        else show(code)
    )


def _statements_for(term: Term, change: Change) -> rs.Expr | None:
    """All the statements that stand for one, unless one of them is plainly it."""
    if not change.beside or any(likeness(term, node) >= 1 for node in walk(change.new)):
        return None
    is_effect = term.node.parent is not None and term.node.parent.type == "expression_statement"
    declared = set(declared_in(rs.Block(change.beside)))
    steps = [
        each for each in change.beside if isinstance(each, rs.Let) or free_variables(each) & (term.variables | declared)
    ]
    steps = [each for each in steps if each is change.new or not isinstance(each, rs.Macro)]
    return rs.Block(tuple(steps)) if is_effect and len(steps) > 1 else None


def _has_no_value(found: Abstraction) -> bool:
    term, code = found.term, found.example
    if term.type.kind == "void":
        return False
    is_control = isinstance(code, rs.If | rs.For | rs.While | rs.Assign) or (
        isinstance(code, rs.Block) and code.tail is None
    )
    return (
        is_control
        or not term.is_open
        or term.node.type == "assignment_expression"
        or (term.receiver is not None and likeness(term, code) < 1)
    )


def _without_context(term: Term, code: rs.Expr) -> rs.Expr:
    """Without what fits the value to this one place."""
    match code:
        case rs.Call(rs.Name("Some" | "Ok" | "Box::new" | "Rc::new"), (inner,)) if (
            term.node.type != "object_creation_expression" or head_of(code) in ("Some", "Ok")
        ):
            return _without_context(term, inner)
        case _ if (
            (operand := operand_of(code)) is not None
            and label_of(code) in (*_FOR_THE_PLACE, "")
            and not isinstance(peeled(code)[0], rs.Index)
        ):
            return _without_context(term, operand)
    return code


def _without_cast(term: Term, code: rs.Expr) -> rs.Expr:
    """Without the one that stands for a cast in the C#."""
    is_cast = term.node.parent is not None and term.node.parent.type == "cast_expression"
    return code.operand if is_cast and isinstance(code, rs.Cast) else code


def _result_type(term: Term, code: rs.Expr) -> str:
    """What the place wanted, where the C# gives the call no type of its own."""
    seen = term.seen
    if seen is None or not term.is_open or term.node.type.endswith("creation_expression"):
        return ""
    type_ = seen.wanted if seen.type == UNKNOWN else seen.type
    if type_.kind == "object" or seen.is_printed or (seen.text and seen.type == UNKNOWN):
        return ""
    return spelled(type_.unwrapped)


def _is_renamed(old: rs.Node, new: rs.Node) -> bool:
    """They differ in nothing but the last name of what they call or read."""
    was, now = head_of(old), head_of(new)
    return (
        bool(was and now)
        and was.rpartition("::")[0] == now.rpartition("::")[0]
        and show(old).replace(was, now) == show(new).replace(was, now)
    )


def _mutable(item: Item) -> set[str]:
    lets = [node.pattern for node in walk(item.body) if isinstance(node, rs.Let)]
    written = [
        *lets,
        *(f"mut {name}" if "mut" in rust.replace("&", " ").split() else name for name, rust in parameters(item.header)),
    ]
    return {each.split()[-1].lstrip("_") for each in written if each.startswith("mut ")}
