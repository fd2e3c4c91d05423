-- Whether the query $2, whose verbose plan is $1, might give other rows in another session on the same
-- snapshot. Of the functions that are not immutable, only PostgreSQL's own stable ones are known not to,
-- apart from those that read the clock.
SELECT $1 ~ 'Foreign Scan|Custom Scan|CURRENT_(DATE|TIME)|LOCALTIME'
    OR $2 ~* '\m(now|today|tomorrow|yesterday)\M'
    OR EXISTS (
        SELECT FROM pg_catalog.pg_proc p LEFT JOIN pg_catalog.pg_operator o ON o.oprcode = p.oid
        WHERE p.provolatile <> 'i'
          AND (p.provolatile = 'v' OR p.pronamespace <> 'pg_catalog'::pg_catalog.regnamespace
               OR p.proname IN ('now', 'transaction_timestamp', 'age'))
          AND (pg_catalog.strpos($1, pg_catalog.quote_ident(p.proname) || '(') > 0
               OR pg_catalog.strpos($1, o.oprname::text) > 0))
