#ifndef EXERCISE_H
#define EXERCISE_H

#include "capture/scan.h"
#include "harness.h"

/* Usually the number of some value, and sometimes of none. */
uint16_t some_id(void);

/* Puts a copy of the bytes through every part of the kernel that takes a frame. */
void exercise(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link);

/* Scans the records, and gathers, copies, writes and edits their frames. Returns how many there were. */
uint64_t exercise_capture(ibw_scanner scanner, uint8_t *bytes, size_t len);

#endif
