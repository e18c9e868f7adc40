"""Putting messages together again from their packets."""
