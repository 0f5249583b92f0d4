"""pygls, with its faults in documents and in custom methods repaired."""

from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol, default_converter
from pygls.workspace import TextDocument

from autoclaude.port.files import lines


def converter() -> Converter:
    """pygls turns a custom method's params into named tuples, and fails where there are none. These stay JSON."""
    result: Converter = default_converter()  # type: ignore[no-untyped-call]
    for message in (JsonRPCRequestMessage, JsonRPCNotification):
        result.register_structure_hook(message, lambda data, cls: cls(**{"params": None, **data}))
    return result


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls never answers a request whose params it cannot read, and the client waits for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                error = JsonRpcInvalidParams(f"The params of {data['method']} are not as the protocol has them.")
                self._send_response(data["id"], error=error.to_response_error())
            raise


def _editor_lines(document: TextDocument) -> tuple[str, ...]:
    found = lines(document.source)
    return (*found, "") if not found or found[-1].endswith(("\r", "\n")) else tuple(found)


def repair_documents() -> None:
    """pygls also ends lines at form feeds and U+2028, which editors do not, so that edits land in the wrong place."""
    TextDocument.lines = property(_editor_lines)  # type: ignore[method-assign, assignment]


def span(where: types.Range) -> tuple[tuple[int, int], tuple[int, int]]:
    return (where.start.line, where.start.character), (where.end.line, where.end.character)
