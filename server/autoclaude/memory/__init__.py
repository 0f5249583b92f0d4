"""The SQLite memory: models, migrations and stores. No other room knows SQL."""
