"""What the doors show. The field names are the keys of `--json` and of the language server's results."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from autoclaude.interpreter import record
from autoclaude.translate.contract import Gap, Note

State = Literal["pending", "drafted", "ported", "stale", "skipped"]


@dataclass(frozen=True)
class Conflict:
    """A member whose accepted signature is not the one that the C# now needs."""

    member: str
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Suggestion:
    rust: str
    kind: Literal["exact", "translation", "fuzzy"]
    score: float
    explanation: str
    gaps: tuple[Gap, ...] = ()
    notes: tuple[Note, ...] = ()
    patterns: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    """The paths that `rust` needs in `use` lines."""
    csharp: str | None = None
    """For a fuzzy match: the remembered C# that `rust` ports."""
    differences: tuple[str, ...] = ()
    """For a fuzzy match: its lines (`-`) and the selection's (`+`) where they differ."""
    prefers: str | None = None
    """For an alternative: the lesson that it uses in place of a rival."""
    rejections: tuple[str, ...] = ()
    """Why people turned down this Rust or its patterns before, the latest first."""


@dataclass(frozen=True)
class Suggestions:
    suggestions: list[Suggestion]
    warnings: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True)
class CompileError:
    file: str | None
    line: int | None
    code: str
    message: str
    rendered: str
    """As rustc prints it."""
    members: tuple[str, ...] = ()
    """Those whose Rust it is in."""


@dataclass(frozen=True)
class NewCrate:
    """A dependency that new Rust needs, and that waits for leave to go in a person's manifest."""

    manifest: str
    name: str
    value: str
    """As `[dependencies]` would have it."""


@dataclass(frozen=True)
class Conversion:
    members: int
    complete: int
    """The members whose draft has no gap."""
    gaps: list[Gap]
    notes: list[Note]
    out: str
    files: list[str]
    """Those that were created or changed."""
    kept: list[str]
    """The members whose Rust a person wrote or edited, and that were left alone."""
    overwritten: list[str]
    stubs: list[str]
    warnings: list[str]
    conflicts: list[Conflict]
    new_crates: list[NewCrate] = field(default_factory=list)
    errors: list[CompileError] = field(default_factory=list)
    """After `--check`: those that remain, because they are in Rust that this conversion did not draft."""


@dataclass(frozen=True)
class MappedType:
    csharp: str
    rust: str
    imports: tuple[str, ...]
    origin: Literal["user", "default"]


@dataclass(frozen=True)
class RustPlace:
    file: str
    line: int
    kind: str
    path: str


@record()
class MemberProgress:
    name: str
    module: str
    file: str
    line: int
    state: State
    rust_file: str | None
    rust_item: str | None
    is_test: bool
    rust_tests: tuple[str, ...]
    """The `#[test]` functions that run it, as `cargo test` names them."""
    rust_line: int | None = None
    rust_items: tuple[RustPlace, ...] = ()
    """All that are linked and there, the chief one first."""
    reason: str = ""
    """Why a person marked it."""
    error: str | None = None
    """Why its Rust is known not to compile."""
    is_doubtful: bool = False
    """Whether its link waits to be confirmed."""
    diff: str | None = None
    """Of a stale member: its C# as it was ported and as it is now, as a unified diff."""


@dataclass(frozen=True)
class Orphan:
    """Rust whose C# member was removed."""

    name: str
    file: str
    rust_file: str
    rust_item: str
    rust_line: int


@dataclass(frozen=True)
class ModuleProgress:
    name: str
    status: Literal["pending", "in_progress", "completed"]
    directory: str
    uri: str
    files_total: int
    files_converted: int
    members_total: int
    members_ported: int
    members_drafted: int
    members_stale: int
    members_skipped: int
    tests_total: int
    tests_passing: int
    references: tuple[str, ...] = ()


@dataclass(frozen=True)
class Progress:
    modules: list[ModuleProgress]
    members: list[MemberProgress]
    warnings: list[str]
    conflicts: list[Conflict] = field(default_factory=list)
    stale: list[MemberProgress] = field(default_factory=list)
    orphans: list[Orphan] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        """As JSON, without the members."""
        summary = asdict(replace(self, members=[]))
        del summary["members"]
        return summary
