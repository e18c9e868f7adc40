/* Damaged records of each sample, scanned and copied. A sample's tag is its container, plus its link
   type times 256. Prints the number of frames in each undamaged sample. */
#include "exercise.h"

#define ROUNDS 1500

int main(void)
{
    for (sample capture; next_sample(&capture); free(capture.bytes)) {
        const ibw_interface usual = {.link_type = capture.tag >> 8, .multiplier = 1, .divisor = 1};
        ibw_interface *interface = copy_of(&usual, sizeof usual);
        ibw_scanner scanner = {.container = capture.tag & 0xFF, .interfaces = interface, .interface_count = 1};
        uint8_t *whole = copy_of(capture.bytes, capture.len);
        printf("%lu\n", (unsigned long)exercise_capture(scanner, whole, capture.len));
        free(whole);
        for (unsigned round = 0; round < ROUNDS; round++) {
            uint32_t len = below(4) ? capture.len : below(capture.len);
            uint8_t *bytes = copy_of(capture.bytes, len);
            mutate(bytes, len);
            *interface = below(4) ? usual
                                  : (ibw_interface){.link_type = below(2) ? usual.link_type : below(300),
                                                    .snap_len = awkward(), .multiplier = draw(), .divisor = awkward(),
                                                    .shift = (uint8_t)draw(), .offset_ns = (int64_t)draw()};
            scanner.big_endian = !below(32);
            scanner.interface_count = below(32) != 0;
            exercise_capture(scanner, bytes, len);
            free(bytes);
        }
        free(interface);
    }
}
