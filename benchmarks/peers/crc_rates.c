/* The kernel's ICRC of a RoCEv2 frame beside ISA-L's plain CRC-32 of the same bytes, taking turns.
   Reads the frame from standard input; prints the best calls a second of each, and our CRC path. */
#include <isa-l/crc.h>
#include <stdio.h>
#include <time.h>

#include "wire/sums.h"
#include "wire/walk.h"

#define CALLS 2000
#define TURNS 300

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void)
{
    static uint8_t frame[9000];
    uint32_t len = (uint32_t)fread(frame, 1, sizeof frame, stdin);
    ibw_layout layout;
    ibw_walk(frame, len, len, IBW_LINK_ETHERNET, &layout);
    if (!layout.icrc_at || ibw_icrc(&layout, frame, layout.icrc_at) != ibw_load32(frame + layout.icrc_at, IBW_BIG) ||
        ibw_crc32(frame, len) != crc32_gzip_refl(0, frame, len))
        return 1;

    volatile uint32_t result;
    double ours = 0, theirs = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        double start = now();
        for (int i = 0; i < CALLS; i++)
            result = ibw_icrc(&layout, frame, layout.icrc_at);
        double middle = now();
        for (int i = 0; i < CALLS; i++)
            result = crc32_gzip_refl(0, frame + layout.icrc_from, layout.icrc_at - layout.icrc_from);
        double our_rate = CALLS / (middle - start), their_rate = CALLS / (now() - middle);
        ours = our_rate > ours ? our_rate : ours;
        theirs = their_rate > theirs ? their_rate : theirs;
    }
    (void)result;
    printf("%.0f %.0f %d\n", ours, theirs, ibw_crc_current_path());
    return 0;
}
