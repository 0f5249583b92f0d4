"""AutoClaude's JSON export, and the type mappings of its enhanced-config.json."""

import re
from collections.abc import Mapping
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.memory import tables, values
from autoclaude.memory.merging import Account, Incoming
from autoclaude.memory.records import Record
from autoclaude.memory.seeds import is_seed
from autoclaude.memory.store import Memory
from autoclaude.port.mappings import check_types


def from_export(document: Mapping[str, Any], account: Account) -> list[Incoming]:
    patterns = _rows(document, "patterns", account)
    types = _rows(document, "typeMappings", account)
    projects = [Incoming(tables.MODULES, row) for row in _rows(document, "projects", account)]
    for name in document.keys() & {"stats", "performanceStats"}:
        account.left[name, "statistics are worked out from the records"] += 1
    return [*_identified(patterns, types, account), *projects]


def from_config(document: Mapping[str, Any], account: Account) -> list[Incoming]:
    section, types = document["languageConversion"], []
    for pair in _rows(section if isinstance(section, dict) else {}, "supportedPairs", account):
        mappings = pair.get("typeMappings")
        languages = [re.sub(r"[^a-z#]", "", str(pair.get(side)).lower()) for side in ("from", "to")]
        for csharp, rust in mappings.items() if isinstance(mappings, dict) else ():
            if languages[0] in ("csharp", "c#", "cs") and languages[1] in ("rust", "rs"):
                types.append({"csharp_type": csharp, "rust_type": rust, "is_generic": int("<" in csharp)})
            else:
                account.left["types", "not from C# to Rust"] += 1
    if others := len(document) - 1:
        account.left["other sections", "they configure AutoClaude itself"] += others
    return _identified([], types, account)


def _rows(document: Mapping[str, Any], name: str, account: Account) -> list[Record]:
    listed = document.get(name) or []
    listed = listed if isinstance(listed, list) else [None]
    if odd := sum(not isinstance(row, dict) for row in listed):
        account.left[name, "not an object in a list"] += odd
    return [row for row in listed if isinstance(row, dict)]


def _identified(patterns: list[Record], types: list[Record], account: Account) -> list[Incoming]:
    """The rows pass through a memory of their own, and so get the ids that they would in AutoClaude's database."""
    usable = [row for row in types if _is_usable(row, account)]
    usable.sort(key=lambda row: not is_seed(row["csharp_type"], row["rust_type"]))  # a person's row beats a seed
    with Memory() as scratch:
        scratch.merging.hold_foreign(tables.LESSONS, map(_with_hash, patterns), account)
        scratch.merging.hold_foreign(tables.TYPES, usable, account)
        carried = (tables.LESSONS, tables.EVENTS, tables.TYPES)
        return [incoming for incoming in scratch.merging.everything() if incoming.table in carried]


def _with_hash(row: Record) -> Record:
    """A row with no time gets a fixed one, or it would be news at every import."""
    pair = values.digest(str(row.get("csharp_pattern")), str(row.get("rust_pattern")))
    return row | {"pattern_hash": pair, "created_at": row.get("created_at") or "1970-01-01 00:00:00"}


def _is_usable(row: Record, account: Account) -> bool:
    csharp, rust = row.get("csharp_type"), row.get("rust_type")
    try:
        if not is_seed(values.check_text("The C# type", csharp), values.check_text("The Rust type", rust)):
            check_types(str(csharp), str(rust))
    except AutoClaudeError as error:
        account.left["types", str(error)] += 1
        return False
    return True
