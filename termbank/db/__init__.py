"""What every subject asks of the database, on SQLite and PostgreSQL alike."""
