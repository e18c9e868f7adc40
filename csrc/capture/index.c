#include "capture/index.h"

size_t ibw_index(const ibw_frame *frames, size_t count, const ibw_filter *filter, const uint8_t *base,
                 ibw_entry *entries)
{
    size_t kept = 0;
    for (const ibw_frame *frame = frames; frame < frames + count; frame++) {
        ibw_view view;
        memset(&view.layout.stack, 0, sizeof view.layout.stack);
        ibw_open_view(&view, frame);
        if (!ibw_matches(filter, &view))
            continue;
        uint32_t start = (uint32_t)((uintptr_t)frame->bytes - (uintptr_t)base);
        entries[kept++] = (ibw_entry){frame->number, frame->time_ns, frame->interface, frame->link_type, frame->link,
                                      frame->wire_len - frame->cap_len, start, start + frame->cap_len,
                                      view.layout.stack};
    }
    return kept;
}
