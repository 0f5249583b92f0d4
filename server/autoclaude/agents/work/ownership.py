"""Tells the Rust that an agent may replace, a draft or another agent's, from a person's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autoclaude.memory.store import Memory
from autoclaude.port.ledger import Standing, versions
from autoclaude.port.placement import MemberKey, Written
from autoclaude.rust.index import Address

_SIGNED = "agent"


def sign(memory: Memory, key: MemberKey, agent: str, items: Sequence[Written]) -> None:
    """Notes in the link what the agent left, so that a later edit of it is known to be a person's."""
    if link := memory.links.of_member(*key):
        signature = {"name": agent, "items": [[*item.address, item.digest] for item in items]}
        left = {item.address: item.digest for item in items if item.address.kind not in ("impl", "trait")}
        link = versions.settled(link, [left.get(Address(item.kind, item.path), item.digest) for item in link.items])
        memory.links.save(replace(link, details={**link.details, _SIGNED: signature}))


def signed(standing: Standing | None) -> set[tuple[Address, str]]:
    """The items that an agent wrote for a member, helpers included, with their digests then."""
    signature: Mapping[str, Any] = standing.link.details.get(_SIGNED, {}) if standing else {}
    return {(Address(kind, path), digest) for kind, path, digest in signature.get("items", ())}


def is_agents(standing: Standing | None) -> bool:
    if standing is None or not (known := signed(standing)):
        return False
    there = (seen for seen in standing.seen if seen and not seen.entry.is_scope)
    return all({(seen.address, seen.digest), (seen.address, seen.entry.digest)} & known for seen in there)


def is_persons(standing: Standing | None) -> bool:
    if standing is None or not (standing.is_present and standing.items):
        return False
    return not (standing.is_untouched or is_agents(standing))
