"""Runs the miners, and stores what they find wherever no person has said otherwise."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autoclaude.learn.adoption.comparison import Compared, compare
from autoclaude.learn.adoption.mining import habits, manners
from autoclaude.learn.adoption.mining.idioms import HOLES
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.patterns import MinedPattern, small_patterns
from autoclaude.learn.adoption.mining.types import type_mappings
from autoclaude.learn.adoption.reports import Finding, Mined
from autoclaude.memory.patterns import pattern_id
from autoclaude.memory.provenance import Example
from autoclaude.memory.store import Memory
from autoclaude.port import segments
from autoclaude.port.ledger import Ledger
from autoclaude.port.segments import MINED
from autoclaude.project import conventions

_CONFIDENCE = 0.5
_EXAMPLES_KEPT = 5
_OFFERED = "mined once"
"""The observations of the conventions and types that were stored before, and must not return once they are removed."""


def mine(memory: Memory, ledger: Ledger, folder: Path, *, write_conventions: bool) -> Mined:
    """From the sure links to a person's finished Rust in a folder."""
    keys = [
        key
        for key, standing in ledger.standings.items()
        if not standing.is_ours and standing.main and standing.main.file.is_relative_to(folder)
        if (now := ledger.member(key)) and standing.state(now[1]) == "ported"
    ]
    pairs = [pair for pair in compare(ledger, keys) if not (pair.marked and pair.marked.mark == "different")]
    paths = Paths(ledger, {pair.main.file for pair in pairs})
    found = habits.conventions(pairs, paths, ledger) | manners.conventions(pairs, paths)
    types, names = type_mappings(pairs, paths, ledger), habits.names(pairs, ledger)
    mapped = {each.csharp for each in types} | {each.csharp for each in memory.types.overrides()}
    patterns = small_patterns([pair for pair in pairs if pair.original.has_body], paths, ledger, mapped)
    with memory.transaction():
        patterns = [each for each in patterns if _store_pattern(memory, ledger, each)]
        names = [each for each in names if _store_name(memory, each)]
        types = [each for each in types if _store_type(memory, each)]
    with_code = [pair for pair in pairs if pair.original.has_body]
    faithful = {pair.key for pair in with_code if _is_faithful(pair)}
    # The new patterns may explain a call that differed.
    again = [pair.key for pair in with_code if pair.differences.only_csharp.calls and pair.key not in faithful]
    faithful.update(pair.key for pair in compare(ledger, again if patterns else ()) if _is_faithful(pair))
    stored = segments.remember_mined(ledger, sorted(faithful), set(keys))
    if write_conventions:
        _store_conventions(memory, ledger.codebase.project.conventions_file, found)
    shown = [Finding(each.csharp, each.rust, _members(each)) for each in patterns]
    return Mined(dict(conventions.flatten(found)), types, names, shown, stored)


def _is_faithful(pair: Compared) -> bool:
    is_vouched_for = pair.marked is not None and not pair.marked.has_lapsed
    return is_vouched_for or pair.differences.is_explained


def _members(pattern: MinedPattern) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sighting.site.pair.name for sighting in pattern.sightings))


def _store_pattern(memory: Memory, ledger: Ledger, pattern: MinedPattern) -> bool:
    """Whether the memory has it now."""
    owners = (ledger.codebase.found.owner(sighting.site.pair.source.file) for sighting in pattern.sightings)
    modules = {module.name for module in owners if module}
    is_local = "crate::" in pattern.rust and len(ledger.codebase.modules) > 1
    if is_local and len(modules) != 1:
        return False
    metadata = {"signature": {"changes": list(pattern.changes)}} if pattern.changes else None
    scope = modules.pop() if is_local else None
    lesson = _record(memory, pattern.csharp, pattern.rust, "api", scope=scope, metadata=metadata)
    for sighting in pattern.sightings[:_EXAMPLES_KEPT] if lesson else ():
        site, source = sighting.site, sighting.site.pair.source
        fillings = dict(zip(HOLES, site.operands, strict=False))
        example = Example(
            lesson, source.parsed.text(site.node), sighting.rust, MINED, source.key, site.pair.name, fillings
        )
        memory.provenance.add_example(example)
    return bool(lesson)


def _store_name(memory: Memory, name: Finding) -> bool:
    if memory.patterns.names().get(name.csharp, name.rust) != name.rust:
        return False
    return bool(_record(memory, name.csharp, name.rust, "syntax", metadata={"signature": {"kind": "name"}}))


def _record(
    memory: Memory,
    csharp: str,
    rust: str,
    pattern_type: str,
    *,
    scope: str | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> str:
    """The lesson's id, or nothing if a person has forgotten it."""
    lesson = pattern_id(csharp, rust)
    if memory.provenance.was_forgotten(lesson):
        return ""
    if not memory.patterns.get(lesson):
        memory.patterns.record(csharp, rust, pattern_type, _CONFIDENCE, origin=MINED, scope=scope, metadata=metadata)
    return lesson


def _store_type(memory: Memory, mapping: Finding) -> bool:
    bare = mapping.csharp.partition("<")[0]
    known = [each for each in memory.types.overrides() if each.csharp.partition("<")[0].rpartition(".")[2] == bare]
    if known or not _is_first_offer(memory, f"type {mapping.csharp}"):
        return any(each.rust == mapping.rust for each in known)
    memory.types.set(mapping.csharp, mapping.rust, mapping.imports, origin=MINED)
    return True


def _store_conventions(memory: Memory, file: Path, found: Mapping[str, Any]) -> None:
    present = dict(conventions.flatten(conventions.load_conventions(file)))
    for key, value in conventions.flatten(found):
        with memory.transaction():
            if _is_first_offer(memory, f"convention {key}") and key not in present:
                conventions.set_convention(file, key, value)


def _is_first_offer(memory: Memory, subject: str) -> bool:
    if subject in memory.links.observations.all(_OFFERED):
        return False
    memory.links.observations.update(_OFFERED, {subject: True})
    return True
