"""Draws from the links of an adopted port what several of them agree on."""

from autoclaude.learn.adoption.mining.storing import mine

__all__ = ["mine"]
