"""What users taught, as the plain values that the translator takes."""

from dataclasses import dataclass

SNIPPET = "<snippet>"
"""The path of C# that stands in no file."""


@dataclass(frozen=True)
class Lesson:
    """C# and Rust with holes. Among equally specific lessons, the earlier one in a list wins."""

    id: str
    csharp: str
    rust: str
    result: str = ""
    """The C# type of what it matches, for code whose type the binder cannot tell."""
    imports: tuple[str, ...] = ()
    """The traits that its Rust needs in scope."""
    crate: str = ""
    """What `crate::` means in its Rust. Empty for whichever crate it is used in."""
    files: tuple[str, ...] | None = None
    """The only files of the workspace in which it applies."""
    is_mined: bool = False
    """It was inferred from an existing port, and gives way to any lesson that a person gave."""
    changes: tuple[str, ...] = ()
    """The holes that its Rust changes, besides those where that is plain to see."""

    def applies_in(self, path: str) -> bool:
        return self.files is None or path == SNIPPET or path in self.files


@dataclass(frozen=True)
class TypeMapping:
    """A type that the user mapped. Seeded rows are defaults and never arrive here."""

    csharp: str
    rust: str
    imports: tuple[str, ...] = ()
