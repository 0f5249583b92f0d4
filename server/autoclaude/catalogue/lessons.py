"""What users taught, as the plain values that the translator takes."""

from collections.abc import Iterable
from dataclasses import dataclass

SNIPPET = "<snippet>"
"""The path of C# that stands in no file."""
_DROP_INS = {"Dictionary": ("HashMap", "IndexMap", "BTreeMap"), "HashSet": ("HashSet", "IndexSet", "BTreeSet")}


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
    verbatim: tuple[str, ...] = ()
    """The crates whose paths stay in full, as the person wrote them."""

    def applies_in(self, path: str) -> bool:
        return self.files is None or path == SNIPPET or path in self.files


@dataclass(frozen=True)
class TypeMapping:
    """A type that the user mapped. Seeded rows are defaults and never arrive here."""

    csharp: str
    rust: str
    imports: tuple[str, ...] = ()

    @property
    def is_drop_in(self) -> bool:
        """It swaps a map or a set for another that has the same methods, so the catalogue still knows its members."""
        csharp, rust = (side.partition("<")[0].rpartition(".")[2].strip() for side in (self.csharp, self.rust))
        return csharp in _DROP_INS and rust.endswith(_DROP_INS[csharp])


def opaque(mappings: Iterable[TypeMapping]) -> list[str]:
    """The mapped types of whose members nothing is known."""
    return [mapping.csharp for mapping in mappings if not mapping.is_drop_in]
