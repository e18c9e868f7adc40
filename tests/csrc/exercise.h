#ifndef EXERCISE_H
#define EXERCISE_H

#include "harness.h"
#include "wire/view.h"

/* Usually the number of some value, and sometimes of none. */
uint16_t some_id(void);

/* Puts a copy of the bytes through every part of the kernel that takes a frame. */
void exercise(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link);

#endif
