"""From text to tensors. Nothing is imported here, so that the web process can use `matching` without torch."""
