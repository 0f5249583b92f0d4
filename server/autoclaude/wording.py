"""Phrases that several rooms show."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def one_line(code: str, longest: int | None = None) -> str:
    """An ellipsis follows what was cut to the `longest`."""
    line = " ".join(code.split())
    return line if longest is None or len(line) <= longest else line[:longest] + "…"
