"""A real spool, driven as its users drive it."""

import configparser
import fcntl
import functools
import itertools
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("ASSAY_BUILD", SOURCE / "build")).resolve()
ASSAY = BUILD / "assay"
NAMED_PYTHON = os.environ.get("ASSAY_PYTHON")
CODES_READ = set()  # for provoked.py
STAGES = ["lint", "fit", "fetch", "testrun", "compare", "commit"]


def wait_for(condition, what="a condition", seconds=60):
    """Returns the first true value of `condition()`. The deadline only keeps a hang from stopping the run."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert began < deadline, f"gave up waiting for {what}"
        # A condition that runs a command would otherwise take a whole core from what it waits for.
        time.sleep(min(0.01 + 2 * (time.monotonic() - began), 0.2))


def codes(reply, key="reasons"):
    """The codes of a reply's reasons or warnings, or the kinds of its findings."""
    found = [note.get("code") or note["kind"] for note in reply.get(key, [])]
    CODES_READ.update(found)
    return found


def said(reply, key="reasons"):
    """All the words of a reply's reasons, warnings or findings."""
    return "\n".join(f"{note['message']}\n{note.get('hint', '')}" for note in reply.get(key, []))


def folder_for(request):
    return "candidates" if "optimization" in request else "runs" if "analysis" in request else "recipes"


@functools.cache
def shared_sandbox():
    """Starts a warm server, which ends with this process. Returns its socket's descriptor."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs:
        command = [BUILD / "assay-sandbox", NAMED_PYTHON or sys.executable, "warm", "namespaces"]
        os.posix_spawn(
            command[0],
            command,
            os.environ,
            file_actions=[
                (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            ],
        )
        # A server with no jail in use has its spare ones rehearse, which here would only double their cost.
        lease, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far_end:
            socket.send_fds(ours, [b"\0"], [far_end.fileno()])
        lease.detach()
        # A number so high means nothing else to a process that inherits the variable without the descriptor.
        return fcntl.fcntl(ours, fcntl.F_DUPFD_CLOEXEC, 900)


def with_shared_sandbox(env=os.environ, **options):
    """The options for a process whose watchers and stages are to use that server."""
    fd = shared_sandbox()
    return options | {"env": {**env, "ASSAY_SANDBOX_FD": str(fd)}, "pass_fds": [fd]}


class Spool:
    # Warming a server up costs more than most tests do, so conftest.py has their watchers share one.
    shares_sandbox = False

    def __init__(self, root, conninfo):
        self.root = Path(root)
        self.watcher = None
        self.log = self.root.with_name(self.root.name + "-watcher.log")
        self.numbers = itertools.count(1)
        self.assay("init", "--database", conninfo)
        # The search costs a candidate a second or more, so a test that is about it turns it on.
        settings = self.root / "assay.conf"
        if "\nsearch_seconds" not in (text := settings.read_text()):
            settings.write_text(text.replace("\n#search_seconds", "\nsearch_seconds = 0\n#search_seconds"))

    def command(self, *arguments):
        return [str(ASSAY), "--spool", str(self.root), *map(str, arguments)]

    def with_sandbox(self, options):
        """Adds the shared server to the options for a command, unless the test chooses how it is to run."""
        chosen = (
            options.keys() & {"user", "pass_fds"}
            or self.command()[0] != str(ASSAY)
            or options.get("env", os.environ).get("ASSAY_PYTHON") != NAMED_PYTHON
        )
        return options if chosen or not self.shares_sandbox else with_shared_sandbox(**options)

    def popen(self, *arguments, **options):
        return subprocess.Popen(self.command(*arguments), **self.with_sandbox(options))

    def assay(self, *arguments, status=0, **options):
        """Runs a command and checks its exit status, unless that is None."""
        done = subprocess.run(
            self.command(*arguments),
            capture_output=True,
            text=True,
            timeout=300,
            **self.with_sandbox(options),
        )
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        assert "Sanitizer" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.assay(*arguments, "--json", **options).stdout)

    def configure(self, section, **values):
        """Changes assay.conf, which applies from the next job."""
        settings = configparser.ConfigParser(interpolation=None)
        settings.read(self.root / "assay.conf")
        settings.read_dict({section: values})
        with open(self.root / "assay.conf.new", "w") as out:
            settings.write(out)
        (self.root / "assay.conf.new").rename(self.root / "assay.conf")

    def start(self, *arguments, **options):
        with open(self.log, "ab") as log:
            self.watcher = self.popen("watch", *arguments, stdout=log, stderr=log, **options)

    def stop(self):
        watcher, self.watcher = self.watcher, None
        if watcher and watcher.poll() is None:
            watcher.terminate()
            assert watcher.wait(60) == 0, self.log.read_text(errors="replace")
            assert "Sanitizer" not in self.log.read_text(errors="replace"), self.log.read_text(
                errors="replace"
            )

    def drop(self, request, folder=None, name=None):
        """Delivers a request (a dict, or bytes) by write-then-rename, and returns the path of its reply."""
        folder = folder or folder_for(request)
        name = name or f"request{next(self.numbers)}.json"
        draft = self.root / "incoming" / folder / ".draft"
        draft.write_bytes(request if isinstance(request, bytes) else json.dumps(request).encode())
        draft.rename(draft.with_name(name))
        return self.root / "replies" / folder / name

    def reply(self, path):
        """Waits for a reply, starting the watcher if need be."""
        if not self.watcher and not path.exists():
            self.start()
        wait_for(lambda: path.exists() or self.watcher.poll() is not None, f"the reply {path.name}")
        assert path.exists(), self.log.read_text(errors="replace")
        return json.loads(path.read_text())

    def ask(self, request, folder=None):
        return self.reply(self.drop(request, folder))

    def save(self, recipe):
        """Saves a recipe, which must pass, and returns the analysis's id."""
        reply = self.ask(recipe)
        assert reply["status"] == "saved", said(reply)
        return reply["analysis"]["id"]

    def job_file(self, reply, name):
        return self.root / reply["dir"] / name

    def ledger(self):
        return [json.loads(line) for line in (self.root / "ledger.jsonl").read_text().splitlines()]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
