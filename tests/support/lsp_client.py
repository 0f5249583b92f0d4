"""An editor's side of the Language Server Protocol, talking to the real server over pipes."""

import json
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path

from pygls.uris import to_fs_path

_PATIENCE = 120
_CODECS = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


class Refused(Exception):
    pass


class Client:
    def __init__(self, folder, encoding="utf-16", *, resolves=True, others=(), buttons=False, patience=_PATIENCE):
        """With `buttons`, the server may ask questions, which wait for `press`."""
        self.encoding = encoding
        self._patience = patience
        self.buffers = {}
        self.received = []
        self._versions = {}
        self._incoming = queue.Queue()
        self._last_id = 0
        self._questions = {}
        self._replies = {}
        self.diagnostics = {}
        self.latest = {}
        self.before_edit = lambda: None
        command = [sys.executable, "-m", "autoclaude", "serve"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"showDocument": {"support": True}, "workDoneProgress": True}
            | ({"showMessage": {}} if buttons else {}),
            "workspace": {"applyEdit": True},
            "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}} if resolves else {}},
        }
        params = {"processId": None, "rootUri": folder.as_uri(), "capabilities": capabilities}
        params["workspaceFolders"] = [{"uri": each.as_uri(), "name": each.name} for each in (folder, *others)]
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, failure, *details):
        with self._process:
            try:
                if failure is None:
                    self.request("shutdown")
                    self.notify("exit")
                    assert self._process.wait(_PATIENCE) == 0
            finally:
                self._process.kill()

    def notify(self, method, params=None):
        self._send({"method": method} | ({} if params is None else {"params": params}))

    def request(self, method, params=None):
        return self.result(self.start(method, params))

    def start(self, method, params=None):
        self._last_id += 1
        self._send({"id": self._last_id, "method": method} | ({} if params is None else {"params": params}))
        return self._last_id

    def result(self, request_id):
        while request_id not in self._replies:
            self._next()
        message = self._replies.pop(request_id)
        if "error" in message:
            raise Refused(message["error"]["message"])
        return message["result"]

    def command(self, name, **argument):
        return self.request("workspace/executeCommand", {"command": f"autoclaude.{name}", "arguments": [argument]})

    def press(self, question, title):
        self._send({"id": self._questions.pop(question["message"]), "result": {"title": title}})

    def until(self, condition):
        """Reads the server's messages until something holds."""
        while not (value := condition()):
            self._next()
        return value

    def wait_for(self, method, accept=lambda params: True):
        """Takes the first such message from the server, and forgets all before it."""
        while True:
            while self.received:
                message = self.received.pop(0)
                if message["method"] == method and accept(message["params"]):
                    return message["params"]
            self._next()

    def open(self, path, text=None):
        self.buffers[path] = path.read_bytes().decode("utf-8-sig") if text is None else text
        self._versions[path] = 1
        document = {"uri": path.as_uri(), "languageId": path.suffix[1:], "version": 1, "text": self.buffers[path]}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def range_of(self, path, text):
        start = self.buffers[path].index(text)
        return {"start": self._position(path, start), "end": self._position(path, start + len(text))}

    def type_over(self, path, old, new):
        self._change(path, {"range": self.range_of(path, old), "newText": new})

    def actions(self, path, text, **context):
        params = {"range": self.range_of(path, text), "context": {"diagnostics": [], **context}}
        return self.request("textDocument/codeAction", {"textDocument": {"uri": path.as_uri()}, **params})

    def accept(self, action):
        """Applies the edit to buffers, which stay unsaved, and runs the command."""
        action = action if "edit" in action else self.request("codeAction/resolve", action)
        if "edit" in action:
            assert self._apply(action["edit"])
        if "command" in action:
            self.run(action["command"])

    def run(self, command):
        return self.request(
            "workspace/executeCommand", {key: value for key, value in command.items() if key != "title"}
        )

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.buffers[path].encode())
        self.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})

    def _apply(self, workspace_edit):
        documents = [each["textDocument"] for each in workspace_edit["documentChanges"] if "textDocument" in each]
        if any(each["version"] != self._versions.get(Path(to_fs_path(each["uri"]))) for each in documents):
            return False
        created = set()
        for operation in workspace_edit["documentChanges"]:
            if operation.get("kind") == "create":
                created.add(operation["uri"])
                continue
            document = operation["textDocument"]
            path = Path(to_fs_path(document["uri"]))
            if path not in self.buffers:
                self.open(path, "" if document["uri"] in created else None)
            for edit in reversed(operation["edits"]):
                self._change(path, edit)
        return True

    def save_all(self):
        for path, text in self.buffers.items():
            if path.suffix != ".cs":
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())

    def _change(self, path, edit):
        start, end = (self._offset(path, edit["range"][side]) for side in ("start", "end"))
        self.buffers[path] = self.buffers[path][:start] + edit["newText"] + self.buffers[path][end:]
        self._versions[path] += 1
        document = {"uri": path.as_uri(), "version": self._versions[path]}
        change = {"range": edit["range"], "text": edit["newText"]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def _position(self, path, offset):
        codec, width = _CODECS[self.encoding]
        *lines, last = self.buffers[path][:offset].split("\n")
        return {"line": len(lines), "character": len(last.encode(codec)) // width}

    def _offset(self, path, position):
        codec, width = _CODECS[self.encoding]
        lines = re.split(r"(?<=\n)", self.buffers[path])
        before = lines[position["line"]].encode(codec)[: position["character"] * width].decode(codec)
        return sum(map(len, lines[: position["line"]])) + len(before)

    def _send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _next(self):
        message = self._incoming.get(timeout=self._patience)
        assert message is not None, "The server stopped."
        method, params = message.get("method"), message.get("params")
        if method is None:
            self._replies[message["id"]] = message
            return
        self.received.append(message)
        self.latest[method] = params
        if method == "textDocument/publishDiagnostics":
            self.diagnostics[Path(to_fs_path(params["uri"]))] = params["diagnostics"]
        elif method == "window/showMessageRequest":
            self._questions[params["message"]] = message["id"]
        elif method == "workspace/applyEdit":
            self.before_edit()
            self._send({"id": message["id"], "result": {"applied": self._apply(params["edit"])}})
        elif "id" in message:
            self._send({"id": message["id"], "result": {"success": True} if method == "window/showDocument" else None})

    def _read(self):
        length = 0
        for line in self._process.stdout:
            if line.startswith(b"Content-Length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                self._incoming.put(json.loads(self._process.stdout.read(length)))
        self._incoming.put(None)
