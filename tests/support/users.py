"""A spool that belongs to an ordinary user, and commands run as other users. Only root can set that up."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.spool import Spool

OWNER, SENDER, STRANGER, SENDERS = 61001, 61002, 61003, 61010
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as several users")


def as_user(user, *groups):
    """Arguments for subprocess."""
    return {"user": user, "group": user, "extra_groups": groups, "cwd": "/"}


def can(user, *command):
    return subprocess.run(command, capture_output=True, **user).returncode == 0


@contextlib.contextmanager
def owned_spool(conninfo):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        root = Path(folder) / "spool"
        root.mkdir()
        os.chown(root, OWNER, OWNER)
        with Spool(root, conninfo) as spool:
            yield spool
