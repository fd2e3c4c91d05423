# shellcheck shell=bash
# The demo's private PostgreSQL, on a Unix socket in a temporary folder.

find_postgres() {
    local initdb
    initdb=$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
    [[ -x $initdb ]] || initdb=$(command -v initdb) || initdb=
    pg_bin=${ASSAY_PG_BINDIR:-${initdb%/*}}
    [[ -x $pg_bin/postgres ]] || fail "the demo needs PostgreSQL's server: install \`postgresql\`, or set ASSAY_PG_BINDIR"
}

# Sets `database_dir` and `conninfo`. The server ends with this shell, however that ends.
start_database() {
    find_postgres
    unset "${!PG@}"
    database_dir=$(mktemp -d /tmp/assay-demo.XXXXXX)
    local as_owner=(setpriv --pdeathsig QUIT)
    # PostgreSQL refuses to run as root.
    if ((EUID == 0)); then
        chown nobody "$database_dir"
        as_owner+=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
    fi
    env -C "$database_dir" "${as_owner[@]}" "$pg_bin/initdb" -D data -U postgres -A trust -E UTF8 --locale=C \
        --no-sync >"$database_dir/log" 2>&1 || fail "initdb failed: $(tail -n 5 "$database_dir/log")"
    env -C "$database_dir" "${as_owner[@]}" "$pg_bin/postgres" -D data -k "$database_dir" -c listen_addresses= \
        -c fsync=off -c shared_buffers=384MB -c work_mem=256MB -c jit=off -c timezone=UTC >>"$database_dir/log" 2>&1 &
    database_pid=$!
    until "$pg_bin/pg_isready" -q -h "$database_dir" -U postgres; do
        kill -0 "$database_pid" 2>/dev/null || fail "PostgreSQL did not start: $(tail -n 5 "$database_dir/log")"
        sleep 0.05
    done
    as_superuser -c 'CREATE ROLE analyst LOGIN IN ROLE pg_read_all_data'
    # shellcheck disable=SC2034 # for the script that sources this one
    conninfo="host=$database_dir dbname=postgres user=analyst"
}

as_superuser() {
    "$pg_bin/psql" -X -q -v ON_ERROR_STOP=1 -h "$database_dir" -U postgres "$@" >/dev/null
}

stop_database() {
    if [[ ${database_pid:-} ]] && kill -QUIT "$database_pid" 2>/dev/null; then
        wait "$database_pid" || true
    fi
    [[ -z ${database_dir:-} ]] || rm -rf "$database_dir"
}
