"""Written by ibwire._codegen."""
