/* The pages. Each is a Page (see visit.h), and site.c gives it its route. */
#pragma once

#include "front/web/visit.h"

gboolean page_analyses(Visit *visit, GError **error);
gboolean page_analysis(Visit *visit, GError **error);
gboolean page_version(Visit *visit, GError **error);
gboolean page_history(Visit *visit, GError **error);
gboolean page_job(Visit *visit, GError **error);
gboolean page_grid(Visit *visit, GError **error);
gboolean page_trend(Visit *visit, GError **error);
gboolean page_operation(Visit *visit, GError **error);

/* Gives `note` its `selected`, for rows.html, if the reason or finding `source` has a check's or a guard's
 * rows. */
void page_add_selected(json_t *note, const json_t *source);

/* Gives each of the `assumptions` of `owner` its `row_tables`, for rows.html. */
void page_prepare_assumptions(json_t *owner);

/* actions.c: the buttons, and where they lead. */
gboolean page_run(Visit *visit, GError **error);
gboolean page_revert(Visit *visit, GError **error);
gboolean page_request(Visit *visit, GError **error);
gboolean page_optimize(Visit *visit, GError **error);
gboolean page_brief(Visit *visit, GError **error);

/* files.c */
gboolean page_latest_report(Visit *visit, GError **error);
gboolean page_trial_report(Visit *visit, GError **error);
gboolean page_job_file(Visit *visit, GError **error);
gboolean page_trial_log(Visit *visit, GError **error);
gboolean page_trial_input(Visit *visit, GError **error);
gboolean page_asset(Visit *visit, GError **error);
