"""The tables, as peewee models. They are bound to no database, because a process may have several open.

The migrations create the tables. `uid` is a record's portable id, the same in every copy of a memory.
"""

import json
from typing import Any

from peewee import AutoField, BooleanField, CompositeKey, Field, FloatField, IntegerField, Model, TextField


class JsonText(Field):
    """JSON that SQLite never interprets. What another program left there that is not JSON reads as it is."""

    field_type = "TEXT"

    def db_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, sort_keys=True)

    def python_value(self, value: Any) -> Any:
        try:
            return json.loads(value) if isinstance(value, str | bytes) else value
        except ValueError:
            return value


class _Portable(Model):
    uid = TextField(null=True)
    author = TextField(null=True)
    updated_at = TextField(null=True)


class PatternRow(_Portable):
    id = AutoField()
    pattern_hash = TextField()
    csharp_pattern = TextField()
    rust_pattern = TextField()
    pattern_type = TextField()
    confidence = FloatField(null=True)
    usage_count = IntegerField(null=True)
    success_count = IntegerField(null=True)
    failure_count = IntegerField(null=True)
    last_used = TextField(null=True)
    metadata = JsonText(null=True)
    created_at = TextField(null=True)
    origin = TextField(null=True)
    applies = BooleanField(null=True)
    scope = TextField(null=True)
    personal = BooleanField(null=True)
    exact = TextField(null=True)
    renamed = TextField(null=True)
    shape = TextField(null=True)

    class Meta:
        table_name = "conversion_patterns"


class ProjectRow(Model):
    id = AutoField()
    project_path = TextField()
    module_name = TextField()
    conversion_status = TextField(null=True)
    files_total = IntegerField(null=True)
    files_converted = IntegerField(null=True)
    tests_total = IntegerField(null=True)
    tests_passing = IntegerField(null=True)
    start_time = TextField(null=True)
    end_time = TextField(null=True)
    metadata = JsonText(null=True)
    created_at = TextField(null=True)
    updated_at = TextField(null=True)

    class Meta:
        table_name = "project_context"


class HistoryRow(Model):
    id = AutoField()
    uid = TextField(null=True)
    project_id = IntegerField()
    source_file = TextField()
    target_file = TextField()
    file_hash = TextField()
    conversion_status = TextField()
    agent_id = TextField(null=True)
    duration_ms = IntegerField(null=True)
    errors = JsonText(null=True)
    warnings = JsonText(null=True)
    patterns_applied = JsonText(null=True)
    created_at = TextField(null=True)

    class Meta:
        table_name = "conversion_history"


class ArchiveRow(HistoryRow):
    class Meta:
        table_name = "conversion_archive"


class OptimizationRow(_Portable):
    id = AutoField()
    optimization_type = TextField()
    before_pattern = TextField()
    after_pattern = TextField()
    performance_gain = FloatField(null=True)
    applies_to = TextField()
    confidence = FloatField(null=True)
    usage_count = IntegerField(null=True)
    metadata = JsonText(null=True)
    created_at = TextField(null=True)

    class Meta:
        table_name = "learned_optimizations"


class NoteRow(_Portable):
    """A note ends at `expires_at`, or with the session `session_id`. With neither, it lasts."""

    id = AutoField()
    agent_id = TextField()
    agent_type = TextField()
    memory_key = TextField()
    memory_value = JsonText()
    importance = FloatField(null=True)
    access_count = IntegerField(null=True)
    last_accessed = TextField(null=True)
    created_at = TextField(null=True)
    namespace = TextField()
    shared = BooleanField()
    tags = JsonText(null=True)
    confidence = FloatField(null=True)
    ttl = FloatField(null=True)
    expires_at = TextField(null=True)
    session_id = TextField(null=True)
    origin = TextField(null=True)
    metadata = JsonText(null=True)

    class Meta:
        table_name = "agent_memory"


class TypeRow(_Portable):
    id = AutoField()
    csharp_type = TextField()
    rust_type = TextField()
    namespace = TextField(null=True)
    requires_import = TextField(null=True)
    is_generic = BooleanField(null=True)
    conversion_complexity = IntegerField(null=True)
    notes = TextField(null=True)
    confidence = FloatField(null=True)
    origin = TextField(null=True)

    class Meta:
        table_name = "type_mappings"


class SessionRow(Model):
    id = AutoField()
    session_id = TextField()
    workspace_path = TextField()
    active_agents = JsonText(null=True)
    current_task = JsonText(null=True)
    task_queue = JsonText(null=True)
    created_at = TextField(null=True)
    updated_at = TextField(null=True)
    editors = JsonText(null=True)
    active_editor = TextField(null=True)

    class Meta:
        table_name = "session_state"


class SegmentRow(_Portable):
    csharp = TextField()
    rust = TextField()
    binding = TextField()
    exact = TextField()
    renamed = TextField()
    shape = TextField()
    locals = JsonText()
    file = TextField()
    member = TextField()
    origin = TextField()
    details = JsonText()

    class Meta:
        table_name = "segments"
        primary_key = CompositeKey("uid")


class LinkRow(_Portable):
    state = TextField()
    mark = TextField(null=True)
    reason = TextField()
    origin = TextField()
    score = FloatField()
    details = JsonText()

    class Meta:
        table_name = "links"
        primary_key = CompositeKey("uid")


class LinkMemberRow(Model):
    link = TextField()
    position = IntegerField()
    file = TextField()
    name = TextField()
    fingerprint = TextField()
    csharp = TextField()

    class Meta:
        table_name = "link_members"
        primary_key = CompositeKey("link", "position")


class LinkItemRow(Model):
    link = TextField()
    position = IntegerField()
    file = TextField()
    kind = TextField()
    path = TextField()
    draft = TextField()
    digest = TextField()
    source_map = JsonText()

    class Meta:
        table_name = "link_items"
        primary_key = CompositeKey("link", "position")


class PinRow(_Portable):
    file = TextField()
    member = TextField()
    value = JsonText()

    class Meta:
        table_name = "pins"
        primary_key = CompositeKey("uid")


class EventRow(Model):
    uid = TextField(primary_key=True)
    author = TextField(null=True)
    happened_at = TextField()
    subject = TextField()
    kind = TextField()
    uses = IntegerField()
    successes = IntegerField()
    failures = IntegerField()
    confidence = FloatField(null=True)
    details = JsonText()

    class Meta:
        table_name = "events"


class TombstoneRow(Model):
    kind = TextField()
    uid = TextField()
    author = TextField(null=True)
    deleted_at = TextField()

    class Meta:
        table_name = "tombstones"
        primary_key = CompositeKey("kind", "uid")
