#include "core/base/fields.h"

void fields_read(const Field *fields, const json_t *object, void *into)
{
    for (; fields->key; fields++) {
        json_t *value = json_object_get(object, fields->key);
        void *member = (char *)into + fields->offset;
        if (fields->type == FIELD_TEXT)
            *(const char **)member = json_string_value(value);
        else if (fields->type == FIELD_JSON)
            *(json_t **)member = json_is_null(value) ? NULL : value;
        else
            *(int *)member = fields->type == FIELD_FLAG ? json_is_true(value)
                                                        : (int)CLAMP(json_number_value(value), 0, G_MAXINT);
    }
}

void fields_write(const Field *fields, const void *from, json_t *object)
{
    for (; fields->key; fields++) {
        const void *member = (const char *)from + fields->offset;
        if (fields->type == FIELD_TEXT)
            json_put_text(object, fields->key, *(const char *const *)member);
        else if (fields->type == FIELD_JSON)
            json_put(object, fields->key, *(json_t *const *)member);
        else if (*(const int *)member)
            json_object_set_new(object, fields->key,
                                fields->type == FIELD_FLAG ? json_true()
                                                           : json_integer(*(const int *)member));
    }
}
