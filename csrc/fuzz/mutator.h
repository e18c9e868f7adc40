/* Structure-aware mutation. A case is a pure function of the settings, an original and a random state. */
#ifndef IBW_MUTATOR_H
#define IBW_MUTATOR_H

#include "analysis/rules.h"

/* cffi begin */
#define IBW_LONGEST_ORIGINAL 8192
#define IBW_LONGEST_CASE 10240
#define IBW_MOST_CHANGES 4

/* Structural mutations come first, and are applied in this order. */
enum ibw_mutation {
    IBW_MUTATE_SPLICE,
    IBW_MUTATE_OPCODE,
    IBW_MUTATE_ADD_HEADER,
    IBW_MUTATE_REMOVE_HEADER,
    IBW_MUTATE_RESIZE,
    IBW_MUTATE_TRUNCATE,
    IBW_MUTATE_PAD,
    IBW_MUTATE_TRAILER,
    IBW_MUTATE_PAYLOAD,
    IBW_MUTATE_FIELD,
    IBW_MUTATE_CRC,
    IBW_MUTATE_CUT,
    IBW_MUTATION_COUNT
};

typedef struct {
    const uint8_t *bytes;
    uint32_t len;
    uint8_t cargo;
} ibw_sample;

typedef struct {
    const ibw_sample *samples; /* The user's seed packets. */
    uint32_t sample_count;
    int link;
    uint32_t mtu;       /* 0 allows any. */
    uint32_t mutations; /* A bit for each that may be used. */
    const uint16_t *kept; /* Fields that never change. */
    uint32_t kept_count;
    uint8_t templates[IBW_KIND_COUNT][256]; /* What a header holds when it is added. */
} ibw_mutator;

typedef struct {
    uint8_t mutation;
    uint16_t subject;              /* A field, a kind of header, or a variant of the mutation. */
    uint64_t before[2], after[2]; /* {high, low} */
} ibw_change;

typedef struct {
    uint32_t len, sample;
    ibw_judgement judgement;
    uint8_t change_count;
    ibw_change changes[IBW_MOST_CHANGES];
    uint8_t bytes[IBW_LONGEST_CASE];
} ibw_case;

/* Each returns false, and leaves no case, if the original is not a whole RDMA packet or nothing may change in it. */
bool ibw_make_case(const ibw_mutator *mutator, uint64_t seed, uint64_t number, ibw_case *result);
bool ibw_mutate(const ibw_mutator *mutator, const uint8_t *original, uint32_t len, uint64_t seed, ibw_case *result);
/* A sample with this opcode, and the headers and payload that it calls for. */
bool ibw_recast(const ibw_mutator *mutator, uint32_t sample, unsigned opcode, ibw_case *result);
/* cffi end */

#endif
