"""What lowering one member finds out besides its Rust."""

from dataclasses import dataclass, field
from typing import Literal

from autoclaude.csharp.symbols import Declaration
from autoclaude.rust import tree as rs
from autoclaude.rust.literals import format_text
from autoclaude.translate.contract import Gap, Note, Unit
from autoclaude.wording import one_line

ItemKind = Literal["fn", "struct", "enum", "trait", "impl", "const", "static", "type", "macro", "field"]
_QUOTED_LENGTH = 160


def quoted(csharp: str) -> str:
    """As a gap shows it."""
    return one_line(csharp, _QUOTED_LENGTH)


class Unsupported(Exception):
    """Becomes a gap at the nearest place whose type Rust can tell from its surroundings."""

    def __init__(self, construct: str) -> None:
        super().__init__(construct)
        self.construct = construct


@dataclass(frozen=True)
class Part:
    """An item, before it is printed."""

    kind: ItemKind
    name: str
    node: rs.Node
    container: str = ""
    module: tuple[str, ...] | None = None
    """Where it goes, if that may not be where its member does."""


@dataclass
class Report:
    unit: Unit
    start: int = 0
    """Of the member, for remarks that have no narrower place."""
    gaps: dict[Gap, None] = field(default_factory=dict)
    notes: dict[Note, None] = field(default_factory=dict)
    patterns: dict[str, None] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)
    mentioned: dict[Declaration, None] = field(default_factory=dict)
    local_types: dict[int, str] = field(default_factory=dict)

    def gap(self, construct: str, start: int, end: int) -> rs.Expr:
        csharp = " ".join(self.unit.parsed.between(start, end).split()) or construct
        self.gaps[Gap(self.unit.path, self.unit.parsed.line(start or self.start), construct, csharp)] = None
        return rs.Macro("todo", (rs.Lit(f'"{format_text(quoted(csharp))}"'),))

    def lacking(self, kind: str, name: str, rust: str, start: int = 0) -> rs.Expr:
        """For a value that a person's Rust needs and the C# does not have."""
        line, wanted = self.unit.parsed.line(start or self.start), f"{name}: {rust}"
        self.gaps[Gap(self.unit.path, line, f"{kind} that only the Rust has", wanted)] = None
        return rs.Macro("todo", (rs.Lit(f'"{format_text(wanted)}"'),))

    def unknown_type(self, name: str) -> None:
        self.gaps[Gap(self.unit.path, self.unit.parsed.line(self.start), f"type {name}", name)] = None

    def note(self, text: str, start: int = 0) -> None:
        self.notes[Note(self.unit.path, self.unit.parsed.line(start or self.start), text)] = None
