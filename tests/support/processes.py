"""The processes that a test has started, directly or not."""

from pathlib import Path


def status_fields(pid):
    """/proc/PID/stat after the command's name, or None when the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None


def program(pid):
    """The process's name, or "" when it has gone."""
    try:
        return Path(f"/proc/{pid}/comm").read_text().strip()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def is_running(pid):
    fields = status_fields(pid)
    return fields is not None and fields[0] != "Z"


def descendants(ancestor):
    children = {}
    for entry in Path("/proc").iterdir():
        if entry.name.isdigit() and (fields := status_fields(entry.name)):
            children.setdefault(int(fields[1]), []).append(int(entry.name))
    found = [ancestor]
    for pid in found:
        found.extend(children.get(pid, []))
    return found[1:]
