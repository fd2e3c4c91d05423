/* libFuzzer target: the input is two pages, parted by a form feed. Reading them must not crash, each must
 * match itself, and their differences must be explainable. */
#include <stdint.h>
#include <string.h>

#include "stages/compare/html/page.h"
#include "stages/compare/match/explain.h"
#include "stages/compare/match/pattern.h"
#include "stages/compare/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void explain(const GArray *differences)
{
    if (!differences->len)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    explain_lines(text, differences, (Sides){"v1", "candidate"});
    g_assert_true(g_utf8_validate(text->str, -1, NULL));
    json_decref(explain_json("report.html", differences));
    g_free(pattern_find(differences).hint);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *html = size ? (const char *)data : "", *parting = memchr(html, '\f', size);
    size_t first = parting ? (size_t)(parting - html) : size;
    g_autoptr(Wording) wording = wording_new();
    wording_add(wording, "top.head(2); words = ['up', 'down', 'red', 'Total']");
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    g_ptr_array_add(reports, page_read("report.html", html, first, wording));
    g_ptr_array_add(reports, page_read("report.html", html + first, size - first, wording));
    reading_free(reading_new(reports, 0));

    Rules rules = {{0.01, 1e-9}, FALSE, wording, wording};
    g_autoptr(Comparison) same = comparison_new(reports->pdata[0], reports->pdata[0], &rules);
    g_assert_cmpuint(same->differences->len, ==, 0);
    g_autoptr(Comparison) other = comparison_new(reports->pdata[0], reports->pdata[1], &rules);
    explain(other->differences);
    explain(other->remarks);
    return 0;
}
