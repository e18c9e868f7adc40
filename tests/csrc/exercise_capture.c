#include "capture/edit.h"
#include "capture/sink.h"
#include "columns/gather.h"
#include "exercise.h"

#define PCAP_FILE_HEADER 24

static ibw_sink out;

static void open_sink(int container, size_t capacity)
{
    out.container = container;
    out.bytes = block(out.capacity = capacity);
    out.len = out.interface_count = out.begun = 0;
}

/* What the sink wrote is scanned back as the same packets. */
static void read_back(const ibw_frame *frames, size_t count)
{
    ibw_interface *interfaces = block((out.interface_count + 1) * sizeof *interfaces);
    ibw_scanner scanner = {.container = out.container, .interfaces = interfaces,
                           .interface_count = out.container == IBW_PCAP ? 1 : out.interface_count};
    for (size_t i = 0; i < scanner.interface_count; i++)
        interfaces[i] = (ibw_interface){.link_type = out.interfaces[i].link_type, .multiplier = 1, .divisor = 1};
    size_t at = out.container == IBW_PCAP ? PCAP_FILE_HEADER : 0;
    for (const ibw_frame *frame = frames; frame < frames + count; frame++) {
        ibw_frame again;
        if (frame->dropped)
            continue;
        for (;; at += scanner.detail) {
            int status = ibw_scan(&scanner, out.bytes + at, out.len - at, &again, 1);
            at += scanner.consumed;
            if (scanner.count)
                break;
            CHECK(status == IBW_SCAN_CONTROL_BLOCK);
        }
        CHECK(again.link == frame->link && again.cap_len == frame->cap_len && again.wire_len == frame->wire_len);
        CHECK(!memcmp(again.bytes, frame->bytes, frame->cap_len));
        CHECK(again.time_ns == frame->time_ns || frame->time_ns == IBW_NO_TIME);
    }
    free(interfaces);
}

/* More frames than one group of the gatherer, into arrays that may be too short for them. */
static void gather_batch(const ibw_frame *frames, size_t count)
{
    static const ibw_filter everything;
    size_t capacity = below(2) ? count : below((uint32_t)count + 1), rows = 0;
    uint8_t item_size = (uint8_t)(1 << below(5));
    ibw_column column = {some_id(), item_size, block(capacity * item_size), block(capacity)};
    CHECK(ibw_gather(frames, count, &everything, &column, 1, &rows, capacity) == capacity && rows == capacity);
    free(column.values), free(column.absent);
}

static void edit_batch(ibw_frame *frames, size_t count)
{
    const ibw_filter rdma_only = {.rdma_only = true};
    ibw_edit edit = {.id = some_id(), .new_value = {draw(), draw()}};
    CHECK(ibw_edit_frames(frames, count, &rdma_only, &edit, 1) >= edit.uses);
}

/* In a block of its own, a step past the end of a record does not land unseen in the next. */
static void scan_alone(ibw_scanner scanner, const ibw_frame *frame)
{
    uint8_t *record = copy_of(frame->bytes - frame->record_before, frame->record_len);
    ibw_frame again;
    ibw_scan(&scanner, record, frame->record_len, &again, 1);
    CHECK(scanner.count == 1 && again.bytes == record + frame->record_before && again.cap_len == frame->cap_len);
    free(record);
}

static void write_out(const ibw_scanner *scanner, const uint8_t *stretch, ibw_frame *frames)
{
    gather_batch(frames, scanner->count);
    for (size_t i = 0; i < scanner->count; i++) {
        ibw_frame *frame = &frames[i];
        CHECK(frame->bytes >= stretch && frame->bytes + frame->cap_len <= stretch + scanner->consumed);
        CHECK(frame->cap_len <= frame->wire_len);
        scan_alone(*scanner, frame);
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
    read_back(frames, out.done);
    free(out.bytes);
    edit_batch(frames, scanner->count);
}

uint64_t exercise_capture(ibw_scanner scanner, uint8_t *bytes, size_t len)
{
    size_t capacity = 1 + below(below(2) ? 8 : 40);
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
