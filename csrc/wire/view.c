#include "wire/view.h"

int ibw_check_crc(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, int crc)
{
    if (crc < IBW_ICRC || crc > IBW_LPCRC)
        return IBW_NOT_CAPTURED;
    ibw_frame frame = ibw_loose_frame(bytes, cap_len, wire_len, link);
    ibw_view view;
    ibw_open_view(&view, &frame);
    return (int)ibw_verdict_of(&view, (enum ibw_crc_kind)crc);
}
