-- The keys of the rows that are unusual in the column {value}, each with its place in the queue: first the
-- extremes, then one row of each uncommon value from the rarest on, then a second row of each, and so on.
(SELECT key, 0 FROM unusual WHERE {below} ORDER BY {value}, key LIMIT 3)
UNION ALL
(SELECT key, 0 FROM unusual WHERE {above} ORDER BY {value} DESC, key LIMIT 3)
UNION ALL
SELECT key, pg_catalog.row_number() OVER (ORDER BY turn, n, key)
FROM (SELECT key, pg_catalog.row_number() OVER (PARTITION BY {value} ORDER BY key) AS turn,
             pg_catalog.count(*) OVER (PARTITION BY {value}) AS n
      FROM unusual WHERE {uncommon}) AS ranked
