/* What the stand-alone programs share. Every input and output lives in a heap block of exactly its
   size, so that the address sanitizer sees a step of one byte past either end. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdio.h>
#include <stdlib.h>

#include "wire/bytes.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

_Noreturn void fail(const char *file, int line, const char *condition);

/* Names the bytes that a failed check prints. */
void now_testing(const uint8_t *bytes, size_t len);

/* Seeded: every run draws the same numbers. */
void reseed(uint32_t seed);
uint64_t draw(void);
uint32_t below(uint32_t limit);
/* Often 0, 1, or next to a power of two. */
uint32_t awkward(void);

void *block(size_t size);
void *copy_of(const void *bytes, size_t size);
uint8_t *random_bytes(size_t size);
void mutate(uint8_t *bytes, size_t len);

/* Standard input is a list of samples: a tag and a length, 32 bits each, then the bytes. */
typedef struct {
    uint32_t tag, len;
    uint8_t *bytes;
} sample;
bool next_sample(sample *s);

#endif
