/* Appending text to a caller's buffer. What does not fit is dropped, and `full` is set. */
#ifndef IBW_TEXT_H
#define IBW_TEXT_H

#include "wire/field.h"

/* cffi begin */
typedef struct {
    char *chars;
    size_t len, capacity;
    bool full;
} ibw_text;

/* Writes the usual short form of an IPv6 address or GID, and returns its length. */
size_t ibw_format_ipv6(uint64_t high, uint64_t low, char *chars, size_t capacity);
/* cffi end */

IBW_INLINE void ibw_put_chars(ibw_text *text, const char *chars, size_t len)
{
    if (IBW_UNLIKELY(text->len > text->capacity || len > text->capacity - text->len)) {
        text->full = true;
        return;
    }
    memcpy(text->chars + text->len, chars, len);
    text->len += len;
}

IBW_INLINE void ibw_put(ibw_text *text, const char *string)
{
    ibw_put_chars(text, string, strlen(string));
}

IBW_INLINE void ibw_put_char(ibw_text *text, char c)
{
    ibw_put_chars(text, &c, 1);
}

void ibw_put_decimal(ibw_text *text, uint64_t value);
/* Right-aligned in `width` columns of `fill`. */
void ibw_put_padded(ibw_text *text, uint64_t value, unsigned width, char fill);
/* The way people read it: opcodes by name, addresses in their notation, keys in hex. */
void ibw_put_styled(ibw_text *text, ibw_u128 value, enum ibw_style style);

#define IBW_NAME_BYTES 64
#define IBW_LONGEST_SHOWN_NAME (4 * IBW_NAME_BYTES)

/* A node's name, up to its first zero, as printable ASCII: other bytes and the backslash become \xNN. */
void ibw_put_node_name(ibw_text *text, const uint8_t *name);

#endif
