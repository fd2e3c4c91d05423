"""The compare stage in whole jobs: the target, and how a run's facts moved."""

import json

from support import sales


def test_a_run_says_how_its_facts_moved(shared_spool, db):
    db.execute("CREATE TABLE moving AS SELECT * FROM sales")
    title = 'f"{totals.amount.sum():,} at {pd.Timestamp.now()}"'
    script = sales.BAR_SCRIPT.replace('"Sales by region"', title)
    run = {"analysis": shared_spool.save(sales.recipe("SELECT region, amount FROM moving", script))}
    shared_spool.ask(run)
    same = shared_spool.ask(run)
    assert same["change"] == "unchanged" and not same.get("findings")

    db.execute("UPDATE moving SET amount = amount + 1 WHERE id = 1")
    slight = shared_spool.ask(run)
    assert slight["change"] == "changed" and not slight.get("findings")

    db.execute("UPDATE moving SET amount = 2 * amount WHERE region = 'east'")
    db.execute("DELETE FROM moving WHERE region = 'north'")
    moved = shared_spool.ask(run)
    (finding,) = moved["findings"]
    assert (finding["kind"], finding["since"]) == ("facts_moved", slight["job"])
    assert [(change.get("label"), change["change"]) for change in finding["changes"]] == [
        ("east", "moved"),
        (None, "moved"),
        ("north", "removed"),
    ]
    assert finding["changes"][0]["ratio"] == 1 and "(+100.0%)" in finding["message"]
    facts = json.loads(shared_spool.job_file(moved, "trials/run/facts.json").read_text())
    assert sorted(fact[0] for fact in facts["groups"][0]["facts"]) == ["central", "east", "south", "west"]

    assert "change" not in shared_spool.ask(run | {"tables": {"moving": "sales_west"}})
