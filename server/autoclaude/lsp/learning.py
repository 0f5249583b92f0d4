"""Learning on save, teaching, and looking after lessons. The drafts follow each change."""

import textwrap
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lsprotocol import types

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.keeping import Learned
from autoclaude.learn.refreshing import Impact, Refresh
from autoclaude.lsp import conversions, params
from autoclaude.lsp.capabilities import CONFIRM, FORGET, GRADE, PAUSE, REFRESH, TEACH
from autoclaude.lsp.documents import file_of, is_csharp, is_rust
from autoclaude.lsp.folder import Folder
from autoclaude.lsp.server import Server
from autoclaude.lsp.wording import quoted, some
from autoclaude.wording import counted
from autoclaude.workspace import Workspace
from autoclaude.workspace.learning import Lessons

_Planner = Callable[[Workspace, Lessons], Refresh]

_ATTEMPTS = 3
_LESSONS_TOLD = 3
_UNDO, _CONFIRM, _PAUSE = "Undo", "Confirm", "Pause learning"
_VERBS = {"seen again": "Saw again", "generalised": "Generalised to", "split": "Split off", "confirmed": "Confirmed"}


def register(server: Server) -> None:
    documents = server.documents
    drawn: list[object] = []

    def redraw() -> None:
        now = [(each.atlas and each.atlas.knowledge.revision, each.settlements) for each in server.folders]
        if now != drawn:
            drawn[:] = now
            server.client.redraw("lessons")

    server.on_change.append(redraw)

    @server.request("autoclaude/lessons", params.Anywhere)
    async def lessons(_: params.Anywhere) -> dict[str, Any]:
        rows, paused = [], False
        for folder in server.folders:
            listed, is_paused = await folder.ask(lambda port: (port.feedback.patterns(), port.learning.is_paused()))
            rows += [asdict(each) | {"uri": documents.uri(folder.path)} for each in listed if each.kind != "catalogue"]
            paused |= is_paused
        return {"lessons": rows, "paused": paused}

    @server.request("autoclaude/lesson", params.Lesson)
    async def lesson(asked: params.Lesson) -> dict[str, Any]:
        return await server.folder(asked.uri).ask(lambda port: port.feedback.show(asked.id).flat())

    @server.command(TEACH, params.Pair)
    async def teach(asked: params.Pair) -> dict[str, Any]:
        csharp, rust = (_selected_code(server, where) for where in (asked.csharp, asked.rust))
        if not (csharp and rust and is_csharp(file_of(asked.csharp.uri)) and is_rust(file_of(asked.rust.uri))):
            raise AutoClaudeError("Select some C# in one file, and the Rust that ports it in another.")
        taught = await change(server, server.folder(asked.csharp.uri), lambda port: port.learning.teach(csharp, rust))
        return {"id": taught.learned[0].id}

    @server.command(CONFIRM, params.Lesson)
    async def confirm(asked: params.Lesson) -> None:
        await change(server, server.folder(asked.uri), lambda port: port.learning.confirm(asked.id))

    @server.command(FORGET, params.Lesson)
    async def forget(asked: params.Lesson) -> None:
        await _forget(server, server.folder(asked.uri), [asked.id])

    @server.command(GRADE, params.Grading)
    async def grade(asked: params.Grading) -> None:
        folder = server.folder(asked.uri)
        _, moved = await folder.ask(lambda port: port.feedback.judge(asked.id, asked.grade, asked.reason))
        folder.note_change()
        if moved:
            await change(server, folder, lambda _: Lessons(), lambda port, _: port.decisions.plan_lessons(moved))

    @server.command(PAUSE, params.Pausing)
    async def pause(asked: params.Pausing) -> None:
        ports = [folder for folder in server.folders if folder.atlas and folder.atlas.is_workspace]
        for folder in [server.folder(asked.uri)] if asked.uri or not ports else ports:
            await _pause(folder, paused=asked.paused)

    @server.command(REFRESH, params.Anywhere)
    async def refresh(asked: params.Anywhere) -> None:
        quiet = "Every draft is up to date."
        await change(
            server, server.folder(asked.uri), lambda _: Lessons(), lambda port, _: port.decisions.plan_all(), quiet
        )


async def learn(server: Server, folder: Folder, file: Path) -> None:
    await change(server, folder, lambda port: port.learning.learn(file))


async def change(
    server: Server,
    folder: Folder,
    decide: Callable[[Workspace], Lessons],
    plan: _Planner = lambda port, lessons: port.learning.follow(lessons),
    otherwise: str = "",
) -> Lessons:
    """Carries a decision through the drafts, and says what came of it."""
    async with folder.changing:
        try:
            lessons = await folder.translate("Learning", lambda port, _: decide(port))
            impact = await _refresh(server, folder, lambda port: plan(port, lessons))
        finally:
            folder.note_change()
    server.client.in_background(_tell(server, folder, lessons, impact, otherwise))
    return lessons


async def _refresh(server: Server, folder: Folder, plan: Callable[[Workspace], Refresh]) -> Impact:
    """An open file changes in its buffer, and only if nobody has typed in it meanwhile. The rest change on disk."""
    for _ in range(_ATTEMPTS):
        refresh = await folder.translate("Refreshing drafts", lambda port, _: plan(port))
        if refresh.plan is None:
            return refresh.impact
        opened = server.documents.open()
        in_editor = [each for each in refresh.plan.changes if each.path in opened]
        if in_editor and not server.client.supports("workspace.apply_edit"):
            break
        if await server.client.apply(in_editor, "Refresh drafts"):
            conversions.offer_crates(server, folder, refresh.plan.new_crates)
            return await _carry_out(folder, refresh, {each.path for each in in_editor})
    warning = "No draft was refreshed, since the editor did not make the edit. Refresh the drafts when you are ready."
    return replace(refresh.impact, refreshed=[], warnings=[warning])


async def _carry_out(folder: Folder, refresh: Refresh, applied: set[Path]) -> Impact:
    return await folder.record(lambda port: port.decisions.carry_out(refresh, applied))


async def _forget(server: Server, folder: Folder, ids: list[str]) -> None:
    await change(server, folder, lambda port: Lessons(withdrawn=[port.feedback.forget(each).id for each in ids]))


async def _pause(folder: Folder, *, paused: bool) -> None:
    async with folder.changing:
        await folder.record(lambda port: port.learning.pause(paused))


async def _tell(server: Server, folder: Folder, lessons: Lessons, impact: Impact, otherwise: str) -> None:
    for warning in impact.warnings:
        server.client.warn(warning)
    message = " ".join(_sentences(lessons, impact)) or ("" if impact.warnings else otherwise)
    new = [each.id for each in lessons.learned if each.status not in ("seen again", "confirmed")]
    new += [each.id for each in lessons.improvements]
    personal = [each.id for each in lessons.learned if each.personal]
    is_from_edit = lessons.improvements or any(each.member for each in lessons.learned)
    choices = [choice for choice, applies in ((_CONFIRM, personal), (_UNDO, new), (_PAUSE, is_from_edit)) if applies]
    chosen = await server.client.ask(message, choices) if message else None
    if chosen == _UNDO:
        await _forget(server, folder, new)
    elif chosen == _PAUSE:
        await _pause(folder, paused=True)
    elif chosen == _CONFIRM:
        await change(
            server, folder, lambda port: Lessons([each for i in personal for each in port.learning.confirm(i).learned])
        )


def _sentences(lessons: Lessons, impact: Impact) -> list[str]:
    said = [_described(each) for each in lessons.learned[:_LESSONS_TOLD]]
    if more := lessons.learned[_LESSONS_TOLD:]:
        said.append(f"And {counted(len(more), 'more lesson')}.")
    said += [
        f"Learned the improvement {quoted(each.csharp)} → {quoted(each.rust)}, which suggestions will offer."
        for each in lessons.improvements
    ]
    if scopes := {each.scope for each in lessons.learned if each.personal and each.scope}:
        said.append(f"Until confirmed, it applies only in {', '.join(sorted(scopes))}.")
    if lessons.withdrawn:
        said.append(f"Took back {counted(len(lessons.withdrawn), 'lesson')}.")
    if lessons.changed_examples:
        said.append(f"This changes {counted(len(lessons.changed_examples), 'example')} of older lessons.")
    if impact.refreshed:
        said.append(f"Refreshed {some(impact.refreshed)}.")
    if impact.edited:
        said.append(f"Left as you edited: {some(impact.edited)}.")
    return said


def _described(lesson: Learned) -> str:
    if lesson.kind == "segment":
        return f"Remembered the Rust for {quoted(lesson.csharp).rstrip('.')}."
    pair = f"{quoted(lesson.csharp)} → {quoted(lesson.rust)}"
    return f"{_VERBS.get(lesson.status, 'Learned')} {pair}, which helps in {counted(lesson.helps, 'other place')}."


def _selected_code(server: Server, where: types.Location) -> str:
    """Without the indentation that its lines share with the first."""
    line = server.documents.text(file_of(where.uri)).split("\n")[where.range.start.line :][:1]
    indent = line[0][: len(line[0]) - len(line[0].lstrip())] if line else ""
    return textwrap.dedent(indent + server.documents.selected(where).strip()).strip()
