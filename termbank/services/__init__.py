"""The only code that writes to the database. Views, API, commands and jobs call it."""
