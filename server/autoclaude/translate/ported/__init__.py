"""Fits new Rust to the Rust that a person wrote: its names, signatures, paths and errors."""
