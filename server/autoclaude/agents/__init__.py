"""What coding agents share: notes, briefs, a task queue, profiles and reports."""
