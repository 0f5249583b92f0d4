"""The workspace on disk: its settings, roots, conventions and C# modules."""
