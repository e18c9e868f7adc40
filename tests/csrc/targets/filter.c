/* Any compiled filter on any frame. Everything that takes a filter must agree with a plain reading of it. */
#include "capture/edit.h"
#include "capture/index.h"
#include "columns/gather.h"
#include "columns/rows.h"
#include "input.h"

#define MOST_TESTS 15

static void take_wide(input *in, uint64_t halves[2])
{
    halves[0] = take(in, 8);
    halves[1] = take(in, 8);
}

static ibw_test take_test(input *in)
{
    ibw_test test;
    test.id = (uint16_t)take(in, 2);
    test.other_id = (uint16_t)take(in, 2);
    test.orders = (uint8_t)take(in, 1);
    test.outside = take(in, 1) & 1;
    test.if_passed = (uint32_t)take(in, 4);
    test.if_failed = (uint32_t)take(in, 4);
    take_wide(in, test.mask), take_wide(in, test.lowest), take_wide(in, test.highest);
    return test;
}

/* From a view of its own, so that nothing remembered from an earlier test can show. */
static bool fresh_value(const ibw_frame *frame, unsigned id, ibw_u128 *value)
{
    ibw_view view;
    ibw_open_view(&view, frame);
    return ibw_value(&view, id, value);
}

static bool passes(const ibw_test *test, const ibw_frame *frame)
{
    ibw_u128 value, other;
    if (!fresh_value(frame, test->id, &value))
        return false;
    value &= ibw_join128(test->mask[0], test->mask[1]);
    if (test->orders)
        return fresh_value(frame, test->other_id, &other) &&
               ((test->orders & IBW_LESS && value < other) || (test->orders & IBW_EQUAL && value == other) ||
                (test->orders & IBW_GREATER && value > other));
    bool is_outside = value < ibw_join128(test->lowest[0], test->lowest[1]) ||
                      value > ibw_join128(test->highest[0], test->highest[1]);
    return is_outside == test->outside;
}

static bool should_match(const ibw_filter *filter, const ibw_frame *frame)
{
    ibw_u128 is_rdma;
    CHECK(fresh_value(frame, IBW_FRAME_RDMA, &is_rdma));
    uint32_t next = 0;
    for (uint32_t at = 0; at < filter->count; at++)
        if (at == next)
            next = passes(&filter->tests[at], frame) ? filter->tests[at].if_passed : filter->tests[at].if_failed;
    return next == filter->count && (is_rdma || !filter->rdma_only);
}

static void check_every_user(const ibw_filter *filter, ibw_frame *frame, size_t matches)
{
    ibw_entry entry;
    CHECK(ibw_index(frame, 1, filter, frame->bytes, &entry) == matches);

    size_t rows = 0;
    CHECK(ibw_gather(frame, 1, filter, NULL, 0, &rows, 1) == 1 && rows == matches);

    char line[1];
    ibw_text text = {line, 0, sizeof line, false};
    ibw_printer printer = {.dialect = IBW_CSV};
    CHECK(ibw_print(frame, 1, filter, &printer, &text) == 1 && printer.lines == matches);

    CHECK(ibw_edit_frames(frame, 1, filter, NULL, 0) == matches && frame->dropped == !matches);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    ibw_filter filter = {.rdma_only = take(&in, 1) & 1};
    filter.count = (uint32_t)take(&in, 1) % (MOST_TESTS + 1);
    ibw_test *tests = block(filter.count * sizeof *tests);
    for (uint32_t i = 0; i < filter.count; i++)
        tests[i] = take_test(&in);
    filter.tests = tests;
    ibw_frame frame = take_frame(&in);
    frame.number = awkward();
    frame.time_ns = (int64_t)draw() >> below(64);
    check_every_user(&filter, &frame, should_match(&filter, &frame));
    free(frame.bytes), free(tests);
    return 0;
}
