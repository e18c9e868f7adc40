"""`python -m ibwire` is the `ibwire` command."""

from ibwire.cli import main

main()
