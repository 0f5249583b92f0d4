"""Scores the aligner against the origin comments of a port, which it does not get to see.

    python benchmarks/alignment.py CSHARP_DIR RUST_DIR [--remove origins|all] [--list]

A comment that gives the path of a C# file makes a true pair of files. A comment above an item that says `C# Name` or
`C# Type.Name`, where the C# has a member of that name and of a fitting kind, makes a true link. Only sure links count.
"""

import argparse
import re
import time
from collections import defaultdict
from pathlib import Path

from autoclaude.learn.adoption.aligner import align
from autoclaude.learn.adoption.csharp_side import originals
from autoclaude.learn.adoption.origins import is_origin_comment
from autoclaude.learn.adoption.rust_side import RustTree, comments_in, rust_files
from autoclaude.port.codebase import Codebase
from autoclaude.port.files import Files, normalised
from autoclaude.project.layout import Project
from autoclaude.rust.index import index
from autoclaude.rust.index_tokens import tokens

CITED_FILE = re.compile(r"[\w./-]+\.cs\b")
CITED = re.compile(r"C# `?((?:[A-Z]\w*\.)*[A-Z]\w*|constructor)\b(?!\.cs)")


def without_comments(text, is_unwanted):
    for token in reversed([token for token in tokens(text) if token.kind == "comment" and is_unwanted(token.text)]):
        text = text[: token.start] + text[token.end :]
    return text


def is_cited(original, path):
    if path == ["constructor"]:
        return original.role == "constructor"
    return original.name == path[-1] and (len(path) == 1 or original.role == "type" or original.owner == path[-2])


def share(part, whole):
    return f"{len(part)} of {len(whole)} ({len(part) / max(len(whole), 1):.1%})"


def score_files(texts, members, pairs, listing):
    files = {member.file for member in members}
    cited = [(name, path) for name, text in texts.items() for path in CITED_FILE.findall(comments_in(text))]
    truth = {(name, file) for name, path in cited for file in files if f"/{path}".endswith(f"/{file}")}
    found = {(item.file, pair.original.file) for pair in pairs for item in pair.items}
    found |= {(pair.file, pair.original.file) for pair in pairs}
    judged = {link for link in found if link[0] in {name for name, _ in truth}}
    print(f"File links found: {share(truth & found, truth)}")
    print(f"  precision, in Rust files that name their origin: {share(truth & judged, judged)}")
    print(f"  precision, if all links of the other files are wrong: {share(truth & found, found)}")
    if listing:
        print(*(f"  missed {link}" for link in sorted(truth - found)), sep="\n")
        print(*(f"  extra {link}" for link in sorted(judged - truth)), sep="\n")


def score_members(commented, members, pairs, listing):
    by_name = defaultdict(list)
    for member in members:
        by_name["constructor" if member.role == "constructor" else member.name].append(member)
    truth = defaultdict(list)
    for item in commented.items:
        above = item.entry.head.partition(f"fn {item.name}" if item.role == "function" else "{")[0]
        for path in (name.split(".") for name in CITED.findall(comments_in(above))):
            fitting = (each for each in by_name[path[-1]] if (each.role == "type") == (item.role == "type"))
            if any(is_cited(each, path) for each in fitting):
                truth[item.file, item.address].append(path)
    judged = [(pair, key) for pair in pairs for item in pair.items if (key := (item.file, item.address)) in truth]
    right = [(pair, key) for pair, key in judged if any(is_cited(pair.original, path) for path in truth[key])]
    print(f"Links that agree with the item's comment: {share(right, judged)}")
    print(f"  recall: {share({key for _, key in right}, truth)}")
    if listing:
        for pair, key in (each for each in judged if each not in right):
            print(f"  wrong {pair.original.member.name} {key[1].path} {truth[key]} {pair.score:.2f} {pair.reasons}")
        for key in sorted(truth.keys() - {key for _, key in judged}):
            print(f"  missed {key[0]} {key[1].path} {truth[key]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("csharp", type=Path)
    parser.add_argument("rust", type=Path)
    parser.add_argument("--remove", choices=("origins", "all"), default="origins", help="which comments to hide")
    parser.add_argument("--list", action="store_true", help="list the disagreements")
    options = parser.parse_args()
    paths = rust_files(options.rust)
    texts = {path.relative_to(options.rust).as_posix(): normalised(Files().read(path)) for path in paths}
    is_unwanted = is_origin_comment if options.remove == "origins" else bool
    bare = {name: without_comments(text, is_unwanted) for name, text in texts.items()}

    started = time.process_time()
    sources = Codebase(Project.at(options.csharp), Files(), {}).all_sources()
    members = [member for source in sources for member in originals(source.key, source.members)]
    tree = RustTree.of((name, index(text)) for name, text in bare.items())
    read = time.process_time()
    pairs = align(members, tree)
    sure = [pair for pair in pairs if pair.is_sure]
    print(f"{len(members)} members, {len(tree.items)} items: {len(sure)} links and {len(pairs) - len(sure)} doubtful")
    print(f"CPU: {read - started:.1f} s to read, {time.process_time() - read:.1f} s to align")
    score_files(texts, members, sure, options.list)
    score_members(RustTree.of((name, index(text)) for name, text in texts.items()), members, sure, options.list)


if __name__ == "__main__":
    main()
