"""Child processes, and independent pieces of work, on this machine's cores or on any executor."""
