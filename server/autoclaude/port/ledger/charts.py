"""The two drawings of the progress page, as SVG that takes its colours from the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from html import escape
from itertools import accumulate

from autoclaude.memory.observations import Tally
from autoclaude.port.reports import ModuleProgress

WANTED = ("ported", "stale", "drafted", "pending")
STATES = (*WANTED, "skipped")

_WIDTH = 1000
_BOX_WIDTH, _BOX_HEIGHT, _GAP_X, _GAP_Y = 232, 72, 16, 44
_PER_ROW = 4
_LONGEST_NAME = 27
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 984, 12, 232


def percent(part: int, whole: int) -> str:
    """Rounded down, so that only a finished port shows 100%."""
    return f"{part * 100 // whole if whole else 0}%"


def module_map(modules: Sequence[ModuleProgress]) -> str:
    """A module lies below those that it references, so the work runs from the top down."""
    if not modules:
        return ""
    rows = list(_rows(modules))
    corners = {
        module.name: (
            (_WIDTH + (2 * at - len(row)) * (_BOX_WIDTH + _GAP_X) + _GAP_X) // 2,
            2 + y * (_BOX_HEIGHT + _GAP_Y),
        )
        for y, row in enumerate(rows)
        for at, module in enumerate(row)
    }
    edges = [_edge(corners[name], corners[m.name]) for m in modules for name in m.references if name in corners]
    boxes = [_box(at, module, *corners[module.name]) for at, module in enumerate(modules)]
    height = len(rows) * (_BOX_HEIGHT + _GAP_Y) - _GAP_Y + 4
    caption = "<p>A line runs down from a module to each that references it.</p>" if edges else ""
    return (
        f'{caption}<div class="wide"><svg id="map" viewBox="0 0 {_WIDTH} {height}">{"".join(edges + boxes)}</svg></div>'
    )


def _rows(modules: Sequence[ModuleProgress]) -> Iterator[list[ModuleProgress]]:
    left = list(modules)
    columns: dict[str, float] = defaultdict(float)
    while left:
        waiting = {module.name for module in left}
        layer = [module for module in left if waiting.isdisjoint(module.references)] or left
        # Under the middle of what it references, fewer lines cross.
        layer = sorted(layer, key=lambda m: sum(columns[name] for name in m.references) / max(len(m.references), 1))
        left = [module for module in left if module not in layer]
        for start in range(0, len(layer), _PER_ROW):
            row = layer[start : start + _PER_ROW]
            columns.update((module.name, at - len(row) / 2) for at, module in enumerate(row))
            yield row


def _edge(upper: tuple[int, int], lower: tuple[int, int]) -> str:
    (x1, y1), (x2, y2) = (upper[0] + _BOX_WIDTH // 2, upper[1] + _BOX_HEIGHT), (lower[0] + _BOX_WIDTH // 2, lower[1])
    bend = _GAP_Y * 2 // 3
    return f'<path class="edge" d="M{x1} {y1}C{x1} {y1 + bend} {x2} {y2 - bend} {x2} {y2}"/>'


def _box(position: int, module: ModuleProgress, x: int, y: int) -> str:
    wanted = module.members_total - module.members_skipped
    counts = {"ported": module.members_ported, "stale": module.members_stale, "drafted": module.members_drafted}
    counts["pending"] = wanted - sum(counts.values())
    scale = (_BOX_WIDTH - 24) / max(wanted, 1)
    starts = accumulate(counts.values(), initial=0)
    bar = "".join(
        f'<rect class="{state}" x="{12 + start * scale:.1f}" y="32" width="{count * scale:.1f}" height="10"/>'
        for (state, count), start in zip(counts.items(), starts, strict=False)
        if count
    )
    name = module.name if len(module.name) <= _LONGEST_NAME else f"…{module.name[1 - _LONGEST_NAME :]}"
    stale = f", {module.members_stale:,} stale" if module.members_stale else ""
    return (
        f'<a href="#module-{position}"><g transform="translate({x} {y})"><title>{escape(module.name)}</title>'
        f'<rect class="box" width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="8"/>'
        f'<text class="name" x="12" y="22">{escape(name)}</text>{bar}<text x="12" y="60">'
        f"{percent(module.members_ported, wanted)} of {wanted:,}{stale}</text></g></a>"
    )


def over_time(timeline: Sequence[tuple[str, Tally]]) -> str:
    """Stacked steps, since progress holds from one change to the next."""
    if not timeline:
        return ""
    times = [datetime.fromisoformat(taken_at) for taken_at, _ in timeline]
    span = (times[-1] - times[0]).total_seconds()
    # The last stretch shows where it stands now.
    last = _LEFT + (_RIGHT - _LEFT) * 0.92 if span > 0 else _LEFT
    xs = [_LEFT + (last - _LEFT) * (time - times[0]).total_seconds() / max(span, 1e-9) for time in times]
    stacks = [
        {
            "pending": t.total - t.skipped,
            "drafted": t.ported + t.stale + t.drafted,
            "stale": t.ported + t.stale,
            "ported": t.ported,
        }
        for _, t in timeline
    ]
    most = max(1, *(stack["pending"] for stack in stacks))
    parts = []
    for state in stacks[0]:
        steps = "".join(f"H{x:.1f}V{_height(stack[state], most):.1f}" for x, stack in zip(xs, stacks, strict=True))
        parts.append(f'<path class="{state}" d="M{_LEFT} {_BOTTOM}{steps}H{_RIGHT}V{_BOTTOM}Z"/>')
    for count in dict.fromkeys((0, most // 2, most)):
        y = _height(count, most)
        parts.append(f'<path class="grid" d="M{_LEFT} {y:.1f}H{_RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{count:,}</text>')
    for x, time, (_, tally) in zip(xs, times, timeline, strict=True):
        said = f"{time:%Y-%m-%d %H:%M} UTC: {tally.ported:,} ported, {tally.stale:,} stale, {tally.drafted:,} drafted"
        parts.append(
            f'<circle cx="{x:.1f}" cy="{_height(tally.ported, most):.1f}" r="3.5"><title>{said}</title></circle>'
        )
    for x, time, anchor in ((_LEFT, times[0], "start"), (last, times[-1], "middle"))[: 2 if span > 0 else 1]:
        parts.append(f'<text x="{x:.0f}" y="{_BOTTOM + 20}" text-anchor="{anchor}">{time:%Y-%m-%d %H:%M} UTC</text>')
    label = f'role="img" aria-label="Members by state over time" viewBox="0 0 {_WIDTH} {_BOTTOM + 28}"'
    return f'<div class="wide"><svg id="timeline" {label}>{"".join(parts)}</svg></div>'


def _height(count: int, most: int) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * count / most
