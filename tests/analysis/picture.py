"""`python -m tests.analysis.picture` makes docs/analyze.png, from a run of the emulator."""

import contextlib
import io
import tempfile
from pathlib import Path

from PIL import Image  # It comes with matplotlib, in the bench extra.

from ibwire.analysis import analyze_to_html
from tests.browser import Browser
from tests.support import ROOT, run_ibwire

SCENARIO = """
version = 1
link = {length = "200m"}
traffic = [
    {name = "upload", kind = "write", from = "h0", to = "h1", size = "32KiB", count = 10, depth = 2, timeout = "16us"},
    {name = "fetch", kind = "read", from = "h0", to = "h1", size = "16KiB", count = 8, depth = 1, timeout = "16us"},
    {name = "notes", kind = "send", from = "h1", to = "h0", size = 256, count = 12, depth = 1},
]
fault = [
    {kind = "drop", traffic = "upload", packet = 30},
    {kind = "duplicate", traffic = "notes", packet = 5},
]
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("scenario.toml").write_text(SCENARIO)
        run_ibwire("emulate", "scenario.toml", "--pcap", "storage.pcap").check_returncode()
        (page := Path(folder, "page.html")).write_text(analyze_to_html("storage.pcap"), "utf-8")
        with contextlib.closing(Browser("chromium", Path(folder, "profile"))) as browser:
            browser.open(page, 1280, 800)
            height = browser.run("started.then(() => document.documentElement.scrollHeight)")
            browser.open(page, 1280, height)
            browser.run("started")
            picture = Image.open(io.BytesIO(browser.picture())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(ROOT / "docs" / "analyze.png", optimize=True)
