/* Any bytes as the records of a pcap, pcapng or ERF file, with any interfaces. */
#include "input.h"

#define MOST_INTERFACES 3

static ibw_interface take_interface(input *in)
{
    ibw_interface interface;
    interface.link_type = (uint32_t)take(in, 4);
    interface.snap_len = (uint32_t)take(in, 4);
    interface.multiplier = take(in, 8);
    interface.divisor = take(in, 8);
    interface.shift = (uint8_t)take(in, 1);
    interface.offset_ns = (int64_t)take(in, 8);
    return interface;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    ibw_scanner scanner = {.container = (int)take(&in, 1) % (IBW_BARE_ERF + 1)};
    scanner.big_endian = take(&in, 1) & 1;
    scanner.interface_count = take(&in, 1) % (MOST_INTERFACES + 1);
    ibw_interface *interfaces = block(scanner.interface_count * sizeof *interfaces);
    for (size_t i = 0; i < scanner.interface_count; i++)
        interfaces[i] = take_interface(&in);
    scanner.interfaces = interfaces;
    uint8_t *records = copy_of(in.bytes, in.len);
    exercise_capture(scanner, records, in.len);
    free(records), free(interfaces);
    return 0;
}
