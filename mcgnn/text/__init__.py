"""What is particular to Chinese and English. It needs no torch, so the web process may import it."""
