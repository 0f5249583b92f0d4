"""Checks that `adopt --at` finds exactly the linked members whose tokens have changed. It writes nothing.

    python benchmarks/stale_at_revision.py CSHARP_CHECKOUT RUST_DIR REVISION

The truth comes from the text of both revisions, by a tokeniser that shares nothing with the ledger's fingerprints.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from autoclaude.learn.adoption.revisions import sources_at
from autoclaude.port.codebase import Codebase
from autoclaude.port.files import Files
from autoclaude.project.layout import Project
from autoclaude.workspace import Workspace

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|^[ \t]*\#[^\n]*|(\$?@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\]|\\.)+'|\w+|\S)""",
    re.DOTALL | re.MULTILINE,
)


def own_text(source, member):
    """A type without its members."""
    text, position = "", member.start
    for inner in source.members:
        if position <= inner.start < member.end and inner is not member:
            text, position = text + source.parsed.between(position, inner.start), inner.end
    return text + source.parsed.between(position, member.end)


def versions(sources):
    """By name: a partial type has several parts."""
    found = defaultdict(dict)
    for source in sources:
        for member in source.members:
            found[member.name][source.shown] = own_text(source, member)
    return found


def tokens(text):
    return [token for token in TOKEN.findall(text) if token]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("csharp", type=Path)
    parser.add_argument("rust", type=Path)
    parser.add_argument("revision")
    options = parser.parse_args()
    adoption = Workspace(options.csharp).adopting.adopt(options.rust, dry_run=True, at=options.revision)
    codebase = Codebase(Project.find(options.csharp), Files(), {})
    then, now = versions(sources_at(codebase, options.revision)[0]), versions(codebase.all_sources())
    links = [link for link in adoption.links if not link.doubtful]
    texts = {link: (now[link.member][link.file], then[link.member].values()) for link in links}
    reworded = {link for link, (new, old) in texts.items() if new not in old}
    changed = {link for link, (new, old) in texts.items() if tokens(new) not in map(tokens, old)}
    stale = {link for link in links if link.state == "stale"}
    print(f"{len(links)} linked members: {len(reworded)} changed as text, and {len(changed)} in their tokens")
    print(f"{len(stale)} stale: {len(changed - stale)} missed, and {len(stale - changed)} too many")
    for link in sorted(stale ^ changed, key=lambda link: link.member):
        print(f"  {link.state}: {link.member}")


if __name__ == "__main__":
    main()
