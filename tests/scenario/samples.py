"""The scenario that most tests start from."""

SAMPLE = """\
version = 1
seed = 1

[topology]
kind = "pair"

[link]                   # defaults for every link
speed = "NDR"
width = 4
length = "100m"
buffer = "128KiB"        # per virtual lane
ber = 1e-7
retry = true

[[traffic]]
kind = "stream"
from = "h0"
to = "h1"
size = 4096
count = 100000
"""
SHORT = {"traffic.0.count": 1000}
CLEAN = SHORT | {"link.ber": 0, "link.retry": False}
