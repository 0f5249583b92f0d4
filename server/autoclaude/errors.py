"""The one exception that the doors show to users without a traceback."""


class AutoClaudeError(Exception):
    """A failure that the user can act on. The message names the cause and the remedy."""
