"""What happens to the Rust that an agent submits: it is placed in memory, tried in a copy, and then written."""
