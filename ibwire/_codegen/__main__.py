"""Rewrites the generated files. Run from the project's root."""

from pathlib import Path

from ibwire._codegen import generate

for path, text in generate().items():
    Path(path).write_text(text, encoding="utf-8")
