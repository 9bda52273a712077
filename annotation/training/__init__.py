"""Retraining: its data, gate, versions and schedule."""
