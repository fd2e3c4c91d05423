/* Infinity: on an axis, it becomes a missing value, as it does in the lists that Plotly writes.
 *
 * Sound because plotly.js draws no mark for either. It stops at a trace that prints its values, and at text
 * and customdata, where the word is shown. */
#include "report/normal/normal.h"

#include "report/document/typed_array.h"

void normal_infinity(Chart *chart, json_t *trace)
{
    if (!is_cartesian(trace) || trace_attribute(chart, trace, "texttemplate"))
        return;
    for (const char *const *key = (const char *const[]){"x", "y", NULL}; *key; key++) {
        /* A copy, since a script may give the same array as text too. */
        g_autoptr(json_t) values = json_copy(json_object_get(trace, *key));
        for (size_t i = 0; i < json_array_size(values); i++)
            if (is_infinity(json_array_get(values, i)))
                json_array_set_new(values, i, json_null());
        json_put(trace, *key, values);
    }
}
