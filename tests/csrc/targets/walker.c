/* Any bytes as a frame of any link, whole or cut. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    ibw_frame frame = take_frame(&in);
    exercise(frame.bytes, frame.cap_len, frame.wire_len, frame.link);
    free(frame.bytes);
    return 0;
}
