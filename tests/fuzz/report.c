/* libFuzzer target: the input is two pages, parted by a form feed. Reading them must not crash, each must
 * be the same as itself, and their differences must be explainable. */
#include <stdint.h>
#include <string.h>

#include "report/explain/explain.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *html = size ? (const char *)data : "", *parting = memchr(html, '\f', size);
    size_t first = parting ? (size_t)(parting - html) : size, second = parting ? first + 1 : size;
    Rules rules = size % 2 ? (Rules){1e-9, TRUE, FALSE} : (Rules){0.01, FALSE, TRUE};
    g_autoptr(Verdict) same = verdict_new(document_new(html, first), document_new(html, first), &rules);
    g_assert_cmpuint(same->differences->len, ==, 0);

    g_autoptr(Verdict) other =
        verdict_new(document_new(html, first), document_new(html + second, size - second), &rules);
    if (other->differences->len) {
        g_autoptr(Explanation) explanation = explain(other, &rules, "report.html", "v1", "candidate");
        g_assert_true(explanation->count > 0 && g_utf8_validate(explanation->lines, -1, NULL));
    }
    return 0;
}
