#include "columns/stamp.h"

/* Packets are made a batch at a time, one step over the whole batch and then the next. The batch
   stays in the first-level cache, and no load waits for a store that has only just been made. */
#define BATCH_BYTES 16384

IBW_INLINE ibw_u128 item(const ibw_source *source, size_t row)
{
    switch (source->item_size) {
    case 1:
        return ((const uint8_t *)source->values)[row];
    case 2:
        return ((const uint16_t *)source->values)[row];
    case 4:
        return ((const uint32_t *)source->values)[row];
    case 8:
        return ((const uint64_t *)source->values)[row];
    case 16:
        return ibw_load128((const uint8_t *)source->values + 16 * row);
    default:
        return 0;
    }
}

static void write_column(ibw_source source, const ibw_place *place, size_t first, size_t count, uint8_t *batch,
                         size_t size)
{
    const ibw_field field = *place->field;
    uint8_t *header = batch + place->at;
    for (size_t i = 0; i < count; i++)
        ibw_field_write(header + i * size, &field, item(&source, first + i));
}

int ibw_stamp(const ibw_template *model, const ibw_source *sources, size_t source_count, const uint8_t *payloads,
              size_t count, uint8_t *packets, size_t capacity)
{
    ibw_layout layout;
    ibw_place place;
    size_t size = model->len;
    if (!size || count > capacity / size || model->pin_count != model->stack->count ||
        !ibw_lay_out(model->stack, model->overhang, model->payload_len, model->pad_len, size, &layout))
        return IBW_BAD_TEMPLATE;

    uint8_t pins[IBW_MAX_HEADERS];
    memcpy(pins, model->pins, model->pin_count);
    for (size_t i = 0; i < source_count; i++) {
        if (!ibw_locate(&layout, sources[i].id, &place))
            return (int)i;
        pins[place.index] |= place.field->pin;
    }

    size_t per_batch = BATCH_BYTES / size + 1;
    for (size_t first = 0; first < count; first += per_batch) {
        size_t in_batch = IBW_MIN(per_batch, count - first);
        uint8_t *batch = packets + first * size;
        for (size_t i = 0; i < in_batch; i++)
            memcpy(batch + i * size, model->bytes, size);
        for (size_t i = 0; payloads && i < in_batch; i++)
            memcpy(batch + i * size + layout.payload_at, payloads + (first + i) * layout.payload_len, layout.payload_len);
        for (size_t i = 0; i < source_count; i++)
            if (ibw_locate(&layout, sources[i].id, &place))
                write_column(sources[i], &place, first, in_batch, batch, size);
        for (size_t i = 0; i < in_batch; i++)
            ibw_seal_checksums(&layout, pins, NULL, batch + i * size);
    }
    return IBW_STAMPED;
}
