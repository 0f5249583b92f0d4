"""What users taught, as the plain values that the translator takes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    """C# and Rust with holes. Among equally specific lessons, the earlier one in a list wins."""

    id: str
    csharp: str
    rust: str


@dataclass(frozen=True)
class TypeMapping:
    """A type that the user mapped. Seeded rows are defaults and never arrive here."""

    csharp: str
    rust: str
    imports: tuple[str, ...] = ()
