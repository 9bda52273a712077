"""How well and how quickly a corpus's terms are found."""
