"""A translation memory for porting C# to Rust. The names in `__all__` are the public API; all else is private."""

from typing import TYPE_CHECKING

from autoclaude.errors import AutoClaudeError

if TYPE_CHECKING:
    from autoclaude.manager import ConversionPattern, ConversionStats, MemoryManager, ProjectProgress

__all__ = ["AutoClaudeError", "ConversionPattern", "ConversionStats", "MemoryManager", "ProjectProgress"]


def __getattr__(name: str) -> object:
    # Every command imports this package, and few of them need the database layer at once.
    if name in __all__:
        from autoclaude import manager

        return getattr(manager, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
