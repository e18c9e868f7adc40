#include "query/filter.h"

static inline ibw_u128 wide(const uint64_t halves[2])
{
    return ibw_join128(halves[0], halves[1]);
}

static inline bool passes(const ibw_test *test, ibw_view *view)
{
    ibw_u128 value, other;
    if (!ibw_value(view, test->id, &value))
        return false;
    value &= wide(test->mask);
    if (!test->orders)
        return (value >= wide(test->lowest) && value <= wide(test->highest)) != test->outside;
    return ibw_value(view, test->other_id, &other) &&
           test->orders & (value < other ? IBW_LESS : value == other ? IBW_EQUAL : IBW_GREATER);
}

bool ibw_run_tests(const ibw_filter *filter, ibw_view *view)
{
    uint32_t at = 0;
    while (at < filter->count) {
        const ibw_test *test = &filter->tests[at];
        uint32_t next = passes(test, view) ? test->if_passed : test->if_failed;
        if (next <= at)
            return false;
        at = next;
    }
    return at == filter->count;
}
