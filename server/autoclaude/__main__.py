"""`python -m autoclaude`."""

from autoclaude.cli import main

main()
