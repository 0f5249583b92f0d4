"""The language server. It converts arguments and results, and the workspace decides."""
