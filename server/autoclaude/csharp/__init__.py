"""The C# side: typed nodes, declarations, binding, and the facts derived from them."""
