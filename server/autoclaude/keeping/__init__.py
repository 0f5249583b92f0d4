"""Keeps a memory: backups and pruning on schedule, export and import, and sharing through git."""
