"""Following the connections of a capture. The per-packet work is in csrc/connections/."""
