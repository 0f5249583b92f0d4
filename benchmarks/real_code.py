"""Converts a copy of any folder of C#, and prints how many members with a body have no gap and compile.

A member whose signature or code has a value of a placeholder type counts as having a gap.
"""

import argparse
import re
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autoclaude.check.amending import CONSTRUCT
from autoclaude.check.verdicts import Tested
from autoclaude.csharp.binder import bind
from autoclaude.csharp.facts.shapes import library_type
from autoclaude.csharp.types import Type
from autoclaude.patterns.places import types_in
from autoclaude.port.codebase import Codebase
from autoclaude.port.files import Files
from autoclaude.project.layout import Project
from autoclaude.rust.index import parses
from autoclaude.syntax.outline import Member
from autoclaude.syntax.trees import descendants
from autoclaude.translate.contract import Gap
from autoclaude.workspace import Workspace

RUST = "rust-port"
# A static whose initialiser has a gap fails there once, and is poisoned from then on.
AT_A_GAP = ("not yet implemented", "previously been poisoned")


@dataclass(frozen=True)
class Outcome:
    module: str
    gaps: list[Gap]
    uses_placeholder: bool

    @property
    def compiles(self) -> bool:
        return not self.gaps

    @property
    def is_complete(self) -> bool:
        return self.compiles and not self.uses_placeholder

    @property
    def was_offered(self) -> bool:
        """As complete, before cargo had seen it."""
        return all(gap.construct.startswith(CONSTRUCT) for gap in self.gaps)


def has_body(member: Member) -> bool:
    bodies = (node for node in descendants(member.node) if node.type in ("block", "arrow_expression_clause"))
    return member.kind == "statements" or (member.kind != "type" and any(bodies))


def is_placeholder(type_: Type) -> bool:
    library = library_type(type_)
    has_no_rust = type_.kind == "library" and not (library and (library.rust or library.kind == "sequence"))
    return type_.kind == "unknown" or has_no_rust or any(map(is_placeholder, type_.arguments))


def placeholder_users(codebase: Codebase) -> set[tuple[str, str]]:
    program = bind({source.key: source.parsed for source in codebase.all_sources()})
    methods = (method for symbol in program.types for method in symbol.methods)
    return {(m.path, m.member.name) for m in methods if m.member and any(map(is_placeholder, types_in(m)))}


def outcomes(copy: Path, gaps: Iterable[Gap]) -> Iterator[Outcome]:
    by_file = defaultdict(list)
    for gap in gaps:
        by_file[gap.file].append(gap)
    codebase = Codebase(Project.find(copy), Files(), {})
    users = placeholder_users(codebase)
    for module in codebase.modules:
        for source in codebase.readable(module.files):
            for member in filter(has_body, source.members):
                own = [gap for gap in by_file[source.shown] if member.line <= gap.line <= member.end_line]
                yield Outcome(module.name, own, (source.key, member.name) in users)


def print_shares(name: str, found: list[Outcome]) -> None:
    good, offered = sum(each.is_complete for each in found), sum(each.was_offered for each in found)
    compiling = sum(each.compiles for each in found)
    print(
        f"{name}: {good} of {len(found)} have no gap and compile ({good / max(len(found), 1):.1%}); "
        f"{compiling - good} more compile, but use a placeholder; {offered - compiling} of {offered} "
        f"offered as complete did not compile ({(offered - compiling) / max(offered, 1):.1%})"
    )


def print_causes(heading: str, found: Iterable[Outcome], shown: int) -> None:
    """Each member counts once, under its first gap."""
    causes = defaultdict(list)
    for gap in (each.gaps[0] for each in found if each.gaps):
        causes[re.sub(r"`[^`]*`", "_", gap.construct.removeprefix(f"{CONSTRUCT}: "))].append(gap)
    print(f"\n{heading}")
    for cause, count in Counter({cause: len(gaps) for cause, gaps in causes.items()}).most_common(shown):
        print(f"  {count:5}  {cause[:100]}  ({causes[cause][0].file}:{causes[cause][0].line})")


def print_unchecked(found: list[Outcome], gaps: Iterable[Gap], rust: Path) -> bool:
    """Gives whether every file parses."""
    faults = sum(gap.construct == "internal error" for gap in gaps)
    print(f"Members with a body: {sum(each.is_complete for each in found)} of {len(found)} have no gap")
    files = sorted(rust.rglob("*.rs"))
    broken = [file for file in files if not parses(file.read_text(encoding="utf-8"))]
    print(f"Internal errors: {faults}. Rust files that parse: {len(files) - len(broken)} of {len(files)}")
    for file in broken:
        print(f"  {file.relative_to(rust).as_posix()}")
    return not broken


def print_tests(results: list[Tested]) -> None:
    failed = [test for test in results if test.outcome == "failed"]
    others = [test for test in failed if not any(words in test.message for words in AT_A_GAP)]
    print(
        f"\nRust tests: {dict(Counter(test.outcome for test in results))}; {len(failed) - len(others)} failed at a gap"
    )
    for test in others:
        print(f"  {test.name}: {' '.join(test.message.split())[-200:]}")


def measure(folder: Path, copy: Path, shown: int, *, check: bool, tests: bool) -> bool:
    shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", ".autoclaude", RUST))
    Workspace.initialise(copy, RUST, [])
    started = time.perf_counter()
    with closing(Workspace(copy)) as workspace:
        converted = workspace.porting.convert([], check=check)
        print(f"convert: {time.perf_counter() - started:.0f} s, {len(converted.errors)} errors left", flush=True)
        found = list(outcomes(copy, converted.gaps))
        if not check:
            parsed = print_unchecked(found, converted.gaps, copy / RUST)
            print_causes("Gaps", found, shown)
            return parsed
        for module in dict.fromkeys(each.module for each in found):
            print_shares(f"  {module}", [each for each in found if each.module == module])
        print_shares("Members with a body", found)
        print_causes("Gaps", (each for each in found if not each.was_offered), shown)
        print_causes("Offered as complete, but did not compile", (each for each in found if each.was_offered), shown)
        for error in converted.errors[:shown]:
            print(error.rendered)
        if tests and not converted.errors:
            print_tests(workspace.checking.check(tests=True).tests)
    return not converted.errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of C#, which is only read")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which to leave the result")
    parser.add_argument("--causes", type=int, default=15, metavar="N", help="how many causes to list")
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument("--tests", action="store_true", help="also run the converted tests")
    depth.add_argument("--no-cargo", action="store_true", help="only convert, and see that the Rust parses")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    with tempfile.TemporaryDirectory() as scratch:
        copy = (options.keep or Path(scratch, options.folder.resolve().name)).resolve()
        passed = measure(options.folder, copy, options.causes, check=not options.no_cargo, tests=options.tests)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
