/* A flow's requests: which are new, which fill a hole, and which are repeats. */
#include <stdlib.h>

#include "connections/flow.h"

#define LONGEST_TIMEOUT_NS (30000 * (int64_t)IBW_MS) /* Linux and adapters are set to seconds at most. */
#define DEEPEST_RETRY 8192                           /* Packets that are behind the latest ACK, too. */

static bool is_answered_with_data(const ibw_sighting *request)
{
    return request->operation == IBW_DO_READ || request->operation == IBW_DO_ATOMIC;
}

/* At least: while the MTU is unknown, it may be more. */
static uint32_t psns_of(const ibw_flow *flow, const ibw_sighting *request)
{
    return request->operation == IBW_DO_READ ? ibw_psns_for(request->dma_len, flow->report.mtu ? flow->report.mtu : IBW_LARGEST_MTU) : 1;
}

/* A READ cut by the snap length could be of any size. */
static bool is_span_in_doubt(const ibw_flow *flow, const ibw_sighting *request)
{
    return request->operation == IBW_DO_READ && (!request->has_reth || (!flow->report.mtu && request->dma_len > IBW_SMALLEST_MTU));
}

static void move_high(ibw_requests *requests, uint32_t psn)
{
    if (requests->cursor == requests->high)
        requests->cursor = psn;
    requests->high = psn;
}

void ibw_settle_read(ibw_flow *flow)
{
    ibw_requests *requests = &flow->requests;
    if (requests->open_read_len && requests->open_read_len != UINT32_MAX && flow->report.mtu) {
        uint32_t end = ibw_psn_after(requests->open_read_psn, ibw_psns_for(requests->open_read_len, flow->report.mtu));
        if (ibw_psn_gap(end, requests->high) > 0)
            move_high(requests, end);
        requests->open_read_len = 0;
    }
}

/* A READ that asks for just the rest of the latest one shows how many bytes go to a PSN. */
static void learn_mtu_from_resumed_read(ibw_flow *flow, const ibw_sighting *request)
{
    const ibw_past_read *read = ibw_recall_read(flow, request->psn);
    if (flow->report.mtu || !read || read->is_len_unknown || request->operation != IBW_DO_READ || request->is_damaged)
        return;
    for (uint32_t mtu = IBW_SMALLEST_MTU; mtu <= IBW_LARGEST_MTU; mtu *= 2) {
        uint64_t done = (uint64_t)ibw_psn_gap(request->psn, read->psn) * mtu;
        if (done && request->dma_len && request->value == read->va + done && request->dma_len + done == read->len)
            flow->report.mtu = mtu;
    }
}

/* The READ is given the most PSNs that any MTU allows, short of this request's. The MTU is not inferred from
   that: with every other READ missing from the capture, it would come out half the true one. */
static void close_read_before(ibw_requests *requests, uint32_t psn)
{
    if (ibw_psn_gap(psn, requests->high) < 0)
        return;
    requests->is_last_adjacent = false;
    if (requests->open_read_len == UINT32_MAX) {
        move_high(requests, psn);
        if (requests->read_count)
            requests->reads[(requests->read_count - 1) % IBW_MOST_READS].most_psns = (uint32_t)ibw_psn_gap(psn, requests->open_read_psn);
    }
    for (uint32_t mtu = IBW_LARGEST_MTU; mtu >= IBW_SMALLEST_MTU; mtu /= 2) {
        uint32_t end = ibw_psn_after(requests->open_read_psn, ibw_psns_for(requests->open_read_len, mtu));
        if (ibw_psn_gap(psn, end) >= 0 && ibw_psn_gap(end, requests->high) > 0)
            move_high(requests, end);
    }
    requests->open_read_len = 0;
}

/* `message_len` is that of a SEND which ends here, or negative. */
static void count(ibw_traffic *traffic, const ibw_sighting *request, int64_t message_len)
{
    traffic->requests++;
    traffic->bytes += request->size;
    traffic->operations[request->operation] += request->ends;
    if (request->has_reth)
        ibw_add_to_spread(&traffic->sizes, request->dma_len);
    else if (request->operation == IBW_DO_ATOMIC)
        ibw_add_to_spread(&traffic->sizes, 8);
    else if (request->operation == IBW_DO_SEND && request->ends && (request->starts || message_len >= 0))
        ibw_add_to_spread(&traffic->sizes, request->starts ? request->size : message_len);
}

void ibw_on_datagram(ibw_flow *flow, const ibw_sighting *request)
{
    count(&flow->report.traffic, request, -1);
    ibw_add_goodput(flow, request->at.ns, request->size);
}

/* Returns the length of the message so far, or -1 if some of it was not seen. */
static int64_t follow_message(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request, uint32_t missing)
{
    ibw_requests *requests = &flow->requests;
    if (!missing && requests->is_last_adjacent && !request->is_damaged) {
        bool fits = requests->is_in_message ? !request->starts && request->operation == requests->operation : request->starts;
        ibw_hold_to(analyzer, flow, IBW_SPAN_OPCODE_SEQUENCE, fits, request, requests->latest_new.frame, request->opcode, 0);
        requests->is_message_whole &= fits;
    } else {
        analyzer->shared.unknown[IBW_SPAN_OPCODE_SEQUENCE]++;
        requests->is_message_whole = false;
    }
    if (request->starts) {
        requests->message_len = 0;
        requests->message_frame = request->at.frame;
        requests->declared_len = request->dma_len;
        requests->is_message_whole = !request->is_damaged && (request->has_reth || request->operation != IBW_DO_WRITE);
    }
    requests->message_len += request->size;
    if (request->operation == IBW_DO_WRITE && request->ends && !request->starts) {
        if (requests->is_message_whole)
            ibw_hold_to(analyzer, flow, IBW_SPAN_WRITE_LENGTH, requests->message_len == requests->declared_len, request,
                        requests->message_frame, (int64_t)requests->message_len, requests->declared_len);
        else
            analyzer->shared.unknown[IBW_SPAN_WRITE_LENGTH]++;
    }
    requests->is_in_message = !request->ends;
    requests->is_last_adjacent = !request->is_damaged;
    requests->operation = request->operation;
    requests->messages += request->ends;
    return requests->is_message_whole ? (int64_t)requests->message_len : -1;
}

static void take_first_sighting(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request, int64_t message_len)
{
    count(&flow->report.traffic, request, message_len);
    ibw_add_goodput(flow, request->at.ns, request->size);
    if (is_answered_with_data(request)) {
        ibw_remember_read(analyzer, flow, request);
        flow->requests.has_msn = false; /* A READ may be counted before its answer or after. */
    }
}

static void take_new(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    uint32_t missing = (uint32_t)ibw_psn_gap(request->psn, requests->high);
    if (IBW_UNLIKELY(missing)) {
        uint64_t before = requests->latest_new.frame ? requests->latest_new.frame : requests->agreed_frame;
        ibw_open_hole(analyzer, flow, &requests->holes, (ibw_hole){requests->high, request->psn, before, request->at, false, false});
        requests->has_msn = false;
        requests->last_fill_high = request->psn;
        analyzer->shared.unknown[IBW_SPAN_PSN_SEQUENCE]++;
    } else {
        analyzer->shared.passed[IBW_SPAN_PSN_SEQUENCE]++;
    }
    if (IBW_UNLIKELY(requests->ghost.frame)) {
        ibw_sighting ghost = {.at = requests->ghost, .psn = requests->ghost_psn};
        /* If no answer has ever fitted, the two ends may just have begun at different PSNs. */
        if (!missing && requests->has_answer)
            ibw_hold_to(analyzer, flow, IBW_SPAN_ANSWERS_REQUEST, false, &ghost, request->at.frame, request->psn, 0);
        requests->ghost.frame = 0;
    }
    if (IBW_UNLIKELY(requests->timeouts.in_a_row && !requests->timeouts.was_answered)) {
        /* The retry runs on past where the first try stopped, with no ACK to let it. */
        if (requests->timeouts.has_open_tail && !missing)
            IBW_REPORT(analyzer, flow, IBW_LOST_TAIL, request->psn, request->at.ns, 0, requests->latest_new.frame,
                       requests->timeouts.latest.frame, request->at.frame);
        requests->timeouts.has_open_tail = false;
        requests->timeouts.was_answered = !flow->partner; /* Unseen, but the sender has moved on. */
    }
    if (!requests->latest.frame || (requests->has_answer && requests->acknowledged == requests->high))
        requests->waiting_since = request->at;
    take_first_sighting(analyzer, flow, request, follow_message(analyzer, flow, request, missing));
    ibw_remember(flow, request, false);
    requests->high = requests->cursor = ibw_psn_after(request->psn, psns_of(flow, request));
    requests->latest_new = request->at;
    requests->may_be_new = false;
    requests->open_read_psn = request->psn;
    requests->open_read_len = !is_span_in_doubt(flow, request) ? 0 : request->has_reth ? request->dma_len : UINT32_MAX;
    flow->report.last_psn = request->psn;
}

/* Whether it could be the earlier request of its PSN, sent again. `earlier` gets that one's frame, if it is known. */
static bool repeats_faithfully(const ibw_flow *flow, const ibw_sighting *request, uint64_t *earlier)
{
    const ibw_past_request *past = ibw_recall(&flow->requests, request->psn);
    const ibw_past_read *read = past && !is_answered_with_data(request) ? NULL : ibw_recall_read(flow, request->psn);
    uint32_t mtu = flow->report.mtu;
    *earlier = 0;
    if (request->is_damaged || (past && past->is_damaged))
        return true;
    if (read && mtu && !read->is_len_unknown && request->operation == IBW_DO_READ && request->has_reth) {
        /* Some adapters ask for a long READ again in pieces. */
        uint64_t done = (uint64_t)ibw_psn_gap(request->psn, read->psn) * mtu;
        *earlier = read->at.frame;
        return request->value == read->va + done && request->dma_len <= read->len - done;
    }
    if (past && !(past->opcode == IBW_OP_RC_RDMA_READ_REQUEST && request->operation == IBW_DO_READ)) {
        *earlier = past->at.frame;
        return past->opcode == request->opcode && past->size == request->size;
    }
    return true;
}

static void take_old(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request, bool fills_hole)
{
    ibw_requests *requests = &flow->requests;
    ibw_past_read *read = ibw_recall_read(flow, request->psn);
    uint64_t earlier;
    if (fills_hole) {
        ibw_fill_hole(analyzer, flow, &requests->holes, request->psn, psns_of(flow, request));
        take_first_sighting(analyzer, flow, request, -1);
    } else if (read && !read->is_len_unknown && flow->report.mtu && request->psn != read->psn && !is_answered_with_data(request) && !request->is_damaged) {
        ibw_hold_to(analyzer, flow, IBW_SPAN_PSN_SEQUENCE, false, request, read->at.frame, read->psn, 0);
    } else {
        bool is_faithful = repeats_faithfully(flow, request, &earlier);
        if (earlier)
            ibw_hold_to(analyzer, flow, IBW_SPAN_SAME_REPEAT, is_faithful, request, earlier, 0, 0);
        else
            analyzer->shared.unknown[IBW_SPAN_SAME_REPEAT]++;
    }
    if (!fills_hole) {
        requests->repeat_frame = request->at.frame;
        flow->report.repeated_requests++;
        flow->report.repeated_bytes += request->size;
        if (requests->is_suspect)
            count(&requests->if_new, request, -1);
        if (read && is_answered_with_data(request))
            read->was_repeated = true;
    }
    ibw_remember(flow, request, true);
}

static int64_t waited_ns(const ibw_flow *flow, const ibw_sighting *request)
{
    const ibw_requests *requests = &flow->requests;
    return request->at.ns - (requests->has_answer ? requests->waiting_since : requests->latest).ns;
}

static bool is_acknowledged(const ibw_requests *requests, uint32_t psn)
{
    return requests->has_answer && ibw_psn_gap(requests->acknowledged, psn) > 0;
}

/* Stricter than the rule for a repeat, since a sender may change its buffer between tries, though it seldom does. */
static bool is_another_request(const ibw_flow *flow, const ibw_sighting *request)
{
    const ibw_requests *requests = &flow->requests;
    const ibw_past_request *past = ibw_recall(requests, request->psn);
    const ibw_past_read *read = ibw_recall_read(flow, request->psn);
    uint64_t earlier;
    if (request->is_damaged || ibw_find_hole(&requests->holes, request->psn))
        return false;
    if (!past && requests->first.at.frame && requests->first.psn == request->psn && flow->report.traffic.requests < IBW_FARTHEST_JUMP)
        past = &requests->first;
    if (!repeats_faithfully(flow, request, &earlier))
        return true;
    if (read && (read->psn == request->psn || (flow->report.mtu && !read->is_len_unknown)) && request->operation != (read->is_atomic ? IBW_DO_ATOMIC : IBW_DO_READ))
        return !past || past->opcode != request->opcode;
    if (!past || past->is_damaged || (read && read->was_repeated))
        return false;
    return past->opcode != request->opcode || past->size != request->size ||
           (past->opening && request->opening && past->opening != request->opening);
}

static bool is_before_first(const ibw_flow *flow, uint32_t psn)
{
    const ibw_flow_report *report = &flow->report;
    bool may_have_wrapped = report->traffic.requests >= IBW_FARTHEST_JUMP || report->traffic.sizes.sum >= (int64_t)IBW_FARTHEST_JUMP * IBW_LARGEST_MTU;
    return !may_have_wrapped && ibw_psn_gap(psn, report->first_psn) < 0 && ibw_psn_gap(flow->requests.high, report->first_psn) >= 0;
}

static bool is_of_new_connection(const ibw_flow *flow, const ibw_sighting *request)
{
    const ibw_requests *requests = &flow->requests;
    int32_t ahead = ibw_psn_gap(request->psn, requests->high);
    int64_t idle_ns = request->at.ns - requests->latest.ns;
    if (ahead > IBW_FARTHEST_JUMP)
        return requests->open_read_len == UINT32_MAX || (uint32_t)ahead - IBW_FARTHEST_JUMP >= ibw_psns_for(requests->open_read_len, IBW_SMALLEST_MTU);
    if (ahead >= 0)
        return false;
    if (ibw_psn_gap(requests->open_read_psn, request->psn) > IBW_FARTHEST_JUMP && !ibw_recall_read(flow, request->psn))
        return true;
    if (requests->may_be_new && !requests->is_suspect && is_another_request(flow, request))
        return true;
    /* Captures that were joined end to end go back in time. */
    if (!request->starts || (idle_ns < IBW_MS && idle_ns > -IBW_MS && flow->report.first_ns < request->at.ns))
        return false;
    if (idle_ns > LONGEST_TIMEOUT_NS || idle_ns < 0)
        return true;
    bool is_settled = is_acknowledged(requests, request->psn) || requests->fatal_nak.frame || !flow->partner;
    bool is_before_start = is_before_first(flow, request->psn);
    bool is_too_deep = -ahead > DEEPEST_RETRY * (1 + 64 * (requests->read_count > 0)) && !ibw_find_hole(&requests->holes, request->psn);
    return idle_ns >= IBW_MS && (is_another_request(flow, request) || (is_settled && (is_before_start || is_too_deep)));
}

static void begin_requests(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    int32_t ahead = ibw_psn_gap(request->psn, flow->report.first_psn);
    if (requests->agreed_frame && (ahead < 0 || ahead > IBW_FARTHEST_JUMP))
        IBW_REPORT(analyzer, flow, IBW_WRONG_START, flow->report.first_psn, request->at.ns, request->psn, requests->agreed_frame,
                   request->at.frame);
    if (!requests->agreed_frame || ahead < 0 || ahead > IBW_FARTHEST_JUMP)
        flow->report.first_psn = request->psn;
    requests->high = requests->cursor = requests->last_fill_high = requests->open_read_psn = flow->report.first_psn;
    requests->has_begun = true;
    flow->report.first_request_frame = request->at.frame;
}

static void step_back(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request, const ibw_hole *hole)
{
    ibw_requests *requests = &flow->requests;
    ibw_clear_suspicion(analyzer, flow);
    if (!flow->partner)
        ibw_pair_by_nak(analyzer, flow, request->psn);
    const ibw_past_request *past = ibw_recall(requests, request->psn), *before = ibw_recall(requests, ibw_psn_after(request->psn, IBW_PSN_MASK));
    const ibw_responses *responses = flow->partner ? &flow->partner->responses : NULL;
    const ibw_hole *unanswered = responses ? ibw_find_hole(&responses->holes, request->psn) : NULL;
    const ibw_past_read *read = is_answered_with_data(request) ? ibw_recall_read(flow, request->psn) : NULL;
    requests->back = (ibw_step_back){
        .missing_answer_frame = unanswered ? unanswered->after.frame : 0,
        .has_answer_passed = responses && !unanswered && read && ibw_psn_gap(responses->data_high, request->psn) > 0 &&
                             (read->first_answer.frame || (read->at.frame < requests->first_answer_frame &&
                                                           flow->partner->report.first_response_frame < requests->first_answer_frame)),
        .at = request->at,
        .original = past ? past->at : (ibw_moment){0},
        .hole = hole ? *hole : (ibw_hole){0},
        .waited_ns = waited_ns(flow, request),
        .psn = request->psn,
        .cursor_before = requests->cursor,
        .operation = request->operation,
        .fills_hole = hole,
        /* A timeout goes back to just after an ACK, which only a packet that asks for one is sure to draw. */
        .is_mid_message = before ? !before->ack_req && !request->starts : !request->starts,
        .was_acknowledged = is_acknowledged(requests, request->psn),
        .follows_nak = requests->loss.is_open && !requests->loss.repeat.frame && requests->loss.nak.frame,
    };
    requests->skipped_from = requests->skipped_to = 0;
    requests->is_last_adjacent = false;
    requests->may_be_new = request->starts && request->at.ns - requests->latest.ns >= IBW_MS;
    /* Some steps need no second look. */
    bool is_idle_repeat = requests->back.was_acknowledged && !hole && requests->back.waited_ns >= IBW_SHORTEST_TIMEOUT_NS;
    if (is_idle_repeat || (!hole && requests->back.follows_nak && requests->loss.psn == request->psn) || requests->rnr.is_waiting) {
        requests->back.end = ibw_psn_after(request->psn, psns_of(flow, request));
        if (!is_idle_repeat || requests->back.waited_ns >= IBW_MS || requests->back.end == requests->cursor)
            ibw_judge_step_back(analyzer, flow, true);
    }
}

/* The request after a step back shows whether the sender is going over old ground, or only one packet was out of place. */
static void look_back(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    const ibw_step_back *back = &requests->back;
    bool goes_on = ibw_psn_gap(request->psn, back->end) >= 0, is_old = ibw_psn_gap(request->psn, back->cursor_before) < 0;
    if (back->fills_hole && goes_on && is_old && ibw_find_hole(&requests->holes, request->psn))
        return;
    if (!(goes_on && is_old) && ibw_psn_gap(back->cursor_before, requests->cursor) > 0)
        requests->cursor = back->cursor_before;
    ibw_judge_step_back(analyzer, flow, goes_on && is_old);
}

/* Nothing is sent again on UC, so a packet from behind is late or a duplicate. */
static void take_old_unreliable(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request, const ibw_hole *hole)
{
    const ibw_past_request *past = ibw_recall(&flow->requests, request->psn);
    uint64_t other = hole ? hole->after.frame : past ? past->at.frame : 0;
    IBW_REPORT(analyzer, flow, hole ? IBW_REORDERED_BEFORE_TAP : IBW_DUPLICATED, request->psn, request->at.ns, 0, other, request->at.frame);
    take_old(analyzer, flow, request, hole);
}

static void take_behind(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    ibw_flow_report *report = &flow->report;
    if (is_before_first(flow, request->psn)) {
        ibw_moment first = {report->first_request_frame, report->first_ns};
        ibw_open_hole(analyzer, flow, &requests->holes, (ibw_hole){request->psn, report->first_psn, 0, first, true, false});
        report->first_psn = request->psn;
    }
    const ibw_hole *hole = ibw_find_hole(&requests->holes, request->psn);
    if (report->transport == IBW_TRANSPORT_UC) {
        take_old_unreliable(analyzer, flow, request, hole);
        return;
    }
    /* Two taps' files, merged, can have an answer just ahead of its request. */
    if (hole && is_acknowledged(requests, request->psn) && waited_ns(flow, request) < IBW_MS && requests->cursor == requests->high) {
        take_old(analyzer, flow, request, true);
        return;
    }
    int32_t ahead = ibw_psn_gap(request->psn, requests->cursor);
    if (ahead < 0) {
        step_back(analyzer, flow, request, hole);
    } else if (ahead > 0 && !requests->back.at.frame) {
        requests->skipped_from = requests->cursor;
        requests->skipped_to = request->psn;
    }
    take_old(analyzer, flow, request, hole);
    requests->cursor = requests->back.end = ibw_psn_after(request->psn, psns_of(flow, request));
    if (ibw_psn_gap(requests->cursor, requests->high) > 0 || (requests->open_read_len && ibw_psn_gap(request->psn, requests->open_read_psn) >= 0))
        requests->cursor = requests->back.end = requests->high;
}

void ibw_on_request(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    /* Its PSN may be what was damaged, so it is believed only if it is the one expected. */
    if (IBW_UNLIKELY(request->is_damaged) && requests->has_begun && request->psn != requests->cursor &&
        !(requests->loss.is_open && request->psn == requests->loss.psn)) {
        requests->unreadable = request->at;
        return;
    }
    if (!request->is_damaged)
        ibw_learn_mtu(analyzer, flow, request);
    if (IBW_UNLIKELY(requests->open_read_len))
        learn_mtu_from_resumed_read(flow, request);
    ibw_settle_read(flow);
    if (IBW_UNLIKELY(requests->has_begun && (request->psn != requests->cursor || requests->may_be_new) && is_of_new_connection(flow, request))) {
        uint8_t transport = flow->report.transport;
        if (requests->may_be_new)
            requests->back.at.frame = 0; /* That was the new connection's first request. */
        ibw_renew(analyzer, flow);
        flow->report.transport = transport;
        ibw_learn_mtu(analyzer, flow, request);
    }
    if (IBW_UNLIKELY(requests->is_suspect) && ibw_psn_gap(request->psn, requests->high) < 0 && is_another_request(flow, request))
        ibw_renew_from_suspect(analyzer, flow);
    if (IBW_UNLIKELY(!requests->has_begun))
        begin_requests(analyzer, flow, request);
    if (!flow->partner)
        ibw_list_unpaired(analyzer, flow);
    if (IBW_UNLIKELY(requests->back.at.frame))
        look_back(analyzer, flow, request);
    if (requests->open_read_len)
        close_read_before(requests, request->psn);
    if (ibw_psn_gap(request->psn, requests->high) >= 0)
        take_new(analyzer, flow, request);
    else
        take_behind(analyzer, flow, request);
    requests->latest = request->at;
    if (IBW_UNLIKELY(requests->is_recovering) && requests->cursor == requests->high)
        ibw_end_recovery(flow, request->at.ns);
}
