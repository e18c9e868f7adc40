/* Any bytes as a frame of any link, whole or cut. */
#include "input.h"

/* A missing bound shows only where the bytes end just there, which mutation alone seldom arranges. */
static void cut_near_a_header(const ibw_frame *frame)
{
    int link = frame->link | frame->cargo << IBW_CARGO_SHIFT;
    ibw_layout layout;
    ibw_walk(frame->bytes, frame->cap_len, frame->wire_len, link, &layout);
    uint32_t near = layout.stack.at[below(layout.stack.count + 1u)], len = near + below(9) - 4;
    if (len < frame->cap_len)
        exercise(frame->bytes, len, below(2) ? len : frame->wire_len, link);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    ibw_frame frame = take_frame(&in);
    exercise(frame.bytes, frame.cap_len, frame.wire_len, frame.link | frame.cargo << IBW_CARGO_SHIFT);
    cut_near_a_header(&frame);
    free(frame.bytes);
    return 0;
}
