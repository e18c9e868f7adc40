/* Each sample frame cut at every length, then damaged at random. Prints how many samples there were. */
#include "exercise.h"

#define ROUNDS 1000

int main(void)
{
    unsigned count = 0;
    for (sample frame; next_sample(&frame); free(frame.bytes), count++) {
        int link = (int)frame.tag;
        for (uint32_t len = 0; len <= frame.len; len++) {
            exercise(frame.bytes, len, frame.len, link);
            exercise(frame.bytes, len, len, link);
        }
        for (unsigned round = 0; round < ROUNDS; round++) {
            uint8_t *bytes = copy_of(frame.bytes, frame.len);
            mutate(bytes, frame.len);
            uint32_t cap_len = below(4) ? frame.len : below(frame.len + 1);
            uint32_t wire_len = below(4) ? cap_len : below(2) ? frame.len : awkward();
            exercise(bytes, cap_len, wire_len, below(32) ? link : (int)below(9));
            free(bytes);
        }
    }
    printf("%u\n", count);
}
