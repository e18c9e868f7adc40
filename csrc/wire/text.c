#include "wire/text.h"

#define LONGEST_DECIMAL 20

/* Fills the buffer backwards from `end`, and returns where the digits start. */
static inline char *decimal_digits(char *end, uint64_t value)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; value >= 100; value /= 100)
        memcpy(end -= 2, pairs + 2 * (value % 100), 2);
    memcpy(end -= 2, pairs + 2 * value, 2);
    return end + (value < 10);
}

void ibw_put_decimal(ibw_text *text, uint64_t value)
{
    char digits[LONGEST_DECIMAL], *end = digits + sizeof digits, *start = decimal_digits(end, value);
    ibw_put_chars(text, start, (size_t)(end - start));
}

void ibw_put_padded(ibw_text *text, uint64_t value, unsigned width, char fill)
{
    char digits[LONGEST_DECIMAL], *end = digits + sizeof digits, *start = decimal_digits(end, value);
    while (start > digits && end - start < (ptrdiff_t)width)
        *--start = fill;
    ibw_put_chars(text, start, (size_t)(end - start));
}

static void put_hex(ibw_text *text, ibw_u128 value, ptrdiff_t at_least)
{
    char digits[32], *end = digits + sizeof digits, *start = end;
    for (; value || end - start < at_least; value >>= 4)
        *--start = "0123456789abcdef"[(unsigned)value & 15];
    ibw_put_chars(text, start, (size_t)(end - start));
}

static void put_wide_decimal(ibw_text *text, ibw_u128 value)
{
    const uint64_t ten_to_19 = 10000000000000000000u;
    if (value >> 64) {
        put_wide_decimal(text, value / ten_to_19);
        ibw_put_padded(text, (uint64_t)(value % ten_to_19), 19, '0');
    } else {
        ibw_put_decimal(text, (uint64_t)value);
    }
}

static void put_mac(ibw_text *text, uint64_t address)
{
    for (int shift = 40; shift >= 0; shift -= 8) {
        put_hex(text, address >> shift & 0xFF, 2);
        if (shift)
            ibw_put_char(text, ':');
    }
}

static void put_ipv4(ibw_text *text, uint32_t address)
{
    for (int shift = 24; shift >= 0; shift -= 8) {
        ibw_put_decimal(text, address >> shift & 0xFF);
        if (shift)
            ibw_put_char(text, '.');
    }
}

/* RFC 5952: the first of the longest runs of two or more zero groups becomes "::". */
static void put_ipv6(ibw_text *text, ibw_u128 address)
{
    if (address >> 32 == 0xFFFF) {
        ibw_put(text, "::ffff:");
        put_ipv4(text, (uint32_t)address);
        return;
    }
    uint16_t groups[8];
    int gap = -1, gap_len = 1;
    for (int i = 0, run = 0; i < 8; i++) {
        groups[i] = (uint16_t)(address >> (112 - 16 * i));
        run = groups[i] ? 0 : run + 1;
        if (run > gap_len)
            gap = i + 1 - run, gap_len = run;
    }
    for (int i = 0; i < 8; i++) {
        if (i == gap) {
            ibw_put(text, i ? ":" : "::");
            i += gap_len - 1;
            continue;
        }
        put_hex(text, groups[i], 1);
        if (i < 7)
            ibw_put_char(text, ':');
    }
}

size_t ibw_format_ipv6(uint64_t high, uint64_t low, char *chars, size_t capacity)
{
    ibw_text text = {chars, 0, capacity, false};
    put_ipv6(&text, ibw_join128(high, low));
    return text.len;
}

void ibw_put_styled(ibw_text *text, ibw_u128 value, enum ibw_style style)
{
    switch (style) {
    case IBW_STYLE_MAC:
        put_mac(text, (uint64_t)value);
        break;
    case IBW_STYLE_IPV4:
        put_ipv4(text, (uint32_t)value);
        break;
    case IBW_STYLE_PADDED_IP:
        if (value >> 24 && !(value >> 32)) {
            put_ipv4(text, (uint32_t)value);
            break;
        }
        /* fall through */
    case IBW_STYLE_IPV6:
        put_ipv6(text, value);
        break;
    case IBW_STYLE_OPCODE:
        if (ibw_opcodes[(uint8_t)value].name) {
            ibw_put(text, ibw_opcodes[(uint8_t)value].name);
            break;
        }
        /* fall through */
    case IBW_STYLE_HEX:
        ibw_put(text, "0x");
        put_hex(text, value, 1);
        break;
    default:
        put_wide_decimal(text, value);
    }
}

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
