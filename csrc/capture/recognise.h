/* Which cargo each frame has: from what the CM and IPoIB have said so far in the capture, or else from the user. */
#ifndef IBW_RECOGNISE_H
#define IBW_RECOGNISE_H

#include "wire/view.h"

/* cffi begin */
#define IBW_RECOGNISER_SLOTS 131072

enum ibw_hint_scope { IBW_HINT_ALL, IBW_HINT_QP, IBW_HINT_PORT };

typedef struct {
    uint8_t cargo, scope;
    uint32_t number;
} ibw_hint;

/* What is known of one queue pair, or of one end of a CM exchange, at one address. */
typedef struct {
    uint64_t address[2];
    uint64_t tag; /* Of an SRP login that awaits its answer. */
    uint32_t number, partner; /* A queue pair and its communication ID, or the other way round. */
    uint32_t age;
    uint8_t role, cargo;
    bool is_proposed;
} ibw_fact;

/* All zero to begin with, but for the hints. When the table is crowded, the facts least lately used are forgotten. */
typedef struct {
    const ibw_hint *hints; /* The first that fits counts. */
    size_t hint_count;
    uint32_t clock;
    bool has_facts;
    ibw_fact facts[IBW_RECOGNISER_SLOTS];
} ibw_recogniser;

/* Sets the cargo of frames that have none yet. They must come in the order of the capture. */
void ibw_recognise(ibw_recogniser *recogniser, ibw_frame *frames, size_t count);
/* cffi end */

#endif
