#include "wire/mad_text.h"

#define NO_ROUTE 255
#define MOST_ROUTES_SHOWN 8

void ibw_put_node_name(ibw_text *text, const uint8_t *name)
{
    for (const uint8_t *at = name; at < name + IBW_NAME_BYTES && *at; at++) {
        const char escape[] = {'\\', 'x', "0123456789abcdef"[*at >> 4], "0123456789abcdef"[*at & 15]};
        if (*at < ' ' || *at > '~' || *at == '\\')
            ibw_put_chars(text, escape, sizeof escape);
        else
            ibw_put_char(text, (char)*at);
    }
}

void ibw_put_mad_heading(ibw_text *text, const ibw_view *view, unsigned attribute)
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

void ibw_put_route(ibw_text *text, const ibw_view *view)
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

void ibw_put_mad_contents(ibw_text *text, const ibw_view *view, unsigned kind)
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
