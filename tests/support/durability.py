"""Kills processes in the middle of their work, and sets them to write at once. The benchmark runs these at length."""

import itertools
import multiprocessing
import random
import time
from collections import Counter
from contextlib import suppress

from autoclaude import MemoryManager
from autoclaude.memory.backups import problems_of
from autoclaude.memory.store import Memory
from autoclaude.workspace import Workspace
from support.memories import Port, autoclaude_file, script, sql

ROWS = 150
_MANY_ROWS = f"""WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
    INSERT INTO agent_memory (agent_id, agent_type, memory_key, memory_value)
    SELECT 'bulk', 'bulk', i, json_quote(hex(randomblob(2000))) FROM n"""
_COUNTED = ("Counted.Run($x)", "counted($x)", "api")


def _processes():
    """A server that has the package loaded saves each worker most of a second."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["autoclaude.manager", "autoclaude.workspace"])
    return context


def _writes(folder, source, acknowledge):
    """Not through the manager, whose first check of a pattern loads the catalogue and would take most of the kills."""
    with Memory(folder / ".autoclaude/memory.db") as memory:
        for number in range(15):
            memory.patterns.record(*_COUNTED)
            memory.notes.store("worker", str(number), number)
            acknowledge(number)


def _migration(folder, source, acknowledge):
    Memory(folder / ".autoclaude/memory.db").close()


def _backup(folder, source, acknowledge):
    with Memory(folder / ".autoclaude/memory.db") as memory:
        for number in range(3):
            memory.patterns.record(*_COUNTED)
            memory.notes.store("worker", str(number), number)
            acknowledge(number)
            memory.recovery.back_up("manual")


def _import(folder, source, acknowledge):
    Workspace(folder).keeping.take(source)


PHASES = {"writes": _writes, "migration": _migration, "backup": _backup, "import": _import}


def _work(phase, folder, source, pipe):
    pipe.send("started")
    PHASES[phase](folder, source, pipe.send)
    pipe.send("done")


def _run(phase, folder, source, delay):
    """What the worker acknowledged before it was killed, and how long it ran."""
    context = _processes()
    reader, writer = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(phase, folder, source, writer))
    worker.start()
    writer.close()
    assert reader.recv() == "started"
    start = time.monotonic()
    worker.join(delay)
    worker.kill()
    worker.join()
    seconds, said = time.monotonic() - start, []
    with suppress(EOFError), reader:
        while True:
            said.append(reader.recv())
    assert "done" in said or worker.exitcode not in (0, 1), "the worker failed by itself"
    return said, seconds


def _prepared(phase, folder):
    port = Port(folder)
    if phase == "migration":
        autoclaude_file(port.database, "production")
    else:
        port.memory().close()
    if phase in ("migration", "backup"):
        script(port.database, _MANY_ROWS)
    return port


def _faults(phase, port, said):
    if sql(port.database, "PRAGMA integrity_check") != [("ok",)]:
        yield "unsound file"
    yield from ("unsound backup" for backup in port.backups() if problems_of(backup))
    acknowledged = [number for number in said if number != "done"]
    with port.memory() as memory:
        yield from ("lost write" for n in acknowledged if memory.notes.recall("worker", str(n)) != n)
        uses = sum(each.usage_count for each in memory.patterns.all() if each.csharp == _COUNTED[0])
        if uses - len(acknowledged) not in (0, 1):
            yield "lost count"
    [(bulk,)] = sql(port.database, "SELECT count(*) FROM agent_memory WHERE agent_id = 'bulk'")
    if bulk not in {"writes": [0], "import": [ROWS] if "done" in said else [0, ROWS]}.get(phase, [ROWS]):
        yield "half done"


def kill_during(phase, folder, kills, seed):
    """Counts kills, acknowledged writes and each kind of fault. A worker that finished first is not a kill."""
    chance, folders = random.Random(f"{phase} {seed}"), (folder / f"{phase}-{number}" for number in itertools.count())
    source = folder / f"{phase}.jsonl"
    if phase == "import":
        _prepared("backup", next(folders)).do(lambda workspace: workspace.keeping.export(source))
    outcome, span = Counter(), None
    while outcome["kills"] < kills:
        port = _prepared(phase, next(folders))
        said, seconds = _run(phase, port.folder, source, span and chance.uniform(0, span))
        outcome.update(_faults(phase, port, said))
        if "done" in said:
            span = seconds
        else:
            outcome.update(kills=1, acknowledged=len(said))
    return outcome


def _write(folder, name, rounds, barrier, pipe):
    barrier.wait()
    try:
        with MemoryManager(folder) as memory:
            for number in range(rounds):
                memory.record_pattern(*_COUNTED)
                memory.store_agent_memory(name, str(number), number)
                memory.store_agent_memory("everyone", "counter", number)
        pipe.send(None)
    except Exception as error:
        pipe.send(str(error))


def write_at_once(folder, processes, rounds):
    """They start on a file that has to be migrated first. Gives their errors, and the counts that they left."""
    port, context = _prepared("migration", folder), _processes()
    barrier, pipes = context.Barrier(processes), [context.Pipe(duplex=False) for _ in range(processes)]
    workers = [
        context.Process(target=_write, args=(folder, f"worker-{number}", rounds, barrier, writer))
        for number, (_, writer) in enumerate(pipes)
    ]
    for worker in workers:
        worker.start()
    errors = [error for reader, _ in pipes if (error := reader.recv())]
    for worker in workers:
        worker.join()
    counts = {
        "uses": "SELECT usage_count FROM conversion_patterns WHERE csharp_pattern LIKE 'Counted%'",
        "notes": "SELECT count(*) FROM agent_memory WHERE agent_id LIKE 'worker-%'",
        "accesses": "SELECT access_count + 1 FROM agent_memory WHERE agent_id = 'everyone'",
    }
    return errors, {name: sql(port.database, query)[0][0] for name, query in counts.items()}
