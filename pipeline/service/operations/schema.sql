-- One JSON value: the tables and views of which the role may read a column, less the system's and
-- partitions. $1 is words that each must hold in its name, columns or comments. $2 is one relation's
-- name as SQL, or empty; that one alone is given, with its columns and keys.
SELECT COALESCE(pg_catalog.json_strip_nulls(pg_catalog.json_agg(found ORDER BY found.name)), '[]')
FROM (
    SELECT c.oid::pg_catalog.regclass::text AS name,
           CASE c.relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table'
                          WHEN 'p' THEN 'partitioned table' ELSE 'table' END AS kind,
           CASE WHEN c.reltuples >= 0 AND c.relkind <> 'v' THEN c.reltuples::int8 END AS rows,
           -- From the statistics, since measuring a table would wait for any lock on it.
           CASE WHEN c.relpages > 0 THEN c.relpages * pg_catalog.current_setting('block_size')::int8 END AS bytes,
           pg_catalog.obj_description(c.oid, 'pg_class') AS comment,
           CASE WHEN $2 <> '' THEN a.columns END AS columns,
           (SELECT pg_catalog.json_agg(pg_catalog.pg_get_constraintdef(k.oid) ORDER BY k.contype = 'p' DESC, k.conname)
            FROM pg_catalog.pg_constraint k
            WHERE $2 <> '' AND k.conrelid = c.oid AND k.contype IN ('p', 'u', 'f')) AS keys
    FROM pg_catalog.pg_class c
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace,
    LATERAL (
        SELECT pg_catalog.json_agg(pg_catalog.json_build_object(
                   'name', attname, 'type', pg_catalog.format_type(atttypid, atttypmod), 'nullable', NOT attnotnull,
                   'comment', pg_catalog.col_description(c.oid, attnum)) ORDER BY attnum) AS columns,
               pg_catalog.string_agg(pg_catalog.concat(attname, ' ', pg_catalog.col_description(c.oid, attnum)), ' ') AS words
        FROM pg_catalog.pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
          AND pg_catalog.has_column_privilege(c.oid, attnum, 'SELECT')
    ) a
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND a.words IS NOT NULL
      AND CASE WHEN $2 <> '' THEN c.oid = pg_catalog.to_regclass(NULLIF($2, ''))
               ELSE n.nspname !~ '^(pg_|information_schema$)' AND NOT c.relispartition END
      AND NOT EXISTS (
          SELECT FROM pg_catalog.unnest(pg_catalog.string_to_array(pg_catalog.lower($1), ' ')) AS word
          WHERE pg_catalog.strpos(pg_catalog.lower(pg_catalog.concat_ws(' ', c.oid::pg_catalog.regclass, a.words,
                                  pg_catalog.obj_description(c.oid, 'pg_class'))), word) = 0)
) found
