"""The `ragtrial` command."""

import signal
import sys

from ragtrial import _native


def main() -> int:
    # Python's handler would only note the signal, for an interpreter that is not running.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["ragtrial", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
