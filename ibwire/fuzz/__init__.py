"""Making odd packets, and finding those that an implementation mishandles."""
