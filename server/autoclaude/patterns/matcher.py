"""Matches a pattern against a subject."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Variable
from autoclaude.interpreter import record
from autoclaude.patterns.callees import type_arguments_of
from autoclaude.patterns.conversions import core_of, hole_value
from autoclaude.patterns.forms import Form, takes_type_arguments, words
from autoclaude.patterns.pattern import Fixed, Hole, Part, Pattern
from autoclaude.patterns.subjects import Subject


@record()
class _Capture:
    subject: Subject
    value: b.Expr

    def is_same_code(self, other: "_Capture") -> bool:
        mine, theirs = self.subject.syntax, other.subject.syntax
        if mine is None or theirs is None:
            return isinstance(self.value, b.This) and isinstance(other.value, b.This)
        parsed = self.subject.site.parsed
        return words(parsed, mine) == words(parsed, theirs) and not any(map(_may_act, b.walk(self.value)))


def _may_act(node: b.Node) -> bool:
    """A hole is evaluated once, so it cannot stand for two of these."""
    match node:
        case b.Call():
            return node.method.kind in ("method", "local", "setter")
        case b.LibraryCall():
            return bool(node.entry.effect or node.entry.mutates)
        case b.Unknown():
            return node.form in ("call", "new")
    return isinstance(node, b.Assign | b.Invoke | b.Await | b.New)


_Captures = Mapping[str, Sequence[_Capture]]


def match(pattern: Pattern, subject: Subject) -> dict[str, list[b.Expr]] | None:
    """What each hole takes, in the order of evaluation. A type argument is given as a `Default` of that type."""
    for captures in _Search().ways(pattern.root, subject):
        holes = {name: [each.value for each in taken] for name, taken in captures.items()}
        if _stand_alone(holes, subject.site.nodes):
            return dict(sorted(holes.items(), key=lambda hole: hole[1][0].end if hole[1] else math.inf))
    return None


def _stand_alone(holes: Mapping[str, Sequence[b.Expr]], replaced: Sequence[b.Node]) -> bool:
    """Whether they do without the temporaries and old values of the code that the lesson replaces."""
    inside = {each for values in holes.values() for value in values for each in b.walk(value)}
    lost: set[Variable] = set()
    for node in (each for root in replaced for each in b.walk(root) if each not in inside):
        if isinstance(node, b.Declare | b.IfPresent | b.OfType | b.Anything) and node.variable is not None:
            lost.add(node.variable)
    return not any(isinstance(each, b.Local) and each.variable in lost for each in inside)


class _Search:
    def __init__(self) -> None:
        self._known: dict[object, list[_Captures]] = {}

    def ways(self, root: Part, subject: Subject) -> Iterator[_Captures]:
        """One at a time, since the code as it is written usually matches, and its other forms need not be made."""
        return _hole(root, [subject], {}) if isinstance(root, Hole) else self._fixed(root, subject, {})

    def part(self, part: Part, subject: Subject, captures: _Captures) -> list[_Captures]:
        """Every way to match. The forms of a subject share their parts, and each is tried only once."""
        if isinstance(part, Hole):
            return list(_hole(part, [subject], captures))
        if subject.value is None:
            return _distinct(self._fixed(part, subject, captures))
        key = id(part), subject.value, subject.syntax, _places(captures)
        if key not in self._known:
            self._known[key] = _distinct(self._fixed(part, subject, captures))
        return self._known[key]

    def _fixed(self, part: Fixed, subject: Subject, captures: _Captures) -> Iterator[_Captures]:
        wanted = part.form
        if part.type_holes:
            if (typed := _with_types(part, subject, captures)) is None:
                return
            captures = typed
        for form in subject.forms():
            is_alike = (form.kind, form.label) == (wanted.kind, wanted.label)
            if not is_alike or not takes_type_arguments(wanted.type_arguments, form.type_arguments):
                continue
            if form.kind == "arguments":
                if (ordered := _by_parameter(part, form, subject)) is not None:
                    yield from self._list(*ordered, captures)
            elif form.kind in ("member", "new") and _names_the_type(wanted.parts[0], form.parts[0]):
                yield from self._list(wanted.parts[1:], form.parts[1:], captures)
            else:
                yield from self._list(wanted.parts, form.parts, captures)

    def _list(self, parts: Sequence[Part], subjects: Sequence[Subject], captures: _Captures) -> list[_Captures]:
        """A list has at most one `$$$` hole. It takes what the other parts leave."""
        spare = len(subjects) - len(parts)
        if spare < -1 or (spare != 0 and not any(map(_is_many, parts))):
            return []
        states = [captures]
        position = 0
        for part in parts:
            if isinstance(part, Hole) and part.many:
                taken = subjects[position : position + spare + 1]
                states = [found for state in states for found in _hole(part, taken, state)]
                position += len(taken)
            else:
                states = [found for state in states for found in self.part(part, subjects[position], state)]
                position += 1
        return states


def _is_many(part: Part) -> bool:
    return isinstance(part, Hole) and part.many


def _places(captures: _Captures) -> frozenset[object]:
    return frozenset(
        (name, *((each.value.start, each.value.end) for each in taken)) for name, taken in captures.items()
    )


def _distinct(states: Iterable[_Captures]) -> list[_Captures]:
    if len(states := list(states)) < 2:
        return states
    found: dict[object, _Captures] = {}
    for state in states:
        found.setdefault(_places(state), state)
    return list(found.values())


def _hole(hole: Hole, subjects: Sequence[Subject], captures: _Captures) -> Iterator[_Captures]:
    taken = []
    for subject in subjects:
        written = subject.expression()
        value = written and hole_value(subject.site.parsed, written, hole.type)
        if value is None:
            return
        taken.append(_Capture(subject, value))
    earlier = captures.get(hole.name)
    if earlier is None:
        yield {**captures, hole.name: taken}
    elif len(earlier) == len(taken) and all(map(_Capture.is_same_code, earlier, taken)):
        yield captures


def _with_types(part: Fixed, subject: Subject, captures: _Captures) -> _Captures | None:
    types = type_arguments_of(core_of(subject.site.parsed, subject.value)) if subject.value else ()
    taken = dict(captures)
    for at, name in part.type_holes:
        if at >= len(types):
            return None
        [earlier] = taken.setdefault(name, [_Capture(subject, b.Default(type=types[at]))])
        if earlier.value.type != types[at]:
            return None
    return taken


def _by_parameter(part: Fixed, form: Form[Subject], subject: Subject) -> tuple[list[Part], list[Subject]] | None:
    """Both lists of arguments in the parameters' order, if they fill the same parameters."""
    if not any(part.argument_names) and not any(subject.argument_names):
        return list(part.form.parts), list(form.parts)
    parameters = subject.parameters
    if parameters is None:
        return (list(part.form.parts), list(form.parts)) if part.argument_names == subject.argument_names else None
    if not {*part.argument_names, *subject.argument_names} <= {"", *parameters}:
        return None
    wanted = dict(zip(_positions(part.argument_names, parameters), part.form.parts, strict=True))
    given = dict(zip(_positions(subject.argument_names, parameters), form.parts, strict=True))
    has_many = any(map(_is_many, part.form.parts))
    if set(given) != set(range(len(given)) if has_many else wanted):
        return None
    return [wanted[at] for at in sorted(wanted)], [given[at] for at in sorted(given)]


def _positions(names: Sequence[str], parameters: Sequence[str]) -> list[int]:
    return [parameters.index(name) if name else position for position, name in enumerate(names)]


def _names_the_type(part: Part, subject: Subject) -> bool:
    """Either name may leave out namespaces, but the pattern cannot add to the full name of a declared type."""
    wanted, actual = _dotted(part), subject.type_path()
    shared = min(len(wanted), len(actual))
    if shared == 0 or wanted[-shared:] != actual[-shared:]:
        return False
    extra = wanted[:-shared]
    if not extra or (subject.path and not subject.is_path_complete and extra[0][0].isupper()):
        return True
    return extra[0] == "System" and not subject.is_path_complete


def _dotted(part: Part) -> tuple[str, ...]:
    if isinstance(part, Hole) or part.form.type_arguments:
        return ()
    if part.form.kind == "member" and (prefix := _dotted(part.form.parts[0])):
        return (*prefix, part.form.label)
    return (part.form.label,) if part.form.kind == "name" else ()
