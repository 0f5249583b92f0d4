"""URIs and positions as the client spells them, and the text of its buffers."""

from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from autoclaude.port.codebase import Source
from autoclaude.port.files import Files, normalised
from autoclaude.port.selection import Selection
from autoclaude.project.files import real
from autoclaude.syntax.positions import Positions


@lru_cache(maxsize=4096)
def path_of(uri: str) -> Path | None:
    """The real path, so that every spelling of a drive letter, a link or an escape names the same file."""
    try:
        path = to_fs_path(uri)
        return real(Path(path)) if path else None
    except ValueError:
        return None


def file_of(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise JsonRpcInvalidParams(f"{uri} is not a file. Save the document first.")


def is_csharp(file: Path) -> bool:
    return file.suffix.lower() == ".cs"


def is_rust(file: Path) -> bool:
    return file.suffix == ".rs"


def line_range(line: int) -> types.Range:
    """The start of a line that is counted from 1."""
    start = types.Position(line=line - 1, character=0)
    return types.Range(start=start, end=start)


class Documents:
    def __init__(self, connection: LanguageServer) -> None:
        self._connection = connection

    @property
    def encoding(self) -> str:
        encoding = self._connection.workspace.position_encoding
        return str(getattr(encoding, "value", encoding) or "utf-16")

    def open(self) -> dict[Path, TextDocument]:
        documents = self._connection.workspace.text_documents.values()
        return {path: document for document in documents if (path := path_of(document.uri))}

    def buffers(self) -> dict[Path, str]:
        return {path: document.source for path, document in self.open().items()}

    def buffer(self, file: Path) -> str | None:
        document = self.open().get(file)
        return document.source if document else None

    def text(self, file: Path) -> str:
        """Normalised, and from the disk if the file is not open."""
        buffer = self.buffer(file)
        return normalised(Files().read(file) or "" if buffer is None else buffer)

    def folder_uris(self) -> list[str]:
        workspace = self._connection.workspace
        return [folder.uri for folder in workspace.folders.values()] or list(filter(None, [workspace.root_uri]))

    def uri(self, path: Path) -> str:
        """An editor takes another spelling for another file, and would open it twice."""
        if document := self.open().get(path):
            return document.uri
        for uri in self.folder_uris():
            if (folder := path_of(uri)) and path.is_relative_to(folder):
                return "/".join(
                    [
                        uri.rstrip("/"),
                        *(quote(part, errors="surrogateescape") for part in path.relative_to(folder).parts),
                    ]
                )
        return path.as_uri()

    def selection(self, where: types.Range) -> Selection:
        return Selection(
            (where.start.line, where.start.character), (where.end.line, where.end.character), self.encoding
        )

    def csharp_range(self, source: Source, span: tuple[int, int]) -> types.Range:
        start, end = (types.Position(*source.parsed.positions.position(at, self.encoding)) for at in span)
        return types.Range(start=start, end=end)

    def range_in(self, text: str, span: tuple[int, int]) -> types.Range:
        """Of some characters of normalised text."""
        units = self._connection.workspace.position_codec.client_num_units
        start, end = (
            types.Position(text.count("\n", 0, at), units(text[text.rfind("\n", 0, at) + 1 : at])) for at in span
        )
        return types.Range(start=start, end=end)

    def span_in(self, text: str, where: types.Range) -> tuple[int, int]:
        data = text.encode(errors="replace")
        positions = Positions(data)
        offsets = (positions.offset(at.line, at.character, self.encoding) for at in (where.start, where.end))
        start, end = sorted(len(data[:offset].decode()) for offset in offsets)
        return start, end

    def selected(self, where: types.Location) -> str:
        text = self.text(file_of(where.uri))
        return text[slice(*self.span_in(text, where.range))]
