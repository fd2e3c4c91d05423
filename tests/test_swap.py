"""Seeded property: a swapped query gives what it would as written, if the table held the other's rows."""

import random
from collections import Counter

import pytest
from support.fitting import Fit

SPELLINGS = ["videos", "VIDEOS", '"videos"', "public.videos", '"public" . Videos', "public./*videos*/videos"]
DECOYS = ["other.videos", '"Videos"', "videos_ca", "视频"]
TARGETS = ["videos_ca", "other.videos", '"Videos"', '"select"', "视频", "clips"]
GAPS = [" ", " ", "\n", "\r\n\t", " /* FROM videos; 视频 */ ", " -- FROM videos\n"]


@pytest.fixture(scope="module", autouse=True)
def tables(db):
    db.execute("CREATE SCHEMA other")
    for number, name in enumerate(["videos", *TARGETS]):
        rows = 5 if name == "videos" else 40
        values = f"n AS id, n * 10 + {number} AS views"
        db.execute(f"CREATE TABLE {name} AS SELECT {values} FROM generate_series(1, {rows}) n")
    db.execute("ANALYZE")


class Queries:
    """Each query gives (id, views). `hidden` holds the names that WITH clauses have taken."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def table(self, hidden):
        """Returns a FROM item and the ways to qualify its columns."""
        pick = self.random.choice
        name = pick(SPELLINGS if self.random.random() < 0.75 else [*DECOYS, *hidden])
        bare = name if name in ('"Videos"', "videos_ca", "视频", "clips") else "videos"
        is_table = "." in name or bare not in hidden
        item = pick([name, name, f"ONLY {name}", f"ONLY ({name})", f"{name} *"]) if is_table else name
        alias = pick(["", "", "AS v", "v", '"V v"', "videos", "AS v (id, views)"])
        qualifiers = [alias.removeprefix("AS ").removesuffix(" (id, views)") or bare]
        if not alias and is_table:
            qualifiers.append(f"{'other' if name.startswith('other') else 'public'}.{bare}")
        sample = pick(["", "", "", "TABLESAMPLE SYSTEM (100) REPEATABLE (1)"]) if is_table else ""
        return f"{item} {alias} {sample}", qualifiers

    def simple(self, hidden):
        item, qualifiers = self.table(hidden)
        pick = self.random.choice
        return pick(
            [
                f"SELECT {pick(qualifiers)}.id, {pick(qualifiers)}.views FROM {item}",
                f"SELECT {pick(qualifiers)}.* FROM {item} WHERE 'FROM videos;' <> $$videos$$",
                f"SELECT * FROM {item}",
                f"TABLE {pick(SPELLINGS)}",
            ]
        )

    def query(self, depth, hidden=()):
        if depth == 0:
            return self.simple(hidden)
        one, other = self.query(depth - 1, hidden), self.query(depth - 1, hidden)
        item, qualifiers = self.table(hidden)
        it, cte = self.random.choice(qualifiers), self.random.choice(["videos", "videos_ca", "clips"])
        return self.random.choice(
            [
                f"({one}) UNION ALL ({other})",
                f"SELECT id, q.views + {it}.views AS views FROM ({one}) q JOIN {item} USING (id)",
                f"SELECT q.id, {it}.views FROM ({one}) q LEFT JOIN {item} ON {it}.id = q.id + 1",
                f"SELECT id, views FROM {item} NATURAL FULL JOIN ({one}) q",
                f"SELECT q.id, (SELECT max({it}.views) FROM {item} WHERE {it}.id < q.id) AS views"
                f" FROM ({one}) q",
                f"SELECT l.* FROM {item}, LATERAL (SELECT * FROM ({one}) q WHERE q.id = {it}.id) l",
                f"SELECT * FROM ({one}) videos WHERE videos.id IN (SELECT id + 1 FROM ({other}) q)",
                f"WITH {cte} AS ({one}) SELECT * FROM ({self.query(depth - 1, (*hidden, cte))}) q",
                f"WITH RECURSIVE videos AS (SELECT 1 AS id, 2 AS views UNION SELECT id + 1, views FROM videos"
                f" WHERE id < 3) SELECT * FROM ({self.query(depth - 1, (*hidden, 'videos'))}) q",
            ]
        )

    def some(self, count):
        queries = [self.query(self.random.randrange(3)) for _ in range(count)]
        return [sql.replace(" FROM ", f" FROM{self.random.choice(GAPS)}") for sql in queries]


def results(connection, queries):
    return [Counter(connection.execute(sql).fetchall()) for sql in queries]


def assert_same(queries, planned, expected, actual):
    for sql, swapped, wanted, got in zip(queries, planned, expected, actual, strict=True):
        assert got == wanted, f"{sql}\nbecame\n{swapped}"


@pytest.mark.parametrize("target", TARGETS)
def test_a_swap_reads_the_other_table_and_changes_nothing_else(db, shared_spool, target):
    queries = Queries(target).some(100)
    planned = [
        item["sql"] for item in Fit(shared_spool, queries, {"videos": target}).run().trials["run"]["inputs"]
    ]
    with db.connect() as connection, connection.transaction(force_rollback=True):
        actual = results(connection, planned)
        connection.execute(f"TRUNCATE videos; INSERT INTO videos TABLE {target}")
        assert_same(queries, planned, results(connection, queries), actual)


def test_a_sample_reads_the_same_rows_at_every_mention(db, shared_spool):
    queries = [f"SELECT count(*), sum(views) FROM ({sql}\n) q" for sql in Queries("sample").some(100)]
    keys = {"current": "TABLE videos", "limits": {"reference_rows": 20}}
    job = Fit(shared_spool, queries, {"videos": "clips"}, **keys).run()
    planned = [item["sql"] for item in job.trials["sample"]["inputs"]]
    with db.connect() as connection, connection.transaction(force_rollback=True):
        actual = results(connection, planned)
        connection.execute(f"TRUNCATE videos; INSERT INTO videos {job.sql('sample-reference')}")
        assert 5 < len(connection.execute("TABLE videos").fetchall()) <= 20
        assert_same(queries, planned, results(connection, queries), actual)


def test_two_tables_can_change_places(shared_spool):
    job = Fit(shared_spool, "SELECT 1 FROM videos,clips", {"videos": "clips", "clips": "videos"}).run()
    assert job.sql() == "SELECT 1 FROM clips AS videos,videos AS clips"
