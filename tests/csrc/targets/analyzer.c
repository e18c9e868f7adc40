/* A conversation between two hosts, in well-formed packets whose opcodes, PSNs, lengths and times are the input's. */
#include "connections/analyzer.h"
#include "input.h"

#define LRH_BYTES 8
#define BTH_BYTES 12
#define CRC_BYTES 6
#define EXTENSION_BYTES 28 /* Enough for the longest. */
#define QUEUE_PAIRS 4

/* The first byte of a step. */
enum { FROM_B = 1, QP_BITS = 6, ASKS_FOR_ACK = 8, IS_DAMAGED = 16, IS_SNAPPED = 32, COMES_TWICE = 64, IS_AGREEMENT = 128 };

typedef struct {
    ibw_analysis *analysis;
    uint64_t frames, time_ns;
    uint32_t psn;
} conversation;

static void put_big(uint8_t *to, size_t size, uint64_t number)
{
    while (size--) {
        to[size] = (uint8_t)number;
        number >>= 8;
    }
}

/* A signed byte, and how far to shift it. Mostly small, but it reaches every size. */
static uint64_t take_step(input *in)
{
    uint64_t step = (uint64_t)(int64_t)(int8_t)take(in, 1);
    return step << take(in, 1) % 64;
}

static void agree(conversation *c, input *in, unsigned flags)
{
    ibw_agreed_end ends[2];
    for (unsigned i = 0; i < 2; i++) {
        ends[i] = (ibw_agreed_end){.qp = 2 + (uint32_t)take(in, 1) % QUEUE_PAIRS, .first_psn = c->psn + (uint32_t)take_step(in)};
        ends[i].timeout_ns = (int64_t)take_step(in);
        ends[i].retry_count = (uint8_t)take(in, 1);
        ends[i].address[15] = (uint8_t)(1 + (flags >> i & 1));
    }
    uint8_t transport = (uint8_t)(take(in, 1) & 0xE0);
    ibw_agree(c->analysis, &ends[0], &ends[1], transport, (uint32_t)take_step(in), ++c->frames);
}

/* Returns the packet's length. */
static uint32_t build(conversation *c, input *in, unsigned flags, uint8_t *bytes)
{
    uint8_t *bth = bytes + LRH_BYTES, *extension = bth + BTH_BYTES;
    bth[0] = (uint8_t)take(in, 1);
    c->psn += (uint32_t)take_step(in);
    c->time_ns += take_step(in);
    uint32_t size = 2u << take(in, 1) % 12 & ~3u;
    extension[0] = (uint8_t)take(in, 1); /* As an AETH: a syndrome, and a small MSN. */
    extension[3] = (uint8_t)take(in, 1);
    put_big(extension + 4, 4, take_step(in));
    put_big(extension + 12, 4, take_step(in)); /* A RETH's length. */
    bytes[1] = 2;
    bytes[3] = flags & FROM_B ? 1 : 2;
    bytes[7] = flags & FROM_B ? 2 : 1;
    put_big(bth + 2, 2, 0xFFFF);
    put_big(bth + 5, 3, 2 + (flags & QP_BITS) / 2);
    put_big(bth + 9, 3, c->psn);
    bth[8] = flags & ASKS_FOR_ACK ? 0x80 : 0;

    /* The walker says how long this opcode's headers are. */
    uint32_t len = LRH_BYTES + BTH_BYTES + 2 * EXTENSION_BYTES + CRC_BYTES;
    ibw_layout layout;
    put_big(bytes + 4, 2, len / 4);
    ibw_walk(bytes, len, len, IBW_LINK_INFINIBAND, &layout);
    len += (ibw_opcodes[bth[0]].has_payload ? size : 0) - layout.payload_len;
    put_big(bytes + 4, 2, len / 4);
    return len;
}

static void pass(conversation *c, input *in, unsigned flags)
{
    static const uint8_t no_pins[IBW_MAX_HEADERS];
    uint8_t bytes[IBW_LARGEST_MTU + 128] = {0};
    uint32_t len = build(c, in, flags, bytes), cap_len = flags & IS_SNAPPED ? LRH_BYTES + BTH_BYTES + 4 * (flags >> 3 & 1) : len;
    ibw_layout layout;
    ibw_walk(bytes, len, len, IBW_LINK_INFINIBAND, &layout);
    if (!(flags & IS_DAMAGED))
        ibw_seal_checksums(&layout, no_pins, NULL, bytes);
    ibw_frame frame = ibw_loose_frame(copy_of(bytes, cap_len), cap_len, len, IBW_LINK_INFINIBAND);
    frame.time_ns = (int64_t)c->time_ns;
    for (unsigned times = flags & COMES_TWICE ? 2 : 1; times--;) {
        ibw_view view;
        frame.number = ++c->frames;
        ibw_open_view(&view, &frame);
        ibw_analyze_view(c->analysis, &view);
    }
    free(frame.bytes);
}

/* What the Python side relies on. */
static void check_results(const conversation *c)
{
    const ibw_analysis *analysis = c->analysis;
    uint64_t packets = 0;
    CHECK(!analysis->is_out_of_memory);
    for (uint32_t i = 0; i < analysis->flow_count; i++) {
        const ibw_flow_report *flow = ibw_flow_numbered(analysis, i);
        CHECK(flow->packets <= c->frames && flow->repeated_requests <= c->frames && flow->recovery_ns >= 0);
        CHECK(flow->partner == IBW_NO_FLOW || (flow->partner < analysis->flow_count && flow->pairing != IBW_UNPAIRED));
        packets += flow->packets + flow->copies + flow->mirror_copies;
    }
    CHECK(packets + analysis->management_packets == analysis->packets);
    for (size_t i = 0; i < analysis->event_count; i++) {
        CHECK(analysis->events[i].cause < IBW_CAUSE_COUNT);
        for (unsigned place = 0; place < IBW_EVENT_FRAMES; place++)
            CHECK(analysis->events[i].frames[place] <= c->frames);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    conversation c = {.analysis = ibw_analysis_new()};
    uint64_t settings = take(&in, 1);
    c.analysis->event_limit = 3;
    c.analysis->copy_window_ns = settings % 16 == 1 ? 1000000 : 0;
    c.analysis->copy_reach = (uint32_t)settings >> 6;
    while (in.len) {
        unsigned flags = (unsigned)take(&in, 1);
        (flags & IS_AGREEMENT ? agree : pass)(&c, &in, flags);
    }
    ibw_finish_analysis(c.analysis);
    check_results(&c);
    ibw_analysis_free(c.analysis);
    return 0;
}
