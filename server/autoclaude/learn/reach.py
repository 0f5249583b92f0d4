"""Which C# a lesson or a type mapping reaches. It takes a binding, but neither analysis nor translation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autoclaude.catalogue.lessons import Lesson, opaque
from autoclaude.csharp.binder import bind
from autoclaude.interpreter import heavy
from autoclaude.patterns.places import Places, Span, files_to_search
from autoclaude.patterns.results import TaughtResults
from autoclaude.port.drafting import Drafting
from autoclaude.port.placement import MemberKey
from autoclaude.syntax.outline import member_at

_QUOTED_LENGTH = 160


@dataclass(frozen=True)
class Place:
    member: str
    file: str
    line: int
    csharp: str


@dataclass(frozen=True)
class Reach:
    places: list[Place]
    members: frozenset[MemberKey]


class Finder:
    """Keeps the bound program and its index for as long as the C#, the types and what lessons told the binder stay."""

    def __init__(self) -> None:
        self._last: tuple[object, TaughtResults, frozenset[str], Places] | None = None

    @heavy
    def of_lessons(self, drafting: Drafting, ids: Sequence[str]) -> dict[str, Reach]:
        found = self.places(drafting, [each for each in drafting.inputs.lessons if each.id in ids]).of_lessons(
            ids, drafting.inputs.lessons
        )
        return {lesson_id: _reach(drafting, spans) for lesson_id, spans in found.items()}

    def of_type(self, drafting: Drafting, csharp: str) -> Reach:
        return _reach(drafting, self.places(drafting).of_type(csharp))

    @heavy
    def of_name(self, drafting: Drafting, member: str) -> Reach:
        return _reach(drafting, self.places(drafting).of_name(member))

    def places(self, drafting: Drafting, sought: Sequence[Lesson] | None = None) -> Places:
        """With `sought`, only as much is bound as it takes to find those lessons."""
        mapped = opaque(drafting.inputs.mappings)
        lessons = drafting.inputs.lessons
        version = list(drafting.sources.values()), mapped
        files = {key: source.parsed for key, source in drafting.sources.items()}
        wanted = frozenset(files) if sought is None else files_to_search(files, sought)
        last = self._last
        if last is None or last[0] != version or not (wanted <= last[2] and last[1].suits(lessons)):
            # Whoever asks for one lesson after another should not pay for the declarations each time.
            is_another = last is not None and last[0] == version and last[1].suits(lessons)
            wanted, results = frozenset(files) if is_another else wanted, TaughtResults(lessons, files)
            last = self._last = version, results, wanted, Places(bind(files, mapped, results, wanted), files)
        return last[3]


def of_members(drafting: Drafting, keys: Iterable[MemberKey]) -> Reach:
    wanted = set(keys)
    members = ((key, member) for key, source in drafting.sources.items() for member in source.members)
    return _reach(drafting, [Span(key, each.start, each.end) for key, each in members if (key, each.name) in wanted])


def _reach(drafting: Drafting, spans: Iterable[Span]) -> Reach:
    places, members = [], set()
    for path, start, end in spans:
        source = drafting.sources[path]
        if member := member_at(source.members, start):
            csharp = source.parsed.between(start, end).partition("\n")[0].strip()[:_QUOTED_LENGTH]
            places.append(Place(member.name, source.shown, source.parsed.line(start), csharp))
            members.add((path, member.name))
    return Reach(places, frozenset(members))
