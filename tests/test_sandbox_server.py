"""The warm server's life, and hosts that differ."""

import contextlib
import json
import os
import shutil
import signal
import subprocess

import pytest
from support.hosts import WITHOUT_NAMESPACES, SpoolOn, borrow_runtime
from support.processes import descendants, is_running
from support.sales import BAR_SCRIPT, recipe
from support.scripts import (
    ask,
    log_of,
    named_below,
    printed_by,
    read_job,
    report_of,
    take_name,
)
from support.spool import BUILD, codes, said, wait_for

pytestmark = pytest.mark.own_sandbox

# Waits for the test's SIGUSR1, with a name by which the test finds it.
HELD = (
    "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])\n"
    + take_name("held")
    + "signal.sigwait([signal.SIGUSR1])\n"
    + take_name("released")
)


def held(spool, count=1):
    def found():
        scripts = named_below(spool.watcher.pid, "held")
        return scripts if len(scripts) >= count else None

    return wait_for(found, "the script to start")


def signal_until_reply(spool, path, number=signal.SIGUSR1):
    def replied():
        for pid in named_below(spool.watcher.pid, "held"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        return path.exists()

    wait_for(replied, "the reply")
    return spool.reply(path)


def launchers(spool):
    return named_below(spool.watcher.pid, "assay-sandbox")


def hold_a_job(spool, lines=""):
    if not spool.watcher:
        spool.start()
    path = spool.drop(recipe(script=HELD + lines + BAR_SCRIPT))
    held(spool)
    return path


def test_warm_and_cold_give_the_same_report(shared_spool, spool):
    lines = 'print(pd.Timestamp.now(), {"a", "b", "c"}, df.dtypes, df.sample(2))\n'
    reply = ask(shared_spool, BAR_SCRIPT.replace('"cdn"', "True") + lines)
    job = spool.root / "work" / reply["job"]
    shutil.copytree(
        shared_spool.root / reply["dir"], job, ignore=shutil.ignore_patterns("SHA256SUMS", "outputs")
    )
    # By hand and with one trial, the stage starts a server of its own that does not warm up.
    plan = read_job(shared_spool, reply, "plan.json")
    (job / "plan.json").write_text(json.dumps(plan | {"trials": plan["trials"][:1]}))
    subprocess.run([BUILD / "assay-testrun", job], check=True)
    assert (job / "trials/original/outputs/report.html").read_bytes() == report_of(shared_spool, reply)
    assert (job / "trials/original/script.log").read_text() == log_of(shared_spool, reply)


def test_trials_run_side_by_side(shared_spool):
    path = hold_a_job(shared_spool)
    held(shared_spool, min(2, len(os.sched_getaffinity(0))))
    assert signal_until_reply(shared_spool, path)["status"] == "saved"


def test_one_server_serves_job_after_job_and_keeps_nothing(shared_spool):
    run = {"analysis": shared_spool.save(recipe())}
    (launcher,) = launchers(shared_spool)
    server = descendants(launcher)[1]

    def settled():
        return len(descendants(server)) == 2 and len(os.listdir(f"/proc/{server}/fd")) < 12

    for _ in range(5):
        assert shared_spool.ask(run)["status"] == "ran"
    assert launchers(shared_spool) == [launcher]
    wait_for(settled, "the server to hold only its spare jails")


def test_a_server_killed_during_a_job_loses_nothing(shared_spool):
    path = hold_a_job(shared_spool)
    (launcher,) = launchers(shared_spool)
    old = descendants(launcher)
    os.kill(old[1], signal.SIGKILL)
    wait_for(lambda: not any(map(is_running, old)), "the server's end")
    assert signal_until_reply(shared_spool, path)["status"] == "saved"
    shared_spool.save(recipe())
    assert len(launchers(shared_spool)) == 1 and launchers(shared_spool) != [launcher]


def test_a_script_that_is_killed_from_outside_is_not_blamed(shared_spool):
    shared_spool.configure("retry", attempts="1")
    reply = signal_until_reply(shared_spool, hold_a_job(shared_spool), signal.SIGKILL)
    shared_spool.configure("retry", attempts="12")
    assert (reply["status"], codes(reply)) == ("error", ["sandbox_interrupted"])


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_watcher(spool, ending):
    hold_a_job(spool)
    started = descendants(spool.watcher.pid)
    spool.watcher.send_signal(ending)
    spool.watcher.wait(60)
    wait_for(lambda: not any(map(is_running, started)), "the scripts' end")


def test_a_runtime_in_a_private_home_is_used_and_its_upgrade_noticed(spool, tmp_path, monkeypatch):
    home = tmp_path / "a home"
    home.mkdir(0o700)
    python, site = borrow_runtime(home / "runtime")
    (home / "runtime" / "notes.txt").write_text("private")
    monkeypatch.setenv("ASSAY_PYTHON", str(python))
    assert printed_by(spool, "import os, sys\nprint('notes.txt' in os.listdir(sys.prefix))\n") == "False\n"
    before = launchers(spool)

    # The upgrade comes in the middle of a job.
    path = hold_a_job(spool, "import sys\nsys.upgraded\n")
    (site / "upgrade.pth").write_text("import sys; sys.upgraded = True\n")
    reply = signal_until_reply(spool, path)
    assert reply["status"] == "saved", said(reply)
    assert printed_by(spool, "import sys\nprint(sys.upgraded)\n") == "True\n"
    assert launchers(spool) != before


def test_a_missing_runtime_is_not_blamed_on_the_request(spool, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_PYTHON", str(tmp_path / "python"))
    reply = spool.ask(recipe())
    assert (reply["status"], codes(reply)) == ("error", ["sandbox_unavailable"])
    assert "assay setup" in said(reply)


def test_a_host_without_user_namespaces_is_refused_until_it_opts_in(db, tmp_path, shared_spool):
    with SpoolOn(WITHOUT_NAMESPACES, tmp_path / "spool", db.conninfo) as spool:
        reply = spool.ask(recipe())
        assert (reply["status"], codes(reply)) == ("error", ["sandbox_unavailable"])
        assert "user.max_user_namespaces" in said(reply) and "allow_weak_isolation" in said(reply)
        assert "user.max_user_namespaces" in spool.assay("doctor", status=1).stdout

        spool.configure("sandbox", allow_weak_isolation="true")
        weak = spool.ask(recipe())
        assert (weak["status"], codes(weak, "warnings")) == ("saved", ["weak_isolation"])
        assert read_job(spool, weak, "manifest.json")["isolation"] == "weak"
        assert spool.json("doctor")["checks"][-1]["status"] == "warning"

    usual = shared_spool.ask(recipe())
    assert read_job(shared_spool, usual, "manifest.json")["isolation"] == "namespaces"
    assert report_of(spool, weak) == report_of(shared_spool, usual)
