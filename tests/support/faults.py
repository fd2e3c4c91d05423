"""Drives tests/faults/inject.c: a watcher whose Nth change to the spool goes wrong."""

import os
import struct
from collections import namedtuple

from support.spool import BUILD

Change = namedtuple("Change", "number pid program call path")
PLAN = struct.Struct("5i")


class Faults:
    def __init__(self, spool):
        assert (BUILD / "inject.so").exists(), "`make check` builds inject.so"
        self.spool = spool
        self.plan = spool.root.with_name("plan")
        self.log = spool.root.with_name("plan.log")
        self.plan.write_bytes(bytes(PLAN.size))

    def environment(self):
        return os.environ | {
            "LD_PRELOAD": str(BUILD / "inject.so"),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            "FAULT_PLAN": str(self.plan),
            "FAULT_ROOT": str(self.spool.root),
        }

    def start_watcher(self):
        self.spool.start("-j", 1, env=self.environment())

    def arm(self, first=0, second=0, error=0, victim=0):
        """Counts from 1 again. Without an `error`, the changes named kill `victim`, or whoever makes them."""
        self.log.write_text("")
        with open(self.plan, "r+b") as plan:
            plan.write(PLAN.pack(0, first, second, error, victim))

    def changes(self):
        lines = (line.split(" ", 4) for line in self.log.read_text().splitlines())
        return sorted(Change(int(number), int(pid), *rest) for number, pid, *rest in lines)
