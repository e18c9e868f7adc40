"""A report as one HTML page. The per-packet work is in csrc/page/."""
