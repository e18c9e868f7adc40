"""The `ibwire` command starts here, and so does `python -m ibwire`."""

import signal


def main() -> None:
    # Ctrl-C while the command loads needs no traceback, and there is nothing to clean up yet.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from ibwire import cli

    cli.main()


if __name__ == "__main__":
    main()
