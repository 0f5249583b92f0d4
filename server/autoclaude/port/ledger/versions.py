"""A link remembers what it was before, so that an undo or another branch finds the version that its files have."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

from autoclaude.memory.links import Link, LinkedItem

_KEPT = 6
_EARLIER, _SETTLED = "earlier", "settled"


def earlier(link: Link) -> list[Link]:
    """The newest first. Each has the members where they are now."""
    versions = [_read(link, stored) for stored in link.details.get(_EARLIER, ())]
    if before := link.details.get("before"):
        versions.append(_from_first_format(link, before))
    return versions


def superseding(old: Link, new: Link, settled: Sequence[Sequence[str]], pin: Mapping[str, Any] | None) -> Link:
    """`new`, with `old` among its versions. `settled` has the digests of Rust that belongs to `old`'s C#."""
    known = [*map(list, settled), *old.details.get(_SETTLED, ())]
    known = [digests for at, digests in enumerate(known) if digests not in known[:at]][:_KEPT]
    last = replace(old, details={**old.details, _SETTLED: known, "pin": pin})
    versions = [version for version in (last, *earlier(old)) if _identity(version) != _identity(new)]
    versions = [v for at, v in enumerate(versions) if _identity(v) not in map(_identity, versions[:at])]
    # Drafting the same C# again and again must not push out the version that another branch has.
    while len(versions) > _KEPT:
        prints = [_prints(version) for version in (new, *versions)]
        del versions[max((at for at in range(len(versions)) if prints[at + 1] in prints[: at + 1]), default=-1)]
    details = without_earlier(new.details)
    return replace(new, details=details | ({_EARLIER: list(map(_written, versions))} if versions else {}))


def has_rust(link: Link, digests: Sequence[str]) -> bool:
    """Whether this version is known to have had Rust with these digests."""
    return list(digests) in ([item.digest for item in link.items], *link.details.get(_SETTLED, ()))


def settled_on(digests: Sequence[str], texts: Sequence[str]) -> dict[str, Any]:
    """The details of a version that a person made, of Rust as it stands."""
    return {_SETTLED: [list(digests)], "rust": list(texts)}


def settled(link: Link, digests: Sequence[str]) -> Link:
    """This Rust belongs to the link's C#, even if an earlier version had it too."""
    return replace(link, details={**link.details, _SETTLED: [list(digests)]})


def texts(link: Link) -> list[str]:
    """Of its items, when it was made."""
    stored = link.details.get("rust", ())
    return list(stored) if len(stored) == len(link.items) else [item.draft for item in link.items]


def _prints(link: Link) -> list[str]:
    return [member.fingerprint for member in link.members]


def _identity(link: Link) -> object:
    return _prints(link), [(item.file, item.path, item.digest) for item in link.items], link.details.get("rust")


def _written(link: Link) -> dict[str, Any]:
    return {
        "members": [[member.fingerprint, member.csharp] for member in link.members],
        "items": [[*astuple(item)[:-1], list(item.source_map)] for item in link.items],
        "details": {key: value for key, value in without_earlier(link.details).items() if key != "left"},
    } | {name: getattr(link, name) for name in ("state", "origin", "score", "mark")}


def _read(link: Link, stored: Mapping[str, Any]) -> Link:
    """A person's decision to skip a member or to port it again holds for every version."""
    was = stored["members"]
    members = link.members
    if len(was) == len(members):
        members = tuple(replace(m, fingerprint=old[0], csharp=old[1]) for m, old in zip(members, was, strict=True))
    items = tuple(LinkedItem(*item[:5], source_map=tuple(item[5])) for item in stored["items"])  # type: ignore[misc]
    details = stored["details"] | {key: link.details[key] for key in ("left",) if key in link.details}
    mark = link.mark if link.mark in ("skipped", "pending") else "ported" if stored["mark"] == "ported" else None
    return Link(members, items, stored["state"], mark, link.reason, stored["origin"], stored["score"], details, link.id)


def _from_first_format(link: Link, before: Mapping[str, Any]) -> Link:
    """It kept only the digests of one earlier version."""
    members = tuple(replace(member, fingerprint=before["fingerprint"], csharp="") for member in link.members)
    items = link.items
    if before["untouched"] and len(items) == len(before["digests"]):
        items = tuple(replace(item, digest=digest) for item, digest in zip(items, before["digests"], strict=True))
    details = without_earlier(link.details) | {_SETTLED: [before["digests"]]}
    return replace(link, members=members, items=items, details=details)


def without_earlier(details: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in details.items() if key not in (_EARLIER, "before")}
