"""Which Rust type stands for a C# type. Seeded rows are defaults; only those that a user set override anything."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autoclaude.memory import values
from autoclaude.memory.database import Database, Row
from autoclaude.memory.migrations.m001_core_tables import SEEDS
from autoclaude.memory.models import TypeRow
from autoclaude.memory.seeds import is_seed

_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")


@dataclass(frozen=True)
class StoredType:
    csharp: str
    rust: str
    imports: tuple[str, ...]
    is_default: bool
    origin: str = ""
    """It is "taught", or "learned" while it rests on one edit and is personal."""

    @property
    def id(self) -> str:
        return type_id(self.csharp)


def type_id(csharp: str) -> str:
    return values.portable_id(_identity(csharp))


class Types:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[StoredType]:
        """One for each C# type, though AutoClaude's files repeat their rows."""
        self.adopt_foreign_rows()
        found: dict[str, StoredType] = {}
        for row in self._rows():
            found.setdefault(_identity(_qualified(row)), _stored(row))
        return sorted(found.values(), key=lambda mapping: mapping.csharp.lower())

    def overrides(self) -> list[StoredType]:
        """What the translator is given."""
        return [mapping for mapping in self.all() if not mapping.is_default]

    def set(self, csharp: str, rust: str, imports: Sequence[str] = (), *, origin: str = "taught") -> StoredType:
        csharp = values.check_text("The C# type", csharp).strip()
        rust = values.check_text("The Rust type", rust).strip()
        identity = _identity(csharp)
        with self._database.transaction():
            columns = _columns(csharp, rust, ", ".join(imports) or None) | {"origin": origin, "confidence": 1.0}
            columns |= self._database.stamp(TypeRow, values.portable_id(identity))
            row = next((row for row in self._rows() if _identity(_qualified(row)) == identity), None)
            if row:
                self._database.run(TypeRow.update(columns).where(TypeRow.id == row["id"]))
            else:
                self._database.run(TypeRow.insert(columns))
        return _stored(columns)

    def forget(self, csharp: str) -> bool:
        """Whether a user had set the type. Its default, if it has one, comes back."""
        with self._database.transaction():
            self.adopt_foreign_rows()
            if forgotten := self._database.bury(TypeRow, values.portable_id(_identity(csharp))):
                self.restore_defaults()
            return forgotten

    def restore_defaults(self) -> None:
        """Seeds again each type whose row went with a mapping that had replaced it."""
        present = {_identity(_qualified(row)) for row in self._rows()}
        for seed, rust, imported, complexity in SEEDS:
            if _identity(seed) not in present:
                self._database.run(TypeRow.insert(_columns(seed, rust, imported), conversion_complexity=complexity))

    def adopt_foreign_rows(self) -> None:
        """Makes overrides of the rows that a person added through AutoClaude."""
        rows = self._rows()
        taken = {row["uid"] for row in rows}
        for row in reversed(rows):
            uid = values.portable_id(_identity(_qualified(row)))
            if row["uid"] is None and uid not in taken and not is_seed(row["csharp_type"], row["rust_type"]):
                taken.add(uid)
                self._database.run(TypeRow.update(uid=uid, origin="imported").where(TypeRow.id == row["id"]))

    def _rows(self) -> list[Row]:
        return self._database.rows(TypeRow.select().order_by(TypeRow.uid.is_null(), TypeRow.id))


def _columns(csharp: str, rust: str, imports: str | None) -> Row:
    columns: Row = {"csharp_type": csharp, "namespace": None, "rust_type": rust, "requires_import": imports}
    return columns | {"is_generic": "<" in csharp}


def _identity(csharp: str) -> str:
    """`Dictionary<K,V>` and `Dictionary<TKey, TValue>` are one type; `List<int>` and `List<T>` are two."""
    return re.sub(r"(?<=[<,])(?:[A-Z]\d*|T[A-Z][a-z]\w*)(?=[>,])", "", "".join(csharp.split()))


def _qualified(row: Row) -> str:
    return ".".join(filter(None, (row["namespace"], row["csharp_type"])))


def _stored(row: Row) -> StoredType:
    imports = tuple(path.strip() for path in _COMMA_OUTSIDE_BRACES.split(row["requires_import"] or "") if path.strip())
    return StoredType(_qualified(row), row["rust_type"], imports, row["uid"] is None, row["origin"] or "")
