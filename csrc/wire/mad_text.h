/* The parts of a management datagram's summary that are not simply fields. */
#ifndef IBW_MAD_TEXT_H
#define IBW_MAD_TEXT_H

#include "wire/text.h"
#include "wire/view.h"

#define IBW_NAME_BYTES 64
#define IBW_LONGEST_SHOWN_NAME (4 * IBW_NAME_BYTES)

/* A node's name, up to its first zero, as printable ASCII: other bytes and the backslash become \xNN. */
void ibw_put_node_name(ibw_text *text, const uint8_t *name);

/* Such as "SMP Get PortInfo". `attribute` is a kind of header, or IBW_KIND_COUNT if it has none. */
void ibw_put_mad_heading(ibw_text *text, const ibw_view *view, unsigned attribute);

/* The directed route, if there is one. */
void ibw_put_route(ibw_text *text, const ibw_view *view);

/* The name or the table in a header, if it has one that fits a line. */
void ibw_put_mad_contents(ibw_text *text, const ibw_view *view, unsigned kind);

#endif
