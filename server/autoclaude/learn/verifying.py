"""Replays the lessons' examples through the matcher, as a regression suite."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from autoclaude.catalogue.lessons import SNIPPET, opaque
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.coercions import bare
from autoclaude.learn.generalising import is_plain_literal, replay_of
from autoclaude.learn.reading import read_code
from autoclaude.memory.patterns import Pattern
from autoclaude.memory.provenance import Example
from autoclaude.memory.store import Memory
from autoclaude.patterns.conversions import core_of
from autoclaude.patterns.lessons import apply_lessons
from autoclaude.patterns.pattern import parse_pattern
from autoclaude.patterns.results import TaughtResults
from autoclaude.port.drafting import Drafting
from autoclaude.rust import tree as rs
from autoclaude.syntax.parsing import Parsed, parse


@dataclass(frozen=True)
class Replayed:
    """The field names are keys of `--json`."""

    lesson: str
    csharp: str
    expected: str
    actual: str
    """Empty if no lesson matches it any more."""
    by: str
    """The lesson that translates it now."""
    passed: bool
    file: str = ""
    member: str = ""


def verify(memory: Memory, drafting: Drafting) -> list[Replayed]:
    patterns = {each.id: each for each in memory.patterns.all() if each.applies}
    examples = memory.provenance.examples()
    given = {each.lesson for each in examples}
    # A pattern that came without an example stands for itself.
    examples += [
        Example(each.id, each.csharp, each.rust, each.origin) for each in patterns.values() if each.id not in given
    ]
    types = {each.id: each.rust for each in memory.types.overrides()}
    names = memory.patterns.names()
    found, of_patterns = [], []
    for example in examples:
        pattern = patterns.get(example.lesson)
        if pattern and not pattern.is_name:
            of_patterns.append((pattern, example))
        elif actual := names.get(pattern.csharp) if pattern else types.get(example.lesson):
            found.append(_replayed(example, actual, example.lesson, passed=actual == example.rust))
    return [*_replay(of_patterns, drafting), *found]


def changed_by(lessons: Collection[str], memory: Memory, drafting: Drafting) -> list[Replayed]:
    """The examples of other lessons that these now translate, and translate otherwise."""
    patterns = {each.id: each for each in memory.patterns.applying()}
    keys = {_key(patterns[each]) for each in lessons if each in patterns}
    near = [
        (pattern, example)
        for example in memory.provenance.examples()
        if example.lesson not in lessons and (pattern := patterns.get(example.lesson)) and _key(pattern) in keys
    ]
    return [each for each in _replay(near, drafting) if not each.passed and each.by in lessons]


def _key(pattern: Pattern) -> str:
    with suppress(AutoClaudeError):
        return parse_pattern(pattern.csharp).key
    return ""


def _replay(examples: Sequence[tuple[Pattern, Example]], drafting: Drafting) -> Iterator[Replayed]:
    """Each example becomes a class of its own, beside the workspace whose types its holes may name."""
    if not examples:
        return
    methods = (example.replay or replay_of(pattern.csharp, example.fillings) for pattern, example in examples)
    replays = {f"{SNIPPET}{at}": parse(f"class Replay{at} {{ {method}\n}}") for at, method in enumerate(methods)}
    files = {unit.path: unit.parsed for unit in drafting.inputs.units} | replays
    everywhere = [replace(each, files=None) for each in drafting.inputs.lessons]
    mapped = opaque(drafting.inputs.mappings)
    program = bind(files, mapped, TaughtResults(everywhere, files))
    bodies = {
        method.path: method.body
        for symbol in program.types
        for method in symbol.methods
        if method.name == "Run" and method.path in replays
    }
    apply_lessons(program, everywhere, replays)
    for path, (pattern, example) in zip(replays, examples, strict=True):
        nodes = b.walk(body) if (body := bodies.get(path)) else ()
        yield _outcome(
            pattern, example, next((each for each in nodes if isinstance(each, b.Taught)), None), replays[path]
        )


def _outcome(pattern: Pattern, example: Example, taught: b.Taught | None, parsed: Parsed) -> Replayed:
    if taught is None:
        return _replayed(example, "", "", passed=False)
    if taught.lesson == pattern.id:
        return _replayed(example, example.rust, taught.lesson, passed=True)
    theirs = _filled(taught.rust, {name: _texts(parsed, each) for name, each in taught.holes.items()})
    own = _filled(pattern.rust, {name: code for name, code in example.fillings.items() if is_plain_literal(code)})
    actual = _filled_back(theirs, example)
    return _replayed(example, actual, taught.lesson, passed=_is_same(theirs, own) or _is_same(actual, example.rust))


def _texts(parsed: Parsed, values: Sequence[b.Expr]) -> str:
    return ", ".join(parsed.between(core.start, core.end) for each in values if (core := core_of(parsed, each)))


def _filled(rust: str, holes: dict[str, str]) -> str:
    return re.sub(r"\$+(\w+)", lambda hole: holes.get(hole[1], hole[1]), rust)


def _filled_back(rust: str, example: Example) -> str:
    """With the example's own words for the variables of its replay."""
    return re.sub(r'"(?:[^"\\]|\\.)*"|(?<![.\w])\w+', lambda word: example.fillings.get(word[0], word[0]), rust)


def _is_same(first: str, second: str) -> bool:
    def essence(rust: str) -> rs.Node | str:
        with suppress(AutoClaudeError):
            return bare(read_code(rust.rstrip().removesuffix(";")))
        return rust

    return essence(first) == essence(second)


def _replayed(example: Example, actual: str, by: str, *, passed: bool) -> Replayed:
    return Replayed(example.lesson, example.csharp, example.rust, actual, by, passed, example.file, example.member)
