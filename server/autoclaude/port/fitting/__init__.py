"""Reads the user's crates, so that new Rust calls theirs as it is and stands where they would put it."""
