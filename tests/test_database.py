"""Servers, poolers and roles that differ from the usual one."""

import contextlib
import re
import select
import socket
import socketserver
import struct
import threading

import pytest
from support.fitting import Fit
from support.sales import recipe
from support.spool import codes, said, wait_for

SOCKET = ".s.PGSQL.5432"


def error_packet(**fields):
    body = b"".join(f"{key}{value}\0".encode() for key, value in fields.items()) + b"\0"
    return b"E" + struct.pack("!I", len(body) + 4) + body


@contextlib.contextmanager
def proxy(spool, db, folder, meddle):
    """Stands between the spool and its database. `meddle` takes what a client sends, and returns what
    to pass on or the fields of an error with which to hang up."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as server, contextlib.suppress(ConnectionError):
                server.connect(str(db.server.folder / SOCKET))
                while data := (source := select.select([server, self.request], [], [])[0][0]).recv(65536):
                    if source is server:
                        self.request.sendall(data)
                    elif isinstance(passed := meddle(data), dict):
                        return self.request.sendall(error_packet(**passed))
                    else:
                        server.sendall(passed)

    with socketserver.ThreadingUnixStreamServer(str(folder / SOCKET), Relay) as listener:
        listener.daemon_threads, listener.block_on_close = True, False
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        spool.configure("database", conninfo=f"host={folder} dbname={db.name} user=reader")
        try:
            yield
        finally:
            listener.shutdown()
            spool.configure("database", conninfo=db.conninfo)


@pytest.fixture(scope="module")
def spool(shared_spool):
    shared_spool.configure("retry", attempts="1")
    return shared_spool


def from_postgres(state, message):
    return {"S": "FATAL", "V": "FATAL", "C": state, "M": message, "F": "postinit.c", "L": "1", "R": "f"}


def from_pgbouncer(message, severity="FATAL"):
    return {"S": severity, "C": "08P01", "M": message}


LOGIN, QUERY = b"user\0reader", b"EXPLAIN"


@pytest.mark.parametrize(
    ("moment", "error", "code"),
    [
        (LOGIN, from_postgres("28P01", "Passwort-Authentifizierung fehlgeschlagen"), "database_settings"),
        (LOGIN, from_postgres("3D000", "la base de données « x » n'existe pas"), "database_settings"),
        (LOGIN, from_postgres("53300", "tut mir leid, schon zu viele Verbindungen"), "database_unavailable"),
        (LOGIN, from_pgbouncer("no such database: shop"), "database_settings"),
        (LOGIN, from_pgbouncer("no more connections allowed (max_client_conn)"), "database_unavailable"),
        (QUERY, from_pgbouncer("server conn crashed?"), "database_unavailable"),
        (QUERY, from_pgbouncer("query_wait_timeout", "ERROR"), "database_unavailable"),
    ],
)
def test_a_refusal_is_blamed_on_its_cause(spool, db, tmp_path, moment, error, code):
    with proxy(spool, db, tmp_path, lambda data: error if moment in data else data):
        reply = spool.ask(recipe())
    assert (reply["status"], codes(reply)) == ("error", [code])
    assert error["M"] in said(reply) and "postinit.c" not in said(reply)


def test_a_role_that_may_not_log_in_is_not_waited_for(spool, db):
    db.execute("CREATE ROLE shut_out NOLOGIN")
    spool.configure("database", conninfo=db.conninfo.replace("reader", "shut_out"))
    reply = spool.ask(recipe())
    spool.configure("database", conninfo=db.conninfo)
    assert codes(reply) == ["database_settings"]


def test_a_server_that_cannot_watch_its_client_is_used_all_the_same(spool, db, tmp_path):
    """A server on Windows answers any interval as this one answers a negative one."""
    refused = []

    def as_on_windows(data):
        refused.append(b"check_interval = 200" in data)
        return data.replace(b"check_interval = 200", b"check_interval = -20")

    with proxy(spool, db, tmp_path, as_on_windows):
        spool.save(recipe())
    assert any(refused)


def test_a_superuser_is_refused(spool, db):
    spool.configure("database", conninfo=db.admin_conninfo)
    reply = spool.ask(recipe())
    spool.configure("database", conninfo=db.conninfo)
    assert (reply["status"], codes(reply)) == ("error", ["superuser_refused"])


def test_rows_in_another_form_than_was_asked_for_are_no_report(spool, db, tmp_path):
    with proxy(spool, db, tmp_path, lambda data: re.sub(rb"(?i)FORMAT binary", b"FORMAT text  ", data)):
        reply = spool.ask(recipe())
    assert (reply["status"], codes(reply)) == ("error", ["unreadable_rows"])


def test_a_failed_search_for_rare_rows_is_a_warning(spool, db, tmp_path):
    with proxy(spool, db, tmp_path, lambda data: data.replace(b"FROM unusual", b"FROM nowhere")):
        keys = {"current": "SELECT region, amount FROM sales", "limits": {"reference_rows": 500}}
        job = Fit(spool, "SELECT max(amount) FROM sales", {"sales": "sales_west"}, **keys).run()
    assert set(codes(job.notes, "warnings")) == {"no_rare_rows", "over_budget"}


@pytest.mark.parametrize(
    ("state", "code"), [("40001", "database_busy"), ("XX001", "database_damaged"), ("3D000", "sql_error")]
)
def test_an_error_in_a_query_is_judged_by_its_sqlstate(spool, db, state, code):
    db.execute(f"""CREATE OR REPLACE FUNCTION failing() RETURNS int LANGUAGE plpgsql
                   AS $$ BEGIN RAISE SQLSTATE '{state}'; END $$""")
    assert codes(spool.ask(recipe("SELECT region, failing() AS amount FROM sales"))) == [code]


@pytest.fixture
def narrow_view(spool, db):
    """A view that LOCK TABLE refuses, since its reader may read only some columns of the table behind it."""
    db.execute("""CREATE ROLE narrow LOGIN; CREATE TABLE behind AS TABLE sales;
                  CREATE VIEW narrow WITH (security_invoker) AS SELECT region, amount FROM behind;
                  GRANT SELECT (region, amount) ON behind TO narrow; GRANT SELECT ON narrow TO narrow""")
    spool.configure("database", conninfo=db.conninfo.replace("reader", "narrow"))
    yield recipe("TABLE narrow")
    spool.configure("database", conninfo=db.conninfo)
    db.execute("DROP TABLE behind CASCADE; DROP ROLE narrow")


def test_a_view_over_column_grants_is_read(spool, narrow_view):
    spool.save(narrow_view)


def test_such_a_view_is_never_read_as_empty_during_a_reload(spool, db, narrow_view, tmp_path):
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'behind'::regclass"
    with db.connect() as loader:

        def start_reload(data):
            if b"SELECT FROM public.narrow LIMIT 0" in data:
                loader.execute("BEGIN; TRUNCATE behind; INSERT INTO behind TABLE sales")
            return data

        with proxy(spool, db, tmp_path, start_reload):
            spool.configure("database", conninfo=f"host={tmp_path} dbname={db.name} user=narrow")
            path = spool.drop(narrow_view)
            if not spool.watcher:
                spool.start()
            wait_for(lambda: db.execute(waiting), "fetch to wait for the reload")
            loader.execute("COMMIT")
            reply = spool.reply(path)
    assert codes(reply) == ["table_locked"] and "behind was truncated" in said(reply)
