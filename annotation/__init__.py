"""How terms become known: suggesters, review, agreement and retraining."""
