"""The C extension; everything else is declared in pyproject.toml."""

from setuptools import setup

setup(
    cffi_modules=["csrc/build.py:builder"],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
