"""Target frameworks, and the symbols that the .NET SDK defines for each."""

import re
from collections.abc import Iterable
from typing import NamedTuple

LATEST = "net10.0"

_FRAMEWORK = ("20", "30", "35", "40", "45", "451", "452", "46", "461", "462", "47", "471", "472", "48", "481")
_STANDARD = ((1, 0), (1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (1, 6), (2, 0), (2, 1))
_CORE = ((1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1))
_FAMILIES = ("", ".NETFramework", ".NETStandard", ".NETCoreApp")
_MONIKER = re.compile(r"(netstandard|netcoreapp|net)(\d{1,3})(?:\.(\d{1,2}))?(?:-([a-z]+).*)?")


class Framework(NamedTuple):
    family: str = ""
    version: tuple[int, ...] = ()
    platform: str = ""


def framework(moniker: str) -> Framework:
    match = _MONIKER.fullmatch(moniker.strip().lower())
    if match is None:
        return Framework()
    prefix, major, minor, platform = match.groups(default="")
    if prefix == "net" and not minor and "2" <= major[0] <= "4":
        return Framework(".NETFramework", tuple(map(int, major)))
    family = ".NETStandard" if prefix == "netstandard" else ".NETCoreApp"
    return Framework(family, (int(major), int(minor or 0)), platform)


def newest(monikers: Iterable[str]) -> str:
    """Of a project's several targets, the one to port: the most modern, and for no particular platform."""

    def rank(moniker: str) -> tuple[int, tuple[int, ...], bool]:
        target = framework(moniker)
        return _FAMILIES.index(target.family), target.version, not target.platform

    return max(monikers, key=rank, default="")


def is_compatible(target: str, required: str) -> bool:
    have, need = framework(target), framework(required)
    if have.family == need.family:
        return have.version >= need.version
    if need.family != ".NETStandard":
        return False
    return need.version <= ((2, 1) if have.family == ".NETCoreApp" and have.version >= (3, 0) else (2, 0))


def implicit_defines(moniker: str) -> frozenset[str]:
    family, version, platform = framework(moniker)
    if family == ".NETFramework":
        digits = "".join(map(str, version))
        return frozenset({"NETFRAMEWORK", f"NET{digits}", *(f"NET{v}_OR_GREATER" for v in _FRAMEWORK if v <= digits)})
    if not family:
        return frozenset()
    name, earlier = ("NETSTANDARD", _STANDARD) if family == ".NETStandard" else ("NETCOREAPP", _CORE)
    defines = {name, *(f"{name}{major}_{minor}_OR_GREATER" for major, minor in earlier if (major, minor) <= version)}
    if family == ".NETCoreApp" and version >= (5, 0):
        name = "NET"
        defines |= {name, *(f"NET{major}_0_OR_GREATER" for major in range(5, version[0] + 1))}
    return frozenset({*defines, f"{name}{version[0]}_{version[1]}", platform.upper()} - {""})
