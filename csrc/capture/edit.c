#include "capture/edit.h"

static bool applies(const ibw_edit *edit, const ibw_place *place, const uint8_t *bytes)
{
    return (!edit->only_if_old || ibw_place_read(place, bytes) == ibw_join128(edit->old_value[0], edit->old_value[1])) &&
           ibw_place_accepts(place, edit->id, ibw_join128(edit->new_value[0], edit->new_value[1]));
}

static void edit_packet(const ibw_layout *layout, uint8_t *bytes, ibw_edit *edit, const ibw_edit *end)
{
    uint8_t pins[IBW_MAX_HEADERS] = {0}, was_wrong[IBW_MAX_HEADERS];
    bool touched = false;
    while (edit < end) {
        unsigned id = edit->id;
        if (id < IBW_FIELD_COUNT && !layout->innermost[ibw_fields[id].kind]) {
            edit += IBW_MIN((size_t)edit->more + 1, (size_t)(end - edit));
            continue;
        }
        ibw_place place;
        bool open = ibw_locate(layout, id, &place);
        for (; edit < end && edit->id == id; edit++) {
            if (!open || !applies(edit, &place, bytes))
                continue;
            if (!touched) {
                ibw_audit_checksums(layout, bytes, pins);
                memcpy(was_wrong, pins, sizeof pins);
                touched = true;
            }
            ibw_field_write(bytes + place.at, place.field, ibw_join128(edit->new_value[0], edit->new_value[1]));
            pins[place.index] |= place.field->pin;
            was_wrong[place.index] &= (uint8_t)~place.field->pin;
            edit->uses++;
            open = false;
        }
    }
    if (touched)
        ibw_seal_checksums(layout, pins, was_wrong, bytes);
}

size_t ibw_edit_frames(ibw_frame *frames, size_t count, const ibw_filter *filter, ibw_edit *edits, size_t edit_count)
{
    size_t kept = 0;
    for (ibw_frame *frame = frames; frame < frames + count; frame++) {
        ibw_view view;
        ibw_open_view(&view, frame);
        frame->dropped = !ibw_matches(filter, &view);
        if (frame->dropped)
            continue;
        kept++;
        if (edit_count && view.layout.is_rdma)
            edit_packet(&view.layout, frame->bytes, edits, edits + edit_count);
    }
    return kept;
}
