"""The REST API over corpora, the termbase and jobs."""
