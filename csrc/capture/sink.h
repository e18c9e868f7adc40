/* Writing pcap and pcapng, with nanosecond times, into a caller's buffer. Native InfiniBand goes
   into ERF records, the one form that Wireshark opens with no settings. */
#ifndef IBW_SINK_H
#define IBW_SINK_H

#include "capture/scan.h"

/* cffi begin */
#define IBW_MAX_SINK_INTERFACES 4096

enum ibw_sink_status {
    IBW_SINK_OK,
    IBW_SINK_FULL, /* Empty the buffer and carry on from `done`. */
    IBW_SINK_MIXED_LINKS,
    IBW_SINK_FRAME_TOO_LONG,
    IBW_SINK_TIME_TOO_LATE,
    IBW_SINK_TOO_MANY_INTERFACES,
    IBW_SINK_NO_COMMENTS
};

typedef struct {
    uint32_t link_type, origin;
} ibw_sink_interface;

typedef struct {
    int container;
    uint8_t *bytes;
    size_t len, capacity;
    size_t done; /* How many frames of the last call were dealt with. */
    bool begun;
    uint32_t interface_count;
    ibw_sink_interface interfaces[IBW_MAX_SINK_INTERFACES];
} ibw_sink;

/* Writes the file header, unless a first frame already has. A pcap begun as ERF takes native,
   Ethernet and IP frames alike. */
int ibw_sink_begin(ibw_sink *sink, uint32_t link_type);

int ibw_sink_frames(ibw_sink *sink, const ibw_frame *frames, size_t count);
int ibw_sink_packet(ibw_sink *sink, const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link,
                    uint32_t link_type, int64_t time_ns, uint32_t interface);
/* The same with a comment in UTF-8, which only pcapng can hold. */
int ibw_sink_commented(ibw_sink *sink, const uint8_t *comment, uint16_t comment_len, const uint8_t *bytes,
                       uint32_t cap_len, uint32_t wire_len, int link, uint32_t link_type, int64_t time_ns,
                       uint32_t interface);
/* `count` packets of `size` bytes, end to end. `times_ns` has a time for each. */
int ibw_sink_rows(ibw_sink *sink, const uint8_t *rows, size_t count, uint32_t size, int link, uint32_t interface,
                  const int64_t *times_ns);

/* Copies a stretch of a scanned file as it is, less the dropped frames. pcapng packets that are bare
   InfiniBand gain an ERF header; IBW_COPY_GROWTH bytes a frame are enough for that. */
#define IBW_COPY_GROWTH 32
int ibw_sink_copy(ibw_sink *sink, const uint8_t *stretch, size_t len, const ibw_frame *frames, size_t count,
                  bool big_endian);
/* cffi end */

#endif
