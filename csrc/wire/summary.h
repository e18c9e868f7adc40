/* One line that says what matters about a packet. It holds numbers, our own words and escaped
   node names, so it is safe on a terminal. */
#ifndef IBW_SUMMARY_H
#define IBW_SUMMARY_H

#include "wire/text.h"
#include "wire/view.h"

/* cffi begin */
size_t ibw_summarize(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, char *chars,
                     size_t capacity);
/* cffi end */

void ibw_put_summary(ibw_text *text, ibw_view *view, bool colour);

#endif
