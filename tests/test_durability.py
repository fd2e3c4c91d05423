"""A power cut keeps only what was synced, so a system-call trace must show each sync in time."""

import os
import re
import subprocess
from pathlib import Path

from support import sales

CALLS = (
    "openat,write,writev,pwrite64,sendfile,copy_file_range,fsync,mkdir,rename,renameat2,link,symlink,unlinkat"
)


class Disk:
    """What a power cut could take: unsynced contents, and names not yet synced into their folders."""

    def __init__(self):
        self.contents, self.names = set(), set()

    def move(self, source, target):
        for paths in (self.contents, self.names):
            moved = {path for path in paths if path.is_relative_to(source)}
            paths -= moved
            paths |= {target / path.relative_to(source) for path in moved}
        self.names.add(target)

    def remove(self, path):
        self.contents.discard(path)
        self.names.discard(path)

    def sync(self, path):
        self.contents.discard(path)
        self.names = {name for name in self.names if name.parent != path}

    def at_risk(self, path):
        """The unsynced paths at or under `path`, or on the way to it."""
        below = {other for other in self.contents | self.names if other.is_relative_to(path)}
        return below | (self.names & set(path.parents))

    def apply(self, call, arguments, named, opened):
        if call == "openat" and "O_CREAT" in arguments:
            self.names.add(opened[-1])
        elif call in ("write", "writev", "pwrite64", "sendfile"):
            self.contents.add(opened[0])
        elif call == "copy_file_range":
            self.contents.add(opened[1])
        elif call == "fsync":
            self.sync(opened[0])
        elif call in ("mkdir", "link", "symlink"):
            self.names.add(named[-1])
            if call == "link" and named[0] in self.contents:
                self.contents.add(named[1])
        elif call.startswith("rename"):
            self.move(*named)
        elif call == "unlinkat":
            self.remove(named[0])


def traced_calls(spool, trace):
    """Drains the spool under strace, and yields its successful calls in the order in which they ended."""
    strace = ["strace", "-f", "-y", "-z", "-qq", "-s0", "--seccomp-bpf", "-e", f"trace={CALLS}", "-o", trace]
    # LeakSanitizer cannot work under a tracer.
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    subprocess.run(strace + spool.command("watch", "--once", "-j", 1), check=True, env=environment)
    # A signal to another process breaks the line of a call in progress; the rest follows on the next.
    for line in trace.read_text().replace(" <unfinished ...>\n", "").splitlines():
        if str(spool.root) in line and (found := re.match(r"\d+ +(\w+)\((.*)", line)):
            call, arguments = found.groups()
            named = [Path(path) for path in re.findall(r'"([^"]+)"', arguments)]
            yield call, arguments, named, [Path(path) for path in re.findall(r"\d<([^>]+)>", arguments)]


def test_each_step_rests_on_synced_files(spool, tmp_path):
    paths = [
        spool.drop(sales.recipe(script=sales.BAR_SCRIPT.replace('"cdn"', "True"))),
        spool.drop({"analysis": "none"}),
    ]
    root, disk, steps = spool.root, Disk(), []

    def check(step, *grounds):
        steps.append(step)
        assert not set().union(*map(disk.at_risk, grounds)), f"at the step: {step}"

    job = None
    for call, arguments, named, opened in traced_calls(spool, tmp_path / "trace"):
        target = named[-1] if call.startswith("rename") else Path()
        if target.name == "claimed":
            job = target.parent
            check("take the request", job / "job.json")
        elif call == "unlinkat" and named[0].name == "claimed":
            check("drop the sender's file", job / "request.json")
        elif target.name == "v1.json":
            check("save the version", job / "checked.json", job / "trials", job / "task.json")
            assert named[0] not in disk.contents
        elif target.name == "latest":
            check(
                "swap the latest report",
                target.with_name("v1.json"),
                target.with_name(f".outputs-{job.name}"),
            )
        elif target.suffix == ".reply":
            check("seal the job", job, root / "libraries")
        elif call == "write" and opened[0].name == "ledger.jsonl":
            check("write the ledger", job, job.with_suffix(".reply"), root / "analyses")
        elif target.parent.parent.parent == root and target.parent.parent.name in ("done", "failed"):
            check("move into history", root / "ledger.jsonl")
        elif target.is_relative_to(root / "replies"):
            check(
                "reply", named[0], *(root / name for name in ("ledger.jsonl", "analyses", "done", "failed"))
            )
        disk.apply(call, arguments, named, opened)

    check("end", root / "replies")
    assert [spool.reply(path)["status"] for path in paths] == ["saved", "rejected"]
    assert len(set(steps)) == 9 and steps.count("reply") == 2
