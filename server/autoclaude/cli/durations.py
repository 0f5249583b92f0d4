"""Reads a length of time from an option."""

import re

import typer

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def seconds(text: str | float) -> float:
    if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw]?)", str(text).strip().lower()):
        return float(found[1]) * _UNITS[found[2]]
    raise typer.BadParameter(f"{text} is not a length of time. Give seconds, or 30m, 12h, 7d or 2w.")
