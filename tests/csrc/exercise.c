#include "exercise.h"

#include "analysis/check.h"
#include "capture/edit.h"
#include "capture/index.h"
#include "capture/recognise.h"
#include "capture/sink.h"
#include "columns/gather.h"
#include "columns/rows.h"
#include "columns/stamp.h"
#include "page/trace.h"
#include "wire/address.h"
#include "wire/problems.h"
#include "wire/summary.h"

#define COMPUTED_COUNT (IBW_AETH_RNR_TIMER_US - IBW_FRAME_NUMBER + 1)

static const ibw_filter everything;

uint16_t some_id(void)
{
    unsigned choice = below(8);
    return (uint16_t)(choice == 0  ? awkward()
                      : choice < 3 ? IBW_FRAME_NUMBER + below(COMPUTED_COUNT + 1)
                                   : below(IBW_FIELD_COUNT + 1) | (choice == 3 ? IBW_OUTERMOST : 0));
}

static uint16_t id_within(const ibw_stack *stack)
{
    if (!stack->count || !below(4))
        return some_id();
    const ibw_header *header = &ibw_headers[stack->kind[below(stack->count)]];
    return (uint16_t)(header->first_field + below(header->field_count));
}

static int walked_as(const ibw_frame *frame)
{
    return frame->link | frame->cargo << IBW_CARGO_SHIFT;
}

/* One recogniser sees every frame, so that it comes to know some. What it finds is not used. */
static void recognise(ibw_frame frame)
{
    static ibw_recogniser known;
    static ibw_hint hint;
    hint = (ibw_hint){(uint8_t)below(IBW_CARGO_COUNT), IBW_HINT_ALL, 0};
    known.hints = &hint;
    known.hint_count = below(2);
    frame.cargo = IBW_CARGO_NONE;
    ibw_recognise(&known, &frame, 1);
    CHECK(frame.cargo < IBW_CARGO_COUNT);
}

static void compare_with_the_long_walk(const ibw_frame *frame)
{
    ibw_layout *quick = block(sizeof *quick), *thorough = block(sizeof *thorough);
    memset(quick, 0, sizeof *quick);
    memset(thorough, 0, sizeof *thorough);
    ibw_walk(frame->bytes, frame->cap_len, frame->wire_len, walked_as(frame), quick);
    ibw_walk_any(frame->bytes, frame->cap_len, frame->wire_len, walked_as(frame), thorough);
    CHECK(quick->fault_count == thorough->fault_count && !memcmp(quick, thorough, offsetof(ibw_layout, faults)));
    free(quick);
    free(thorough);
}

static void read_values(const ibw_frame *frame)
{
    ibw_view view;
    ibw_u128 value;
    compare_with_the_long_walk(frame);
    ibw_open_view(&view, frame);
    const ibw_layout *layout = &view.layout;
    CHECK(layout->stack.count <= IBW_MAX_HEADERS && layout->stack.at[layout->stack.count] <= frame->cap_len);
    for (unsigned kind = 0; kind < IBW_KIND_COUNT; kind++) {
        unsigned first = ibw_headers[kind].first_field, count = ibw_headers[kind].field_count;
        bool present = layout->innermost[kind];
        /* Of a header that is absent, one field stands for all. */
        for (unsigned id = first; id < first + (present ? count : 1); id++)
            CHECK(ibw_value(&view, id, &value) == present);
        if (present)
            CHECK(ibw_value(&view, (first + below(count)) | IBW_OUTERMOST, &value));
    }
    for (unsigned id = IBW_FRAME_NUMBER; id < IBW_FRAME_NUMBER + COMPUTED_COUNT; id++)
        ibw_value(&view, id, &value);
    CHECK(!ibw_value(&view, IBW_FIELD_COUNT, &value) && !ibw_value(&view, UINT16_MAX, &value));
}

static void describe(const ibw_frame *f)
{
    size_t capacity = below(IBW_MAX_PROBLEMS + 1);
    ibw_problem *problems = block(capacity * sizeof *problems);
    size_t count = ibw_list_problems(f->bytes, f->cap_len, f->wire_len, walked_as(f), problems, capacity);
    CHECK(count <= capacity);
    while (count--)
        CHECK(*problems[count].kind && strlen(problems[count].message) < sizeof problems->message - 1);
    free(problems);

    char *chars = block(capacity = below(200));
    CHECK(ibw_summarize(f->bytes, f->cap_len, f->wire_len, walked_as(f), chars, capacity) <= capacity);
    free(chars);
    CHECK(ibw_check_crc(f->bytes, f->cap_len, f->wire_len, walked_as(f), (int)below(5) - 1) <= IBW_NOT_CAPTURED);
}

/* The bulk check counts, and puts into words, exactly the rules that the frame is judged to break. */
static void judge(const ibw_frame *f, const ibw_layout *layout)
{
    uint32_t mtu = below(2) ? 0 : below(8) ? 256u << below(5) : awkward();
    ibw_judgement judgement;
    ibw_judge(f->bytes, f->cap_len, f->wire_len, walked_as(f), mtu, &judgement);
    CHECK(!(judgement.broken >> (IBW_RULE_COUNT - 1) >> 1) && (judgement.opcode >= 0) == !!layout->innermost[IBW_BTH]);
    static ibw_violation violations[IBW_RULE_COUNT];
    ibw_checker checker = {.mtu = mtu, .limit = 1, .violations = violations, .capacity = IBW_RULE_COUNT};
    CHECK(ibw_check_frames(&checker, f, 1, &everything) == 1 && checker.packets == layout->is_rdma);
    uint64_t listed = 0;
    for (const ibw_violation *v = violations; v < violations + checker.listed; v++) {
        CHECK(*v->header && *v->message && strlen(v->message) < sizeof v->message - 1);
        listed |= (uint64_t)1 << v->rule;
    }
    CHECK(listed == judgement.broken || !layout->is_rdma);
}

static void stamp(const ibw_template *model)
{
    size_t rows = below(3), capacity = rows * model->len;
    uint8_t item_size = (uint8_t)(1 << below(5)), *packets = block(capacity);
    uint8_t *values = random_bytes(rows * item_size), *payloads = random_bytes(rows * model->payload_len);
    ibw_source source = {id_within(model->stack), item_size, values};
    int result = ibw_stamp(model, &source, 1, payloads, rows, packets, capacity);
    CHECK(result == IBW_STAMPED || result == 0 || !model->len);
    CHECK(ibw_stamp(model, &source, 1, payloads, rows + 1, packets, capacity) == IBW_BAD_TEMPLATE);
    free(values), free(payloads), free(packets);
}

/* Sealing with the pins that the audit gave changes nothing. */
static void reseal(const ibw_frame *f, ibw_layout *layout)
{
    uint8_t *pins = block(IBW_MAX_HEADERS), *sealed = copy_of(f->bytes, f->cap_len);
    ibw_audit(f->bytes, f->cap_len, f->wire_len, walked_as(f), layout, pins);
    size_t count = layout->stack.count;
    CHECK(ibw_seal_partial(f->bytes, f->cap_len, f->wire_len, walked_as(f), pins, count, sealed) == IBW_SEALED);
    CHECK(!memcmp(sealed, f->bytes, f->cap_len));
    if (layout->wholeness == IBW_WHOLE && f->cap_len == f->wire_len) {
        uint32_t *overhang = block(count * sizeof *overhang);
        for (size_t i = 0; i < count; i++)
            overhang[i] = layout->end[i] - (layout->vcrc_at ? layout->vcrc_at : layout->packet_end);
        ibw_template model = {&layout->stack,      pins,            count,    overhang,
                              layout->payload_len, layout->pad_len, f->bytes, f->cap_len};
        CHECK(ibw_seal(model.stack, pins, count, overhang, model.payload_len, model.pad_len, sealed, model.len) ==
              IBW_SEALED);
        CHECK(!memcmp(sealed, f->bytes, f->cap_len));
        stamp(&model);
        free(overhang);
    }
    memset(pins, (int)below(256), count);
    mutate(sealed, f->cap_len);
    CHECK(ibw_seal_partial(f->bytes, f->cap_len, f->wire_len, walked_as(f), pins, count, sealed) == IBW_SEALED);
    free(pins), free(sealed);
}

/* The jumps go anywhere, backwards and out of the program too. */
static void select_and_index(const ibw_frame *frame, const ibw_stack *stack)
{
    uint32_t count = 1 + below(3);
    ibw_test *tests = block(count * sizeof *tests);
    for (uint32_t i = 0; i < count; i++)
        tests[i] = (ibw_test){.id = id_within(stack), .other_id = some_id(), .orders = (uint8_t)(below(2) * below(8)),
                              .outside = below(2), .if_passed = below(count + 2), .if_failed = awkward(),
                              .mask = {draw(), draw()}, .highest = {0, awkward()}};
    ibw_filter filter = {tests, count, below(2)};
    ibw_entry *entry = block(sizeof *entry);
    CHECK(ibw_index(frame, 1, &filter, frame->bytes, entry) <= 1);
    free(entry), free(tests);
}

static void gather(const ibw_frame *frame, const ibw_stack *stack)
{
    uint8_t item_size = (uint8_t)(below(8) ? 1u << below(5) : below(20));
    ibw_column column = {.id = id_within(stack), .item_size = item_size, .values = block(item_size), .absent = block(1)};
    size_t rows = 0;
    CHECK(ibw_gather(frame, 1, &everything, &column, 1, &rows, 1) == 1 && rows == 1);
    CHECK(ibw_gather(frame, 1, &everything, &column, 1, &rows, 1) == 0 && rows == 1);
    free(column.values), free(column.absent);
}

static void print(const ibw_frame *frame, const ibw_stack *stack)
{
    ibw_cell *cell = block(sizeof *cell);
    *cell = (ibw_cell){.id = id_within(stack), .style = (uint8_t)(below(8) | below(2) * IBW_STYLE_ANY_IP),
                       .prefix_len = (uint8_t)awkward()};
    ibw_printer printer = {.dialect = (int)below(6), .cells = cell, .cell_count = 1, .first_time_ns = (int64_t)draw()};
    size_t capacity = below(2) ? below(24) : below(300);
    ibw_text text = {block(capacity), 0, capacity, false};
    if (ibw_print(frame, 1, &everything, &printer, &text))
        CHECK(text.len && text.chars[text.len - 1] == '\n');
    else
        CHECK(text.len == 0);
    free(text.chars), free(cell);
}

static void sink(const ibw_frame *frame)
{
    static ibw_sink out;
    out.container = (int)below(2);
    out.capacity = frame->cap_len + below(140);
    out.bytes = block(out.capacity);
    out.len = out.interface_count = out.begun = 0;
    int status = ibw_sink_frames(&out, frame, 1);
    CHECK(out.len <= out.capacity && (status || out.len > frame->cap_len));
    free(out.bytes);
}

static void edit(ibw_frame *frame, const ibw_stack *stack)
{
    ibw_edit edits[2];
    for (size_t i = 0; i < IBW_COUNT(edits); i++)
        edits[i] = (ibw_edit){.id = id_within(stack), .only_if_old = !below(4), .new_value = {draw(), draw()}};
    CHECK(ibw_edit_frames(frame, 1, &everything, edits, IBW_COUNT(edits)) == 1);
}

/* The frame passes several times as a traced connection's, with too little room for it. */
static void trace(ibw_frame frame)
{
    ibw_view view;
    ibw_open_view(&view, &frame);
    const uint8_t *bth = ibw_header_of(&view, IBW_BTH);
    if (!bth || !view.layout.icrc_form || below(8))
        return;
    uint64_t wanted[] = {below(4), 4 + below(4)};
    ibw_connection_trace traced = {.mtu = awkward(), .after = below(3), .wanted = wanted, .wanted_count = 2, .kept_capacity = below(6)};
    traced.kept = block(traced.kept_capacity * sizeof *traced.kept);
    ibw_traced *points = block(2 * sizeof *points);
    for (size_t i = 0; i < 2 * IBW_AS_UNSEQUENCED; i++)
        traced.spaces[i & 1].samples[i / 2] = (ibw_plot_sample){.points = points, .capacity = 2};
    ibw_track track = {.last_frame = UINT64_MAX, .trace = &traced, .side = (uint8_t)draw(), .is_mirrored = below(2)};
    ibw_store128(track.key, ibw_source_of(&view));
    ibw_store128(track.key + 16, ibw_destination_of(&view));
    memcpy(track.key + 33, bth + 5, 3);
    for (frame.number = 1; frame.number <= 8; frame.number++) {
        frame.time_ns = (int64_t)draw() >> below(64);
        ibw_trace_frames(&track, 1, &frame, 1, &everything, false);
    }
    CHECK(traced.kept_count <= traced.kept_capacity && (traced.packets >= 4 || ibw_header_of(&view, IBW_DETH) || !view.layout.is_rdma));
    free(traced.kept), free(points);
}

void exercise(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link)
{
    ibw_frame frame = ibw_loose_frame(copy_of(bytes, cap_len), cap_len, wire_len, link);
    frame.time_ns = (int64_t)draw() >> below(64);
    frame.interface = below(8) ? 0 : awkward();
    ibw_layout layout;
    now_testing(frame.bytes, cap_len);
    recognise(frame);
    if (!below(8))
        frame.cargo = (uint8_t)below(IBW_CARGO_COUNT + 1);
    read_values(&frame);
    describe(&frame);
    reseal(&frame, &layout);
    judge(&frame, &layout);
    select_and_index(&frame, &layout.stack);
    gather(&frame, &layout.stack);
    print(&frame, &layout.stack);
    sink(&frame);
    trace(frame);
    edit(&frame, &layout.stack);
    now_testing(NULL, 0);
    free(frame.bytes);
}
