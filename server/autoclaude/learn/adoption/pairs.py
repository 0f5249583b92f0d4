"""A C# member with the Rust that seems to port it."""

import math
from dataclasses import dataclass, field

from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.rust_side import Ported

DOUBTFUL = 0.8
"""A pair that scores less waits for a person."""
FLOOR = 0.5
"""A pair that scores less is not worth a person's time."""


@dataclass(eq=False)
class Pair:
    original: Original
    items: list[Ported]
    """The main one first. A static class that became a module may have none."""
    score: float
    reasons: tuple[str, ...]
    names: dict[str, str] = field(default_factory=dict)
    """For a type, what each of its fields and variants is called in Rust."""
    home: str = ""
    """The Rust file that stands for a class of static members."""

    @property
    def is_sure(self) -> bool:
        return self.score >= DOUBTFUL

    @property
    def file(self) -> str:
        return self.home or self.items[0].file


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
