"""The Rust side: its tree and printer, the index of a crate, and the support module."""
