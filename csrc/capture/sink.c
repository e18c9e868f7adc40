#include "capture/sink.h"

#include "capture/formats.h"

#define LONGEST_ERF_HEADER (IBW_ERF_HEADER + 2)
#define LONGEST_INTERFACE_BLOCK 40
#define LATEST_NS ((int64_t)UINT32_MAX * IBW_NS_PER_S + (IBW_NS_PER_S - 1))

/* Appends after a check that all of a record fits. */
typedef struct {
    uint8_t *at;
    bool big;
} cursor;

IBW_INLINE void put32(cursor *c, uint32_t value)
{
    ibw_store32(c->at, value, c->big);
    c->at += 4;
}

IBW_INLINE void put_pair(cursor *c, uint16_t first, uint16_t second)
{
    put32(c, c->big ? (uint32_t)first << 16 | second : (uint32_t)second << 16 | first);
}

IBW_INLINE void put_bytes(cursor *c, const uint8_t *bytes, size_t len)
{
    if (len)
        memcpy(c->at, bytes, len);
    c->at += len;
}

IBW_INLINE bool reserve(const ibw_sink *sink, size_t len, cursor *c, bool big)
{
    if (sink->len > sink->capacity || len > sink->capacity - sink->len)
        return false;
    *c = (cursor){sink->bytes + sink->len, big};
    return true;
}

IBW_INLINE int commit(ibw_sink *sink, const cursor *c)
{
    sink->len = (size_t)(c->at - sink->bytes);
    return IBW_SINK_OK;
}

IBW_INLINE uint32_t padded(uint32_t len)
{
    return (len + 3) & ~3u;
}

int ibw_sink_begin(ibw_sink *sink, uint32_t link_type)
{
    cursor c;
    if (sink->begun)
        return IBW_SINK_OK;
    if (!reserve(sink, 28, &c, IBW_LITTLE))
        return IBW_SINK_FULL;
    if (sink->container == IBW_PCAP) {
        const uint32_t words[] = {IBW_PCAP_NANOSECOND_MAGIC, 2 | 4 << 16, 0, 0, IBW_MAX_FRAME_BYTES, link_type};
        for (size_t i = 0; i < IBW_COUNT(words); i++)
            put32(&c, words[i]);
        sink->interfaces[0].link_type = link_type;
    } else {
        const uint32_t words[] = {IBW_BLOCK_SECTION, 28, IBW_BYTE_ORDER_MAGIC, 1, UINT32_MAX, UINT32_MAX, 28};
        for (size_t i = 0; i < IBW_COUNT(words); i++)
            put32(&c, words[i]);
    }
    sink->begun = true;
    return commit(sink, &c);
}

static int declare_interface(ibw_sink *sink, uint32_t link_type, uint32_t origin)
{
    cursor c;
    if (sink->interface_count >= IBW_MAX_SINK_INTERFACES)
        return IBW_SINK_TOO_MANY_INTERFACES;
    if (!reserve(sink, LONGEST_INTERFACE_BLOCK, &c, IBW_LITTLE))
        return IBW_SINK_FULL;
    bool has_fcs = link_type & IBW_LINK_TYPE_HAS_FCS;
    uint32_t len = LONGEST_INTERFACE_BLOCK - (has_fcs ? 0 : 8);
    put32(&c, IBW_BLOCK_INTERFACE);
    put32(&c, len);
    put32(&c, link_type & 0xFFFF);
    put32(&c, IBW_MAX_FRAME_BYTES);
    put_pair(&c, IBW_OPTION_RESOLUTION, 1);
    put32(&c, 9);
    if (has_fcs) {
        put_pair(&c, IBW_OPTION_FCS_LENGTH, 1);
        put32(&c, 16 * (link_type >> IBW_LINK_TYPE_FCS_SHIFT));
    }
    put32(&c, 0);
    put32(&c, len);
    sink->interfaces[sink->interface_count++] = (ibw_sink_interface){link_type, origin};
    return commit(sink, &c);
}

/* A frame keeps its interface number unless another link type has taken it. */
IBW_INLINE int find_interface(ibw_sink *sink, uint32_t link_type, uint32_t origin, uint32_t *id)
{
    if (origin >= IBW_MAX_SINK_INTERFACES || sink->interface_count > IBW_MAX_SINK_INTERFACES)
        return IBW_SINK_TOO_MANY_INTERFACES;
    for (*id = IBW_MIN(origin, sink->interface_count);; ++*id) {
        int status = *id < sink->interface_count ? IBW_SINK_OK : declare_interface(sink, link_type, IBW_MIN(*id, origin));
        if (status || (sink->interfaces[*id].link_type == link_type && sink->interfaces[*id].origin == origin))
            return status;
    }
}

static uint32_t link_type_for(const ibw_frame *frame)
{
    switch (frame->erf_before ? IBW_LINK_INFINIBAND : frame->link) {
    case IBW_LINK_INFINIBAND:
    case IBW_LINK_FLOW_CONTROL:
        return IBW_TYPE_ERF;
    case IBW_LINK_ETHERNET:
        return (frame->link_type & 0xFFFF) == IBW_TYPE_ETHERNET ? frame->link_type : IBW_TYPE_ETHERNET;
    case IBW_LINK_IP:
        return IBW_TYPE_RAW_IP;
    case IBW_LINK_SLL:
        return IBW_TYPE_SLL;
    case IBW_LINK_SLL2:
        return IBW_TYPE_SLL2;
    default:
        return frame->link_type;
    }
}

/* A frame as it goes into a record: perhaps an ERF header, then its bytes. */
typedef struct {
    const ibw_frame *frame;
    uint64_t time_ns;
    const uint8_t *erf;
    uint32_t erf_len;
    uint8_t made[LONGEST_ERF_HEADER];
} wrapping;

static uint8_t erf_type_for(const ibw_frame *frame)
{
    switch (frame->link) {
    case IBW_LINK_INFINIBAND:
        return IBW_ERF_INFINIBAND;
    case IBW_LINK_FLOW_CONTROL:
        return IBW_ERF_INFINIBAND_LINK;
    case IBW_LINK_ETHERNET:
        return IBW_ERF_ETHERNET;
    case IBW_LINK_IP:
        return frame->cap_len && frame->bytes[0] >> 4 == 6 ? IBW_ERF_IPV6 : IBW_ERF_IPV4;
    default:
        return 0;
    }
}

static int wrap(wrapping *w, const ibw_frame *frame, uint32_t link_type)
{
    w->frame = frame;
    w->time_ns = frame->time_ns < 0 ? 0 : (uint64_t)frame->time_ns;
    w->erf = frame->erf_before ? frame->bytes - frame->erf_before : w->made;
    w->erf_len = frame->erf_before;
    if (frame->cap_len > IBW_MAX_FRAME_BYTES - w->erf_len || frame->wire_len > UINT32_MAX - UINT16_MAX)
        return IBW_SINK_FRAME_TOO_LONG;
    if (link_type != IBW_TYPE_ERF || w->erf_len || frame->link == IBW_LINK_UNKNOWN)
        return IBW_SINK_OK;

    w->erf_len = frame->link == IBW_LINK_ETHERNET ? LONGEST_ERF_HEADER : IBW_ERF_HEADER;
    if (frame->wire_len > UINT16_MAX || w->erf_len + frame->cap_len > UINT16_MAX)
        return IBW_SINK_FRAME_TOO_LONG;
    if (frame->time_ns > LATEST_NS)
        return IBW_SINK_TIME_TOO_LATE;
    /* Rounded up, so that readers get the same nanosecond back whether they round or truncate. */
    uint64_t fraction = ((w->time_ns % IBW_NS_PER_S << 32) + IBW_NS_PER_S - 1) / IBW_NS_PER_S;
    memset(w->made, 0, sizeof w->made);
    ibw_store64(w->made, w->time_ns / IBW_NS_PER_S << 32 | fraction, IBW_LITTLE);
    w->made[8] = erf_type_for(frame);
    w->made[9] = IBW_ERF_VARYING_LENGTH | (frame->interface & IBW_ERF_PORT_MASK);
    ibw_store16(w->made + 10, (uint16_t)(w->erf_len + frame->cap_len), IBW_BIG);
    ibw_store16(w->made + 14, (uint16_t)frame->wire_len, IBW_BIG);
    return IBW_SINK_OK;
}

IBW_INLINE void put_lengths_and_bytes(cursor *c, const wrapping *w)
{
    put32(c, w->erf_len + w->frame->cap_len);
    put32(c, w->erf_len + w->frame->wire_len);
    put_bytes(c, w->erf, w->erf_len);
    put_bytes(c, w->frame->bytes, w->frame->cap_len);
}

static int put_pcap_record(ibw_sink *sink, const wrapping *w)
{
    cursor c;
    if (w->frame->time_ns > LATEST_NS)
        return IBW_SINK_TIME_TOO_LATE;
    if (!reserve(sink, IBW_PCAP_RECORD_HEADER + w->erf_len + w->frame->cap_len, &c, IBW_LITTLE))
        return IBW_SINK_FULL;
    put32(&c, (uint32_t)(w->time_ns / IBW_NS_PER_S));
    put32(&c, (uint32_t)(w->time_ns % IBW_NS_PER_S));
    put_lengths_and_bytes(&c, w);
    return commit(sink, &c);
}

IBW_INLINE void put_padding(cursor *c, uint32_t len)
{
    static const uint8_t zeros[3];
    put_bytes(c, zeros, padded(len) - len);
}

/* Writes a packet block as far as its options. Returns its whole length, or 0 if that does not fit. */
IBW_INLINE uint32_t open_packet_block(const ibw_sink *sink, cursor *c, const wrapping *w, uint32_t interface,
                                      uint64_t ticks, uint32_t options_len, bool big)
{
    uint32_t data_len = w->erf_len + w->frame->cap_len;
    uint32_t len = IBW_PACKET_BLOCK_HEADER + padded(data_len) + options_len + 4;
    if (!reserve(sink, len, c, big))
        return 0;
    put32(c, IBW_BLOCK_ENHANCED_PACKET);
    put32(c, len);
    put32(c, interface);
    put32(c, (uint32_t)(ticks >> 32));
    put32(c, (uint32_t)ticks);
    put_lengths_and_bytes(c, w);
    put_padding(c, data_len);
    return len;
}

static int put_packet_block(ibw_sink *sink, const wrapping *w, uint32_t interface, uint64_t ticks,
                            const uint8_t *options, uint32_t options_len, bool big)
{
    cursor c;
    uint32_t len = open_packet_block(sink, &c, w, interface, ticks, options_len, big);
    if (!len)
        return IBW_SINK_FULL;
    put_bytes(&c, options, options_len);
    put32(&c, len);
    return commit(sink, &c);
}

static int put_frame(ibw_sink *sink, const ibw_frame *frame)
{
    uint32_t link_type = link_type_for(frame), interface;
    wrapping w;
    int status = ibw_sink_begin(sink, link_type);
    if (status)
        return status;
    if (sink->container == IBW_PCAP) {
        uint32_t file_type = sink->interfaces[0].link_type;
        if ((file_type ^ link_type) & 0xFFFF && !(file_type == IBW_TYPE_ERF && erf_type_for(frame)))
            return IBW_SINK_MIXED_LINKS;
        return (status = wrap(&w, frame, file_type)) ? status : put_pcap_record(sink, &w);
    }
    if ((status = wrap(&w, frame, link_type)) || (status = find_interface(sink, link_type, frame->interface, &interface)))
        return status;
    return put_packet_block(sink, &w, interface, w.time_ns, NULL, 0, IBW_LITTLE);
}

int ibw_sink_frames(ibw_sink *sink, const ibw_frame *frames, size_t count)
{
    for (sink->done = 0; sink->done < count; sink->done++) {
        int status = frames[sink->done].dropped ? IBW_SINK_OK : put_frame(sink, &frames[sink->done]);
        if (status)
            return status;
    }
    return IBW_SINK_OK;
}

IBW_INLINE ibw_frame placed_frame(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link,
                                  uint32_t link_type, int64_t time_ns, uint32_t interface)
{
    ibw_frame frame = ibw_loose_frame(bytes, cap_len, wire_len, link);
    frame.link_type = link_type;
    frame.time_ns = time_ns;
    frame.interface = interface;
    return frame;
}

int ibw_sink_packet(ibw_sink *sink, const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link,
                    uint32_t link_type, int64_t time_ns, uint32_t interface)
{
    ibw_frame frame = placed_frame(bytes, cap_len, wire_len, link, link_type, time_ns, interface);
    return ibw_sink_frames(sink, &frame, 1);
}

int ibw_sink_commented(ibw_sink *sink, const uint8_t *comment, uint16_t comment_len, const uint8_t *bytes,
                       uint32_t cap_len, uint32_t wire_len, int link, uint32_t link_type, int64_t time_ns,
                       uint32_t interface)
{
    if (sink->container != IBW_PCAPNG)
        return IBW_SINK_NO_COMMENTS;
    ibw_frame frame = placed_frame(bytes, cap_len, wire_len, link, link_type, time_ns, interface);
    uint32_t file_type = link_type_for(&frame), id;
    wrapping w;
    cursor c;
    int status;
    if ((status = ibw_sink_begin(sink, file_type)) || (status = wrap(&w, &frame, file_type)) ||
        (status = find_interface(sink, file_type, interface, &id)))
        return status;
    uint32_t len = open_packet_block(sink, &c, &w, id, w.time_ns, 4 + padded(comment_len) + 4, IBW_LITTLE);
    if (!len)
        return IBW_SINK_FULL;
    put_pair(&c, IBW_OPTION_COMMENT, comment_len);
    put_bytes(&c, comment, comment_len);
    put_padding(&c, comment_len);
    put32(&c, 0); /* The end of the options. */
    put32(&c, len);
    return commit(sink, &c);
}

int ibw_sink_rows(ibw_sink *sink, const uint8_t *rows, size_t count, uint32_t size, int link, uint32_t interface,
                  const int64_t *times_ns)
{
    ibw_frame frame = ibw_loose_frame(rows, size, size, link);
    frame.interface = interface;
    for (sink->done = 0; sink->done < count; sink->done++, frame.bytes += size) {
        frame.time_ns = times_ns[sink->done];
        int status = put_frame(sink, &frame);
        if (status)
            return status;
    }
    return IBW_SINK_OK;
}

static int put_verbatim(ibw_sink *sink, const uint8_t *bytes, size_t len)
{
    cursor c;
    if (!reserve(sink, len, &c, IBW_LITTLE))
        return IBW_SINK_FULL;
    put_bytes(&c, bytes, len);
    return commit(sink, &c);
}

/* The same block, with its time and options, around an ERF record. */
static int put_rewrapped_block(ibw_sink *sink, const ibw_frame *frame, const uint8_t *block, bool big)
{
    wrapping w;
    int status = wrap(&w, frame, IBW_TYPE_ERF);
    uint64_t options_at = (uint64_t)frame->record_before + padded(frame->cap_len);
    if (status)
        return status;
    if (frame->record_before != IBW_PACKET_BLOCK_HEADER || options_at + 4 > frame->record_len)
        return put_packet_block(sink, &w, frame->interface, 0, NULL, 0, big);
    uint64_t ticks = (uint64_t)ibw_load32(block + 12, big) << 32 | ibw_load32(block + 16, big);
    return put_packet_block(sink, &w, frame->interface, ticks, block + options_at,
                            (uint32_t)(frame->record_len - 4 - options_at), big);
}

int ibw_sink_copy(ibw_sink *sink, const uint8_t *stretch, size_t len, const ibw_frame *frames, size_t count,
                  bool big_endian)
{
    size_t copied = 0;
    for (sink->done = 0; sink->done < count; sink->done++) {
        const ibw_frame *frame = &frames[sink->done];
        size_t at = (uintptr_t)frame->bytes - frame->record_before - (uintptr_t)stretch;
        bool in_stretch = at >= copied && at <= len && frame->record_len <= len - at;
        if (!in_stretch || !(frame->dropped || (frame->link == IBW_LINK_INFINIBAND && !frame->erf_before)))
            continue;
        int status = put_verbatim(sink, stretch + copied, at - copied);
        if (status || (!frame->dropped && (status = put_rewrapped_block(sink, frame, stretch + at, big_endian))))
            return status;
        copied = at + frame->record_len;
    }
    return put_verbatim(sink, stretch + copied, len - copied);
}
