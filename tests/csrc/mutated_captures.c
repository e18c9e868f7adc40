/* Damaged records of each sample, scanned and copied. A sample's tag is its container, plus its link
   type times 256. Prints the number of frames in each undamaged sample. */
#include "capture/sink.h"
#include "exercise.h"

#define ROUNDS 1500

static ibw_sink out;

static void open_sink(int container, size_t capacity)
{
    out.container = container;
    out.bytes = block(out.capacity = capacity);
    out.len = out.interface_count = out.begun = 0;
}

static void write_out(const ibw_scanner *scanner, const uint8_t *stretch, ibw_frame *frames)
{
    for (size_t i = 0; i < scanner->count; i++) {
        ibw_frame *frame = &frames[i];
        CHECK(frame->bytes >= stretch && frame->bytes + frame->cap_len <= stretch + scanner->consumed);
        CHECK(frame->cap_len <= frame->wire_len);
        if (!below(8))
            exercise(frame->bytes, frame->cap_len, frame->wire_len, frame->link);
        frame->dropped = !below(3);
    }
    size_t enough = scanner->consumed + IBW_COPY_GROWTH * scanner->count;
    open_sink(scanner->container, below(2) ? enough : below((uint32_t)enough + 1));
    int status = ibw_sink_copy(&out, stretch, scanner->consumed, frames, scanner->count, scanner->big_endian);
    CHECK(out.len <= out.capacity);
    CHECK(status != IBW_SINK_FULL || out.capacity < enough || scanner->container != IBW_PCAPNG);
    free(out.bytes);

    open_sink((int)below(2), below(2 * (uint32_t)enough + 1));
    ibw_sink_frames(&out, frames, scanner->count);
    CHECK(out.len <= out.capacity && out.done <= scanner->count);
    free(out.bytes);
}

static uint64_t scan_all(ibw_scanner scanner, uint8_t *bytes, size_t len)
{
    size_t capacity = 1 + below(8);
    ibw_frame *frames = block(capacity * sizeof *frames);
    int status;
    do {
        status = ibw_scan(&scanner, bytes, len, frames, capacity);
        size_t step = scanner.consumed + (status == IBW_SCAN_CONTROL_BLOCK ? scanner.detail : 0);
        CHECK(step <= len && scanner.count <= capacity);
        write_out(&scanner, bytes, frames);
        bytes += step, len -= step;
    } while (status == IBW_SCAN_FRAMES_FULL || status == IBW_SCAN_CONTROL_BLOCK);
    free(frames);
    return scanner.frames_seen;
}

int main(void)
{
    for (sample capture; next_sample(&capture); free(capture.bytes)) {
        const ibw_interface usual = {.link_type = capture.tag >> 8, .multiplier = 1, .divisor = 1};
        ibw_interface *interface = copy_of(&usual, sizeof usual);
        ibw_scanner scanner = {.container = capture.tag & 0xFF, .interfaces = interface, .interface_count = 1};
        printf("%lu\n", (unsigned long)scan_all(scanner, capture.bytes, capture.len));
        for (unsigned round = 0; round < ROUNDS; round++) {
            uint32_t len = below(4) ? capture.len : below(capture.len);
            uint8_t *bytes = copy_of(capture.bytes, len);
            mutate(bytes, len);
            *interface = below(4) ? usual
                                  : (ibw_interface){.link_type = below(2) ? usual.link_type : below(300),
                                                    .snap_len = awkward(), .multiplier = draw(), .divisor = awkward(),
                                                    .shift = (uint8_t)draw(), .offset_ns = (int64_t)draw()};
            scanner.big_endian = !below(32);
            scanner.interface_count = below(32) != 0;
            scan_all(scanner, bytes, len);
            free(bytes);
        }
        free(interface);
    }
}
