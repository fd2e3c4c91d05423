#include "core/spool/manifest.h"

#include <string.h>

#include "core/base/fields.h"
#include "core/base/install.h"
#include "core/base/text.h"
#include "core/spool/format.h"

#define KEY(member, type)                                                                                    \
    {                                                                                                        \
        FIELD_OF(Manifest, member, type)                                                                     \
    }
static const Field KEYS[] = {KEY(job, TEXT),
                             KEY(kind, TEXT),
                             KEY(name, TEXT),
                             KEY(user, TEXT),
                             KEY(received_at, TEXT),
                             KEY(finished_at, TEXT),
                             KEY(default_tables, JSON),
                             KEY(version_sha256, TEXT),
                             KEY(settings, JSON),
                             KEY(stages, JSON),
                             KEY(trials, JSON),
                             KEY(artifacts, JSON),
                             KEY(author, TEXT),
                             KEY(reason, TEXT),
                             KEY(after_seq, JSON),
                             KEY(accepted, JSON),
                             KEY(reports, JSON),
                             {0}};

Manifest manifest_read(const json_t *json)
{
    Manifest manifest = {.reply = reply_read(json_object_get(json, "reply")), .json = json};
    fields_read(KEYS, json, &manifest);
    return manifest;
}

json_t *manifest_write(const Manifest *manifest, const json_t *envelope)
{
    g_autofree char *now = text_time_now();
    json_t *json = json_pack("{si ss}", "format", SPOOL_FORMAT, "assay_version", install_version());
    json_t *reply = reply_write(&manifest->reply);
    json_object_update(json, (json_t *)envelope);
    json_put_text(json, "finished_at", now);
    json_copy_keys(json, reply, (const char *[]){"status", "stage", "analysis", "request_sha256", NULL});
    json_object_update_missing(json, (json_t *)manifest->json);
    fields_write(KEYS, manifest, json);
    json_object_set_new(json, "reply", reply);
    return json;
}

/* Shortens a finding for the ledger. It keeps the first line of its message, and loses its hint, lists and
 * objects. */
static json_t *summarize_finding(json_t *finding)
{
    json_t *summary = json_object(), *value;
    const char *key;
    json_object_foreach (finding, key, value)
        if (!json_is_array(value) && !json_is_object(value) && !g_str_equal(key, "hint"))
            json_object_set(summary, key, value);
    const char *message = json_text_or(finding, "message", "");
    json_object_set_new(summary, "message", json_stringn(message, strcspn(message, "\n")));
    return summary;
}

json_t *manifest_entry(const Manifest *manifest, const char *sums)
{
    const Reply *reply = &manifest->reply;
    json_t *entry =
        json_pack("{ss* ss ss* ss* ss* ss* ss* ss* so* sO* sO* ss* ss* ss*}", "job", reply->job, "status",
                  status_name(reply->status), "stage", reply->stage, "code", reply->code, "kind",
                  manifest->kind, "name", manifest->name, "user", manifest->user, "analysis", reply->analysis,
                  "version", reply->analysis ? json_integer(reply->version) : NULL, "tables", reply->tables,
                  "default_tables", manifest->default_tables, "comparison", reply->comparison,
                  "version_sha256", manifest->version_sha256, "dir", reply->dir);
    json_copy_keys(entry, reply->json, (const char *[]){"target", "checked_on", "changes_results", NULL});
    json_put_text(entry, "author", manifest->author);
    json_put_text(entry, "reason", manifest->reason);
    json_put(entry, "after_seq", manifest->after_seq);
    json_put(entry, "accepted", manifest->accepted);
    json_put_text(entry, "dataset", reply->dataset);
    json_put(entry, "parameters", reply->parameters);
    json_copy_keys(entry, manifest->json,
                   (const char *[]){"other_values", "analysis_name", "tags", "schedule", "target_dataset",
                                    "datasets", "finding", NULL});
    json_auto_t *findings = json_array();
    for (size_t i = 0; i < json_array_size(reply->findings); i++)
        json_array_append_new(findings, summarize_finding(json_array_get(reply->findings, i)));
    json_put(entry, "findings", findings);
    json_put_text(entry, "sums", sums);
    return entry;
}
