/* Frames against the rules, in bulk: all violations are counted, and the first few put into words. */
#ifndef IBW_CHECK_H
#define IBW_CHECK_H

#include "analysis/rules.h"
#include "connections/analyzer.h"

/* cffi begin */
typedef struct {
    uint32_t index; /* Of the frame, among those given. */
    uint8_t rule;
    const char *header;
    uint32_t offset;
    char message[160];
} ibw_violation;

typedef struct {
    uint32_t mtu;            /* 0 allows any. */
    uint64_t ignored, notes; /* A bit for each rule. */
    uint64_t limit;          /* How many violations of each rule are put into words. */
    uint64_t packets, faulty_packets, packets_without_crc;
    uint64_t counts[IBW_RULE_COUNT];
    ibw_violation *violations;
    size_t capacity, listed;
    ibw_analysis *analysis; /* For the rules that span packets, or NULL. */
} ibw_checker;

/* Lists violations afresh, until the next frame's might not fit or the analysis wants the caller.
   Returns the number of frames that it got through. */
size_t ibw_check_frames(ibw_checker *checker, const ibw_frame *frames, size_t count, const ibw_filter *filter);
/* cffi end */

#endif
