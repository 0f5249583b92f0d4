"""The port as a whole: where Rust goes, what is ported, and what to suggest."""
