"""Teaches the top gap of any folder of C# again and again, and charts the members completed against the lessons.

Each lesson is the one that `autoclaude gaps` proposes, whose Rust is a stand-in. So this measures how far lessons
reach, and not whether the Rust is right. The code is translated only at a few checkpoints. Between them, the next gap
is chosen by striking the taught ones from what the last translation found.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

from autoclaude.learn import gaps
from autoclaude.learn.gaps import Lack
from autoclaude.learn.proposals import Proposal
from autoclaude.learn.reach import Finder
from autoclaude.port.drafting import Drafting
from autoclaude.workspace import Workspace
from autoclaude.workspace.wiring import Wiring

WIDTH, LEFT, RIGHT = 760, 64, 690
INK, FAINT, GRID, BLUE = "#24292f", "#6e7781", "#e4e7eb", "#1f6feb"


@dataclass
class Course:
    members: int = 0
    lessons: list[Proposal] = field(default_factory=list)
    predicted: list[int] = field(default_factory=list)
    """The members without gaps after each lesson, as `gaps` foretold it."""
    measured: dict[int, int] = field(default_factory=dict)
    """The same by translating, by the number of lessons."""
    uses: list[int] = field(default_factory=list)


def drafting_of(wiring: Wiring) -> Drafting:
    return wiring.drafting(wiring.codebase(), ())


def translate(wiring: Wiring, course: Course) -> list[list[Lack]]:
    started, drafting = time.process_time(), drafting_of(wiring)
    members = gaps.lacks_of(drafting, list(drafting.sources.values()))
    complete = course.measured[len(course.lessons)] = sum(not lacks for lacks in members)
    course.members = len(members)
    foretold = f", {course.predicted[-1]} foretold" if course.predicted else ""
    print(
        f"{len(course.lessons)} lessons: {complete} of {len(members)} members without gaps "
        f"({complete / max(len(members), 1):.1%}){foretold}; {time.process_time() - started:.0f} s",
        flush=True,
    )
    return members


def teach(wiring: Wiring, checkpoints: Sequence[int]) -> Course:
    course, memory, ids = Course(), wiring.writable_memory(), []
    members = translate(wiring, course)
    for checkpoint in checkpoints:
        while len(course.lessons) < checkpoint:
            offered = ((group[0].construct, gaps.proposal_for(group)) for group, _ in gaps.rank(members))
            construct, lesson = next(((c, p) for c, p in offered if p and p not in course.lessons), ("", None))
            if lesson is None:
                break
            if lesson.is_type:
                memory.types.set(lesson.csharp, lesson.rust)
            ids.append("" if lesson.is_type else memory.patterns.record(lesson.csharp, lesson.rust, "api").id)
            members = [[lack for lack in lacks if lack.construct != construct] for lacks in members]
            course.lessons.append(lesson)
            course.predicted.append(sum(not lacks for lacks in members))
        if len(course.lessons) not in course.measured:
            members = translate(wiring, course)
    course.uses = count_uses(drafting_of(wiring), course.lessons, ids)
    return course


def count_uses(drafting: Drafting, lessons: Sequence[Proposal], ids: Sequence[str]) -> list[int]:
    """The places that a pattern matches, and the members that have a mapped type."""
    finder, patterns, times = Finder(), list(filter(None, ids)), [time.process_time()]
    finder.places(drafting)
    for _ in range(2):
        times.append(time.process_time())
        found = finder.of_lessons(drafting, patterns)
    binding, first, again = (end - start for start, end in zip(times, [*times[1:], time.process_time()], strict=True))
    print(
        f"Places of {len(patterns)} patterns: binding {binding:.1f} s, first count {first:.2f} s, again {again:.2f} s"
    )
    reaches = (
        found[uid] if uid else finder.of_type(drafting, each.csharp) for each, uid in zip(lessons, ids, strict=True)
    )
    return [len(reach.places) for reach in reaches]


@dataclass(frozen=True)
class Panel:
    top: int
    bottom: int
    low: int
    high: int
    lessons: int

    def x(self, lesson: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * lesson / self.lessons, 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * (value - self.low) / (self.high - self.low), 1)


def step_for(span: int) -> int:
    return next(step * 10**power for power in range(9) for step in (1, 2, 5) if span <= 5 * step * 10**power)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = FAINT, size: int = 12) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">{escape(words)}</text>'


def axes(title: str, top: int, bottom: int, values: Sequence[int], lessons: int) -> tuple[Panel, list[str]]:
    step = step_for(max(values) - min(values))
    panel = Panel(top, bottom, min(values) // step * step, (max(values) // step + 1) * step, max(lessons, 1))
    parts = [text(LEFT, top - 14, title, colour=INK, size=14)]
    for value in range(panel.low, panel.high + 1, step):
        parts.append(f'<path d="M{LEFT} {panel.y(value)}H{RIGHT}" stroke="{GRID}"/>')
        parts.append(text(LEFT - 8, panel.y(value) + 4, f"{value:,}", "end"))
    parts += [text(panel.x(at), bottom + 18, str(at), "middle") for at in range(0, lessons + 1, step_for(lessons))]
    return panel, parts


def progress_panel(course: Course, name: str) -> Iterator[str]:
    title = f"Members of {name} without gaps, of {course.members:,}"
    panel, parts = axes(title, 40, 290, [*course.measured.values(), *course.predicted], len(course.lessons))
    yield from parts
    checkpoints = list(course.measured)
    for start, end in pairwise(checkpoints):
        values = [course.measured[start], *course.predicted[start:end]]
        points = " ".join(f"{panel.x(start + at)},{panel.y(value)}" for at, value in enumerate(values))
        yield f'<polyline points="{points}" fill="none" stroke="{FAINT}" stroke-dasharray="4 3"/>'
    points = " ".join(f"{panel.x(at)},{panel.y(value)}" for at, value in course.measured.items())
    yield f'<polyline points="{points}" fill="none" stroke="{BLUE}" stroke-width="2"/>'
    for at, value in course.measured.items():
        yield f'<circle cx="{panel.x(at)}" cy="{panel.y(value)}" r="4" fill="{BLUE}"/>'
        yield text(panel.x(at) + 7, panel.y(value) + 15, f"{value:,}", colour=BLUE)
    yield text(RIGHT, 258, "Solid: measured by translating", "end", BLUE)
    yield text(RIGHT, 276, "Dashed: foretold by gaps since the last measurement", "end")


def uses_panel(course: Course) -> Iterator[str]:
    title = f"Uses of each lesson (median {statistics.median(course.uses):g})"
    panel, parts = axes(title, 360, 500, [0, *course.uses], len(course.lessons))
    yield from parts
    width = round((panel.x(1) - panel.x(0)) * 0.8, 1)
    for at, (lesson, uses) in enumerate(zip(course.lessons, course.uses, strict=True)):
        size = f'width="{width}" height="{round(panel.bottom - panel.y(uses), 1)}"'
        yield f'<rect x="{panel.x(at + 0.1)}" y="{panel.y(uses)}" {size} fill="{FAINT if lesson.is_type else BLUE}"/>'
    yield text(RIGHT, 346, "Blue: places of a pattern. Grey: members with a mapped type", "end")
    yield text((LEFT + RIGHT) / 2, 540, "Lessons taught", "middle", INK)


def chart(course: Course, name: str) -> str:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} 552" font-family="sans-serif">'
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, background, *progress_panel(course, name), *uses_panel(course), "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of C#, which is only read")
    parser.add_argument("--at", type=int, nargs="+", default=[10, 25, 50, 100], metavar="N", help="the checkpoints")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="an SVG file to write")
    parser.add_argument("--name", help="what the chart calls the code base")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, options.folder.resolve().name)
        shutil.copytree(options.folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", ".autoclaude"))
        Workspace.initialise(copy, None, [])
        wiring = Wiring(copy)
        course = teach(wiring, sorted(options.at))
        wiring.close()
    for lesson, uses in zip(course.lessons, course.uses, strict=True):
        print(f"{uses:6}  {lesson.csharp}  ->  {lesson.rust}")
    if course.lessons:
        print(f"Uses per lesson: median {statistics.median(course.uses):g}, mean {statistics.mean(course.uses):.1f}")
        if options.chart:
            options.chart.write_text(chart(course, options.name or copy.name), encoding="utf-8")


if __name__ == "__main__":
    main()
