"""Other ways from a query to a Parquet file. `fetch_peers.py PEER URI SQL PATH` prints the seconds that one
took once its libraries were loaded."""

import sys
import time
import warnings

import pyarrow.parquet as pq


def load_adbc():
    from adbc_driver_postgresql import dbapi

    def fetch(uri, sql, path):
        with dbapi.connect(uri) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            batches = cursor.fetch_record_batch()
            with pq.ParquetWriter(path, batches.schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)

    return fetch


def load_connectorx():
    import connectorx

    return lambda uri, sql, path: pq.write_table(connectorx.read_sql(uri, sql, return_type="arrow"), path)


def load_pandas():
    import pandas
    import psycopg

    warnings.filterwarnings("ignore", "pandas only supports SQLAlchemy")

    def fetch(uri, sql, path):
        with psycopg.connect(uri) as connection:
            pandas.read_sql(sql, connection).to_parquet(path)

    return fetch


if __name__ == "__main__":
    peer, uri, sql, path = sys.argv[1:]
    fetch = {"ADBC": load_adbc, "connectorx": load_connectorx, "pandas.read_sql": load_pandas}[peer]()
    # One row first, so that nothing is left to import.
    fetch(uri, f"{sql} LIMIT 1", path)
    began = time.perf_counter()
    fetch(uri, sql, path)
    print(time.perf_counter() - began)
