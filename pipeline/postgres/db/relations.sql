-- A row for each column of the relations named in the array $1 and, if $2, of every relation
-- outside the system's schemas. Only types of one family can stand in for each other.
SELECT n.nspname, c.relname, c.relkind, c.relhassubclass, c.reltuples::int8,
       pg_catalog.pg_table_is_visible(c.oid),
       pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_table_privilege(c.oid, 'SELECT'),
       a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod),
       (WITH RECURSIVE chain AS (
            SELECT typname, typbasetype FROM pg_catalog.pg_type WHERE oid = a.atttypid
            UNION ALL
            SELECT t.typname, t.typbasetype FROM pg_catalog.pg_type t JOIN chain ON t.oid = chain.typbasetype)
        SELECT typname FROM chain WHERE typbasetype = 0),
       (SELECT CASE WHEN t.typcategory = 'N' AND t.typname <> 'money' THEN 'number'
                    WHEN t.typcategory IN ('S', 'E') THEN 'text'
                    WHEN t.typcategory = 'D' AND t.typlen <> 12 AND t.typsend::text <> 'time_send' THEN 'date'
                    WHEN t.typcategory = 'A' THEN 'array'
                    WHEN t.typname = 'jsonb' THEN 'json'
                    ELSE pg_catalog.format_type(COALESCE(NULLIF(t.typbasetype, 0), t.oid), NULL) END
        FROM pg_catalog.pg_type t WHERE t.oid = a.atttypid),
       NOT a.attnotnull,
       pg_catalog.has_schema_privilege(n.oid, 'USAGE')
           AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT')
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND (c.relname = ANY ($1::name[]) OR $2 AND n.nspname !~ '^(pg_|information_schema$)')
ORDER BY n.nspname, c.relname, a.attnum
