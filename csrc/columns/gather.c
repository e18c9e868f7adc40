#include "columns/gather.h"

IBW_INLINE void store(const ibw_column *column, size_t row, ibw_u128 value)
{
    if (column->item_size == 4)
        ((uint32_t *)column->values)[row] = (uint32_t)value;
    else if (column->item_size == 1)
        ((uint8_t *)column->values)[row] = (uint8_t)value;
    else if (column->item_size == 2)
        ((uint16_t *)column->values)[row] = (uint16_t)value;
    else if (column->item_size == 8)
        ((uint64_t *)column->values)[row] = (uint64_t)value;
    else if (column->item_size == 16)
        ibw_store128((uint8_t *)column->values + 16 * row, value);
}

size_t ibw_gather(const ibw_frame *frames, size_t count, const ibw_filter *filter, const ibw_column *columns,
                  size_t column_count, size_t *rows, size_t capacity)
{
    size_t done = 0, row = *rows;
    for (; done < count && row < capacity; done++) {
        ibw_view view;
        ibw_open_view(&view, &frames[done]);
        if (!ibw_matches(filter, &view))
            continue;
        for (const ibw_column *column = columns; column < columns + column_count; column++) {
            ibw_u128 value;
            if (!ibw_value(&view, column->id, &value)) {
                value = 0;
                column->absent[row] = true;
            }
            store(column, row, value);
        }
        row++;
    }
    *rows = row;
    return done;
}
