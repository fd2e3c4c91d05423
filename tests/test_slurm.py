"""assay run --all --slurm, on a real Slurm."""

import shutil

import pytest
from support import sales
from support.batches import (
    finish_batch,
    locked,
    newest_batch,
    recorded,
    save_on_own_tables,
    start_batch,
    statuses,
    wait_until_blocked,
)
from support.slurm import Cluster
from support.spool import Spool, said, wait_for


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(scope="module")
def spool(db, tmp_path_factory):
    """Task 0 gets `first` and `third`, and task 1 `second`. No watcher runs."""
    with Spool(tmp_path_factory.mktemp("slurm") / "it's 100%a spool", db.conninfo) as spool:
        spool.configure("database", lock_seconds=100)
        spool.configure("slurm", tasks=2, sbatch_options="--partition=night --comment 'every night'")
        spool.ids = save_on_own_tables(spool, db, "first", "second", "third")
        spool.stop()
        yield spool


def assert_done_once(spool, batch):
    assert recorded(spool, batch) == dict.fromkeys(spool.ids, 1)
    assert not list(spool.root.glob("work/*"))


def lose_task_1(spool, db, cluster):
    with locked(db, "second"):
        process = start_batch(spool, "--slurm", env=cluster.environment)
        wait_until_blocked(db)
        (task,) = [task for task in cluster.tasks("RUNNING") if task.endswith("_1")]
        cluster.ask("scancel", task)
        return task, finish_batch(process, status=1)


def test_tasks_only_check_and_the_submitting_host_commits(spool, db, cluster):
    with locked(db, "first", "second"):
        process = start_batch(spool, "--slurm", env=cluster.environment)
        wait_until_blocked(db, runs=2)
        assert cluster.ask("squeue", "-h", "-o", "%k").splitlines() == ["every night"] * 2
        process.kill()
        process.communicate()
    ledger, latest = spool.ledger(), [path.resolve() for path in spool.root.glob("analyses/*/latest")]
    wait_for(lambda: not cluster.tasks(), "the tasks to end")
    assert len(list(spool.root.glob("work/*/checked.json"))) == 3
    spool.assay("watch", "--once")
    assert spool.ledger() == ledger
    assert [path.resolve() for path in spool.root.glob("analyses/*/latest")] == latest

    summary = spool.json("run", "--all", "--slurm", env=cluster.environment)
    assert summary["resumed"] and summary["counts"]["unchanged"] == 3
    assert len(cluster.tasks("all")) == 2
    assert_done_once(spool, summary["batch"])


def test_a_lost_task_is_reported_and_resumed(spool, db, cluster, tmp_path):
    spool.configure("notify", command=f"cat >> {tmp_path}/told")
    task, summary = lose_task_1(spool, db, cluster)
    spool.configure("notify", command="")
    assert statuses(summary) == {"first": "ran", "second": "lost", "third": "ran"}
    lost = summary["runs"][1]
    assert f"task {task} ended as CANCELLED" in said(lost) and lost["last_good_run"]
    assert (spool.root / lost["reasons"][0]["log"]).exists()
    assert (tmp_path / "told").read_text().count('"task_lost"') == 1

    db.execute("ALTER TABLE second RENAME TO gone")
    resumed = spool.json("run", "--all", "--slurm", env=cluster.environment, status=1)
    db.execute("ALTER TABLE gone RENAME TO second")
    assert statuses(resumed) == {"first": "ran", "second": "rejected", "third": "ran"}
    assert (spool.root / resumed["runs"][1]["latest"] / "STALE.txt").exists()
    assert_done_once(spool, summary["batch"])


def test_without_slurm_the_batch_can_be_finished_here(spool):
    refused = spool.assay("run", "--all", "--slurm", env={"PATH": "/nonexistent"}, status=2)
    assert "`sbatch` is needed on PATH" in refused.stderr
    batch = newest_batch(spool)
    assert spool.json("run", "--all")["batch"] == batch
    assert_done_once(spool, batch)


def test_runs_that_slurm_never_did_end_as_failures(spool, cluster):
    spool.configure("slurm", sbatch_options="--partition=day")
    refused = spool.assay("run", "--all", "--slurm", env=cluster.environment, status=75)
    assert "invalid partition" in refused.stderr
    old = newest_batch(spool)
    spool.configure("batch", resume_hours=0)
    assert spool.json("run", "--all", env=cluster.environment)["counts"]["ran"] == 3
    assert_done_once(spool, old)
    assert {line["code"] for line in spool.ledger() if old in line["name"]} == {"task_lost"}


def test_a_task_outside_slurm_is_refused(spool):
    assert "SLURM_ARRAY_TASK_ID" in spool.assay("slurm-task", "nothing", status=2).stderr
    assert (
        "no batch" in spool.assay("slurm-task", "nothing", env={"SLURM_ARRAY_TASK_ID": "0"}, status=2).stderr
    )


def test_the_array_is_followed_to_its_cluster_whatever_the_users_filters(spool, cluster, tmp_path):
    """Several clusters need an accounting database, so wrappers around the real commands act that part."""
    sbatch, squeue = (shutil.which(name, path=cluster.environment["PATH"]) for name in ("sbatch", "squeue"))
    wrappers = {
        "sbatch": f'echo "$({sbatch} "$@");far"',
        "squeue": f'[ "${{*: -2}}" = "--clusters far" ] || exit 0\n'
        f'echo "CLUSTER: far"\nexec {squeue} "${{@:1:$#-2}}"',
    }
    for name, text in wrappers.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / name).chmod(0o755)
    hostile = {
        "PATH": f"{tmp_path}:{cluster.environment['PATH']}",
        "SQUEUE_PARTITION": "day",
        "SQUEUE_USERS": "nobody",
    }
    spool.configure("slurm", sbatch_options="")
    summary = spool.json("run", "--all", "--slurm", env=cluster.environment | hostile)
    assert summary["counts"]["ran"] == 3
    assert_done_once(spool, summary["batch"])


def test_datasets_are_spread_over_the_tasks_too(db, cluster, tmp_path):
    with Spool(tmp_path / "spool", db.conninfo) as spool:
        analysis = spool.save(sales.recipe())
        spool.stop()
        spool.assay("dataset", "add", "west", "--table", "sales=sales_west")
        summary = spool.json("run", "--all", "--slurm", env=cluster.environment)
        assert [(run.get("dataset"), run["status"]) for run in summary["runs"]] == [
            (None, "ran"),
            ("west", "ran"),
        ]
        assert (spool.root / "analyses" / analysis / "datasets/west/latest/report.html").exists()
