/* A packet's summary while it is being written: what summary.c, mad_summary.c and cargo_summary.c share. */
#ifndef IBW_LINE_H
#define IBW_LINE_H

#include "wire/text.h"
#include "wire/view.h"

#define IBW_COLOUR_PLAIN "\033[0m"
#define IBW_COLOUR_FAINT "\033[2m"
#define IBW_COLOUR_OPERATION "\033[36m"
#define IBW_COLOUR_WARNING "\033[1;33m"
#define IBW_COLOUR_ALARM "\033[1;31m"

typedef struct {
    ibw_text *text;
    ibw_view *view;
    bool colour;
} ibw_line;

static inline void ibw_paint(const ibw_line *l, const char *escape)
{
    if (l->colour)
        ibw_put(l->text, escape);
}

static inline void ibw_put_painted(const ibw_line *l, const char *escape, const char *words)
{
    ibw_paint(l, escape);
    ibw_put(l->text, words);
    ibw_paint(l, IBW_COLOUR_PLAIN);
}

static inline void ibw_put_value(const ibw_line *l, const uint8_t *header, enum ibw_field_id id)
{
    ibw_put_styled(l->text, ibw_field_read(header, &ibw_fields[id]), ibw_fields[id].style);
}

/* A `label` of NULL is the field's name. */
static inline void ibw_put_field(const ibw_line *l, const char *label, const uint8_t *header, enum ibw_field_id id)
{
    ibw_put_char(l->text, ' ');
    ibw_put(l->text, label ? label : ibw_fields[id].name);
    ibw_put_char(l->text, '=');
    ibw_put_value(l, header, id);
}

static inline void ibw_put_field_if_set(const ibw_line *l, const char *label, unsigned kind, enum ibw_field_id id)
{
    const uint8_t *header = ibw_header_of(l->view, kind);
    if (header && ibw_get(header, id))
        ibw_put_field(l, label, header, id);
}

static inline void ibw_put_number(const ibw_line *l, const char *before, uint64_t number, const char *after)
{
    ibw_put(l->text, before);
    ibw_put_decimal(l->text, number);
    ibw_put(l->text, after);
}

/* The words for a field's value, or NULL. */
const char *ibw_meaning_of(const uint8_t *header, enum ibw_field_id id);
/* The fields that the header's definition picks for a summary. */
void ibw_put_shown_fields(const ibw_line *l, unsigned kind, const uint8_t *header);

/* The MAD's part, if the stack has one from the header at index `first`. */
void ibw_put_mad(const ibw_line *l, unsigned first);
/* The cargo's part, if the stack has one. */
void ibw_put_cargo(const ibw_line *l);

#endif
