"""Finding, rating and consolidating notes."""
