"""Assay on other kinds of host."""

import os
import signal
import sysconfig
import venv
from pathlib import Path

from support.scripts import named_below
from support.spool import Spool

# Runs a command as an ordinary user who can make no user namespace.
WITHOUT_NAMESPACES = (
    "bwrap --unshare-user --disable-userns --uid 1000 --dev-bind / / --die-with-parent".split()
)


class SpoolOn(Spool):
    """A spool whose commands all run under the command line `host`."""

    def __init__(self, host, root, conninfo):
        self.host = host
        super().__init__(root, conninfo)

    def command(self, *arguments):
        return [*self.host, *super().command(*arguments)]

    def stop(self):
        """Bubblewrap passes on no signal."""
        if self.host and self.watcher:
            os.kill(named_below(self.watcher.pid, "assay")[0], signal.SIGTERM)
            assert self.watcher.wait(60) == 0
        super().stop()


def borrow_runtime(folder):
    """Makes a runtime that uses the tests' libraries. Returns its interpreter and site-packages."""
    venv.create(folder, symlinks=True)
    site = next(Path(folder).glob("lib/python*/site-packages"))
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return Path(folder) / "bin" / "python", site
