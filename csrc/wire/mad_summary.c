/* The words for a management datagram in a packet's summary. */
#include "wire/line.h"

#define NO_ROUTE 255
#define MOST_ROUTES_SHOWN 8

/* Such as "SMP Get PortInfo". `attribute` is a kind of header, or IBW_KIND_COUNT if it has none. */
static void put_heading(ibw_text *text, const ibw_view *view, unsigned attribute)
{
    static const char *const methods[256] = {
        [0x01] = "Get",          [0x02] = "Set",           [0x03] = "Send",         [0x05] = "Trap",
        [0x06] = "Report",       [0x07] = "TrapRepress",   [0x12] = "GetTable",     [0x13] = "GetTraceTable",
        [0x14] = "GetMulti",     [0x15] = "Delete",        [0x81] = "GetResp",      [0x86] = "ReportResp",
        [0x92] = "GetTableResp", [0x94] = "GetMultiResp",  [0x95] = "DeleteResp",
    };
    const uint8_t *mad = ibw_header_of(view, IBW_MAD), *innermost = view->layout.innermost;
    unsigned method = ibw_get(mad, IBW_MAD_METHOD);
    ibw_put(text, innermost[IBW_SA] ? "SA " : innermost[IBW_PERFORMANCE] ? "Perf " : "SMP ");
    ibw_put(text, methods[method] ? methods[method] : "method=");
    if (!methods[method])
        ibw_put_styled(text, method, IBW_STYLE_HEX);
    if (attribute < IBW_KIND_COUNT && attribute != IBW_SMP_DATA) {
        ibw_put_char(text, ' ');
        ibw_put(text, ibw_headers[attribute].title);
    } else {
        ibw_put(text, " attr_id=");
        ibw_put_styled(text, ibw_get(mad, IBW_MAD_ATTR_ID), IBW_STYLE_HEX);
    }
}

static void put_entries(ibw_text *text, const char *label, const uint8_t *header, unsigned first, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        ibw_put(text, i ? "," : label);
        ibw_put_decimal(text, ibw_get(header, first + i));
    }
}

/* The directed route, if there is one. */
static void put_route(ibw_text *text, const ibw_view *view)
{
    const uint8_t *paths = ibw_header_of(view, IBW_SMP_PATHS);
    if (!paths)
        return;
    unsigned hops = ibw_get(ibw_header_of(view, IBW_MAD), IBW_MAD_HOP_COUNT);
    unsigned most = IBW_SMP_PATHS_INITIAL63 - IBW_SMP_PATHS_INITIAL0;
    put_entries(text, " path=", paths, IBW_SMP_PATHS_INITIAL0, IBW_MIN(hops, most) + 1);
    if (hops > most) {
        ibw_put(text, " hop_count=");
        ibw_put_decimal(text, hops);
    }
}

/* As LID:port. */
static void put_routes(ibw_text *text, const uint8_t *ports, uint64_t block)
{
    unsigned count = 0, size = ibw_headers[IBW_LFT].size;
    for (unsigned i = 0; i < size; i++) {
        if (ports[i] == NO_ROUTE || count++ >= MOST_ROUTES_SHOWN)
            continue;
        ibw_put(text, count > 1 ? "," : " routes=");
        ibw_put_decimal(text, block * size + i);
        ibw_put_char(text, ':');
        ibw_put_decimal(text, ports[i]);
    }
    ibw_put(text, !count ? " routes=none" : count > MOST_ROUTES_SHOWN ? ",..." : "");
}

static void put_quoted_name(ibw_text *text, const uint8_t *name)
{
    char chars[IBW_LONGEST_SHOWN_NAME];
    ibw_text shown = {chars, 0, sizeof chars, false};
    ibw_put_node_name(&shown, name);
    if (!shown.len)
        return;
    ibw_put(text, " \"");
    for (size_t i = 0; i < shown.len; i++) {
        if (chars[i] == '"')
            ibw_put(text, "\\x22");
        else
            ibw_put_char(text, chars[i]);
    }
    ibw_put_char(text, '"');
}

/* The name or the table in a header, if it has one that fits a line. */
static void put_contents(ibw_text *text, const ibw_view *view, unsigned kind)
{
    const uint8_t *header = ibw_header_of(view, kind);
    if (kind == IBW_NODE_DESCRIPTION)
        put_quoted_name(text, header);
    else if (kind == IBW_NODE_RECORD)
        put_quoted_name(text, header + ibw_fields[IBW_NODE_RECORD_CHAR0].word_at);
    else if (kind == IBW_SL_TO_VL)
        put_entries(text, " vls=", header, IBW_SL_TO_VL_VL0, ibw_headers[kind].field_count);
    else if (kind == IBW_LFT)
        put_routes(text, header, ibw_get(ibw_header_of(view, IBW_MAD), IBW_MAD_ATTR_MOD));
}

static void put_brief(const ibw_line *l, unsigned kind, const uint8_t *header)
{
    ibw_put_char(l->text, ' ');
    ibw_put_painted(l, kind == IBW_CM_REJ ? IBW_COLOUR_WARNING : IBW_COLOUR_OPERATION, ibw_headers[kind].title);
    ibw_put_shown_fields(l, kind, header);
}

/* An SMP, or a MAD of the SA or performance class. `own` is the place of the last header before the attribute. */
static void put_management(const ibw_line *l, unsigned own)
{
    const ibw_stack *stack = &l->view->layout.stack;
    const uint8_t *mad = ibw_header_of(l->view, IBW_MAD), *rmpp = ibw_header_of(l->view, IBW_RMPP);
    ibw_put_char(l->text, ' ');
    ibw_paint(l, ibw_get(mad, IBW_MAD_STATUS) ? IBW_COLOUR_WARNING : IBW_COLOUR_OPERATION);
    put_heading(l->text, l->view, own < stack->count ? stack->kind[own] : IBW_KIND_COUNT);
    ibw_paint(l, IBW_COLOUR_PLAIN);
    if (ibw_get(mad, IBW_MAD_ATTR_MOD))
        ibw_put_number(l, " mod=", ibw_get(mad, IBW_MAD_ATTR_MOD), "");
    put_route(l->text, l->view);
    ibw_put_field_if_set(l, NULL, IBW_MAD, IBW_MAD_STATUS);
    /* The attribute of an SMP's Get is only room for the answer. */
    bool is_blank = ibw_get(mad, IBW_MAD_METHOD) == 1 && !rmpp && !l->view->layout.innermost[IBW_PERFORMANCE];
    for (unsigned index = own - 1; index < stack->count && !is_blank; index++) {
        ibw_put_shown_fields(l, stack->kind[index], l->view->bytes + stack->at[index]);
        put_contents(l->text, l->view, stack->kind[index]);
    }
    ibw_put_field(l, NULL, mad, IBW_MAD_TID);
    if (rmpp && ibw_get(rmpp, IBW_RMPP_TYPE))
        put_brief(l, IBW_RMPP, rmpp);
}

/* A CM message says all that its MAD header would, and the addresses of rdma_cm are mostly the packet's. */
void ibw_put_mad(const ibw_line *l, unsigned first)
{
    const ibw_stack *stack = &l->view->layout.stack;
    const uint8_t *places = l->view->layout.innermost;
    unsigned own = places[IBW_SMP] | places[IBW_SMP_DR] | places[IBW_SA] | places[IBW_PERFORMANCE];
    if (own) {
        put_management(l, own);
        return;
    }
    bool is_cm =
        first + 1 < stack->count && stack->kind[first + 1] >= IBW_CM_REQ && stack->kind[first + 1] <= IBW_CM_SIDR_REP;
    for (unsigned index = first + is_cm; index < stack->count; index++)
        if (stack->kind[index] != IBW_RDMA_CM && stack->kind[index] < IBW_FIRST_CARGO)
            put_brief(l, stack->kind[index], l->view->bytes + stack->at[index]);
}
