/* Management datagrams at a node: making their packets, and walking directed routes. */
#include "fabric/relay.h"

#define UD_SEND_ONLY 0x64
#define DETH_BYTES 8
#define BEFORE_MAD (IBW_BTH_BYTES + DETH_BYTES)
#define LOCAL_MAD_PACKET (IBW_LRH_BYTES + BEFORE_MAD + IBW_MAD_SIZE + 6)
#define DIRECTED_CLASS 0x81
#define MOST_HOPS 63
#define INITIAL_PATH_AT 128
#define RETURN_PATH_AT 192

typedef struct {
    enum { DISCARD, KEEP, BY_PORT, BY_LID } how;
    unsigned to;
} step;

bool ibw_is_mad(ibw_parcel *parcel)
{
    const uint8_t *bth = ibw_bth_of(parcel);
    return bth && ibw_get(bth, IBW_BTH_OPCODE) == UD_SEND_ONLY && ibw_get(bth, IBW_BTH_DEST_QP) <= 1 &&
           ibw_packet_of(parcel) + parcel->len - bth == LOCAL_MAD_PACKET - IBW_LRH_BYTES;
}

static step move_pointer(uint8_t *mad, unsigned pointer, step next)
{
    ibw_field_write(mad, &ibw_fields[IBW_MAD_HOP_POINTER], pointer);
    return next;
}

static unsigned end_lid(const uint8_t *mad, enum ibw_field_id id)
{
    return ibw_get(mad + ibw_headers[IBW_MAD].size, id);
}

/* A route's directed part may have a part by LID before it, and one after. */
static step leave_directed_part(const uint8_t *mad, enum ibw_field_id id)
{
    return end_lid(mad, id) == IBW_PERMISSIVE_LID ? (step){KEEP, 0} : (step){BY_LID, end_lid(mad, id)};
}

/* `entry` is the port that the MAD came in by. */
static step next_step(uint8_t *mad, unsigned entry)
{
    unsigned pointer = ibw_get(mad, IBW_MAD_HOP_POINTER), count = ibw_get(mad, IBW_MAD_HOP_COUNT);
    if (count > MOST_HOPS || pointer > count + 1)
        return (step){DISCARD, 0};
    if (ibw_get(mad, IBW_MAD_RETURNING)) {
        if (pointer > 1)
            return move_pointer(mad, pointer - 1, (step){BY_PORT, mad[RETURN_PATH_AT + pointer - 1]});
        return pointer ? move_pointer(mad, 0, leave_directed_part(mad, IBW_SMP_DR_SLID)) : (step){KEEP, 0};
    }
    if (pointer > count)
        return (step){KEEP, 0};
    if (pointer)
        mad[RETURN_PATH_AT + pointer] = (uint8_t)entry;
    return move_pointer(mad, pointer + 1, pointer < count ? (step){BY_PORT, mad[INITIAL_PATH_AT + pointer + 1]}
                                                          : leave_directed_part(mad, IBW_SMP_DR_DLID));
}

static void seal(ibw_parcel *parcel)
{
    uint8_t *packet = ibw_packet_of(parcel);
    ibw_layout layout;
    ibw_walk(packet, parcel->len, parcel->len, IBW_LINK_INFINIBAND, &layout);
    if (layout.icrc_at)
        ibw_store32(packet + layout.icrc_at, ibw_icrc(&layout, packet, layout.icrc_at), IBW_BIG);
    ibw_renew_vcrc(parcel);
}

static void address(uint8_t *packet, unsigned slid, unsigned dlid)
{
    ibw_field_write(packet, &ibw_fields[IBW_LRH_SLID], slid);
    ibw_field_write(packet, &ibw_fields[IBW_LRH_DLID], dlid);
}

static ibw_port *switch_output(const ibw_node *node, step next)
{
    return ibw_port_at(node, next.how == BY_LID ? ibw_place_for_lid(node, next.to) : next.to);
}

/* A part by LID is empty if it leads from a switch to itself. */
static bool stays_here(const ibw_node *node, step next)
{
    return next.how == BY_LID && node->lid && next.to == node->lid;
}

void ibw_take_mad(ibw_port *input, ibw_parcel *parcel)
{
    uint8_t *packet = ibw_packet_of(parcel), *bth = ibw_bth_of(parcel), *mad = bth + BEFORE_MAD;
    bool is_smp = !ibw_get(bth, IBW_BTH_DEST_QP),
         is_directed = is_smp && ibw_get(mad, IBW_MAD_MGMT_CLASS) == DIRECTED_CLASS;
    /* An adapter has checked the ICRC already. */
    int reason = input->relays ? ibw_check_icrc(input, packet, parcel->len) : IBW_IS_SOUND;
    if (reason == IBW_IS_SOUND && is_smp != (ibw_get(packet, IBW_LRH_VL) == IBW_MANAGEMENT_LANE))
        reason = IBW_WRONG_LANE_FOR_QP;
    if (reason != IBW_IS_SOUND) {
        ibw_discard(input, parcel, (enum ibw_reason)reason, true);
        return;
    }
    step next = is_directed ? next_step(mad, input->place) : (step){KEEP, 0};
    ibw_port *output =
        next.how >= BY_PORT && input->node->settings.kind == IBW_SWITCH ? switch_output(input->node, next) : NULL;
    if (next.how == KEEP || stays_here(input->node, next)) {
        if (next.how == BY_LID) /* So that the answer finds its way back to the directed part. */
            address(packet, next.to, next.to);
        ibw_journal(input, IBW_DELIVERED, IBW_TO_NODE, parcel, parcel->len);
        input->engine->needs_caller = true;
        ibw_release(input->engine, parcel);
    } else if (output) {
        bool came_by_lid = ibw_get(packet, IBW_LRH_DLID) != IBW_PERMISSIVE_LID;
        if (next.how == BY_LID || came_by_lid)
            address(packet, next.how == BY_LID ? input->node->lid : IBW_PERMISSIVE_LID,
                    next.how == BY_LID ? next.to : IBW_PERMISSIVE_LID);
        seal(parcel);
        ibw_pass_on(input, output, parcel);
    } else {
        ibw_discard(input, parcel, IBW_BAD_DIRECTED_ROUTE, true);
    }
}

static step first_step(const ibw_node *node, uint8_t *mad, unsigned dlid, unsigned dest_qp)
{
    enum ibw_field_id near_end = ibw_get(mad, IBW_MAD_RETURNING) ? IBW_SMP_DR_DLID : IBW_SMP_DR_SLID;
    step by_lid = {BY_LID, dlid};
    if (dest_qp || ibw_get(mad, IBW_MAD_MGMT_CLASS) != DIRECTED_CLASS)
        return by_lid;
    return end_lid(mad, near_end) == IBW_PERMISSIVE_LID || stays_here(node, by_lid) ? next_step(mad, 0) : by_lid;
}

static void write_headers(uint8_t *packet, uint32_t dest_qp, unsigned level, uint16_t pkey)
{
    uint8_t *bth = packet + IBW_LRH_BYTES, *deth = bth + IBW_BTH_BYTES;
    memset(packet, 0, IBW_LRH_BYTES + BEFORE_MAD);
    ibw_field_write(packet, &ibw_fields[IBW_LRH_VL], dest_qp ? 0 : IBW_MANAGEMENT_LANE);
    ibw_field_write(packet, &ibw_fields[IBW_LRH_SL], level);
    ibw_field_write(packet, &ibw_fields[IBW_LRH_LNH], IBW_NEXT_IS_BTH);
    ibw_field_write(packet, &ibw_fields[IBW_LRH_PKT_LEN], LOCAL_MAD_PACKET / 4);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_OPCODE], UD_SEND_ONLY);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_PKEY], pkey);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_DEST_QP], dest_qp);
    ibw_field_write(deth, &ibw_fields[IBW_DETH_QKEY], dest_qp ? IBW_GENERAL_SERVICES_QKEY : 0);
    ibw_field_write(deth, &ibw_fields[IBW_DETH_SRC_QP], dest_qp ? 1 : 0);
}

static int send_mad(ibw_engine *engine, ibw_node *node, unsigned place, uint8_t *packet, unsigned slid, step next)
{
    bool is_switch = node->settings.kind == IBW_SWITCH;
    if (next.how == KEEP || (next.how == BY_LID && next.to == slid))
        return IBW_MAD_IS_LOCAL;
    ibw_port *output = is_switch ? switch_output(node, next) : ibw_port_at(node, place);
    if (next.how == DISCARD || !output || ibw_is_ethernet(output) ||
        (!is_switch && next.how == BY_PORT && next.to != place))
        return IBW_MAD_HAS_NO_WAY;
    address(packet, next.how == BY_LID ? slid : IBW_PERMISSIVE_LID, next.how == BY_LID ? next.to : IBW_PERMISSIVE_LID);
    ibw_parcel *parcel = ibw_new_parcel(engine, IBW_DATA_FRAME, 0, LOCAL_MAD_PACKET);
    memcpy(ibw_packet_of(parcel), packet, LOCAL_MAD_PACKET - 6);
    seal(parcel);
    /* A port that is not Active would hold it for ever, and a manager has its own timeouts. */
    if (ibw_get(packet, IBW_LRH_VL) != IBW_MANAGEMENT_LANE && output->state != IBW_ACTIVE)
        ibw_discard(output, parcel, output->state == IBW_DOWN ? IBW_LINK_IS_DOWN : IBW_PORT_NOT_ACTIVE, false);
    else if (is_switch && ibw_get(packet, IBW_LRH_VL) != IBW_MANAGEMENT_LANE)
        ibw_pass_on(NULL, output, parcel);
    else
        ibw_send_parcel(output, parcel, -1);
    return IBW_MAD_SENT;
}

int ibw_send_mad(ibw_engine *engine, uint32_t number, uint32_t place, const uint8_t *mad, size_t len, uint16_t slid,
                 uint16_t dlid, uint32_t dest_qp, uint8_t level, uint16_t pkey)
{
    IBW_GUARD(engine);
    ibw_node *node = ibw_node_numbered(engine, number);
    if (!node || len != IBW_MAD_SIZE)
        return IBW_REFUSED;
    uint8_t packet[LOCAL_MAD_PACKET];
    write_headers(packet, dest_qp, level, pkey);
    step next = first_step(node, memcpy(packet + IBW_LRH_BYTES + BEFORE_MAD, mad, len), dlid, dest_qp);
    return send_mad(engine, node, place, packet, slid, next);
}
