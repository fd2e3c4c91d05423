-- What the relation $1 does not allow. Each row has a kind, the columns concerned as a JSON list, and:
--   check     a condition that no row may make false (a CHECK, a partition's bounds, a generated column)
--   unique    the key's expressions, and which rows the key covers
--   foreign   the parent relation, and its columns as a JSON list
--   other     nothing more: an exclusion constraint, which the search cannot test
WITH target AS (SELECT pg_catalog.to_regclass($1)::oid AS id),
found (kind, numbers, first, second) AS (
    SELECT CASE contype WHEN 'c' THEN 'check' WHEN 'f' THEN 'foreign' ELSE 'other' END, conkey,
           CASE contype WHEN 'c' THEN pg_catalog.pg_get_expr(conbin, conrelid)
                        WHEN 'f' THEN confrelid::pg_catalog.regclass::text END,
           (SELECT pg_catalog.json_agg(attname ORDER BY place)::text
            FROM pg_catalog.unnest(confkey) WITH ORDINALITY AS k (number, place)
            JOIN pg_catalog.pg_attribute ON attrelid = confrelid AND attnum = number)
    FROM pg_catalog.pg_constraint JOIN target ON conrelid = id WHERE contype IN ('c', 'f', 'x')
  UNION ALL
    SELECT 'check', NULL, pg_catalog.pg_get_partition_constraintdef(id), NULL
    FROM target WHERE pg_catalog.pg_get_partition_constraintdef(id) IS NOT NULL
  UNION ALL
    SELECT 'check', NULL,
           pg_catalog.format('%I IS NOT DISTINCT FROM (%s)::%s', attname, pg_catalog.pg_get_expr(adbin, adrelid),
                             pg_catalog.format_type(atttypid, atttypmod)), NULL
    FROM pg_catalog.pg_attribute JOIN target ON attrelid = id
    JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum WHERE attgenerated <> ''
  UNION ALL
    SELECT 'unique', (indkey::int2[])[0:indnkeyatts - 1],
           (SELECT pg_catalog.string_agg(pg_catalog.pg_get_indexdef(indexrelid, place, true), ', ')
            FROM pg_catalog.generate_series(1, indnkeyatts) AS place),
           COALESCE(pg_catalog.pg_get_expr(indpred, indrelid), 'true')
    FROM pg_catalog.pg_index JOIN target ON indrelid = id WHERE indisunique AND indisvalid
)
SELECT kind,
       (SELECT pg_catalog.json_agg(attname ORDER BY place)
        FROM pg_catalog.unnest(numbers) WITH ORDINALITY AS k (number, place)
        JOIN pg_catalog.pg_attribute ON attrelid = id AND attnum = number),
       first, second
FROM found, target
ORDER BY 1, 3, 4
