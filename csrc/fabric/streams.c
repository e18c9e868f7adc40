/* Streams make each packet just before it is needed, and keep only statistics of those delivered. */
#include "fabric/state.h"

/* Latencies are counted exactly up to 255 ps, and above that in 128 buckets to each doubling. */
#define PRECISION_BITS 7
#define ROW_BUCKETS (1u << PRECISION_BITS)

static unsigned bucket_of(uint64_t latency_ps)
{
    unsigned shift =
        latency_ps >> (PRECISION_BITS + 1) ? 63u - PRECISION_BITS - (unsigned)__builtin_clzll(latency_ps) : 0;
    return (shift << PRECISION_BITS) + (unsigned)(latency_ps >> shift);
}

static int64_t top_of_bucket(unsigned bucket)
{
    unsigned shift = bucket >> (PRECISION_BITS + 1) ? (bucket >> PRECISION_BITS) - 1 : 0;
    return (((int64_t)(bucket - (shift << PRECISION_BITS)) + 1) << shift) - 1;
}

_Static_assert(IBW_LATENCY_ROWS == 62 - PRECISION_BITS, "a bucket for every time below 2^60");

void ibw_count_delivery(ibw_stream *stream, int64_t sent_ps, int64_t now_ps)
{
    ibw_stream_status *status = &stream->status;
    int64_t latency_ps = now_ps - sent_ps;
    if (!status->delivered++ || latency_ps < status->least_latency_ps)
        status->least_latency_ps = latency_ps;
    if (latency_ps > status->most_latency_ps)
        status->most_latency_ps = latency_ps;
    status->last_delivered_ps = now_ps;
    unsigned bucket = bucket_of((uint64_t)latency_ps);
    uint64_t **row = &stream->latencies[bucket / ROW_BUCKETS];
    if (IBW_UNLIKELY(!*row))
        *row = ibw_allocate(stream->port->engine, ROW_BUCKETS * sizeof **row);
    (*row)[bucket % ROW_BUCKETS]++;
}

static ibw_parcel *make_packet(ibw_stream *stream)
{
    const ibw_layout *layout = &stream->layout;
    ibw_parcel *parcel = ibw_new_parcel(stream->port->engine, IBW_DATA_FRAME, stream->status.lane, stream->len);
    uint8_t *packet = memcpy(ibw_packet_of(parcel), stream->bytes, stream->len);
    parcel->stream = stream;
    uint32_t first_psn = ibw_get(stream->bytes + layout->bth_at, IBW_BTH_PSN);
    ibw_field_write(packet + layout->bth_at, &ibw_fields[IBW_BTH_PSN], first_psn + stream->made++);
    ibw_renew_crcs(layout, packet);
    parcel->has_good_vcrc = stream->is_sound;
    return parcel;
}

void ibw_produce(ibw_stream *stream)
{
    ibw_port *port = stream->port;
    if (stream->has_one_queued || stream->made == stream->count || port->state == IBW_DOWN)
        return;
    if (stream->due_ps <= ibw_now(port)) {
        stream->has_one_queued = true;
        ibw_enqueue_own(port, make_packet(stream));
    } else if (stream->due_ps < ibw_time_of(port, IBW_PRODUCE)) {
        ibw_schedule(port, IBW_PRODUCE, stream->due_ps);
    }
}

void ibw_on_produce(ibw_port *port)
{
    for (ibw_stream *stream = port->streams; stream; stream = stream->next_of_port)
        ibw_produce(stream);
    if (port->paced)
        ibw_offer_paced(port);
}

static int add_stream(ibw_port *port, const uint8_t *bytes, uint16_t len, uint64_t count, int64_t start_ps,
                      int64_t interval_ps)
{
    ibw_engine *engine = port->engine;
    uint8_t packet[IBW_LONGEST_SEND];
    ibw_layout layout;
    int lane = ibw_choose_lane(port, memcpy(packet, bytes, len), len, -1);
    ibw_walk(packet, len, len, ibw_link_of(port), &layout);
    if (lane < 0 || !layout.icrc_at || !(layout.vcrc_at || ibw_is_ethernet(port)))
        return IBW_REFUSED;

    engine->streams = ibw_grow(engine, engine->streams, engine->stream_count, sizeof *engine->streams);
    ibw_stream *stream = engine->streams[engine->stream_count] = ibw_allocate(engine, sizeof *stream + len);
    engine->stream_count++;
    stream->port = port;
    stream->status.lane = (uint8_t)lane;
    stream->count = count;
    stream->due_ps = start_ps > ibw_now(port) ? start_ps : ibw_now(port);
    stream->interval_ps = interval_ps;
    stream->layout = layout;
    stream->is_sound = ibw_check_link(port->peer, packet, len) == IBW_IS_SOUND;
    stream->len = len;
    memcpy(stream->bytes, packet, len);

    ibw_stream **last = &port->streams;
    while (*last)
        last = &(*last)->next_of_port;
    *last = stream;
    ibw_produce(stream);
    ibw_requeue(port);
    return (int)engine->stream_count - 1;
}

int ibw_add_stream(ibw_engine *engine, uint32_t number, const uint8_t *bytes, size_t len, uint64_t count,
                   int64_t start_ps, int64_t interval_ps)
{
    IBW_GUARD(engine);
    ibw_port *port = ibw_port_numbered(engine, number);
    if (!port || !len || len > IBW_LONGEST_SEND || start_ps > IBW_END_OF_TIME || interval_ps < 0 ||
        interval_ps > IBW_END_OF_TIME)
        return IBW_REFUSED;
    return add_stream(port, bytes, (uint16_t)len, count, start_ps, interval_ps);
}

int ibw_get_stream(ibw_engine *engine, uint32_t number, ibw_stream_status *status)
{
    if (number >= engine->stream_count)
        return IBW_REFUSED;
    *status = engine->streams[number]->status;
    return 0;
}

int64_t ibw_latency_of_rank(ibw_engine *engine, const uint32_t *numbers, size_t count, uint64_t rank)
{
    int64_t least_ps = IBW_END_OF_TIME, most_ps = 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= engine->stream_count || engine->has_failed)
            return IBW_REFUSED;
        const ibw_stream_status *status = &engine->streams[numbers[i]]->status;
        if (status->delivered && status->least_latency_ps < least_ps)
            least_ps = status->least_latency_ps;
        if (status->most_latency_ps > most_ps)
            most_ps = status->most_latency_ps;
    }
    uint64_t seen = 0;
    for (unsigned row = 0; rank > 1 && row < IBW_LATENCY_ROWS; row++) {
        uint64_t sums[ROW_BUCKETS] = {0};
        for (size_t i = 0; i < count; i++) {
            const uint64_t *counts = engine->streams[numbers[i]]->latencies[row];
            for (unsigned bucket = 0; counts && bucket < ROW_BUCKETS; bucket++)
                sums[bucket] += counts[bucket];
        }
        for (unsigned bucket = 0; bucket < ROW_BUCKETS; bucket++)
            if ((seen += sums[bucket]) >= rank)
                return IBW_MIN(top_of_bucket(row * ROW_BUCKETS + bucket), most_ps);
    }
    return rank > 1 ? most_ps : IBW_MIN(least_ps, most_ps);
}
