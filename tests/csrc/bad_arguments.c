/* Stacks, lengths, numbers and capacities that make no sense. Prints how many seals were accepted and refused. */
#include "capture/sink.h"
#include "columns/stamp.h"
#include "exercise.h"
#include "wire/text.h"

/* Any headers in any order, which is allowed; and now and then some damage, which is not. */
static ibw_stack *some_stack(void)
{
    static const uint8_t entangled[] = {IBW_ETH, IBW_IPV4, IBW_IPV6, IBW_UDP, IBW_GRE, IBW_LRH, IBW_GRH, IBW_BTH, IBW_RETH,
                                        IBW_DETH, IBW_MAD, IBW_CM_REQ, IBW_RDMA_CM};
    ibw_stack *stack = calloc(1, sizeof *stack);
    stack->count = (uint8_t)(below(8) ? below(6) : below(IBW_MAX_HEADERS + 1));
    for (unsigned i = 0; i < stack->count; i++) {
        unsigned kind = below(4) ? entangled[below(IBW_COUNT(entangled))] : below(IBW_KIND_COUNT);
        bool has_options = (kind == IBW_IPV4 || kind == IBW_IPV6 || kind == IBW_GRE) && below(2);
        stack->kind[i] = (uint8_t)kind;
        stack->at[i + 1] = (uint16_t)(stack->at[i] + ibw_headers[kind].size + (has_options ? below(50) : 0));
    }
    if (!below(4))
        mutate((uint8_t *)stack, sizeof *stack);
    return stack;
}

static bool seal_and_stamp(void)
{
    ibw_stack *stack = some_stack();
    uint32_t payload_len = below(8) ? below(9) : awkward(), pad_len = below(8) ? below(4) : awkward();
    size_t len = stack->at[IBW_MIN(stack->count, IBW_MAX_HEADERS)] % 2048u + below(32);
    size_t pin_count = below(16) ? stack->count : below(40);
    uint8_t *bytes = random_bytes(len), *pins = random_bytes(pin_count);
    uint32_t *overhang = below(2) ? NULL : block(pin_count * sizeof *overhang);
    for (size_t i = 0; overhang && i < pin_count; i++)
        overhang[i] = below(16) ? below(8) : awkward();

    ibw_ending ending;
    bool consistent = ibw_ending_of(stack, &ending);
    int result = ibw_seal(stack, pins, pin_count, overhang, payload_len, pad_len, bytes, len);
    CHECK(result >= IBW_BAD_ARGUMENT && result < IBW_FIELD_COUNT && (consistent || result == IBW_BAD_ARGUMENT));

    ibw_template model = {stack, pins, pin_count, overhang, payload_len, pad_len, bytes, len};
    uint8_t item_size = (uint8_t)below(18), *values = random_bytes(2u * item_size), *packets = block(2 * len);
    ibw_source source = {some_id(), item_size, values};
    bool refused = ibw_stamp(&model, &source, 1, NULL, 2, packets, 2 * len) == IBW_BAD_TEMPLATE;
    CHECK(refused == (result == IBW_BAD_ARGUMENT || !len));
    CHECK(ibw_stamp(&model, &source, 1, NULL, SIZE_MAX - below(3), packets, 2 * len) == IBW_BAD_TEMPLATE);
    CHECK(ibw_seal_partial(bytes, (uint32_t)len, awkward(), (int)awkward(), pins, SIZE_MAX, packets) == IBW_BAD_ARGUMENT);
    free(stack), free(bytes), free(pins), free(overhang), free(values), free(packets);
    return result != IBW_BAD_ARGUMENT;
}

static void write_anything(ibw_sink *sink)
{
    uint32_t len = below(100);
    uint8_t *bytes = random_bytes(len);
    int64_t *time_ns = (int64_t *)(void *)random_bytes(sizeof *time_ns);
    sink->container = (int)below(4) - 1;
    sink->bytes = block(sink->capacity = below(300));
    sink->len = below(2) ? 0 : awkward();
    sink->begun = below(2);
    sink->interface_count = below(2) ? 0 : awkward();
    CHECK(ibw_sink_packet(sink, bytes, len, awkward(), (int)awkward(), awkward(), *time_ns >> below(64), awkward()) <=
          IBW_SINK_TOO_MANY_INTERFACES);
    CHECK(ibw_sink_commented(sink, bytes, (uint16_t)below(len + 1), bytes, len, awkward(), (int)awkward(), awkward(),
                             *time_ns >> below(64), awkward()) <= IBW_SINK_NO_COMMENTS);
    CHECK(ibw_sink_rows(sink, bytes, 1, len, (int)below(8), awkward(), time_ns) <= IBW_SINK_TOO_MANY_INTERFACES);

    ibw_frame stranger = ibw_loose_frame(bytes, len, len, IBW_LINK_ETHERNET);
    stranger.record_before = awkward(), stranger.record_len = awkward(), stranger.dropped = true;
    CHECK(ibw_sink_copy(sink, bytes, len, &stranger, 1, below(2)) <= IBW_SINK_FULL);
    exercise(bytes, len, awkward(), (int)awkward());
    free(bytes), free(time_ns), free(sink->bytes);
}

static void format_anything(void)
{
    size_t capacity = below(48);
    ibw_text text = {block(capacity), below(2) ? 0 : awkward(), capacity, false};
    CHECK(ibw_format_ipv6(draw() >> below(64), draw() << below(64), text.chars, capacity) <= capacity);
    size_t before = text.len;
    ibw_put_padded(&text, draw() >> below(64), awkward(), ' ');
    ibw_put_styled(&text, ibw_join128(draw(), draw()) >> below(128), below(9));
    CHECK(text.len <= capacity || (text.len == before && text.full));
    free(text.chars);
}

int main(void)
{
    unsigned accepted = 0, rounds = 30000;
    ibw_sink *sink = calloc(1, sizeof *sink);
    for (unsigned round = 0; round < rounds; round++) {
        accepted += seal_and_stamp();
        write_anything(sink);
        format_anything();
    }
    free(sink);
    printf("%u\n%u\n", accepted, rounds - accepted);
}
