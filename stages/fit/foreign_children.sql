-- Whether the relation $1 has a foreign table among its partitions or heirs, at any depth.
WITH RECURSIVE family (member) AS (
    SELECT pg_catalog.to_regclass($1)::pg_catalog.oid
    UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = member)
SELECT EXISTS (SELECT FROM family JOIN pg_catalog.pg_class c ON c.oid = member WHERE c.relkind = 'f')
