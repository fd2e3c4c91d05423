-- What is usual for the column {value} of the pilot sample, as SQL literals. A value is common when it comes
-- five times, and the column is a category when nine rows in ten have a common value.
SELECT {number},
       pg_catalog.sum(n) FILTER (WHERE n >= 5) >= 0.9 * pg_catalog.sum(n),
       pg_catalog.quote_literal(
           COALESCE(pg_catalog.array_agg(v ORDER BY v) FILTER (WHERE n >= 5 AND v IS NOT NULL), '{}')),
       pg_catalog.bool_or(n >= 5 AND v IS NULL),
       pg_catalog.quote_literal(pg_catalog.min(v)),
       pg_catalog.quote_literal(pg_catalog.max(v))
FROM (SELECT {value} AS v, pg_catalog.count(*) AS n FROM pilot GROUP BY 1) AS counted
