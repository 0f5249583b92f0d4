"""What is known of libraries: built-in entries and lessons, as signatures and templates."""
