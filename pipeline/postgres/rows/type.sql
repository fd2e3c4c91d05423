-- What a type that is not built in is made of: a domain's base type, or an array's element type, with
-- whether its text form parts the elements with commas. int2vector and point have elements but are no arrays.
SELECT t.typtype = 'e' AS is_enum, t.typbasetype, coalesce(e.oid, 0) AS element, e.typdelim = ',' AS has_commas
FROM pg_catalog.pg_type AS t
LEFT JOIN pg_catalog.pg_type AS e ON e.oid = t.typelem AND e.typarray = t.oid
WHERE t.oid = $1
