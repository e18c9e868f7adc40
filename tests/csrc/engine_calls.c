/* Random calls to the link engine, sensible and not. Standard input has native packets to send.
   Prints how often each enum ibw_happening was journalled, then questions asked and wraps seen. */
#include <math.h>

#include "fabric/engine.h"
#include "harness.h"

#define ENGINES 400
#define CALLS 400
#define MOST_SAMPLES 64
#define HAPPENINGS (IBW_STATE_CHANGED + 1)
#define PICK(...) ((const int64_t[]){__VA_ARGS__}[below(sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))])

static sample samples[MOST_SAMPLES];
static uint32_t sample_count;
static uint64_t happenings[HAPPENINGS], questions;

static ibw_engine *engine;
static ibw_shared *shared;
static ibw_sink *sinks[2];
static uint32_t ports, streams;
static uint32_t hostility; /* One argument in this many makes no sense. */

static bool hostile(void)
{
    return !below(hostility);
}

static int64_t extreme_time(void)
{
    return PICK(INT64_MIN, INT64_MIN + 1, -1, 0, 1, IBW_END_OF_TIME / 4096, IBW_END_OF_TIME - 99999, IBW_END_OF_TIME,
                IBW_END_OF_TIME + 1, INT64_MAX, (int64_t)draw());
}

static int64_t span(void)
{
    return hostile() ? extreme_time() : below(1u << below(27));
}

static int64_t moment(void)
{
    return hostile() ? extreme_time() : shared->now_ps + below(1u << below(27));
}

static uint32_t number_below(uint32_t count)
{
    return hostile() || !count ? awkward() : below(count);
}

static ibw_link_settings sound_settings(void)
{
    ibw_link_settings s = {.ps_per_bytes = 20, .bytes_per_ps = 1, .propagation_ps = 5000, .refresh_ps = 4800000,
                           .training_ps = 100000, .timeout_ps = 400000, .window_bytes = 20000, .longest_packet = 4222,
                           .lanes = 1, .retry = true, .activate = true};
    s.ends[0] = s.ends[1] = (ibw_port_settings){.buffer_blocks = 2048, .high = {1, {{0, 4}}}};
    return s;
}

static void fill_weights(ibw_weights *table, unsigned lanes)
{
    table->count = (uint8_t)number_below(65);
    for (unsigned i = 0; i < IBW_COUNT(table->entries); i++)
        table->entries[i] = (ibw_weight){(uint8_t)(below(64) ? below(lanes) : number_below(15)), (uint8_t)awkward()};
}

static void add_link(void)
{
    ibw_link_settings s = sound_settings();
    unsigned lanes = 1 + below(15);
    s.lanes = (uint8_t)(hostile() ? awkward() : lanes);
    s.retry = below(2);
    s.activate = below(8);
    s.ps_per_bytes = hostile() ? awkward() : 7 + below(100);
    s.bytes_per_ps = hostile() ? awkward() : 1 + below(7);
    s.propagation_ps = span() / 16;
    s.training_ps = span();
    s.refresh_ps = hostile() ? span() : s.refresh_ps;
    s.timeout_ps = below(4) ? s.timeout_ps : span();
    s.window_bytes = hostile() ? (uint64_t)extreme_time() : 1 + below(30000);
    s.longest_packet = below(4) ? UINT32_MAX : awkward();
    for (ibw_port_settings *end = s.ends; end < s.ends + 2; end++) {
        end->buffer_blocks = below(2) ? 300 : awkward();
        end->high_limit = (uint8_t)awkward();
        for (unsigned level = 0; level < 16; level++)
            end->lane_of_level[level] = (uint8_t)number_below(lanes);
        fill_weights(&end->high, lanes);
        fill_weights(&end->low, lanes);
    }
    int link = ibw_add_link(engine, &s);
    CHECK(link == IBW_REFUSED || link == (int)ports / 2);
    ports += link < 0 ? 0 : 2;
}

/* A sample as it is, damaged, damaged under a good VCRC, or noise. */
static uint8_t *some_packet(size_t *len)
{
    if (!below(8))
        return random_bytes(*len = below(8) ? below(70) : (size_t)PICK(4222, IBW_LONGEST_SEND, IBW_LONGEST_SEND + 1));
    const sample *s = &samples[below(sample_count)];
    bool is_damaged = !below(3);
    uint8_t *bytes = copy_of(s->bytes, *len = is_damaged && below(2) ? 4 * below(s->len / 4) + 2 : s->len);
    if (is_damaged && *len >= 8) {
        mutate(bytes, IBW_MIN(*len, 64));
        if (below(2))
            ibw_store16(bytes + 4, (uint16_t)(*len / 4), IBW_BIG);
        ibw_store16(bytes + *len - 2, ibw_link_crc(bytes, (uint32_t)*len - 2), IBW_BIG);
    }
    return bytes;
}

static void send_some(uint32_t port, bool as_stream)
{
    size_t len;
    uint8_t *bytes = some_packet(&len);
    if (as_stream) {
        uint64_t count = hostile() ? UINT64_MAX : below(50);
        int64_t start_ps = moment();
        int stream = ibw_add_stream(engine, port, bytes, len, count, start_ps, span());
        CHECK(stream == IBW_REFUSED || (stream == (int)streams++ && port < ports));
    } else {
        bool is_sound = port < ports && len && len <= IBW_LONGEST_SEND;
        for (unsigned left = 1 + below(6); left--;)
            CHECK(ibw_send(engine, port, bytes, len, below(4) ? -1 : (int)number_below(16)) == (is_sound ? 0 : IBW_REFUSED));
    }
    free(bytes);
}

static double fraction(void)
{
    static const double odd[] = {NAN, INFINITY, -1, 0, 5e-324, 1, 2};
    return hostile() ? odd[below(IBW_COUNT(odd))] : 1.0 / (1 << below(4));
}

static ibw_action some_action(uint32_t kinds)
{
    ibw_action action = {.kind = (int)number_below(kinds)};
    action.byte = (int32_t)awkward();
    action.any_byte = below(2);
    action.mask = (uint8_t)awkward();
    action.delay_ps = span();
    action.error_rate = fraction() / (hostile() ? 1 : 5000);
    action.burst_bits = hostile() ? awkward() : 1 + below(40);
    return action;
}

static int add_rule(uint32_t port)
{
    ibw_rule rule = {.action = some_action(IBW_ASK + 1)};
    rule.senders = (uint8_t)draw();
    rule.kinds = (uint8_t)draw();
    rule.start_ps = below(2) ? 0 : moment();
    rule.stop_ps = below(2) ? IBW_END_OF_TIME : moment();
    rule.first = number_below(5);
    rule.every = number_below(3) + !hostile();
    rule.last = below(2) ? UINT64_MAX : awkward();
    rule.probability = fraction();
    rule.seed = draw();
    return ibw_add_rule(engine, port, &rule);
}

static void read_journal(void)
{
    size_t at = 0;
    while (at < shared->journal_len) {
        ibw_record record;
        memcpy(&record, shared->journal + at, sizeof record);
        CHECK(record.what < HAPPENINGS && record.port < ports && record.kept <= record.len);
        CHECK(record.time_ps >= 0 && record.time_ps <= shared->now_ps);
        happenings[record.what]++;
        at += sizeof record + (record.kept + 7u) / 8 * 8;
    }
    CHECK(at == shared->journal_len);
    shared->journal_len = 0;
}

/* A question is sometimes left open, so that any other call may come before its answer. */
static void run(void)
{
    int64_t until_ps = moment();
    bool stop_when_settled = below(2);
    for (unsigned rounds = 1 + below(20); rounds--;) {
        int result = ibw_run(engine, until_ps, below(100), stop_when_settled);
        ibw_question question;
        CHECK(result >= IBW_REACHED_TIME && result <= IBW_HAS_QUESTION);
        CHECK((ibw_get_question(engine, &question) == 0) == (result == IBW_HAS_QUESTION));
        if (result == IBW_HAS_QUESTION && rounds) {
            CHECK(question.port < ports && ibw_rule_uses(engine, question.port, question.rule) >= 0);
            free(copy_of(question.packet, question.len));
            ibw_action action = some_action(IBW_DUPLICATE + 1);
            questions += ibw_answer(engine, &action) == 0;
        }
    }
}

static void check_status(uint32_t port)
{
    ibw_port_status status;
    CHECK(ibw_get_port(engine, port, &status) == (port < ports ? 0 : IBW_REFUSED));
    CHECK(port >= ports || (status.state >= IBW_DOWN && status.state <= IBW_ACTIVE));
    ibw_stream_status of_stream;
    uint32_t stream = number_below(streams);
    CHECK(ibw_get_stream(engine, stream, &of_stream) == (stream < streams ? 0 : IBW_REFUSED));
    int64_t latency_ps = ibw_latency_of_rank(engine, stream, awkward());
    if (stream < streams) {
        CHECK(of_stream.delivered + of_stream.dropped <= of_stream.sent);
        CHECK(latency_ps >= of_stream.least_latency_ps && latency_ps <= of_stream.most_latency_ps);
    }
}

static void make_a_call(void)
{
    uint32_t port = number_below(ports), choice = below(64);
    int64_t before_ps = shared->now_ps;
    ibw_sink *sink = sinks[below(2)];
    int result = IBW_REFUSED;
    if (choice < 20) {
        run();
    } else if (choice < 38) {
        send_some(port, choice < 22);
    } else if (choice < 41) {
        result = ibw_set_plugged(engine, port, below(4));
    } else if (choice < 43) {
        result = ibw_set_state(engine, port, (int)number_below(5));
    } else if (choice < 46) {
        uint64_t drain_bps = hostile() ? (uint64_t)extreme_time() : below(2) * (uint64_t)50e9;
        uint16_t stalled = below(2) ? 0 : (uint16_t)draw();
        result = ibw_set_receiver(engine, port, drain_bps, stalled, (int)number_below(3));
    } else if (choice < 48) {
        result = add_rule(port);
    } else if (choice < 50) {
        result = ibw_remove_rule(engine, port, number_below(8));
    } else if (choice == 50) {
        uint32_t flags = below(8);
        result = ibw_add_tap(engine, port, &(ibw_tap){hostile() ? NULL : sink, flags & 1, flags & 2, flags & 4, number_below(2)});
    } else if (choice == 51) {
        result = ibw_remove_taps(engine, port, sink);
    } else if (choice == 52) {
        ibw_advance(engine, moment());
    } else if (choice == 53) {
        shared->tracing = below(2);
    } else if (choice == 54) {
        ibw_action action = some_action(IBW_ASK + 1);
        CHECK(ibw_answer(engine, &action) != IBW_OUT_OF_MEMORY);
    } else if (choice == 55 && !below(4)) {
        add_link();
    } else if (choice < 60) {
        check_status(port);
    } else {
        read_journal();
        sink->len = 0;
    }
    CHECK(result == IBW_REFUSED || (result >= 0 && port < ports));
    CHECK(shared->now_ps >= before_ps && shared->now_ps <= IBW_END_OF_TIME && sink->len <= sink->capacity);
}

static void start(void)
{
    CHECK(engine = ibw_engine_new());
    shared = ibw_shared_of(engine);
    ports = streams = 0;
}

static void try_an_engine(unsigned links)
{
    start();
    hostility = (uint32_t)PICK(4, 30, 300, 100000);
    for (unsigned i = 0; i < 2; i++) {
        size_t capacity = (size_t)PICK(0, 23, 100, 5000, 2 * IBW_TAP_HEADROOM);
        sinks[i] = memset(block(sizeof(ibw_sink)), 0, sizeof(ibw_sink));
        sinks[i]->container = i ? IBW_PCAP : IBW_PCAPNG;
        sinks[i]->bytes = block(sinks[i]->capacity = capacity);
        ibw_sink_begin(sinks[i], IBW_TYPE_ERF);
    }
    while (links--)
        add_link();
    for (unsigned call = 0; call < CALLS; call++)
        make_a_call();
    ibw_engine_free(engine);
    for (unsigned i = 0; i < 2; i++) {
        free(sinks[i]->bytes);
        free(sinks[i]);
    }
}

/* Idles until the sequence number is just short of `wrap`, and then sends across it with losses. */
static unsigned cross(int64_t wrap)
{
    start();
    ibw_link_settings settings = sound_settings();
    CHECK(ibw_add_link(engine, &settings) == 0);
    ports = 2;
    CHECK(ibw_run(engine, (wrap - 10) * settings.refresh_ps, 1000, false) == IBW_REACHED_TIME);
    ibw_rule rule = {.action = {IBW_DROP}, .senders = 3, .kinds = 15, .stop_ps = IBW_END_OF_TIME, .every = 1,
                     .last = UINT64_MAX, .probability = 0.1};
    CHECK(ibw_add_rule(engine, 0, &rule) == 0);
    CHECK(ibw_add_stream(engine, 0, samples[0].bytes, samples[0].len, 100, 0, 0) == 0);
    CHECK(ibw_run(engine, IBW_END_OF_TIME, 1000000, true) == IBW_SETTLED);
    ibw_stream_status status;
    CHECK(ibw_get_stream(engine, 0, &status) == 0 && status.delivered == 100 && !status.dropped);
    ibw_engine_free(engine);
    return 1;
}

int main(int argc, char **argv)
{
    while (sample_count < MOST_SAMPLES && next_sample(&samples[sample_count]))
        sample_count++;
    for (int left = argc > 1 ? atoi(argv[1]) : ENGINES; left--;)
        try_an_engine(left % 100 ? below(3) : 600);
    unsigned wraps = cross(1 << 24) + cross((int64_t)1 << 32);
    ibw_engine_free(NULL);
    engine = NULL;
    shared = NULL;
    for (unsigned what = 0; what < HAPPENINGS; what++)
        printf("%llu ", (unsigned long long)happenings[what]);
    printf("%llu %u\n", (unsigned long long)questions, wraps);
    return 0;
}
