-- The relations that are read, at any depth, through the views named in $1 and the functions whose schemas
-- and names are in $2 and $3. The catalog records what a view depends on. A function's body is mostly plain
-- text, so there each word counts as the relation or the function that it could name.
WITH RECURSIVE reached (through, catalog, id) AS (
    SELECT 'the view ' || c.oid::regclass::text, c.tableoid, c.oid
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE (n.nspname, c.relname) IN (SELECT parts[1], parts[2]
                                     FROM pg_catalog.unnest($1::text[]) AS view, pg_catalog.parse_ident(view) AS parts)
    UNION
    SELECT 'the function ' || p.oid::regprocedure::text, p.tableoid, p.oid
    FROM ROWS FROM (pg_catalog.unnest($2::name[]), pg_catalog.unnest($3::name[])) AS call (schema, name)
    JOIN pg_catalog.pg_proc p ON p.proname = call.name AND p.oid >= 16384
    JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
    WHERE n.nspname = call.schema OR call.schema = '' AND pg_catalog.pg_function_is_visible(p.oid)
    UNION
    SELECT through, next.* FROM reached, LATERAL (
        SELECT d.refclassid, d.refobjid
        FROM pg_catalog.pg_rewrite r
        JOIN pg_catalog.pg_depend d ON (d.classid, d.objid) = (r.tableoid, r.oid)
        WHERE catalog = 'pg_catalog.pg_class'::regclass AND r.ev_class = id AND r.ev_type = '1'
        UNION
        SELECT d.refclassid, d.refobjid FROM pg_catalog.pg_depend d
        WHERE catalog = 'pg_catalog.pg_proc'::regclass AND (d.classid, d.objid) = (catalog, id)
        UNION
        SELECT named.catalog, named.id
        FROM pg_catalog.pg_proc p
        JOIN pg_catalog.pg_language l ON l.oid = p.prolang AND l.lanname NOT IN ('c', 'internal'),
        pg_catalog.regexp_matches(p.prosrc, '(?:(\w+|"[^"]+")\s*\.\s*)?(\w+|"[^"]+")', 'g') AS word,
        LATERAL (SELECT CASE WHEN word[1] LIKE '"%' THEN pg_catalog.btrim(word[1], '"') ELSE pg_catalog.lower(word[1]) END::name,
                        CASE WHEN word[2] LIKE '"%' THEN pg_catalog.btrim(word[2], '"') ELSE pg_catalog.lower(word[2]) END::name
                ) AS written (schema, name),
        LATERAL (SELECT c.tableoid, c.oid, c.relnamespace, pg_catalog.pg_table_is_visible(c.oid)
                 FROM pg_catalog.pg_class c WHERE c.relname = written.name
                 UNION ALL
                 SELECT f.tableoid, f.oid, f.pronamespace, pg_catalog.pg_function_is_visible(f.oid)
                 FROM pg_catalog.pg_proc f WHERE f.proname = written.name AND f.oid >= 16384
                ) AS named (catalog, id, namespace, visible)
        JOIN pg_catalog.pg_namespace n ON n.oid = named.namespace
        WHERE reached.catalog = p.tableoid AND reached.id = p.oid
          -- A function that sets its own search path most often points it at its own schema.
          AND (n.nspname = written.schema
               OR written.schema IS NULL AND (visible OR p.proconfig IS NOT NULL AND n.oid = p.pronamespace))
    ) AS next)
SELECT through, n.nspname, c.relname
FROM reached
JOIN pg_catalog.pg_class c ON (c.tableoid, c.oid) = (catalog, id)
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
ORDER BY 1, 2, 3
