#!/usr/bin/env bash
# assay demo: shows each of Assay's features, by running its commands on a private PostgreSQL with generated data.
#
# Its arguments are the assay command, the folder of example recipes, the spool, and "keep" or "". With "keep" the
# database, the watcher and the pages stay up until Ctrl-C. It writes the spool, and a temporary folder for the
# database. It exits with 0 when every step went as expected, 1 when this machine cannot run Assay, 2 when the
# spool's folder holds something else, 70 when a step went wrong, and 75 when interrupted or already running.
set -euo pipefail
assay=$1 recipes=$2 keep=$4
export ASSAY_SPOOL=$3
# shellcheck source=pipeline/front/demo/database.sh
source "${BASH_SOURCE%/*}/database.sh"

fail() {
    echo "assay demo: $1" >&2
    exit "${2:-70}"
}

children=()
clean_up() {
    trap '' INT TERM HUP
    if ((${#children[@]})); then
        kill "${children[@]}" 2>/dev/null || true
        wait "${children[@]}" || true
    fi
    stop_database
}

# Starts `assay ARGUMENTS` in the background. It ends when this shell does.
in_background() {
    setpriv --pdeathsig TERM "$assay" "$@" &
    children+=($!)
}

bold='' plain=''
[[ ! -t 1 || ${NO_COLOR:-} ]] || bold=$'\e[1m' plain=$'\e[0m'

say() {
    printf '\n%s%s%s\n' "$bold" "$1" "$plain"
}

# Shows and runs `assay ARGUMENTS`, which must exit with the status given first. Sets `said` to its output.
expect() {
    local wanted=$1 status=0
    shift
    echo "\$ assay ${*//"$recipes"/recipes}"
    said=$("$assay" "$@") || status=$?
    said=${said//"$ASSAY_SPOOL/"/}
    echo "  ${said//$'\n'/$'\n'  }"
    ((status == wanted)) || fail "that should have exited with $wanted, not $status. \`assay doctor\` may say why"
}

# Prints the part of `said` that the pattern's group matches.
from_answer() {
    sed -n "s/$1/\\1/p" <<<"$said" | head -n 1
}

make_spool() {
    # The demo starts afresh each time, but only ever removes a spool that it made.
    local mark=$ASSAY_SPOOL/.made-by-the-demo
    [[ -f $mark || -z $(ls -A "$ASSAY_SPOOL" 2>/dev/null) ]] ||
        fail "$ASSAY_SPOOL is in use. Give the demo a new folder with --spool" 2
    mkdir -p "$ASSAY_SPOOL"
    exec {lock}>>"$mark"
    flock -n "$lock" || fail "another demo is running in $ASSAY_SPOOL" 75
    find "$ASSAY_SPOOL/" -mindepth 1 ! -samefile "$mark" -delete
}

start_assay() {
    "$assay" init --database "$conninfo" >/dev/null
    # The story needs the search for counterexamples to finish, however busy the machine is.
    sed -i 's/^#search_seconds.*/search_seconds = 60/' "$ASSAY_SPOOL/assay.conf"
    if ! "$assay" doctor >/dev/null 2>&1; then
        sed -i 's/^#allow_weak_isolation.*/allow_weak_isolation = true/' "$ASSAY_SPOOL/assay.conf"
        said=$("$assay" doctor 2>&1) || fail "this machine is not ready:"$'\n'"$said" 1
        echo "Notice: this host forbids user namespaces, so the demo's scripts run in the weaker sandbox."
    fi
    in_background watch --quiet
}

promote_a_rewrite() {
    local rewrites=$recipes/events-by-hour-rewrites
    say "1. Save an agent's analysis: a heatmap of 14 days of events, by hour and type."
    expect 0 submit "$recipes/events-by-hour"
    events=$(from_answer '^SAVED: analysis \([0-9a-f]*\).*')
    say "2. Run it on a table of 4.2 million rows. It is refused, with a finding."
    expect 1 run "$events" --table events=events_enterprise
    say "3. The agent's first rewrite counts by the minute, which still moves too many rows."
    expect 1 submit "$rewrites/too-many-rows" --replaces "$events"
    say "4. The second fits, and agrees on the small table. All the rows of the large one show that it is wrong."
    expect 1 submit "$rewrites/changed-results" --replaces "$events"
    reasons=$ASSAY_SPOOL/$(from_answer '^job: \(.*\)')/reasons.txt
    say "5. The third is right. It gives the same report on the whole large table, so it becomes version 2."
    expect 0 submit "$rewrites/right" --replaces "$events"
    say "6. Version 2 runs on the large table, without the agent."
    expect 0 run "$events"
}

switch_and_edit() {
    say "7. Save another analysis: views by category."
    expect 0 submit "$recipes/views-by-category"
    videos=$(from_answer '^SAVED: analysis \([0-9a-f]*\).*')
    say "8. Switch it to another table with the same columns."
    expect 0 tables "$videos"
    expect 0 run "$videos" --table videos=videos_ca
    say "9. A rewrite of it agrees on every row, but made-up rows show that it needs an assumption."
    expect 0 submit "$recipes/views-by-category-rewrite" --replaces "$videos"
    say "10. A video with no category arrives. That breaks the assumption, so the run is held back."
    as_superuser -c "INSERT INTO videos (video_id, views) VALUES ('unsorted', 1000)"
    expect 1 run "$videos"
    as_superuser -c "DELETE FROM videos WHERE video_id = 'unsorted'"
    say "11. Edit it to sort the other way. The id stays, and the earlier versions are kept."
    expect 0 submit "$recipes/views-by-category-edit" --replaces "$videos"
}

run_for_every_customer() {
    say "12. Apply a recipe that is kept in git, and run it with another value of its parameter."
    expect 0 apply "$recipes/revenue-by-week"
    expect 0 run revenue-by-week --set since=2024-04-01
    say "13. Make a dataset of each customer's schema, and run the nightly batch over them all."
    expect 0 dataset add --schema 'shop_acme=shop_*'
    expect 0 run --all
    expect 0 grid
    say "14. All of it is on record."
    expect 0 list
    expect 0 verify
}

hold_open() {
    local url output=$database_dir/serve
    in_background serve --port 0 >"$output"
    until read -r url <"$output"; do
        kill -0 "${children[-1]}" 2>/dev/null || fail "the pages could not be served"
        sleep 0.05
    done
    say "The database, the watcher and the pages are up until Ctrl-C."
    cat <<TEXT
  pages:        $url
  your recipes: $assay --spool $ASSAY_SPOOL submit FOLDER
  the tables:   psql "$conninfo"
TEXT
    trap 'exit 0' INT TERM HUP
    wait "${children[@]}"
}

trap clean_up EXIT
trap 'exit 75' INT TERM HUP
make_spool
say "Starting a private PostgreSQL and generating its data."
start_database
start_assay
as_superuser -f "$recipes/data.sql"
promote_a_rewrite
switch_and_edit
run_for_every_customer

say "Done. The paths above are inside $ASSAY_SPOOL."
cat <<TEXT
  reports: $ASSAY_SPOOL/analyses/$events/latest/report.html
           $ASSAY_SPOOL/analyses/$videos/latest/report.html
  reasons: $reasons
           and beside it, in every folder under $ASSAY_SPOOL/failed/
TEXT
[[ -z $keep ]] || hold_open
