"""The queue's tables. The same models serve the memory's own file and a fleet's PostgreSQL server."""

from peewee import DoubleField, IntegerField, Model, TextField

from autoclaude.memory.models import JsonText


class _Record(Model):
    uid = TextField(primary_key=True)
    updated_at = TextField()


class TaskRow(_Record):
    created_at = TextField()
    position = IntegerField()
    status = TextField(index=True)
    source = TextField()
    goal = TextField()
    file = TextField()
    member = TextField()
    priority = IntegerField()
    difficulty = DoubleField()
    attempts = IntegerField()
    max_attempts = IntegerField()
    agent = TextField(null=True)
    attempt = TextField(null=True)
    lease_until = TextField(null=True)
    details = JsonText()

    class Meta:
        table_name = "agent_tasks"
        legacy_table_names = False


class AttemptRow(_Record):
    """`work` holds what is large, so that profiles need not read it."""

    task = TextField(index=True)
    agent = TextField()
    model = TextField()
    outcome = TextField()
    started_at = TextField()
    finished_at = TextField(null=True)
    details = JsonText()
    work = JsonText()

    class Meta:
        table_name = "agent_attempts"
        legacy_table_names = False


class LogRow(_Record):
    action = TextField()
    task = TextField()
    agent = TextField()
    message = JsonText()

    class Meta:
        table_name = "agent_log"
