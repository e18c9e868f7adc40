/* What the CRC routines know about a polynomial. Private to crc/.

   A CRC-16 is treated as a CRC-32 whose polynomial is the 16-bit one times x^16. In the reflected
   form that leaves the upper half of the register zero, so one set of routines serves both. */
#ifndef IBW_CRC_MODEL_H
#define IBW_CRC_MODEL_H

#include "crc/crc.h"

#define IBW_CRC32_POLYNOMIAL 0xEDB88320u
#define IBW_CRC16_POLYNOMIAL 0xD008u
#define IBW_CRC_LANES (IBW_CRC_STRIDE / 16)
#define IBW_CRC_REGISTER_REACH 16
#define INLINE static inline __attribute__((always_inline))

#if defined(__aarch64__) && !defined(__AARCH64EB__)
#define IBW_CRC_ON_ARM
#endif

typedef struct {
    /* Multipliers for the two halves of a 16-byte block. */
    _Alignas(64) uint64_t to_end[IBW_CRC_SHORT_BLOCKS][2]; /* By how many blocks follow. */
    uint64_t to_end_reversed[IBW_CRC_SHORT_BLOCKS][2];     /* The same, in the order of the blocks. */
    uint64_t to_next_stride[2];
    uint64_t barrett[2]; /* floor(x^95 / P) and P x^31. */
    /* Multipliers for a register. */
    uint64_t over_strides[IBW_CRC_MOST_STRIDES][2];     /* By how many strides follow, less one. */
    uint32_t over_bytes[16 * IBW_CRC_SHORT_BLOCKS + 1]; /* By how many bytes follow, from IBW_CRC_REGISTER_REACH. */
    uint32_t polynomial;
    uint32_t slices[16][256];
} ibw_crc_model;

/* Folding modulo the product of the two polynomials keeps the remainder modulo each. */
typedef struct {
    ibw_crc_model of32, of16;
    _Alignas(16) uint64_t to_next_stride[2];
} ibw_crc_models;

typedef ibw_crc_registers ibw_crc_joint_routine(ibw_crc_registers registers, const uint8_t *bytes, size_t strides,
                                                const ibw_crc_models *models);
typedef uint32_t ibw_crc_routine(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                 const ibw_crc_model *model);

void ibw_crc_models_init(ibw_crc_models *models);

ibw_crc_routine ibw_crc_portable;
/* Defined only for the processors that may have them. */
ibw_crc_routine ibw_crc_folding, ibw_crc_vpclmulqdq, ibw_crc_avx512;
ibw_crc_joint_routine ibw_crc_both_folding, ibw_crc_both_vpclmulqdq, ibw_crc_both_avx512;
bool ibw_cpu_can_fold(void);
bool ibw_cpu_has_vpclmulqdq(void);
bool ibw_cpu_has_avx512(void);

#endif
