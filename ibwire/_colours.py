"""The terminal escapes of every coloured listing."""

BOLD, ALARM, WARNING, PLAIN = "\033[1m", "\033[1;31m", "\033[1;33m", "\033[0m"
