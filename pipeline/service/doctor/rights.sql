-- What the session's role can do: whether it is a superuser, how many tables it can read, how many it can
-- change, and one of those.
WITH tables AS (
    SELECT c.oid::pg_catalog.regclass::text AS name,
           pg_catalog.has_any_column_privilege(c.oid, 'SELECT') AS readable,
           pg_catalog.has_table_privilege(c.oid, 'DELETE, TRUNCATE')
               OR pg_catalog.has_any_column_privilege(c.oid, 'INSERT, UPDATE') AS writable
    FROM pg_catalog.pg_class AS c
    JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND n.nspname !~ '^(pg_|information_schema$)'
      AND pg_catalog.has_schema_privilege(n.oid, 'USAGE')
)
SELECT pg_catalog.current_setting('is_superuser'),
       count(*) FILTER (WHERE readable),
       count(*) FILTER (WHERE writable),
       min(name) FILTER (WHERE writable)
FROM tables
