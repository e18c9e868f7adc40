#include "wire/line.h"

const char *ibw_meaning_of(const uint8_t *header, enum ibw_field_id id)
{
    for (const ibw_meaning *row = ibw_meanings; row < ibw_meanings + IBW_COUNT(ibw_meanings); row++)
        if (row->field == id && row->value == ibw_field_read(header, &ibw_fields[id]))
            return row->words;
    return NULL;
}

static bool is_ip_service(const ibw_line *l, unsigned id)
{
    return (id == IBW_CM_REQ_SERVICE_ID || id == IBW_CM_SIDR_REQ_SERVICE_ID) && l->view->layout.innermost[IBW_RDMA_CM];
}

void ibw_put_shown_fields(const ibw_line *l, unsigned kind, const uint8_t *header)
{
    for (const ibw_shown *row = ibw_shown_fields; row < ibw_shown_fields + IBW_COUNT(ibw_shown_fields); row++) {
        const ibw_field *field = &ibw_fields[row->field];
        if (field->kind != kind || (row->only_if_set && !ibw_field_read(header, field)))
            continue;
        if (is_ip_service(l, row->field)) {
            ibw_put_number(l, " port=", (uint16_t)ibw_field_read(header, field), "");
            continue;
        }
        ibw_put_field(l, NULL, header, row->field);
        const char *words = ibw_meaning_of(header, row->field);
        if (words) {
            ibw_put(l->text, " (");
            ibw_put(l->text, words);
            ibw_put_char(l->text, ')');
        }
    }
}
