"""The command line. It converts arguments and results, and the workspace decides."""

from autoclaude.cli.app import main

__all__ = ["main"]
