"""What `adopt` and `review` tell. The fields are the keys of their JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

ReviewMark = Literal["reviewed", "tested", "different"]


@dataclass(frozen=True)
class AdoptedLink:
    member: str
    file: str
    line: int
    state: str
    rust_file: str
    rust_item: str
    rust_items: tuple[str, ...]
    score: float
    doubtful: bool
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Coverage:
    name: str
    members_total: int
    members_linked: int
    members_doubtful: int
    members_stale: int


@dataclass(frozen=True)
class Finding:
    """A type mapping, a name or a pattern that several linked pairs agree on."""

    csharp: str
    rust: str
    examples: tuple[str, ...]
    """The members that show it."""
    imports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mined:
    conventions: dict[str, Any] = field(default_factory=dict)
    types: list[Finding] = field(default_factory=list)
    names: list[Finding] = field(default_factory=list)
    patterns: list[Finding] = field(default_factory=list)
    segments: int = 0


@dataclass(frozen=True, kw_only=True)
class Adoption(Mined):
    rust: str
    dry_run: bool
    revision: str | None
    members_total: int
    members_linked: int
    """Stale ones included, doubtful ones not."""
    members_doubtful: int
    members_stale: int
    coverage: float
    modules: list[Coverage]
    links: list[AdoptedLink]
    stale: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class OneSided:
    """What one side of a pair has, and nothing on the other side accounts for."""

    calls: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    throws: tuple[str, ...] = ()
    operators: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReviewedPair:
    member: str
    file: str
    line: int
    state: str
    rust_file: str
    rust_line: int
    rust_item: str
    score: float
    doubtful: bool
    evidence: tuple[str, ...]
    suspicion: float
    """From 0 to 1."""
    only_csharp: OneSided
    only_rust: OneSided
    mark: ReviewMark | None
    reason: str
    lapsed: ReviewMark | None
    """The mark that it had before one of its sides changed."""
    csharp: str
    rust: str


@dataclass(frozen=True)
class Review:
    pairs: list[ReviewedPair]
    warnings: list[str]
