"""Bound C#, patterns and pins in; Rust items, gaps, notes and a source map out."""
