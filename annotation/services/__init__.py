"""The only code of this app that writes to the database."""
