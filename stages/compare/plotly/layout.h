/* What a figure's layout says about its panels and axes. */
#pragma once

#include "core/base/json.h"
#include "stages/compare/report/report.h"

/* The member at a path such as "marker.line.color", or NULL. */
json_t *member(const json_t *object, const char *path);

/* The text of an object's title, with its markup; "" when it has none. */
const char *title_of(const json_t *object);

/* The settings of the axis that a trace uses in a direction, 'x' or 'y'. May be NULL. */
const json_t *layout_axis(const json_t *layout, const json_t *trace, char direction);

/* Whether the panel has a second axis laid over its first. */
gboolean layout_has_overlay(const json_t *layout);

/* Where a trace is drawn, as shares of the figure. Traces on a second axis have their first axis's area. */
typedef struct {
    double left, right, bottom, top;
} Area;

Area layout_area(const json_t *layout, const json_t *trace);

/* The titles above and beside a panel, less the "column=" of Plotly Express. */
char *layout_panel_title(Report *report, const json_t *layout, Area area);
