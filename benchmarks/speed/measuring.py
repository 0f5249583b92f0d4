"""Clocks, and a row of the table."""

import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import ClassVar, TypeVar

from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.files import Files
from autoclaude.project.layout import Project

T = TypeVar("T")

EXAMPLE = Path(__file__).parents[2] / "examples" / "warehouse"


@dataclass(frozen=True)
class Row:
    HEADER: ClassVar[str] = "| Work | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"

    work: str
    measured: float
    baseline: float
    baseline_is: str
    target: float | None
    """The highest ratio of the measure to its baseline."""
    unit: str = "s"

    def __str__(self) -> str:
        ratio = self.measured / self.baseline
        target, is_met = (f"{self.target:g}", "yes" if ratio <= self.target else "no") if self.target else ("", "")
        baseline = f"{self.baseline_is}: {self._spelled(self.baseline)}"
        cells = (self.work, self._spelled(self.measured), baseline, _figure(ratio), target, is_met)
        return f"| {' | '.join(cells)} |"

    def _spelled(self, value: float) -> str:
        return f"{_figure(value * 1000)} ms" if self.unit == "s" and value < 1 else f"{_figure(value)} {self.unit}"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def each(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    return [seconds(lambda: work(one)) for one in inputs]  # noqa: B023, as each is called at once


def typical(work: Callable[[], object], times: int) -> float:
    return median(seconds(work) for _ in range(times))


def p95(times: Sequence[float]) -> float:
    return sorted(times)[math.ceil(len(times) * 0.95) - 1]


def python(*arguments: str | Path) -> str:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def autoclaude(folder: Path, *arguments: str) -> str:
    return python("-m", "autoclaude", "-C", folder, *arguments)


def sources_in(folder: Path) -> list[Source]:
    return Codebase(Project.at(folder), Files(), {}).all_sources()
