"""The language server, timed over its pipes as an editor sees it."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import psutil
from measuring import EXAMPLE, Row, p95, seconds, sources_in

from autoclaude.syntax.outline import Member, members
from autoclaude.syntax.parsing import parse
from support import edits
from support.lsp_client import Client

_EMPTY_SERVER = """\
from pygls.lsp.server import LanguageServer
server = LanguageServer("empty", "1")
server.feature("empty")(lambda params: None)
server.start_io()
"""
_ROUND_TRIP = "empty round trip"
_SECONDS_OF_EDITS = 90
_MOST_EDITS = 200
_EDITS_TO_GROW = 10_000


def round_trip() -> float:
    """Its p95."""
    with subprocess.Popen(
        [sys.executable, "-c", _EMPTY_SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def ask(method: str, params: object) -> None:
            assert server.stdin and server.stdout
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()
            header = b"".join(iter(server.stdout.readline, b"\r\n"))
            json.loads(server.stdout.read(int(re.findall(rb"Content-Length: (\d+)", header)[0])))

        ask("initialize", {"capabilities": {}})
        times = [seconds(lambda: ask("empty", {})) for _ in range(500)]
        server.kill()
    return p95(times)


def _at(file: Path, member: Member) -> dict[str, Any]:
    position = {"line": member.end_line - 1, "character": 0 if member.end_line > member.line else 999}
    return {"textDocument": {"uri": file.as_uri()}, "range": {"start": position, "end": position}}


def _list_actions(client: Client, file: Path, member: Member) -> Any:
    return client.request("textDocument/codeAction", _at(file, member) | {"context": {"diagnostics": []}})


def _rust_of(client: Client, file: Path, member: Member) -> None:
    """What the user waits for: the actions, and the edit of the first."""
    client.request("codeAction/resolve", _list_actions(client, file, member)[0])


def _retype(client: Client, file: Path, text: str) -> None:
    client.type_over(file, client.buffers[file], text)


def _megabytes() -> float:
    [server] = [child for child in psutil.Process().children() if "serve" in child.cmdline()]
    return float(server.memory_info().rss) / 1e6


def actions(folder: Path) -> Iterator[Row]:
    random = Random(1)
    source = random.choice([source for source in sources_in(folder) if len(source.members) > 5])
    with Client(folder) as client:
        client.open(source.file, source.parsed.source.decode())

        def listing() -> float:
            time.sleep(0.01)
            return seconds(lambda: _list_actions(client, source.file, random.choice(source.members)))

        indexing = [listing() for _ in range(60)]
        client.request("autoclaude/progress", {})
        idle, size = [listing() for _ in range(200)], _megabytes()
    empty = round_trip()
    yield Row("Listing code actions, p95", p95(idle), empty, _ROUND_TRIP, 10)
    yield Row("The same, the first 60 while it indexes", p95(indexing), empty, _ROUND_TRIP, 10)
    yield Row("The server's memory, once it has indexed", size, 600, "limit", 1, "MB")


def edit(folder: Path) -> Iterator[Row]:
    """Each edit is of a random kind, in a random member, whose Rust was asked for before it too."""
    random, times = Random(1), list[float]()
    places = [(source, m.name) for source in sources_in(folder) for m in source.members if m.has_body]
    with Client(folder) as client:
        deadline, size = None, 0.0
        while len(times) < _MOST_EDITS and (deadline is None or time.perf_counter() < deadline):
            source, name = random.choice(places)
            if source.file not in client.buffers:
                client.open(source.file, source.parsed.source.decode())
            defines = source.parsed.defines
            member = next(each for each in members(parse(client.buffers[source.file], defines)) if each.name == name)
            if (text := edits.edited(member, random)) is None:
                continue
            first = seconds(lambda: _rust_of(client, source.file, member))  # noqa: B023
            if deadline is None:
                deadline, size, cold = time.perf_counter() + _SECONDS_OF_EDITS, _megabytes(), first
            member = next(each for each in members(parse(text, defines)) if each.name == name)
            _retype(client, source.file, text)
            times.append(seconds(lambda: _rust_of(client, source.file, member)))  # noqa: B023
    empty, quick = round_trip(), [each for each in times if each < cold / 4]
    yield Row("A member's Rust, first request", cold, empty, _ROUND_TRIP, None)
    yield Row(f"A member's Rust after an edit, p95 of {len(times)}", p95(times), empty, _ROUND_TRIP, 100)
    if quick:
        work = f"The same, median of the {len(quick)} that took under a quarter of the first"
        yield Row(work, median(quick), empty, _ROUND_TRIP, None)
    yield Row("The server's memory, once it has analysed", size, 600, "limit", 1, "MB")


def growth(_: Path) -> Iterator[Row]:
    """On the example. It lists the actions after every tenth edit, and asks for Rust after every hundredth."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(EXAMPLE, Path(scratch, "example").resolve())
        source, member = next(
            (s, m) for s in sources_in(folder) for m in s.members if m.end_line > m.line + 3 and m.has_body
        )
        before, after = source.parsed.between(0, member.end - 1), source.parsed.source[member.end - 1 :].decode()
        with Client(folder) as client:
            client.open(source.file, before + after)
            for number in range(1, _EDITS_TO_GROW + 1):
                _retype(client, source.file, f"{before}/* {number} */{after}")
                if number % 10 == 0:
                    (_list_actions if number % 100 else _rust_of)(client, source.file, member)
                if number == _EDITS_TO_GROW // 5:
                    warm = _megabytes()
            yield Row("The server's memory after 10,000 edits", _megabytes(), warm, "after 2,000", 1.05, "MB")
