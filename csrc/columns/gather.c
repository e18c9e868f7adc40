#include "columns/gather.h"

/* A few frames are walked, and then each column is filled from all of them. What depends only on the
   column is decided once a group, and the CRCs of a group overlap in the processor. */
#define GROUP 16

typedef struct {
    ibw_view views[GROUP];
    size_t count;
    size_t first_row;
} group;

IBW_INLINE void read_words(const group *g, const ibw_field *field, uint8_t word_size, uint64_t *values, bool *absent)
{
    unsigned kind = field->kind, word_at = field->word_at, shift = field->shift;
    uint64_t max = ibw_field_max(field);
    for (size_t i = 0; i < g->count; i++) {
        const ibw_view *view = &g->views[i];
        if (view->layout.innermost[kind]) {
            values[i] = ibw_load_word(ibw_header_of(view, kind) + word_at, word_size) >> shift & max;
        } else {
            values[i] = 0;
            absent[i] = true;
        }
    }
}

static void read_field(const group *g, const ibw_field *field, uint64_t *restrict values, bool *restrict absent)
{
    if (field->word_size == 4)
        read_words(g, field, 4, values, absent);
    else if (field->word_size == 1)
        read_words(g, field, 1, values, absent);
    else if (field->word_size == 2)
        read_words(g, field, 2, values, absent);
    else
        read_words(g, field, 8, values, absent);
}

IBW_INLINE ibw_u128 value_or_zero(ibw_view *view, unsigned id, bool *absent)
{
    ibw_u128 value;
    if (ibw_value(view, id, &value))
        return value;
    *absent = true;
    return 0;
}

static void read_icrc_verdicts(group *g, uint64_t *restrict values, bool *restrict absent)
{
    for (size_t i = 0, count = g->count; i < count; i++) {
        enum ibw_verdict verdict = ibw_verdict_of(&g->views[i], IBW_ICRC);
        values[i] = verdict == IBW_GOOD;
        if (verdict == IBW_NOT_CAPTURED)
            absent[i] = true;
    }
}

#define NARROW(type) \
    for (size_t i = 0; i < count; i++) \
    ((type *)to)[i] = (type)values[i]

static void narrow(void *restrict to, size_t item_size, const uint64_t *restrict values, size_t count)
{
    if (item_size == 1)
        NARROW(uint8_t);
    else if (item_size == 2)
        NARROW(uint16_t);
    else if (item_size == 4)
        NARROW(uint32_t);
    else if (item_size == 8)
        NARROW(uint64_t);
}

static void fill(group *g, ibw_column column)
{
    uint8_t *to = (uint8_t *)column.values + g->first_row * column.item_size;
    bool *absent = column.absent + g->first_row;
    uint64_t values[GROUP];
    size_t count = g->count;
    if (column.item_size == 16) {
        for (size_t i = 0; i < count; i++)
            ibw_store128(to + 16 * i, value_or_zero(&g->views[i], column.id, absent + i));
        return;
    }
    if (column.id < IBW_FIELD_COUNT && !ibw_fields[column.id].is_little) {
        read_field(g, &ibw_fields[column.id], values, absent);
    } else if (column.id == IBW_ICRC_OK) {
        read_icrc_verdicts(g, values, absent);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = (uint64_t)value_or_zero(&g->views[i], column.id, absent + i);
    }
    narrow(to, column.item_size, values, count);
}

size_t ibw_gather(const ibw_frame *frames, size_t count, const ibw_filter *filter, const ibw_column *columns,
                  size_t column_count, size_t *rows, size_t capacity)
{
    group g;
    size_t done = 0;
    const ibw_filter selection = *filter;
    while (done < count && *rows < capacity) {
        ibw_view *view = g.views, *end = view + IBW_MIN(GROUP, capacity - *rows);
        for (; done < count && view < end; done++) {
            ibw_open_view(view, &frames[done]);
            view += ibw_matches(&selection, view);
        }
        g.count = (size_t)(view - g.views);
        g.first_row = *rows;
        for (size_t i = 0; i < column_count; i++)
            fill(&g, columns[i]);
        *rows += g.count;
    }
    return done;
}
