"""Tables for review and for trained models."""
