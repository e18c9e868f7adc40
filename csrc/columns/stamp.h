/* Arrays to packets: copies of a template, each with its own values and its own CRCs. */
#ifndef IBW_STAMP_H
#define IBW_STAMP_H

#include "query/value.h"

/* cffi begin */
#define IBW_STAMPED -1
#define IBW_BAD_TEMPLATE -2

typedef struct {
    uint16_t id;
    uint8_t item_size; /* As in ibw_column. */
    const void *values;
} ibw_source;

/* A sealed packet, described as for ibw_seal. */
typedef struct {
    const ibw_stack *stack;
    const uint8_t *pins;
    size_t pin_count;
    const uint32_t *overhang;
    uint32_t payload_len, pad_len;
    const uint8_t *bytes;
    size_t len;
} ibw_template;

/* Writes `count` packets end to end. `payloads`, if not NULL, has a payload for each. Returns
   IBW_STAMPED, IBW_BAD_TEMPLATE, or the index of a source that the template has no place for. */
int ibw_stamp(const ibw_template *model, const ibw_source *sources, size_t source_count, const uint8_t *payloads,
              size_t count, uint8_t *packets, size_t capacity);
/* cffi end */

#endif
