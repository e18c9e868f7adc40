#include "columns/rows.h"

#include "capture/formats.h"
#include "wire/summary.h"

static void put_summary_line(ibw_text *text, ibw_view *view, const ibw_printer *printer)
{
    int64_t time_ns = view->frame->time_ns;
    ibw_put_padded(text, view->frame->number, 5, ' ');
    if (time_ns != IBW_NO_TIME) {
        bool earlier = time_ns < printer->first_time_ns;
        uint64_t since = (uint64_t)time_ns - (uint64_t)printer->first_time_ns;
        since = earlier ? -since : since;
        ibw_put(text, earlier ? " -" : "  ");
        ibw_put_decimal(text, since / IBW_NS_PER_S);
        ibw_put_char(text, '.');
        ibw_put_padded(text, since % IBW_NS_PER_S, 9, '0');
    }
    ibw_put(text, "  ");
    ibw_put_summary(text, view, printer->dialect == IBW_SUMMARY_IN_COLOUR);
}

static inline void put_cell(ibw_text *text, ibw_u128 value, unsigned style, int dialect)
{
    if (style & IBW_STYLE_ANY_IP)
        style = value >> 32 == 0xFFFF ? IBW_STYLE_IPV4 : IBW_STYLE_IPV6;
    bool is_address =
        style == IBW_STYLE_MAC || style == IBW_STYLE_IPV4 || style == IBW_STYLE_IPV6 || style == IBW_STYLE_PADDED_IP;
    if (dialect == IBW_JSON && style == IBW_STYLE_FLAG) {
        ibw_put(text, value ? "true" : "false");
    } else if (dialect == IBW_JSON && is_address) {
        ibw_put_char(text, '"');
        ibw_put_styled(text, value, style);
        ibw_put_char(text, '"');
    } else {
        ibw_put_styled(text, value, is_address || dialect == IBW_TABLE ? style : IBW_STYLE_DECIMAL);
    }
}

/* In CSV, an apostrophe keeps a spreadsheet from taking the name for a formula. */
static void put_name(ibw_text *text, ibw_view *view, unsigned id, int dialect)
{
    char chars[IBW_LONGEST_SHOWN_NAME];
    ibw_text name = {chars, 0, sizeof chars, false};
    if (id == IBW_NODE_DESCRIPTION_CHAR0 || id == IBW_NODE_RECORD_CHAR0)
        ibw_put_node_name(&name, ibw_header_of(view, ibw_fields[id].kind) + ibw_fields[id].word_at);
    const char *quote = dialect == IBW_TABLE ? "" : "\"";
    ibw_put(text, quote);
    if (dialect == IBW_CSV && name.len && strchr("=+-@ ", chars[0]))
        ibw_put_char(text, '\'');
    for (size_t i = 0; i < name.len; i++) {
        if (dialect == IBW_JSON && (chars[i] == '"' || chars[i] == '\\'))
            ibw_put_char(text, '\\');
        else if (dialect == IBW_CSV && chars[i] == '"')
            ibw_put_char(text, '"');
        ibw_put_char(text, chars[i]);
    }
    ibw_put(text, quote);
}

static inline void put_cells(ibw_text *text, ibw_view *view, const ibw_printer *printer)
{
    for (size_t i = 0; i < printer->cell_count; i++) {
        const ibw_cell *cell = &printer->cells[i];
        ibw_u128 value;
        if (cell->prefix_len == 1)
            ibw_put_char(text, cell->prefix[0]);
        else
            ibw_put_chars(text, cell->prefix, IBW_MIN(cell->prefix_len, sizeof cell->prefix));
        bool present = ibw_value(view, cell->id, &value);
        if (IBW_UNLIKELY(present && cell->style == IBW_STYLE_TEXT))
            put_name(text, view, cell->id, printer->dialect);
        else if (present)
            put_cell(text, value, cell->style, printer->dialect);
        else if (printer->dialect == IBW_JSON)
            ibw_put(text, "null");
        else if (printer->dialect == IBW_TABLE)
            ibw_put_char(text, '-');
        else if (printer->cell_count == 1)
            ibw_put(text, "\"\""); /* CSV readers skip a blank line. */
    }
    if (printer->dialect == IBW_JSON)
        ibw_put_char(text, '}');
}

size_t ibw_print(const ibw_frame *frames, size_t count, const ibw_filter *filter, ibw_printer *printer, ibw_text *text)
{
    text->full = false;
    for (size_t done = 0; done < count; done++) {
        ibw_view view;
        if (printer->first_time_ns == IBW_NO_TIME)
            printer->first_time_ns = frames[done].time_ns;
        ibw_open_view(&view, &frames[done]);
        if (!ibw_matches(filter, &view))
            continue;
        size_t line_start = text->len;
        if (printer->dialect == IBW_SUMMARY || printer->dialect == IBW_SUMMARY_IN_COLOUR)
            put_summary_line(text, &view, printer);
        else
            put_cells(text, &view, printer);
        ibw_put_char(text, '\n');
        if (text->full) {
            text->len = line_start;
            return done;
        }
        printer->lines++;
    }
    return count;
}
