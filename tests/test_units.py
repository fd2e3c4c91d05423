"""The systemd units and the cron line in dist/."""

import shlex
import subprocess

import pytest
from support.spool import BUILD, SOURCE


@pytest.fixture
def as_installed(tmp_path):
    """Fills in a folder that has a space in its name."""
    bindir = tmp_path / "my programs"
    bindir.symlink_to(BUILD)
    return lambda path: path.read_text().replace("@bindir@", str(bindir))


def test_systemd_finds_no_fault_with_the_units(tmp_path, as_installed):
    for source in [*SOURCE.glob("dist/*.service.in"), *SOURCE.glob("dist/*.timer")]:
        (tmp_path / source.name.removesuffix(".in")).write_text(as_installed(source))
    units = sorted(tmp_path.glob("assay*"))
    checked = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True
    )
    assert len(units) == 5 and checked.returncode == 0 and "assay" not in checked.stderr, checked.stderr


def test_the_cron_line_runs_a_batch(spool, as_installed):
    line = as_installed(SOURCE / "dist" / "assay.cron.in").splitlines()[-1]
    command = line.split(maxsplit=6)[6].replace("/var/lib/assay/spool", shlex.quote(str(spool.root)))
    assert b"0 of 0 ran" in subprocess.check_output(["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"})
