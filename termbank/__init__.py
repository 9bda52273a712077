"""What is known: taxonomy, corpora, concepts and terms; also jobs."""
