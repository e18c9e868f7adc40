"""Explaining a bad ICRC."""
