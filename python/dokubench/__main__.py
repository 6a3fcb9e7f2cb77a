"""The ``dokubench`` command."""

import os
import signal
import sys
import sysconfig

from . import _native


def main() -> int:
    """Runs the command line, and returns its exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Hosts of libraries and the tasks of a cluster start the command again, by its script.
    is_module = sys.argv[0].endswith(".py")
    script = os.path.join(sysconfig.get_path("scripts"), "dokubench") if is_module else os.path.abspath(sys.argv[0])
    return _native.main(sys.executable, [script, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
