/* Frames to lines of text. */
#ifndef IBW_ROWS_H
#define IBW_ROWS_H

#include "query/filter.h"
#include "wire/text.h"

/* cffi begin */
enum ibw_dialect { IBW_SUMMARY, IBW_SUMMARY_IN_COLOUR, IBW_TABLE, IBW_CSV, IBW_JSON };

/* For IBW_STYLE_IPV6 only: show ::ffff:a.b.c.d as a.b.c.d. */
#define IBW_STYLE_ANY_IP 0x80
/* The field is the first character of a node's name. */
#define IBW_STYLE_TEXT 0x40

typedef struct {
    uint16_t id;
    uint8_t style;
    uint8_t prefix_len;
    char prefix[60]; /* What goes before the value: a comma, or a JSON key. */
} ibw_cell;

typedef struct {
    int dialect;
    const ibw_cell *cells;
    size_t cell_count;
    int64_t first_time_ns; /* A summary's times count from this; it starts as IBW_NO_TIME. */
    uint64_t lines;
} ibw_printer;

/* Appends a whole line for each frame that matches, until one does not fit. Returns the number of
   frames that it got through. */
size_t ibw_print(const ibw_frame *frames, size_t count, const ibw_filter *filter, ibw_printer *printer, ibw_text *text);
/* cffi end */

#endif
