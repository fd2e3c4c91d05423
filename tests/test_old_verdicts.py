"""`replay` on jobs that the lenient comparison of the release f00b5de judged."""

import json

from support.history import reseal, rewrite
from test_upgrade import old  # noqa: F401


def test_todays_rules_judge_an_old_job(old):  # noqa: F811
    rejected, saved = (entry for entry in old.ledger() if entry.get("kind") == "candidate")
    for entry in (rejected, saved):
        report = old.json("replay", entry["job"])
        assert report["holds"] and report["earlier_rules"]

    def restyled(text):
        """That release took no notice of a colour, so it would have saved this too."""
        task = json.loads(text)
        task["recipe"]["script"] = task["recipe"]["script"].replace(
            "title=", 'color_discrete_sequence=["red"], title='
        )
        return json.dumps(task).encode()

    rewrite(old.root / saved["dir"] / "task.json", restyled)
    reseal(old, saved["dir"])
    text = old.assay("replay", saved["job"], status=1).stdout
    assert "today's rules judge it otherwise" in text and "presentation_differs" in text
