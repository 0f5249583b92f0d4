"""Turns changes to files into one edit that the editor applies and can undo."""

from collections.abc import Iterable, Iterator

from lsprotocol import types
from pygls.workspace import PositionCodec

from autoclaude.lsp.documents import Documents
from autoclaude.port.files import Change, lines


def workspace_edit(changes: Iterable[Change], documents: Documents, codec: PositionCodec) -> types.WorkspaceEdit:
    creations: list[types.CreateFile] = []
    edits: list[types.TextDocumentEdit] = []
    opened = documents.open()
    for change in changes:
        path = change.path.resolve()
        uri, version = documents.uri(path), opened[path].version if path in opened else None
        if change.before is None:
            # Without the option, Neovim empties a file that has appeared in the meantime.
            creations.append(types.CreateFile(uri=uri, options=types.CreateFileOptions(ignore_if_exists=True)))
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        edits.append(types.TextDocumentEdit(text_document=document, edits=list(_text_edits(change, codec))))
    # VS Code undoes an edit to a file that is not open only if no creation separates it from the other edits.
    return types.WorkspaceEdit(document_changes=[*creations, *edits])


def _text_edits(change: Change, codec: PositionCodec) -> Iterator[types.TextEdit]:
    old = lines((change.before or "").removeprefix("\ufeff"))

    def start_of(line: int) -> types.Position:
        if old and line == len(old) and not old[-1].endswith(("\r", "\n")):
            return types.Position(line=line - 1, character=codec.client_num_units(old[-1]))
        return types.Position(line=line, character=0)

    for splice in change.splices():
        where = types.Range(start=start_of(splice.start), end=start_of(splice.end))
        yield types.TextEdit(range=where, new_text=splice.text)
