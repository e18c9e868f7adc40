/* Finds the frames in a stretch of a capture file. File headers, and the pcapng blocks that change
   how later ones are read, are the caller's business. */
#ifndef IBW_SCAN_H
#define IBW_SCAN_H

#include "wire/view.h"

/* cffi begin */
#define IBW_MAX_FRAME_BYTES 262144
#define IBW_MAX_BLOCK_BYTES 16777216

enum ibw_container { IBW_PCAP, IBW_PCAPNG, IBW_BARE_ERF };

enum ibw_link_type {
    IBW_TYPE_ETHERNET = 1,
    IBW_TYPE_BSD_RAW_IP = 12,
    IBW_TYPE_OPENBSD_RAW_IP = 14,
    IBW_TYPE_RAW_IP = 101,
    IBW_TYPE_SLL = 113,
    IBW_TYPE_USER0 = 147,
    IBW_TYPE_ERF = 197,
    IBW_TYPE_IPV4 = 228,
    IBW_TYPE_IPV6 = 229,
    IBW_TYPE_INFINIBAND = 247,
    IBW_TYPE_SLL2 = 276
};

/* Nanoseconds are (ticks * multiplier >> shift) / divisor + offset_ns. A divisor of 0 means that
   the interface has no times. */
typedef struct {
    uint32_t link_type, snap_len;
    uint64_t multiplier, divisor;
    uint8_t shift;
    int64_t offset_ns;
} ibw_interface;

enum ibw_scan_status {
    IBW_SCAN_NEED_BYTES,    /* `detail` is the size of the next record, as far as that is known. */
    IBW_SCAN_FRAMES_FULL,
    IBW_SCAN_CONTROL_BLOCK, /* A whole section or interface block of `detail` bytes is next. */
    /* In the errors, `detail` is the offending number. */
    IBW_SCAN_FRAME_TOO_LONG,
    IBW_SCAN_BLOCK_TOO_LONG,
    IBW_SCAN_BAD_LENGTH,
    IBW_SCAN_LENGTHS_DIFFER,
    IBW_SCAN_FRAME_OVERRUNS_BLOCK,
    IBW_SCAN_UNKNOWN_INTERFACE,
    IBW_SCAN_BAD_BYTE_ORDER
};

typedef struct {
    int container;
    bool big_endian;
    const ibw_interface *interfaces;
    size_t interface_count;
    uint64_t frames_seen;
    /* Results of the last call. */
    size_t consumed, count;
    uint64_t detail;
} ibw_scanner;

int ibw_scan(ibw_scanner *scanner, uint8_t *bytes, size_t len, ibw_frame *frames, size_t capacity);
int ibw_link_of_type(uint32_t link_type);
/* cffi end */

#endif
