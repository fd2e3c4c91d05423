"""A private PostgreSQL server on a Unix socket, and its databases."""

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg


def find_bindir():
    """ASSAY_PG_BINDIR, else the newest of Debian's servers."""
    if named := os.environ.get("ASSAY_PG_BINDIR"):
        return Path(named)
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[-3]))
    assert found, "the tests need a PostgreSQL server: install `postgresql`, or set ASSAY_PG_BINDIR"
    return found[-1].parent


class Database:
    """`conninfo` logs in as a role that can only read; `execute` works as the superuser."""

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.conninfo = f"host={server.folder} dbname={name} user=reader"
        self.admin_conninfo = f"host={server.folder} dbname={name} user=postgres"

    def connect(self):
        return psycopg.connect(self.admin_conninfo, autocommit=True)

    def execute(self, sql, parameters=None):
        with self.connect() as connection:
            cursor = connection.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else None


class Server:
    def __init__(self):
        self.bindir = find_bindir()
        self.folder = Path(tempfile.mkdtemp(prefix="assay-pg-"))
        self.numbers = itertools.count()
        self.as_owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            # Our group may pass, for the tests that give up root's rights.
            os.chown(self.folder, nobody.pw_uid, os.getegid())
            self.folder.chmod(0o710)
            self.as_owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C")
        self.start()
        Database(self, "postgres").execute("CREATE ROLE reader LOGIN IN ROLE pg_read_all_data")

    def _run(self, program, *arguments):
        command = [self.bindir / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=True, cwd=self.folder, stdout=subprocess.DEVNULL, **self.as_owner)

    def start(self):
        # Autovacuum would change the planner's estimates in the middle of a test.
        options = f"-k {self.folder} -c listen_addresses='' -c fsync=off -c autovacuum=off"
        options += " -c wal_level=minimal -c max_wal_senders=0 -c full_page_writes=off"
        self._run("pg_ctl", "-o", options, "-l", self.folder / "log", "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-m", mode, "stop")

    def new_database(self, template="template1"):
        name = f"test{next(self.numbers)}"
        Database(self, "postgres").execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return Database(self, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)
