"""Recalls the members and statements that were given to `teach` whole."""

from autoclaude.memory.store import Memory
from autoclaude.port.carrying import local_name, with_locals
from autoclaude.port.segments import Recalled
from autoclaude.syntax.fingerprints import fingerprint_text

ANY_BINDING = "any"
"""That of a segment which was taught outside any code base."""


def recall_taught(memory: Memory, csharp: str) -> list[Recalled]:
    fingerprint, found = fingerprint_text(csharp), []
    for segment in memory.segments.matching(fingerprint, ANY_BINDING):
        pairs = zip(segment.fingerprint.locals, fingerprint.locals, strict=True)
        if (rust := with_locals(segment.rust, {local_name(old): local_name(new) for old, new in pairs})) is not None:
            found.append(Recalled(segment, rust))
    return found
