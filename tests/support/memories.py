"""Memories to test with: ours, and files shaped as AutoClaude makes them."""

import sqlite3
from contextlib import closing

from autoclaude.memory.migrations import m001_core_tables
from autoclaude.memory.store import Memory
from autoclaude.project.files import write_json
from autoclaude.project.layout import Project
from autoclaude.workspace import Workspace

VARIANTS = ("spec", "basic", "production", "hybrid")

_UNCHECKED = """
CREATE TABLE conversion_patterns (id INTEGER PRIMARY KEY AUTOINCREMENT, pattern_hash TEXT UNIQUE NOT NULL,
    csharp_pattern TEXT NOT NULL, rust_pattern TEXT NOT NULL, pattern_type TEXT NOT NULL, confidence REAL DEFAULT 0.5,
    usage_count INTEGER DEFAULT 0, success_count INTEGER DEFAULT 0, failure_count INTEGER DEFAULT 0,
    last_used {now}, metadata {json}, created_at {now});
CREATE TABLE project_context (id INTEGER PRIMARY KEY AUTOINCREMENT, project_path TEXT NOT NULL,
    module_name TEXT NOT NULL, conversion_status TEXT DEFAULT 'pending', files_total INTEGER DEFAULT 0,
    files_converted INTEGER DEFAULT 0, tests_total INTEGER DEFAULT 0, tests_passing INTEGER DEFAULT 0,
    start_time TIMESTAMP, end_time TIMESTAMP, metadata {json}, UNIQUE(project_path, module_name));
CREATE TABLE conversion_history (id INTEGER PRIMARY KEY AUTOINCREMENT, project_id INTEGER NOT NULL,
    source_file TEXT NOT NULL, target_file TEXT NOT NULL, file_hash TEXT NOT NULL, conversion_status TEXT NOT NULL,
    agent_id TEXT, duration_ms INTEGER, errors {json}, warnings {json}, patterns_applied {json}, created_at {now},
    FOREIGN KEY (project_id) REFERENCES project_context(id));
CREATE TABLE agent_memory (id INTEGER PRIMARY KEY AUTOINCREMENT, agent_id TEXT NOT NULL, agent_type TEXT NOT NULL,
    memory_key TEXT NOT NULL, memory_value {json} NOT NULL, importance REAL DEFAULT 0.5,
    access_count INTEGER DEFAULT 0, last_accessed {now}, created_at {now}, UNIQUE(agent_id, memory_key));
CREATE TABLE type_mappings (id INTEGER PRIMARY KEY AUTOINCREMENT, csharp_type TEXT NOT NULL, rust_type TEXT NOT NULL,
    namespace TEXT, requires_import TEXT, is_generic BOOLEAN DEFAULT 0, conversion_complexity INTEGER DEFAULT 1,
    notes TEXT, confidence REAL DEFAULT 1.0, UNIQUE(csharp_type, namespace));
CREATE TABLE session_state (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT UNIQUE NOT NULL,
    workspace_path TEXT NOT NULL, active_agents {json}, current_task {json}, task_queue {json},
    created_at {now}, updated_at {now});
"""
_ROWS = """
INSERT INTO conversion_patterns (pattern_hash, csharp_pattern, rust_pattern, pattern_type, confidence, usage_count,
    success_count, metadata) VALUES ('-jks3pj', 'Old.Call(x)', 'old_call(x)', 'api', 0.9, 3, 2, '{"file":"A.cs"}');
INSERT INTO project_context (project_path, module_name, files_total, files_converted) VALUES ('/port', 'Vm', 9, 4);
INSERT INTO conversion_history (project_id, source_file, target_file, file_hash, conversion_status, duration_ms,
    created_at) VALUES (1, 'A.cs', 'a.rs', 'h', 'completed', 40, '2020-01-01 00:00:00');
INSERT INTO agent_memory (agent_id, agent_type, memory_key, memory_value, importance, last_accessed)
    VALUES ('converter-1', 'converter', 'plan', '{"step":2}', 0.1, '2020-01-01 00:00:00');
INSERT INTO type_mappings (csharp_type, rust_type) VALUES ('int', 'i32'), ('int', 'i32'), ('Money', 'Cents'),
    ('decimal', 'rust_decimal::Decimal');
INSERT INTO session_state (session_id, workspace_path, task_queue) VALUES ('s1', '/port', '["B.cs"]');
"""
_BEYOND_THE_CHECKS = """
UPDATE conversion_patterns SET usage_count = 0, confidence = 7, pattern_type = 'other';
UPDATE project_context SET files_total = 0;
"""
_OTHER_TABLES = {
    "basic": "CREATE TABLE command_history (id INTEGER PRIMARY KEY, command TEXT); "
    "INSERT INTO command_history VALUES (1, 'convert');",
    "production": "CREATE TABLE db_version (version INTEGER PRIMARY KEY); INSERT INTO db_version VALUES (1);",
    "hybrid": "CREATE TABLE tasks (id TEXT PRIMARY KEY, type TEXT); CREATE TABLE sessions (id TEXT, mode TEXT); "
    "CREATE TABLE patterns (id INTEGER PRIMARY KEY, input_pattern TEXT); INSERT INTO tasks VALUES ('t', 'convert');",
}


def autoclaude_file(path, variant):
    if variant in ("spec", "basic"):
        schema = _UNCHECKED.format(
            now="TIMESTAMP DEFAULT CURRENT_TIMESTAMP", json="JSON" if variant == "spec" else "TEXT"
        )
        rows = _ROWS + _BEYOND_THE_CHECKS
    else:
        tables = m001_core_tables._TABLES.items()
        schema = "".join(
            f"CREATE TABLE {name} (id INTEGER PRIMARY KEY AUTOINCREMENT, {body});" for name, body in tables
        )
        rows = _ROWS + "PRAGMA journal_mode = WAL;"
    return script(path, schema + _OTHER_TABLES.get(variant, "") + rows)


def script(path, statements):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {statements}")
    return path


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, parameters).fetchall()


class Port:
    """A workspace, used as the command line does: each step opens it afresh."""

    def __init__(self, folder, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.own = folder, folder / ".autoclaude"
        self.database = self.own / settings.get("database", "memory.db")
        if settings:
            write_json(self.own / "memory.json", {"memory": settings})
        Project.at(folder).create()
        self.warnings = []

    def do(self, step):
        workspace = Workspace(self.folder)
        try:
            result = step(workspace)
            self.warnings = workspace.keeping.parting_warnings()
            return result
        finally:
            workspace.close()

    def memory(self):
        return Memory(self.database)

    def teach(self, name, rust=None):
        return self.do(lambda w: w.teaching.teach(f"{name}.Run($x)", f"{rust or name.lower()}($x)", "api"))

    def lessons(self):
        self.do(lambda w: w.keeping.upkeep())
        with self.memory() as memory:
            return sorted(lesson.csharp.partition(".")[0] for lesson in memory.patterns.all())

    def types(self):
        return {each.csharp: each.rust for each in self.do(lambda w: w.teaching.types()) if each.origin != "default"}

    def sync(self):
        return self.do(lambda w: w.keeping.sync())

    def take(self, file, **options):
        return self.do(lambda w: w.keeping.take(file, **options))

    def records(self, *tables):
        """Every record of those tables, or of all, in an order that does not depend on how they came."""
        with self.memory() as memory:
            found = [(each.table.name, sorted(each.record.items())) for each in memory.merging.everything()]
        return sorted((each for each in found if not tables or each[0] in tables), key=repr)

    def backups(self, reason="*"):
        return sorted(self.own.glob(f"backups/*-{reason}.db"))
