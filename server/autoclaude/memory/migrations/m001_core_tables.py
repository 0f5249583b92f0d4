"""The seven tables, with the checks of AutoClaude's own files. Tables that such a file has are kept as they are."""

from peewee import SqliteDatabase

_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
_NOW = "TIMESTAMP DEFAULT CURRENT_TIMESTAMP"
_STATUS = "CHECK (conversion_status IN ('pending', 'in_progress', 'completed', 'failed'))"

# JSON goes in TEXT columns: a column of type JSON has numeric affinity, and turns 1.0 into 1.
_TABLES = {
    "conversion_patterns": f"""
        pattern_hash TEXT UNIQUE NOT NULL CHECK (length(pattern_hash) > 0),
        csharp_pattern TEXT NOT NULL CHECK (length(csharp_pattern) <= 5000),
        rust_pattern TEXT NOT NULL CHECK (length(rust_pattern) <= 5000),
        pattern_type TEXT NOT NULL
            CHECK (pattern_type IN ('type', 'syntax', 'idiom', 'api', 'file_conversion', 'validated_conversion')),
        confidence REAL DEFAULT 0.5 CHECK (confidence BETWEEN 0.1 AND 1),
        usage_count INTEGER DEFAULT 0 CHECK (usage_count >= 0),
        success_count INTEGER DEFAULT 0 CHECK (success_count >= 0),
        failure_count INTEGER DEFAULT 0 CHECK (failure_count >= 0),
        last_used {_NOW},
        metadata TEXT,
        created_at {_NOW},
        CHECK (success_count + failure_count <= usage_count)""",
    "project_context": f"""
        project_path TEXT NOT NULL,
        module_name TEXT NOT NULL,
        conversion_status TEXT DEFAULT 'pending' {_STATUS},
        files_total INTEGER DEFAULT 0,
        files_converted INTEGER DEFAULT 0 CHECK (files_converted BETWEEN 0 AND files_total),
        tests_total INTEGER DEFAULT 0,
        tests_passing INTEGER DEFAULT 0 CHECK (tests_passing BETWEEN 0 AND tests_total),
        start_time TIMESTAMP,
        end_time TIMESTAMP,
        metadata TEXT,
        created_at {_NOW},
        updated_at {_NOW},
        UNIQUE (project_path, module_name)""",
    "conversion_history": f"""
        project_id INTEGER NOT NULL REFERENCES project_context (id) ON DELETE CASCADE,
        source_file TEXT NOT NULL,
        target_file TEXT NOT NULL,
        file_hash TEXT NOT NULL,
        conversion_status TEXT NOT NULL {_STATUS},
        agent_id TEXT,
        duration_ms INTEGER CHECK (duration_ms >= 0),
        errors TEXT,
        warnings TEXT,
        patterns_applied TEXT,
        created_at {_NOW}""",
    "learned_optimizations": f"""
        optimization_type TEXT NOT NULL CHECK (optimization_type IN ('memory', 'performance', 'idiom')),
        before_pattern TEXT NOT NULL,
        after_pattern TEXT NOT NULL,
        performance_gain REAL CHECK (performance_gain BETWEEN -100 AND 1000),
        applies_to TEXT NOT NULL CHECK (applies_to IN ('general', 'neo-specific', 'type-specific')),
        confidence REAL DEFAULT 0.5 CHECK (confidence BETWEEN 0 AND 1),
        usage_count INTEGER DEFAULT 0 CHECK (usage_count >= 0),
        metadata TEXT,
        created_at {_NOW}""",
    "agent_memory": f"""
        agent_id TEXT NOT NULL,
        agent_type TEXT NOT NULL,
        memory_key TEXT NOT NULL,
        memory_value TEXT NOT NULL CHECK (length(memory_value) <= 100000),
        importance REAL DEFAULT 0.5 CHECK (importance BETWEEN 0 AND 1),
        access_count INTEGER DEFAULT 0 CHECK (access_count >= 0),
        last_accessed {_NOW},
        created_at {_NOW},
        UNIQUE (agent_id, memory_key)""",
    "type_mappings": """
        csharp_type TEXT NOT NULL,
        rust_type TEXT NOT NULL,
        namespace TEXT,
        requires_import TEXT,
        is_generic INTEGER DEFAULT 0 CHECK (is_generic IN (0, 1)),
        conversion_complexity INTEGER DEFAULT 1 CHECK (conversion_complexity BETWEEN 1 AND 5),
        notes TEXT,
        confidence REAL DEFAULT 1.0 CHECK (confidence BETWEEN 0 AND 1),
        UNIQUE (csharp_type, namespace)""",
    "session_state": f"""
        session_id TEXT UNIQUE NOT NULL,
        workspace_path TEXT NOT NULL,
        active_agents TEXT,
        current_task TEXT,
        task_queue TEXT,
        created_at {_NOW},
        updated_at {_NOW}""",
}

_INDEXES = {
    "idx_pattern_type": "conversion_patterns (pattern_type)",
    "idx_confidence": "conversion_patterns (confidence DESC)",
    "idx_source_file": "conversion_history (source_file)",
    "idx_status": "conversion_history (conversion_status)",
    "idx_history_project": "conversion_history (project_id)",
    "idx_agent_id": "agent_memory (agent_id)",
    "idx_importance": "agent_memory (importance DESC)",
}

SEEDS = (
    # C#, Rust, import, complexity
    ("int", "i32", None, 1),
    ("uint", "u32", None, 1),
    ("long", "i64", None, 1),
    ("ulong", "u64", None, 1),
    ("byte", "u8", None, 1),
    ("bool", "bool", None, 1),
    ("string", "String", None, 2),
    ("List<T>", "Vec<T>", None, 2),
    ("Dictionary<K,V>", "HashMap<K,V>", "std::collections::HashMap", 3),
    ("IEnumerable<T>", "impl Iterator<Item=T>", None, 3),
)


def up(database: SqliteDatabase) -> None:
    had_types = "type_mappings" in database.get_tables()
    for table, columns in _TABLES.items():
        database.execute_sql(f"CREATE TABLE IF NOT EXISTS {table} (\n        {_ID},{columns})")
    for index, columns in _INDEXES.items():
        database.execute_sql(f"CREATE INDEX IF NOT EXISTS {index} ON {columns}")
    if not had_types:
        # NULLs never collide in the table's own key. AutoClaude's files have such duplicates already.
        database.execute_sql("CREATE UNIQUE INDEX idx_type_key ON type_mappings (csharp_type, ifnull(namespace, ''))")
    for csharp, rust, imported, complexity in SEEDS:
        database.execute_sql(
            """INSERT INTO type_mappings (csharp_type, rust_type, requires_import, conversion_complexity, is_generic)
            SELECT ?, ?, ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM type_mappings WHERE csharp_type = ?)""",
            (csharp, rust, imported, complexity, "<" in csharp, csharp),
        )
