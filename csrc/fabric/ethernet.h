/* Ethernet frames, as links and switches see them. A frame's FCS takes time on the wire, but is not stored. */
#ifndef IBW_ETHERNET_H
#define IBW_ETHERNET_H

#include "fabric/state.h"

#define IBW_ETHERNET_BYTES 14
#define IBW_IPV4_BYTES 20
#define IBW_ROCE_BTH_AT (IBW_ETHERNET_BYTES + IBW_IPV4_BYTES + 8)
#define IBW_PLAIN_IPV4 0x45 /* Version 4, without options. */
#define IBW_ECN_CAPABLE 2
#define IBW_ECN_MARKED 3

IBW_INLINE bool ibw_has_ipv4(const uint8_t *frame, size_t len)
{
    return len >= IBW_ETHERNET_BYTES + IBW_IPV4_BYTES && ibw_get(frame, IBW_ETH_TYPE) == IBW_ETHERTYPE_IPV4 &&
           frame[IBW_ETHERNET_BYTES] == IBW_PLAIN_IPV4;
}

IBW_INLINE bool ibw_is_roce(const uint8_t *frame, size_t len)
{
    const uint8_t *ip = frame + IBW_ETHERNET_BYTES;
    return len >= IBW_ROCE_BTH_AT + 12 + 4 && ibw_has_ipv4(frame, len) && ibw_get(ip, IBW_IPV4_PROTOCOL) == 17 &&
           ibw_get(ip + IBW_IPV4_BYTES, IBW_UDP_DPORT) == 4791;
}

IBW_INLINE unsigned ibw_priority_of(const uint8_t *frame, size_t len)
{
    return ibw_has_ipv4(frame, len) ? ibw_get(frame + IBW_ETHERNET_BYTES, IBW_IPV4_DSCP) >> 3 : 0;
}

/* 0, which no port has, if the frame is for no host of the fabric. */
IBW_INLINE unsigned ibw_host_number(const uint8_t *frame, size_t len, enum ibw_field_id id)
{
    uint32_t address = ibw_has_ipv4(frame, len) ? ibw_get(frame + IBW_ETHERNET_BYTES, id) : 0;
    return address >> 16 == IBW_HOST_NETWORK ? address & 0xFFFF : 0;
}

IBW_INLINE void ibw_store_mac(uint8_t *at, const ibw_port *port)
{
    ibw_store16(at, IBW_MAC_PREFIX, IBW_BIG);
    ibw_store32(at + 2, port->number, IBW_BIG);
}

/* ---- ethernet.c ---- */
bool ibw_has_good_ipv4_checksum(const uint8_t *ip);
/* A checksum that was wrong stays wrong by as much. */
void ibw_change_ipv4(uint8_t *ip, enum ibw_field_id id, unsigned value);
/* Takes a share of the parcel, which nothing else may hold. */
void ibw_forward_frame(ibw_port *input, ibw_parcel *parcel);

/* ---- pauses.c ---- */
/* Returns IBW_IS_SOUND, or why there is no room. `queue` is the one that a switch is about to put the frame in. */
int ibw_take_cells(ibw_port *port, unsigned lane, uint32_t blocks, const ibw_lane *queue);
ibw_parcel *ibw_make_pause(ibw_port *port);
/* Returns whether the frame is a PFC frame. */
bool ibw_accept_pause(ibw_port *port, ibw_parcel *parcel);
void ibw_wake_when_pause_lapses(ibw_port *port);
void ibw_end_pauses(ibw_port *port);
uint64_t ibw_paused_ps(const ibw_port *port, unsigned lane);

#endif
