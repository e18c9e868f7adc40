"""Protocol rules, and checking packets against them."""
