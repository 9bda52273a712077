"""The terms offered for a corpus, and people's decisions on them."""
