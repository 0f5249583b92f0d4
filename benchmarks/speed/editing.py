"""The language server, timed over its pipes as an editor sees it."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import psutil
from measuring import EXAMPLE, Row, autoclaude, p95, seconds, sources_in
from solution import RUST

from autoclaude.port.codebase import Source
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
_SECONDS_OF_EDITS = 60
_PATIENCE = 3600
_EDITS_TO_GROW = 10_000
_CORRECTIONS = 40
_Request = Callable[[Client, Path, Member], None]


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
    line, character = member.parsed.positions.position(member.start)
    position = {"line": line, "character": character}
    return {"textDocument": {"uri": file.as_uri()}, "range": {"start": position, "end": position}}


def _list_actions(client: Client, file: Path, member: Member) -> Any:
    return client.request("textDocument/codeAction", _at(file, member) | {"context": {"diagnostics": []}})


def _rust_of(client: Client, file: Path, member: Member) -> None:
    if not client.request("autoclaude/suggest", _at(file, member))["suggestions"]:
        sys.exit(f"{member.name} got no suggestion.")


def _crate_edit(client: Client, file: Path, member: Member) -> None:
    client.request("codeAction/resolve", _list_actions(client, file, member)[0])


def _retype(client: Client, file: Path, text: str) -> None:
    client.type_over(file, client.buffers[file], text)


def _megabytes() -> float:
    [server] = [child for child in psutil.Process().children() if "serve" in child.cmdline()]
    return float(server.memory_info().rss) / 1e6


def actions(folder: Path) -> Iterator[Row]:
    random = Random(1)
    source = random.choice([source for source in sources_in(folder) if len(source.members) > 5])
    with Client(folder, patience=_PATIENCE) as client:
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
    """Small edits first, and then edits of every kind, since one of those can take as long as the first request."""
    random = Random(1)
    places = [(source, m.name) for source in sources_in(folder) for m in source.members if m.has_body]
    with Client(folder, patience=_PATIENCE) as client:

        def current(source: Source, name: str) -> Member:
            if source.file not in client.buffers:
                client.open(source.file, source.parsed.source.decode())
            return next(m for m in members(parse(client.buffers[source.file], source.parsed.defines)) if m.name == name)

        def timed(request: _Request, kinds: tuple[edits.Editor, ...], most: int) -> list[float]:
            """Each edit is in a random member, which was asked for before the edit too."""
            times, deadline = list[float](), time.perf_counter() + _SECONDS_OF_EDITS
            while len(times) < most and time.perf_counter() < deadline:
                source, name = random.choice(places)
                if (text := edits.edited(member := current(source, name), random, kinds)) is not None:
                    request(client, source.file, member)
                    edited = next(m for m in members(parse(text, source.parsed.defines)) if m.name == name)
                    _retype(client, source.file, text)
                    times.append(seconds(partial(request, client, source.file, edited)))
            return times

        client.request("autoclaude/progress", {})
        source, name = random.choice(places)
        cold, size = seconds(partial(_rust_of, client, source.file, current(source, name))), _megabytes()
        small = timed(_rust_of, (edits.comment, edits.rename), 60)
        placed = timed(_crate_edit, (edits.comment, edits.rename), 10)
        any_kind = timed(_rust_of, edits.ALL, 200)
    empty = round_trip()

    def row(work: str, measured: float, target: float | None = None) -> Row:
        return Row(work, measured, empty, _ROUND_TRIP, target)

    yield row("A member's Rust, first request", cold)
    yield row(f"After an edit of any kind, p95 of {len(any_kind)}", p95(any_kind), 100)
    yield row("The same, median", median(any_kind))
    yield row(f"After a new comment or a renamed local, p95 of {len(small)}", p95(small), 100)
    yield row("The same, median", median(small))
    yield row(f"The same with its edit of an empty crate, median of {len(placed)}", median(placed))
    yield Row("The server's memory, once it has analysed", size, 600, "limit", 1, "MB")


def corrections(folder: Path) -> Iterator[Row]:
    """With everything converted, a line is added to a random Rust function, and a random member's Rust is asked for."""
    autoclaude(folder, "init", "--rust", RUST)
    autoclaude(folder, "convert")
    random, times = Random(1), list[float]()
    places = [(source, member) for source in sources_in(folder) for member in source.members if member.has_body]
    files = sorted(file for file in (folder / RUST).rglob("*.rs") if file.stem != "dotnet")
    with Client(folder, patience=_PATIENCE) as client:
        source, member = places[0]
        _rust_of(client, source.file, member)
        while len(times) < _CORRECTIONS:
            file, (source, member) = random.choice(files), random.choice(places)
            text = client.buffers.get(file) or file.read_text(encoding="utf-8")
            if bodies := [found.end() for found in re.finditer(r"\bfn [^{;]*\{\n", text)]:
                if file not in client.buffers:
                    client.open(file, text)
                at = random.choice(bodies)
                _retype(client, file, f"{text[:at]}let _ = 1;\n{text[at:]}")
                times.append(seconds(partial(_rust_of, client, source.file, member)))
    empty = round_trip()
    yield Row(
        f"After a correction of Rust, all being converted, p95 of {len(times)}", p95(times), empty, _ROUND_TRIP, None
    )
    yield Row("The same, median", median(times), empty, _ROUND_TRIP, None)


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
