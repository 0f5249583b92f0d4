"""Links a Rust tree to the workspace's C#, mines the links, and reports how far the port has come."""

from collections.abc import Iterator
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.linking import Linking
from autoclaude.learn.adoption.mining import mine
from autoclaude.learn.adoption.reports import AdoptedLink, Adoption, Coverage
from autoclaude.learn.adoption.review import evidence_of
from autoclaude.learn.adoption.revisions import sources_at
from autoclaude.memory.store import Memory
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger import Ledger, RustCache
from autoclaude.port.progress import OnProgress

_STEPS = 4


def ported_sources(codebase: Codebase, revision: str | None) -> tuple[list[Source], list[str]]:
    """The C# that the Rust was made from, with warnings."""
    if not any(source.members for source in codebase.all_sources()):
        raise AutoClaudeError(
            f"There is no C# in {', '.join(map(str, codebase.project.roots.csharp))}. "
            "Run this in the C#'s folder, or say where it is with `autoclaude init --csharp DIR`."
        )
    return (codebase.all_sources(), []) if revision is None else sources_at(codebase, revision)


def adopt(
    memory: Memory,
    codebase: Codebase,
    folder: Path,
    ported: tuple[list[Source], list[str]],
    *,
    revision: str | None,
    dry_run: bool,
    on_progress: OnProgress | None = None,
) -> Adoption:
    """A dry run leaves the conventions alone. It is given a memory that will be thrown away."""
    step = on_progress or (lambda done, total: None)
    cache: RustCache = {}
    step(1, _STEPS)
    linking = Linking(Ledger(memory, codebase, cache), ported[0], folder)
    step(2, _STEPS)
    linking.store(memory, backdate=revision is not None)
    step(3, _STEPS)
    ledger = Ledger(memory, codebase, cache)
    mined = mine(memory, ledger, folder, write_conventions=not dry_run)
    sources = {module.name: codebase.readable(module.files) for module in codebase.modules}
    links = {name: [link for source in own for link in _links(ledger, source)] for name, own in sources.items()}
    modules = [_coverage(name, sources[name], links[name]) for name in sources]
    everything = [link for own in links.values() for link in own]
    whole = _coverage("", [source for own in sources.values() for source in own], everything)
    return Adoption(
        **vars(mined),
        rust=codebase.project.roots.display(folder),
        dry_run=dry_run,
        revision=revision,
        members_total=whole.members_total,
        members_linked=whole.members_linked,
        members_doubtful=whole.members_doubtful,
        members_stale=whole.members_stale,
        coverage=round(whole.members_linked / whole.members_total, 3),
        modules=modules,
        links=everything,
        stale=[link.member for link in everything if link.state == "stale"],
        warnings=[*codebase.warnings, *ported[1], *linking.warnings],
    )


def _links(ledger: Ledger, source: Source) -> Iterator[AdoptedLink]:
    for member in source.members:
        key = (source.key, member.name)
        if (standing := ledger.standing(key)) and standing.main:
            yield AdoptedLink(
                member=member.name,
                file=source.shown,
                line=member.line,
                state=standing.state(member),
                rust_file=ledger.codebase.project.roots.display(standing.main.file),
                rust_item=standing.main.address.path,
                rust_items=tuple(seen.address.path for seen in standing.seen if seen and seen.address.path),
                score=standing.link.score,
                doubtful=key in ledger.doubtful,
                evidence=evidence_of(standing),
            )


def _coverage(name: str, sources: list[Source], links: list[AdoptedLink]) -> Coverage:
    doubtful, stale = sum(link.doubtful for link in links), sum(link.state == "stale" for link in links)
    return Coverage(name, sum(len(source.members) for source in sources), len(links) - doubtful, doubtful, stale)
