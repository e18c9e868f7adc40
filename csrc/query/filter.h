/* A compiled filter: tests that each name the test to run next. Jumps go forwards only, so every
   filter ends. Jumping to `count` accepts the frame; anywhere else outside rejects it. */
#ifndef IBW_FILTER_H
#define IBW_FILTER_H

#include "query/value.h"

/* cffi begin */
#define IBW_LESS 1
#define IBW_EQUAL 2
#define IBW_GREATER 4

/* A test fails if a value that it needs is absent. Wide numbers are {high, low}. */
typedef struct {
    uint16_t id;
    uint16_t other_id;
    uint8_t orders; /* If non-zero: passes when `id` stands to `other_id` in one of these ways. */
    bool outside;   /* Otherwise: passes when the masked value is in the range, or is outside it. */
    uint32_t if_passed, if_failed;
    uint64_t mask[2], lowest[2], highest[2];
} ibw_test;

typedef struct {
    const ibw_test *tests;
    uint32_t count;
    bool rdma_only;
} ibw_filter;
/* cffi end */

bool ibw_run_tests(const ibw_filter *filter, ibw_view *view);

IBW_INLINE bool ibw_matches(const ibw_filter *filter, ibw_view *view)
{
    return (view->layout.is_rdma || !filter->rdma_only) && (!filter->count || ibw_run_tests(filter, view));
}

#endif
