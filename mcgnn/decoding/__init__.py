"""From the scores of a network to spans, links and their confidence."""
