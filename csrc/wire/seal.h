/* Filling in what a packet's automatic fields should hold, and finding out which of them were right.

   Each header has one byte of pins. A pinned field keeps its value. The generated field table
   assigns the low six bits; the top two are here. */
#ifndef IBW_SEAL_H
#define IBW_SEAL_H

#include "wire/layout.h"

/* cffi begin */
#define IBW_PINS_INFERRED 0x30
#define IBW_PIN_TRAILING_CRC 0x40 /* The ICRC on a BTH, the VCRC on an LRH, the checksum on a GRE. */
#define IBW_HAS_FCS 0x80          /* The opposite of a pin: this Ethernet frame ends in a good FCS. */

#define IBW_SEALED -1
#define IBW_BAD_ARGUMENT -2

/* What a crafted stack of headers implies for the bytes after it. */
typedef struct {
    bool has_icrc, has_vcrc;
    int32_t pad_from; /* The packet is padded to whole words from here; -1 if it is not padded. */
} ibw_ending;

bool ibw_ending_of(const ibw_stack *stack, ibw_ending *ending);

/* Seals headers, payload, pad, CRCs and trailer, laid end to end in `bytes`. `pins` and `overhang`
   have an entry for each header; the latter, which may be NULL, is how much of the trailer that
   header encloses. `payload_len` counts the headers of a MAD.
   Returns IBW_SEALED, IBW_BAD_ARGUMENT, or a field too narrow for its value. */
int ibw_seal(const ibw_stack *stack, const uint8_t *pins, size_t pin_count, const uint32_t *overhang,
             uint32_t payload_len, uint32_t pad_len, uint8_t *bytes, size_t len);

/* For a packet that is not whole: refreshes the checksums of `edited` that were captured, taking
   its structure from `original`. Both are `cap_len` long. */
int ibw_seal_partial(const uint8_t *original, uint32_t cap_len, uint32_t wire_len, int link, const uint8_t *pins,
                     size_t pin_count, uint8_t *edited);

/* Walks a frame and pins what is wrong in it. `pins` has room for IBW_MAX_HEADERS. */
void ibw_audit(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_layout *layout,
               uint8_t *pins);
/* cffi end */

/* The layout that ibw_seal works on. False if the arguments do not describe `len` bytes. */
bool ibw_lay_out(const ibw_stack *stack, const uint32_t *overhang, uint32_t payload_len, uint32_t pad_len,
                 size_t len, ibw_layout *layout);

/* Lengths, pad count and next-header fields. Sealing returns as ibw_seal does. */
int ibw_seal_structure(const ibw_layout *layout, const uint8_t *pins, uint8_t *bytes);
void ibw_audit_structure(const ibw_layout *layout, const uint8_t *bytes, uint8_t *pins);

/* CRCs and checksums. Those marked in `keep_wrong`, which may be NULL, are not allowed to become
   right by chance. */
void ibw_seal_checksums(const ibw_layout *layout, const uint8_t *pins, const uint8_t *keep_wrong, uint8_t *bytes);
void ibw_audit_checksums(const ibw_layout *layout, const uint8_t *bytes, uint8_t *pins);

#endif
