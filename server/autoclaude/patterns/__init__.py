"""Patterns with holes: matching them on bound trees, and fuzzy recall on fingerprints."""
