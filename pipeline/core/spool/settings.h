/* assay.conf. settings.def gives each setting's name, default, range and meaning. */
#pragma once

#include "core/base/json.h"

typedef struct {
    gint64 format;
    struct {
        char *conninfo, *search_path;
        const char *timezone; /* not in assay.conf: task_load() sets it for a job. Interned; NULL is UTC */
        gboolean allow_superuser;
        gint64 connections;
        double connect_seconds, query_seconds, count_seconds, lock_seconds;
    } database;
    struct {
        gint64 input_rows, input_mb, movement_rows, reference_rows, reference_mb, request_mb, inputs, outputs,
            report_mb;
        gint64 reference_memory_mb;
        double reference_seconds, stage_seconds;
    } limits;
    struct {
        char *python;
        gboolean allow_weak_isolation;
        double script_seconds;
        gint64 memory_mb, threads, disk_mb, log_kb;
    } sandbox;
    struct {
        double tolerance, noise_floor;
        gboolean exact_whole_numbers, ignore_order, require_match;
    } compare;
    struct {
        double search_seconds;
        gint64 tables, seed;
        gboolean refuse_assumptions;
    } counterexamples;
    struct {
        gint64 attempts;
        double first_seconds, max_seconds;
    } retry;
    struct {
        double slow_query_seconds, slow_script_seconds, moved_ratio;
    } findings;
    struct {
        char *command;
        double seconds;
    } notify;
    struct {
        gint64 keep_days;
    } history;
    struct {
        char *command;
        gint64 tries;
        double seconds;
    } agent;
    struct {
        double resume_hours;
    } batch;
    struct {
        char *sbatch_options;
        gint64 tasks;
    } slurm;
} Settings;

Settings *settings_new_default(void);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* An unknown or invalid setting is an ASSAY_ERROR with OUTCOME_USAGE that names it. */
Settings *settings_load(const char *path, GError **error);

/* The text of a new assay.conf, with every setting explained and left at its default. */
char *settings_template(const char *conninfo);

/* The rules are the settings that can change a verdict. Each job records them as {section: {key: value}}, and
 * its stages apply that record, so that an edit of assay.conf cannot change a job halfway. */
json_t *settings_rules(const Settings *settings);
void settings_apply_rules(Settings *settings, const json_t *rules);

static inline gint64 megabytes(gint64 count)
{
    return count * 1000 * 1000;
}
