#include "analysis/check.h"

static void put_into_words(ibw_violation *violation, unsigned rule, const ibw_evidence *evidence)
{
    const ibw_fault *fault = &evidence->faults[rule];
    ibw_text text = {violation->message, 0, sizeof violation->message - 1, false};
    if (evidence->wordings[rule])
        ibw_put_worded(&text, evidence->wordings[rule], fault);
    else
        ibw_put_fault(&text, fault);
    violation->message[text.len] = '\0';
    violation->rule = (uint8_t)rule;
    violation->header = ibw_headers[fault->kind].name;
    violation->offset = fault->at;
}

size_t ibw_check_frames(ibw_checker *checker, const ibw_frame *frames, size_t count, const ibw_filter *filter)
{
    size_t done = 0;
    if (checker->analysis)
        checker->analysis->wants_caller = false;
    for (checker->listed = 0; done < count && checker->listed + IBW_RULE_COUNT <= checker->capacity; done++) {
        ibw_view view;
        ibw_evidence evidence;
        ibw_open_view(&view, &frames[done]);
        if (!view.layout.is_rdma || !ibw_matches(filter, &view))
            continue;
        uint64_t broken = ibw_apply_rules(&view, checker->mtu, &evidence) & ~checker->ignored;
        checker->packets++;
        checker->faulty_packets += (broken & ~checker->notes) != 0;
        checker->packets_without_crc += !view.layout.fault_count && !ibw_has_every_crc(&view.layout);
        for (; broken; broken &= broken - 1) {
            unsigned rule = (unsigned)__builtin_ctzll(broken);
            if (checker->counts[rule]++ >= checker->limit)
                continue;
            ibw_violation *violation = &checker->violations[checker->listed++];
            violation->index = (uint32_t)done;
            put_into_words(violation, rule, &evidence);
        }
        if (checker->analysis) {
            ibw_analyze_view(checker->analysis, &view);
            if (checker->analysis->wants_caller)
                return done + 1;
        }
    }
    return done;
}
