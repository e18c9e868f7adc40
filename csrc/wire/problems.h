/* Everything that is wrong with a packet: the walker's faults, and bad CRCs and checksums. */
#ifndef IBW_PROBLEMS_H
#define IBW_PROBLEMS_H

#include "wire/text.h"
#include "wire/view.h"

/* cffi begin */
#define IBW_MAX_PROBLEMS 11

typedef struct {
    const char *kind, *header;
    uint32_t offset;
    char message[160];
} ibw_problem;

size_t ibw_list_problems(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_problem *problems,
                         size_t capacity);
/* cffi end */

size_t ibw_find_faults(ibw_view *view, ibw_fault faults[IBW_MAX_PROBLEMS]);
void ibw_put_fault(ibw_text *text, const ibw_fault *fault);
/* In a wording: %H header, %N field, %A offset, %F found and %E expected (%f and %e in hex, %O as an opcode). */
void ibw_put_worded(ibw_text *text, const char *wording, const ibw_fault *fault);

#endif
