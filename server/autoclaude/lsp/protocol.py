"""pygls, with its faults in documents, custom methods and bad requests repaired."""

import re
from collections.abc import Generator
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)
from pygls.workspace import TextDocument

from autoclaude.lsp import capabilities

_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def converter() -> Converter:
    """pygls turns a custom method's params into named tuples, and fails where there are none. These stay JSON."""
    result: Converter = default_converter()  # type: ignore[no-untyped-call]
    for message in (JsonRPCRequestMessage, JsonRPCNotification):
        result.register_structure_hook(message, lambda data, cls: cls(**{"params": None, **data}))
    return result


class Protocol(LanguageServerProtocol):
    initialization_options: Any = None

    @property
    def is_initialized(self) -> bool:
        return self._workspace is not None

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        self.initialization_options = params.initialization_options
        capabilities.declare(result.capabilities)
        return result

    def take(self, data: dict[str, Any]) -> None:
        """pygls never answers a request whose params it cannot read, and the client waits for ever."""
        try:
            message = self.structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                self.refuse(
                    data["id"],
                    JsonRpcInvalidParams(f"The params of {data['method']} are not as the protocol has them."),
                )
        else:
            self.handle_message(message)

    def refuse(self, request_id: Any, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": "2.0", "id": request_id, "error": {"code": error.code, "message": error.message}})

    def _execute_handler(self, msg_id: Any, *args: Any, **kwargs: Any) -> None:
        """pygls keeps a future for every notification that it has handled."""
        super()._execute_handler(msg_id, *args, **kwargs)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))


def repair_documents() -> None:
    """pygls also ends lines at form feeds and U+2028, which editors do not, so that edits land in the wrong place."""
    TextDocument.lines = property(lambda document: tuple(_LINE_END.split(document.source)))  # type: ignore[method-assign, assignment]
