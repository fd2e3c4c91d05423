#include "core/request/ledger_entry.h"

#include "core/base/fields.h"

#define KEY(member, type)                                                                                    \
    {                                                                                                        \
        FIELD_OF(LedgerEntry, member, type)                                                                  \
    }
static const Field KEYS[] = {KEY(time, TEXT),
                             KEY(job, TEXT),
                             KEY(dir, TEXT),
                             KEY(sums, TEXT),
                             KEY(kind, TEXT),
                             KEY(name, TEXT),
                             KEY(reason, TEXT),
                             KEY(stage, TEXT),
                             KEY(code, TEXT),
                             KEY(analysis, TEXT),
                             KEY(version, INT),
                             KEY(version_sha256, TEXT),
                             KEY(comparison, TEXT),
                             KEY(dataset, TEXT),
                             KEY(tables, JSON),
                             KEY(default_tables, FLAG),
                             KEY(other_values, FLAG),
                             KEY(target, JSON),
                             KEY(target_dataset, TEXT),
                             KEY(findings, JSON),
                             KEY(finding, TEXT),
                             KEY(accepted, JSON),
                             {0}};

LedgerEntry ledger_entry_read(const json_t *json)
{
    LedgerEntry entry = {.status = status_named(json_text(json, "status")), .json = json};
    fields_read(KEYS, json, &entry);
    return entry;
}
