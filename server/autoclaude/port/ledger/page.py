"""The progress as one HTML page, which needs no other file, no script and no network."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from importlib import resources
from pathlib import Path

from autoclaude.memory.observations import Tally
from autoclaude.port.ledger import charts
from autoclaude.port.ledger.charts import STATES, WANTED
from autoclaude.port.reports import MemberProgress, ModuleProgress, Orphan, Progress
from autoclaude.project.files import check_output, write_atomically

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_DIFF_TAGS = {"+": "ins", "-": "del"}


def write(file: Path, title: str, progress: Progress, timeline: Sequence[tuple[str, Tally]]) -> None:
    check_output(file, ".html", ".htm")
    write_atomically(file, render(title, progress, timeline).encode(errors="replace"))


def render(title: str, progress: Progress, timeline: Sequence[tuple[str, Tally]]) -> str:
    states = Counter[str](member.state for member in progress.members)
    by_module = defaultdict(list)
    for member in progress.members:
        by_module[member.module].append(member)
    wanted = states.total() - states["skipped"]
    tiles = "".join(f'<li class="{state}"><b>{states[state]:,}</b> {state}</li>' for state in STATES)
    modules = (_module(at, module, by_module[module.name]) for at, module in enumerate(progress.modules))
    sections = {
        "Modules": charts.module_map(progress.modules) or "<p>There is no C# here.</p>",
        "Progress over time": charts.over_time(timeline) or "<p>The history begins once this is a workspace.</p>",
        "Stale": "".join(map(_stale, progress.stale)),
        "Orphans": _orphans(progress.orphans),
        "Members": "".join(modules),
        "Warnings": "".join(f"<p>{escape(warning)}</p>" for warning in progress.warnings),
    }
    body = "\n".join(f"<section><h2>{heading}</h2>{html}</section>" for heading, html in sections.items() if html)
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
<title>{escape(title)}: C# to Rust</title>
<style>{resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8")}</style>
<main>
<header><h1>{escape(title)}</h1>
<p><b>{charts.percent(states["ported"], wanted)}</b> ported to Rust: {states["ported"]:,} of {wanted:,} members</p>
{_bar(states)}<ul class="tiles">{tiles}</ul></header>
{body}
</main>
</html>
"""


def _bar(states: Counter[str]) -> str:
    parts = (f'<i class="{state}" style="flex:{states[state]}"></i>' for state in WANTED if states[state])
    return f'<span class="bar">{"".join(parts)}</span>'


def _module(position: int, module: ModuleProgress, members: Sequence[MemberProgress]) -> str:
    by_file = defaultdict(list)
    for member in members:
        by_file[member.file].append(member)
    tests = f", {module.tests_passing:,} of {module.tests_total:,} tests pass" if module.tests_total else ""
    return (
        f'<article id="module-{position}"><h3>{escape(module.name)}</h3>'
        f"<p>{module.files_converted:,} of {module.files_total:,} files done{tests}</p>"
        f"{''.join(_file(file, found) for file, found in by_file.items())}</article>\n"
    )


def _file(file: str, members: Sequence[MemberProgress]) -> str:
    states = Counter[str](member.state for member in members)
    rows = "".join(
        f'<tr><td><code>{escape(member.name)}</code></td><td class="state {member.state}">{member.state}</td>'
        f"<td><code>{_rust(member)}</code> {escape(member.error or member.reason)}</td></tr>"
        for member in members
    )
    count = f"{states['ported']}/{len(members) - states['skipped']}"
    summary = f"<summary><span>{escape(file)}</span>{_bar(states)}<small>{count}</small></summary>"
    return f"<details>{summary}<table>{rows}</table></details>\n"


def _rust(member: MemberProgress) -> str:
    place = f"{member.rust_file}:{member.rust_line}" if member.rust_line else member.rust_file
    return escape(" ".join(filter(None, (place, member.rust_item))))


def _stale(member: MemberProgress) -> str:
    lines = [(_DIFF_TAGS.get(line[0], "span"), line) for line in (member.diff or "").split("\n")[1:]]
    diff = "".join(f"<{tag}>{'…' if line[0] == '@' else escape(line)}\n</{tag}>" for tag, line in lines)
    where = f"{escape(member.file)}:{member.line}" + (f" → {_rust(member)}" if member.rust_file else "")
    return f"<article><h3><code>{escape(member.name)}</code></h3><p>{where}</p><pre>{diff}</pre></article>\n"


def _orphans(orphans: Sequence[Orphan]) -> str:
    rows = "".join(
        f"<tr><td><code>{escape(each.name)}</code></td>"
        f"<td><code>{escape(each.rust_file)}:{each.rust_line} {escape(each.rust_item)}</code></td></tr>"
        for each in orphans
    )
    return rows and f"<p>The C# was removed, and its Rust is still there.</p><table>{rows}</table>"
