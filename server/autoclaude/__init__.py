"""A translation memory for porting C# to Rust."""
