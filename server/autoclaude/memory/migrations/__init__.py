"""The numbered steps from an empty file, or one of AutoClaude's, to today's format.

A step that has been released never changes, and so uses SQL rather than today's models.
The number of steps applied is the file's `user_version`.
"""

from autoclaude.memory.migrations import (
    m001_core_tables,
    m002_ledger_and_identity,
    m003_notes_and_sharing,
    m004_queue_and_note_index,
    m005_observations,
    m006_note_keys,
)

STEPS = (
    m001_core_tables.up,
    m002_ledger_and_identity.up,
    m003_notes_and_sharing.up,
    m004_queue_and_note_index.up,
    m005_observations.up,
    m006_note_keys.up,
)
FORMAT = len(STEPS)
