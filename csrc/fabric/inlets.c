/* Inlets place the middle packets of a message in memory, for as long as each is exactly the one expected.
   Any other packet is delivered as usual. */
#include "fabric/state.h"

#define CRC_BYTES 6

static ibw_inlet *inlet_numbered(ibw_engine *engine, uint32_t number)
{
    return !engine->has_failed && number < engine->inlet_count ? engine->inlets[number] : NULL;
}

int ibw_add_inlet(ibw_engine *engine, uint32_t port_number)
{
    IBW_GUARD(engine);
    ibw_port *port = ibw_port_numbered(engine, port_number);
    if (!port || engine->inlet_count >= INT32_MAX)
        return IBW_REFUSED;
    if (!port->open_inlets)
        port->open_inlets = ibw_allocate(engine, IBW_INLET_BUCKETS * sizeof *port->open_inlets);
    engine->inlets = ibw_grow(engine, engine->inlets, engine->inlet_count, sizeof *engine->inlets);
    ibw_inlet *inlet = engine->inlets[engine->inlet_count] = ibw_allocate(engine, sizeof *inlet);
    inlet->port = port;
    return (int)engine->inlet_count++;
}

static ibw_inlet **bucket_of(const ibw_port *port, const uint8_t *bth)
{
    return &port->open_inlets[ibw_get(bth, IBW_BTH_DEST_QP) % IBW_INLET_BUCKETS];
}

static uint8_t *bth_of(ibw_inlet *inlet)
{
    return inlet->head + inlet->head_len - ibw_headers[IBW_BTH].size;
}

int ibw_open_inlet(ibw_engine *engine, uint32_t number, const uint8_t *model, size_t model_len, uint8_t opcode, uint32_t psn,
                   uint32_t size, uint8_t *memory, size_t room)
{
    ibw_inlet *inlet = inlet_numbered(engine, number);
    ibw_layout layout;
    if (!inlet || inlet->head_len || model_len > IBW_LONGEST_SEND || !size || size % 4 || size > IBW_LARGEST_MTU)
        return IBW_REFUSED;
    ibw_walk(model, (uint32_t)model_len, (uint32_t)model_len, IBW_LINK_INFINIBAND, &layout);
    if (!layout.icrc_at)
        return IBW_REFUSED;
    uint32_t head_len = layout.bth_at + (uint32_t)ibw_headers[IBW_BTH].size, lrh_size = ibw_headers[IBW_LRH].size;
    memcpy(inlet->head, model, head_len);
    inlet->head_len = (uint8_t)head_len;
    uint8_t *bth = bth_of(inlet);
    ibw_field_write(inlet->head, &ibw_fields[IBW_LRH_PKT_LEN], (head_len + size + 4) / 4);
    if (layout.innermost[IBW_GRH])
        ibw_field_write(inlet->head + lrh_size, &ibw_fields[IBW_GRH_PAY_LEN], head_len - layout.bth_at + size + 4);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_OPCODE], opcode);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_PSN], psn);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_ACK_REQ], 0);
    inlet->memory = memory;
    inlet->room = room;
    inlet->size = size;
    inlet->status = (ibw_inlet_status){0};
    ibw_inlet **bucket = bucket_of(inlet->port, bth);
    inlet->next = *bucket;
    *bucket = inlet;
    return 0;
}

ibw_inlet_status ibw_close_inlet(ibw_engine *engine, uint32_t number)
{
    ibw_inlet *inlet = inlet_numbered(engine, number);
    if (!inlet || !inlet->head_len)
        return (ibw_inlet_status){0};
    ibw_inlet **link = bucket_of(inlet->port, bth_of(inlet));
    while (*link != inlet)
        link = &(*link)->next;
    *link = inlet->next;
    inlet->head_len = 0;
    return inlet->status;
}

static uint32_t bth_offset(const uint8_t *packet)
{
    return ibw_headers[IBW_LRH].size + (ibw_get(packet, IBW_LRH_LNH) == 3 ? (uint32_t)ibw_headers[IBW_GRH].size : 0);
}

bool ibw_place_packet(ibw_port *port, const uint8_t *packet, uint32_t len)
{
    uint32_t bth_at = bth_offset(packet);
    uint32_t head_len = bth_at + ibw_headers[IBW_BTH].size;
    if (len < head_len)
        return false;
    for (ibw_inlet *inlet = *bucket_of(port, packet + bth_at); inlet; inlet = inlet->next) {
        if (inlet->head_len != head_len || len != head_len + inlet->size + CRC_BYTES || inlet->room < inlet->size ||
            memcmp(packet, inlet->head, head_len))
            continue;
        memcpy(inlet->memory, packet + head_len, inlet->size);
        inlet->memory += inlet->size;
        inlet->room -= inlet->size;
        ibw_prefetch(inlet->memory, IBW_MIN(inlet->room, inlet->size));
        inlet->status.placed++;
        inlet->status.last_placed_ps = ibw_now(port);
        ibw_field_write(bth_of(inlet), &ibw_fields[IBW_BTH_PSN], ibw_get(bth_of(inlet), IBW_BTH_PSN) + 1);
        return true;
    }
    return false;
}

bool ibw_place_glance(ibw_engine *engine, ibw_glance *glance)
{
    ibw_port *port = ibw_port_numbered(engine, glance->port);
    if (!port || !port->open_inlets || glance->len > sizeof glance->packet)
        return false;
    uint8_t *bth = glance->packet + bth_offset(glance->packet);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_ACK_REQ], 0);
    bool is_placed = ibw_place_packet(port, glance->packet, glance->len);
    ibw_field_write(bth, &ibw_fields[IBW_BTH_ACK_REQ], glance->ack_req);
    return is_placed;
}
