/* The words for IPoIB, NVMe-oF and SRP in a packet's summary. */
#include "wire/line.h"

typedef struct {
    const ibw_line *line;
    const uint8_t *header;
    uint32_t captured; /* Bytes of payload from the header on. */
} part;

static ibw_u128 value_of(const part *p, unsigned id)
{
    return ibw_field_read(p->header, &ibw_fields[id]);
}

static void put_styled(const part *p, const char *before, ibw_u128 value, unsigned style)
{
    ibw_put(p->line->text, before);
    ibw_put_styled(p->line->text, value, style);
}

static void put_value(const part *p, const char *before, unsigned id)
{
    put_styled(p, before, value_of(p, id), ibw_fields[id].style);
}

static void put_operation(const part *p, unsigned id)
{
    const char *words = ibw_meaning_of(p->header, id);
    if (!words) {
        ibw_put_field(p->line, NULL, p->header, id);
        return;
    }
    ibw_put_char(p->line->text, ' ');
    ibw_put_char(p->line->text, (char)(*words & ~0x20));
    ibw_put(p->line->text, words + 1);
}

static void put_ip_packet(const part *p)
{
    static const char *const protocols[256] = {[1] = " ICMP",
                                               [2] = " IGMP",
                                               [6] = " TCP",
                                               [17] = " UDP",
                                               [58] = " ICMPv6"};
    uint32_t type = ibw_get(p->header, IBW_IPOIB_TYPE), size = ibw_headers[IBW_IPOIB].size;
    bool is_v4 = type == 0x0800;
    const part ip = {p->line, p->header + size, p->captured - size};
    if ((!is_v4 && type != 0x86DD) || ip.captured < ibw_headers[is_v4 ? IBW_IPV4 : IBW_IPV6].size) {
        ibw_put_field(p->line, NULL, p->header, IBW_IPOIB_TYPE);
        return;
    }
    put_value(&ip, " ", is_v4 ? IBW_IPV4_SRC : IBW_IPV6_SRC);
    put_value(&ip, " > ", is_v4 ? IBW_IPV4_DST : IBW_IPV6_DST);
    enum ibw_field_id next = is_v4 ? IBW_IPV4_PROTOCOL : IBW_IPV6_NEXT_HEADER;
    if (protocols[ibw_get(ip.header, next)])
        ibw_put(p->line->text, protocols[ibw_get(ip.header, next)]);
    else
        ibw_put_field(p->line, NULL, ip.header, next);
}

static void put_arp(const part *p)
{
    uint32_t op = ibw_get(p->header, IBW_IPOIB_ARP_OP);
    if (op == 1)
        put_value(p, " ARP request for ", IBW_IPOIB_ARP_TARGET_IP);
    else if (op == 2)
        ibw_put(p->line->text, " ARP reply");
    else
        put_value(p, " ARP op=", IBW_IPOIB_ARP_OP);
    put_value(p, " from ", IBW_IPOIB_ARP_SENDER_IP);
    put_value(p, " qpn=", IBW_IPOIB_ARP_SENDER_QPN);
}

/* The three kinds of command have their SGL in the same place. */
static void put_sgl(const part *p)
{
    if (!value_of(p, IBW_NVME_SGL_LENGTH))
        return;
    if (value_of(p, IBW_NVME_SGL_TYPE) == 4) {
        put_value(p, " va=", IBW_NVME_SGL_ADDRESS);
        put_value(p, " rkey=", IBW_NVME_SGL_KEY);
    }
    put_value(p, value_of(p, IBW_NVME_SGL_TYPE) ? " length=" : " in_capsule=", IBW_NVME_SGL_LENGTH);
}

/* The READ and WRITE commands of SCSI, whose top three bits give their size. */
static void put_scsi_blocks(const part *p)
{
    const uint8_t *cdb = p->header + ibw_fields[IBW_SRP_CMD_OPERATION].word_at;
    unsigned group = *cdb >> 5;
    if ((*cdb & 0x1D) != 0x08 || (group > 1 && group != 4 && group != 5))
        return;
    uint64_t lba = group == 0 ? ibw_load32(cdb, IBW_BIG) & 0x1FFFFF : ibw_load_word(cdb + 2, group == 4 ? 8 : 4);
    uint32_t blocks = group == 0   ? (cdb[4] ? cdb[4] : 256u)
                      : group == 1 ? ibw_load16(cdb + 7, IBW_BIG)
                                   : ibw_load32(cdb + (group == 4 ? 10 : 6), IBW_BIG);
    put_styled(p, " lba=", lba, IBW_STYLE_DECIMAL);
    put_styled(p, " blocks=", blocks, IBW_STYLE_DECIMAL);
}

void ibw_put_cargo(const ibw_line *l)
{
    static const uint16_t operations[IBW_KIND_COUNT] = {
        [IBW_NVME] = IBW_NVME_OPCODE,
        [IBW_NVME_ADMIN] = IBW_NVME_ADMIN_OPCODE,
        [IBW_NVME_FABRICS] = IBW_NVME_FABRICS_FCTYPE,
        [IBW_SRP_CMD] = IBW_SRP_CMD_OPERATION,
        [IBW_SRP_TASK] = IBW_SRP_TASK_FUNCTION,
    };
    const uint8_t *bytes = l->view->bytes;
    const ibw_layout *layout = &l->view->layout;
    const ibw_stack *stack = &layout->stack;
    unsigned first = stack->count;
    while (first && stack->kind[first - 1] >= IBW_FIRST_CARGO)
        first--;
    uint32_t end = IBW_MIN(layout->payload_at + layout->payload_len, layout->cap_len);
    for (unsigned index = first; index < stack->count; index++) {
        unsigned kind = stack->kind[index], opening = stack->kind[first];
        const part p = {l, bytes + stack->at[index], end - stack->at[index]};
        bool is_last = index + 1 == stack->count;
        if (index == first) {
            ibw_put_char(l->text, ' ');
            ibw_put(l->text, ibw_headers[kind].title);
        }
        if (operations[kind])
            put_operation(&p, operations[kind]);
        ibw_put_shown_fields(l, kind, p.header);
        if (kind == IBW_IPOIB && is_last)
            put_ip_packet(&p);
        else if (kind == IBW_IPOIB_ARP)
            put_arp(&p);
        else if (kind == IBW_NVME_RW)
            put_styled(&p, " blocks=", value_of(&p, IBW_NVME_RW_NLB) + 1, IBW_STYLE_DECIMAL);
        else if (kind == IBW_SRP_CMD)
            put_scsi_blocks(&p);
        if (is_last && (opening == IBW_NVME || opening == IBW_NVME_ADMIN || opening == IBW_NVME_FABRICS))
            put_sgl(&(part){l, bytes + stack->at[first], 0});
    }
}
