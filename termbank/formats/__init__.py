"""File formats. Nothing here touches the database."""
