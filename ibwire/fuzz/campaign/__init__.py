"""Campaigns: giving cases to a target, judging what it does, and reducing its faults to findings."""
