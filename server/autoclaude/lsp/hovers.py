"""Hovers in C#: what a type maps to, and how a member was ported."""

from collections.abc import Iterator

from lsprotocol import types

from autoclaude.agents.markdown import escaped, fenced
from autoclaude.errors import AutoClaudeError
from autoclaude.lsp.documents import is_csharp, path_of
from autoclaude.lsp.server import Server
from autoclaude.port.atlas import Atlas, Charted
from autoclaude.port.explaining import Mapped, explained
from autoclaude.wording import counted

_RUST_LINES = 16


def register(server: Server) -> None:
    documents = server.documents

    @server.request(types.TEXT_DOCUMENT_HOVER)
    async def hover(asked: types.HoverParams) -> types.Hover | None:
        uri, at = asked.text_document.uri, asked.position
        if not ((file := path_of(uri)) and is_csharp(file) and (atlas := await server.folder(uri).glance())):
            return None
        try:
            source = server.folder(uri).reading.outline(file, documents.buffer(file))
        except AutoClaudeError:
            return None
        found = explained(atlas, source, source.parsed.positions.offset(at.line, at.character, documents.encoding))
        if found is None:
            return None
        span, meant = found
        text = "\n\n".join(_of_type(meant) if isinstance(meant, Mapped) else _of_member(atlas, meant))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), documents.csharp_range(source, span))


def _of_type(mapped: Mapped) -> Iterator[str]:
    yield f"**{escaped(mapped.csharp)}** in Rust:"
    yield fenced(mapped.rust, "rust")
    yield escaped(mapped.origin)


def _of_member(atlas: Atlas, member: Charted) -> Iterator[str]:
    progress, rust = member.progress, member.rust
    if progress.state == "pending" and not progress.is_doubtful:
        yield "**Pending**: not ported to Rust yet."
        return
    place = f" in {progress.rust_file}" + (f":{progress.rust_line}" if rust else "") if progress.rust_file else ""
    doubt = " The link waits to be confirmed." if progress.is_doubtful else ""
    yield f"**{progress.state.capitalize()}**{' ' * bool(place)}{escaped(f'{place}. {member.making}{doubt}')}"
    if progress.reason:
        yield fenced(progress.reason, "text")
    if progress.diff:
        yield fenced(progress.diff, "diff")
    if rust:
        lines = rust.entry.unindented.split("\n")
        yield fenced("\n".join(lines if len(lines) <= _RUST_LINES else [*lines[: _RUST_LINES - 1], "…"]), "rust")
    if progress.error:
        yield "It does not compile:"
        yield fenced(progress.error, "text")
    used = member.pattern_ids
    lessons = [each for each in atlas.knowledge.lessons if each.id in used] if used else []
    if lessons:
        yield f"With {counted(len(lessons), 'lesson')}:"
        yield fenced("\n".join(f"{each.csharp} → {each.rust}" for each in lessons), "text")
    if entries := [each for each in used if not each.isalnum()]:
        yield "From the catalogue:"
        yield fenced("\n".join(entries[:_RUST_LINES]), "csharp")
