"""Looking after an installation: backup, restore and health."""
