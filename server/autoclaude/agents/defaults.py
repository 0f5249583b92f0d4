"""What the doors offer when the user says nothing. It imports nothing, so that it costs no command any time."""

DEFAULT_ATTEMPTS = 3
DEFAULT_BUDGET = 12_000
"""Characters."""
DEFAULT_LEASE = 900
"""Seconds."""
