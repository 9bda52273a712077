"""Job handlers. Only workers import them, so they may import torch."""
