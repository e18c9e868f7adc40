/* Why a requester went back. Only the packet that it goes back to is ever blamed: the others are repeated
   whether they arrived or not, so a hole among them may be the capture's alone. */
#include "connections/flow.h"

/* Longer than any round trip. A NAK may take one to act, and from the responder's side its length is not seen. */
#define SURELY_A_TIMEOUT_NS (10 * IBW_MS)
#define ONE_SIDED_TIMEOUT_NS (50 * IBW_US)
#define JITTER_NS (2 * IBW_US) /* What a packet or two in a queue add to a round trip. */
#define MOST_NAKS_FOR_ONE_GAP 2 /* The network may repeat one. */

static void close_loss(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_loss *loss = &flow->requests.loss;
    if (!loss->is_open)
        return;
    loss->is_open = false;
    if (loss->nak.frame && !loss->repeat.frame)
        analyzer->shared.unknown[IBW_SPAN_NAK_HEEDED]++;
    const ibw_responses *responses = loss->is_of_response && flow->partner ? &flow->partner->responses : NULL;
    if (loss->is_explained || (responses && responses->late.frame && ibw_psn_gap(loss->psn, responses->late_psn) >= 0 &&
                               ibw_psn_gap(responses->late_until, loss->psn) > 0))
        return;
    bool came_late = loss->came_late && loss->repeat.frame;
    ibw_moment shown = loss->nak.frame ? loss->nak : loss->repeat;
    enum ibw_cause cause = !came_late ? loss->cause : loss->cause == IBW_RESPONSE_LOST_BEFORE_TAP ? IBW_REORDERED_BEFORE_TAP : IBW_REORDERED_AFTER_TAP;
    IBW_REPORT(analyzer, came_late && loss->is_of_response ? flow->partner : flow, cause, loss->psn, shown.ns, 0, loss->evidence,
               loss->nak.frame, loss->repeat.frame, came_late ? loss->proof.frame : 0);
}

static void settle_lateness(ibw_analyzer *analyzer, ibw_flow *flow, bool was_late)
{
    ibw_requests *requests = &flow->requests;
    if (!requests->late.is_in_doubt)
        return;
    requests->late.is_in_doubt = false;
    if (was_late)
        IBW_REPORT(analyzer, flow, IBW_REORDERED_BEFORE_TAP, requests->late.psn, requests->late.at.ns, 0, requests->late.overtaker,
                   requests->late.at.frame);
    else
        IBW_REPORT(analyzer, flow, IBW_LOST_BEFORE_TAP, requests->late.psn, requests->late.at.ns, 0, requests->late.overtaker,
                   requests->late.nak_frame, requests->late.at.frame);
}

static bool follows_from_lateness(const ibw_requests *requests, uint32_t psn)
{
    return requests->late.at.frame && ibw_psn_gap(psn, requests->late.psn) >= 0 && ibw_psn_gap(requests->late.until, psn) > 0;
}

static int64_t round_trip_ns(const ibw_flow *flow, int64_t sample_ns)
{
    const ibw_spread *known = &flow->report.ack_latency;
    return known->count ? IBW_MIN(known->least, sample_ns) : sample_ns;
}

void ibw_on_sequence_nak(ibw_analyzer *analyzer, ibw_flow *flow, uint32_t psn, ibw_moment at)
{
    ibw_requests *requests = &flow->requests;
    ibw_loss *loss = &requests->loss;
    ibw_sighting nak = {.at = at, .psn = psn};
    requests->was_start_refused |= requests->agreed_frame && psn == flow->report.first_psn;
    /* Linux sends one after an RNR NAK; and one for a PSN that has since been acknowledged is stale. */
    if ((requests->rnr.is_waiting && requests->rnr.psn == psn) || (requests->has_answer && ibw_psn_gap(requests->acknowledged, psn) > 0)) {
        analyzer->shared.unknown[IBW_SPAN_ONE_NAK]++;
        return;
    }
    if (loss->is_open && loss->psn == psn && loss->nak.frame) {
        if (loss->repeat.frame || ++loss->nak_count <= MOST_NAKS_FOR_ONE_GAP || !requests->has_begun)
            analyzer->shared.unknown[IBW_SPAN_ONE_NAK]++;
        else if (loss->nak_count == MOST_NAKS_FOR_ONE_GAP + 1)
            ibw_hold_to(analyzer, flow->partner, IBW_SPAN_ONE_NAK, false, &nak, loss->nak.frame, 0, 0);
        loss->nak_count = IBW_MIN(loss->nak_count, MOST_NAKS_FOR_ONE_GAP + 1);
        return;
    }
    analyzer->shared.passed[IBW_SPAN_ONE_NAK]++;
    if (loss->is_open && loss->came_late && !loss->is_of_response) /* The packet that overtook the late one was dropped. */
        return;
    close_loss(analyzer, flow);

    const ibw_past_request *past = ibw_recall(requests, psn), *next = ibw_recall(requests, ibw_psn_after(psn, 1));
    ibw_hole *hole = ibw_find_hole(&requests->holes, psn);
    if (hole)
        hole->was_naked = true;
    bool was_skipped = ibw_psn_gap(psn, requests->skipped_from) >= 0 && ibw_psn_gap(requests->skipped_to, psn) > 0;
    *loss = (ibw_loss){.is_open = true, .psn = psn, .nak = at, .nak_count = 1, .cause = IBW_LOST_SOMEWHERE};
    if (hole || was_skipped) {
        loss->cause = hole && hole->is_before_capture ? IBW_LOST_SOMEWHERE : IBW_LOST_BEFORE_TAP;
        loss->evidence = hole ? hole->after.frame : 0;
        /* A damaged packet whose PSN could not be believed passed just there. */
        loss->is_explained = hole && requests->unreadable.frame > hole->frame_before && requests->unreadable.frame < hole->after.frame;
    } else if (past) {
        loss->cause = IBW_LOST_AFTER_TAP;
        loss->evidence = past->at.frame;
        loss->is_explained = past->is_damaged;
        loss->round_trip_ns = next && next->at.ns <= at.ns ? round_trip_ns(flow, at.ns - next->at.ns) : 0;
    } else if (requests->has_begun && ibw_psn_gap(psn, flow->report.first_psn) >= 0 && ibw_psn_gap(requests->high, psn) > (int32_t)requests->history_size && !requests->read_count &&
               !flow->report.counts[IBW_GAP_PROVEN] && !flow->report.counts[IBW_GAP_UNREPAIRED]) {
        loss->cause = IBW_LOST_AFTER_TAP; /* It is in no hole, so it passed, though too long ago to know its frame. */
    }
    const ibw_step_back *back = &requests->back;
    bool has_just_come = back->at.frame && back->fills_hole && ibw_psn_gap(psn, back->psn) >= 0 && ibw_psn_gap(back->cursor_before, psn) > 0;
    if (has_just_come) {
        requests->cursor = back->cursor_before;
        ibw_judge_step_back(analyzer, flow, false);
    }
    loss->is_explained |= follows_from_lateness(requests, psn);
}

void ibw_note_progress(ibw_analyzer *analyzer, ibw_flow *flow, uint32_t psn, const ibw_sighting *response)
{
    ibw_requests *requests = &flow->requests;
    ibw_loss *loss = &requests->loss;
    /* A lone repeat that has been answered will have no successor to judge it by. */
    if (requests->back.at.frame && requests->back.end == requests->back.cursor_before && !requests->back.fills_hole)
        ibw_judge_step_back(analyzer, flow, false);
    bool is_data = response->opcode != IBW_OP_RC_ACKNOWLEDGE;
    if (loss->has_ended)
        close_loss(analyzer, flow);
    if (loss->is_open && (loss->is_of_response ? is_data && response->psn == loss->psn : ibw_psn_gap(psn, loss->psn) > 0)) {
        int64_t jitter_ns = response->syndrome >> 5 ? 0 : JITTER_NS; /* A second NAK is evidence by itself. */
        /* Sooner than the repeat could have done it, so the original did. */
        bool is_too_soon = !loss->repeat.frame || response->at.ns - loss->repeat.ns < (loss->round_trip_ns - jitter_ns) / 2;
        /* But the packet that overtook it was dropped, so only a repeat can have taken the responder past that. */
        is_too_soon &= !loss->repeat.frame || ibw_psn_gap(psn, loss->psn) <= 1 || response->syndrome >> 5;
        bool may_be_late = loss->cause == (loss->is_of_response ? IBW_RESPONSE_LOST_BEFORE_TAP : IBW_LOST_AFTER_TAP);
        if (is_too_soon && may_be_late && !loss->proof.frame) {
            loss->came_late = true;
            loss->proof = response->at;
        } else if (loss->is_of_response && !response->starts && !is_too_soon) {
            loss->has_ended = true; /* The next response shows whether this one was only late. */
        } else if (!is_too_soon || (!loss->repeat.frame && ibw_psn_gap(psn, requests->high) >= 0 && !requests->back.at.frame)) {
            close_loss(analyzer, flow);
        }
    }
    if (requests->late.at.frame && ibw_psn_gap(psn, requests->late.until) >= 0) {
        settle_lateness(analyzer, flow, false);
        requests->late.at.frame = 0;
    }
    if (requests->rnr.in_a_row && ibw_psn_gap(psn, requests->rnr.psn) > 0) {
        requests->rnr.in_a_row = requests->rnr.early_in_a_row = 0;
        requests->rnr.is_waiting = false;
    }
    if (requests->timeouts.in_a_row && ibw_psn_gap(psn, requests->timeouts.psn) > 0) {
        if (requests->agreed_frame)
            analyzer->shared.passed[IBW_SPAN_RETRY_LIMIT]++;
        requests->timeouts.was_answered = true;
        requests->timeouts.has_open_tail = false;
    }
}

static void report_lost_response(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back, const ibw_past_read *read)
{
    ibw_requests *requests = &flow->requests;
    const ibw_responses *responses = flow->partner ? &flow->partner->responses : NULL;
    close_loss(analyzer, flow);
    ibw_loss *loss = &requests->loss;
    *loss = (ibw_loss){.is_open = true, .is_of_response = true, .psn = back->psn, .repeat = back->at, .cause = IBW_RESPONSE_LOST_SOMEWHERE};
    if (!responses || !requests->has_answer)
        return;
    bool has_passed = back->has_answer_passed;
    loss->cause = has_passed ? IBW_RESPONSE_LOST_AFTER_TAP : IBW_RESPONSE_LOST_BEFORE_TAP;
    loss->evidence = back->missing_answer_frame ? back->missing_answer_frame : read->last_answer.frame;
    loss->round_trip_ns = read->first_answer.frame && !read->was_repeated ? read->first_answer.ns - read->at.ns : 0;
    if (flow->report.read_latency.count)
        loss->round_trip_ns = IBW_MIN(loss->round_trip_ns, flow->report.read_latency.least);
    loss->is_explained = !has_passed && requests->unreadable_answer.frame > read->at.frame;
}

static void report_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back, enum ibw_cause cause, uint64_t evidence)
{
    IBW_REPORT(analyzer, flow, cause, back->psn, back->at.ns, back->waited_ns, back->original.frame, evidence, back->at.frame);
}

static void count_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back)
{
    ibw_requests *requests = &flow->requests;
    __auto_type timeouts = &requests->timeouts;
    if (!timeouts->in_a_row || timeouts->psn != back->psn) {
        timeouts->in_a_row = 0;
        timeouts->first = back->original.frame ? back->original : back->at;
    }
    timeouts->in_a_row++;
    timeouts->psn = back->psn;
    timeouts->latest = back->at;
    timeouts->wait_ns = back->waited_ns;
    timeouts->was_answered = false;
    /* Linux takes 7 as without end. */
    if (requests->agreed_frame && requests->retry_count < 7 && timeouts->in_a_row == requests->retry_count + 1u) {
        ibw_sighting repeat = {.at = back->at, .psn = back->psn};
        ibw_hold_to(analyzer, flow, IBW_SPAN_RETRY_LIMIT, false, &repeat, requests->agreed_frame, timeouts->in_a_row, requests->retry_count);
    }
}

void ibw_clear_suspicion(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_requests *requests = &flow->requests;
    const ibw_step_back *back = &requests->suspect;
    if (!requests->is_suspect)
        return;
    requests->is_suspect = false;
    if (!back->was_acknowledged) {
        report_timeout(analyzer, flow, back, IBW_TIMEOUT_ONE_SIDED, 0);
        return;
    }
    if (back->operation != IBW_DO_READ && back->operation != IBW_DO_ATOMIC)
        report_timeout(analyzer, flow, back, IBW_ACK_LOST, requests->suspect_answer);
    report_timeout(analyzer, flow, back, IBW_TIMEOUT_ANSWERED, requests->suspect_answer);
}

static void judge_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back)
{
    ibw_requests *requests = &flow->requests;
    count_timeout(analyzer, flow, back);
    bool is_response_missing = requests->loss.is_open && requests->loss.repeat.frame == back->at.frame &&
                               requests->loss.cause == IBW_RESPONSE_LOST_BEFORE_TAP;
    requests->timeouts.has_open_tail = !back->was_acknowledged && requests->is_in_message && requests->timeouts.in_a_row == 1;
    if ((back->was_acknowledged && !is_response_missing) || (!flow->partner && requests->may_be_new)) {
        requests->is_suspect = true;
        requests->suspect = *back;
        requests->suspect_answer = requests->answer.frame;
        requests->if_new = (ibw_traffic){0};
        ibw_list_unpaired(analyzer, flow);
        return;
    }
    report_timeout(analyzer, flow, back, is_response_missing ? IBW_TIMEOUT_FOR_RESPONSE : flow->partner ? IBW_TIMEOUT_UNANSWERED : IBW_TIMEOUT_ONE_SIDED, 0);
}

static void judge_lateness(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back)
{
    ibw_requests *requests = &flow->requests;
    ibw_loss *loss = &requests->loss;
    settle_lateness(analyzer, flow, false);
    requests->late.at = back->at;
    requests->late.psn = back->psn;
    requests->late.until = requests->high;
    requests->late.overtaker = back->hole.after.frame;
    requests->late.nak_frame = loss->nak.frame;
    requests->late.is_in_doubt = true;
    if (back->follows_nak && loss->psn == back->psn)
        loss->is_explained = true;
    else
        settle_lateness(analyzer, flow, true);
}

static void judge_after_rnr(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back)
{
    __auto_type rnr = &flow->requests.rnr;
    ibw_sighting repeat = {.at = back->at, .psn = back->psn};
    int64_t waited_ns = back->at.ns - rnr->at.ns;
    rnr->is_waiting = false;
    /* Once may be a timeout after the NAK was lost; timers tick coarsely; and some captures have no times. */
    rnr->early_in_a_row = waited_ns >= rnr->wait_ns - rnr->wait_ns / 10 ? 0 : rnr->early_in_a_row + 1;
    if (rnr->early_in_a_row == 1 || rnr->early_in_a_row == 2 || waited_ns <= 0)
        analyzer->shared.unknown[IBW_SPAN_RNR_WAIT]++;
    else
        ibw_hold_to(analyzer, flow, IBW_SPAN_RNR_WAIT, !rnr->early_in_a_row, &repeat, rnr->at.frame, waited_ns, rnr->wait_ns);
}

static void judge_after_nak(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back, int64_t long_ns, bool is_quiet)
{
    ibw_loss *loss = &flow->requests.loss;
    int32_t beyond = ibw_psn_gap(back->psn, loss->psn);
    loss->repeat = back->at;
    if (beyond <= 0 || loss->came_late || loss->is_explained)
        analyzer->shared.passed[IBW_SPAN_NAK_HEEDED]++;
    else
        analyzer->shared.unknown[IBW_SPAN_NAK_HEEDED]++; /* The capture may have missed the first of them. */
    /* Where the NAK itself took as long to come, the wait is only the pace of the capture. */
    int64_t waited_ns = back->at.ns - loss->nak.ns, pace_ns = back->fills_hole ? loss->nak.ns - back->hole.after.ns : loss->round_trip_ns;
    bool is_long = waited_ns >= long_ns && waited_ns / 2 > pace_ns;
    if (is_long || (beyond < 0 && is_quiet && back->operation != IBW_DO_READ && back->operation != IBW_DO_ATOMIC)) {
        count_timeout(analyzer, flow, back);
        report_timeout(analyzer, flow, back, IBW_TIMEOUT_AFTER_NAK, loss->nak.frame);
    }
}

/* Returns false if nothing was sent again: one packet was merely out of place. */
static bool judge(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back, bool is_replay)
{
    ibw_requests *requests = &flow->requests;
    ibw_loss *loss = &requests->loss;
    int64_t long_ns = requests->timeout_ns ? IBW_MIN(requests->timeout_ns / 2, SURELY_A_TIMEOUT_NS) : SURELY_A_TIMEOUT_NS;
    bool is_again = (requests->has_gone_back && requests->last_back_psn == back->psn) ||
                    (loss->is_open && loss->repeat.frame && loss->nak.frame && loss->psn == back->psn);
    bool is_quiet = back->waited_ns >= (flow->partner || is_again ? IBW_SHORTEST_TIMEOUT_NS : ONE_SIDED_TIMEOUT_NS);
    bool is_long = back->waited_ns >= long_ns, is_last = back->end == back->cursor_before;
    if (back->fills_hole && !is_replay && !is_last && !is_long && !(is_again && is_quiet)) {
        judge_lateness(analyzer, flow, back);
        return false;
    }
    if (follows_from_lateness(requests, back->psn) && !is_long && (is_replay || back->follows_nak)) {
        /* A retry whose second packet is lost looks the same, which is likelier where there have been losses. */
        settle_lateness(analyzer, flow, !flow->report.counts[IBW_LOST_BEFORE_TAP]);
        if (back->follows_nak)
            judge_after_nak(analyzer, flow, back, long_ns, false);
        requests->late.until = ibw_psn_after(requests->late.psn, back->follows_nak ? 2 : 4);
        return true;
    }
    if (requests->rnr.is_waiting && requests->rnr.at.frame < back->at.frame) {
        judge_after_rnr(analyzer, flow, back);
        return true;
    }
    /* The capture missed one RNR NAK of several. */
    if (requests->rnr.in_a_row && requests->rnr.psn == back->psn && back->waited_ns < 2 * requests->rnr.wait_ns + IBW_SHORTEST_TIMEOUT_NS)
        return true;
    if (back->follows_nak && loss->is_open) {
        judge_after_nak(analyzer, flow, back, long_ns, is_quiet);
        return true;
    }
    /* The NAK was seen, and so was a retry that did not start where it said. */
    if (loss->is_open && loss->cause == IBW_LOST_AFTER_TAP && !requests->holes.count && !loss->came_late && !loss->is_explained && ibw_psn_gap(back->psn, loss->psn) > 0 &&
        is_again && ++loss->times_passed_over == 2) {
        ibw_sighting repeat = {.at = back->at, .psn = back->psn};
        ibw_hold_to(analyzer, flow, IBW_SPAN_NAK_HEEDED, false, &repeat, loss->nak.frame, back->psn, loss->psn);
    }

    bool asks_for_data = back->operation == IBW_DO_READ || back->operation == IBW_DO_ATOMIC;
    const ibw_past_read *read = asks_for_data && !back->fills_hole ? ibw_recall_read(flow, back->psn) : NULL;
    bool is_resumed = read && read->psn != back->psn;
    /* A response from beyond a missing one sends the requester back at once. */
    bool has_later_answer = requests->has_answer ? ibw_psn_gap(requests->acknowledged, back->psn) > 1 : is_resumed;
    if (read && has_later_answer && !is_long && !(is_again && is_quiet)) {
        if (!is_again || !loss->is_open)
            report_lost_response(analyzer, flow, back, read);
        return true;
    }
    if (is_resumed || (read && back->was_acknowledged && is_quiet))
        report_lost_response(analyzer, flow, back, read);

    bool is_from_oldest = flow->partner && back->psn == (requests->has_answer ? requests->acknowledged : flow->report.first_psn);
    bool looks_like_nak = !is_again && !back->was_acknowledged && (back->fills_hole || (back->is_mid_message && !is_from_oldest));
    bool looks_like_timeout = is_replay && is_quiet && (back->was_acknowledged || (is_from_oldest && !back->fills_hole));
    if (is_long || looks_like_timeout || (is_quiet && !looks_like_nak && (is_replay || is_last || is_again))) {
        judge_timeout(analyzer, flow, back);
    } else if (is_replay || back->fills_hole || ibw_find_hole(&requests->holes, ibw_psn_after(back->psn, IBW_PSN_MASK))) {
        IBW_REPORT(analyzer, flow, IBW_LOST_WITHOUT_NAK, back->psn, back->at.ns, back->fills_hole && !back->hole.is_before_capture,
                   back->fills_hole ? back->hole.after.frame : back->original.frame, back->at.frame);
    } else {
        IBW_REPORT(analyzer, flow, IBW_DUPLICATED, back->psn, back->at.ns, 0, back->original.frame, back->at.frame);
        return false;
    }
    return true;
}

void ibw_judge_step_back(ibw_analyzer *analyzer, ibw_flow *flow, bool is_replay)
{
    ibw_requests *requests = &flow->requests;
    const ibw_step_back back = requests->back;
    requests->back.at.frame = 0;
    if (!judge(analyzer, flow, &back, is_replay))
        return;
    requests->has_gone_back = true;
    requests->last_back_psn = back.psn;
    if (requests->waiting_since.ns < back.at.ns)
        requests->waiting_since = back.at;
    if (!requests->is_recovering) {
        int64_t from_ns = back.original.frame ? back.original.ns : back.fills_hole ? back.hole.after.ns : back.at.ns - back.waited_ns;
        requests->recovery_from_ns = from_ns > requests->recovered_ns ? from_ns : requests->recovered_ns;
        requests->is_recovering = true;
    }
    if (requests->cursor == requests->high && requests->latest.frame >= back.at.frame)
        ibw_end_recovery(flow, requests->latest.ns);
}

/* Time lost runs from the first sending of the packet that was gone back to, until the sender has caught up. */
void ibw_end_recovery(ibw_flow *flow, int64_t ns)
{
    ibw_requests *requests = &flow->requests;
    if (ns > requests->recovery_from_ns)
        flow->report.recovery_ns += ns - requests->recovery_from_ns;
    requests->is_recovering = false;
    requests->recovered_ns = ns > requests->recovered_ns ? ns : requests->recovered_ns;
}

void ibw_conclude_recovery(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_requests *requests = &flow->requests;
    __auto_type timeouts = &requests->timeouts;
    if (requests->back.at.frame)
        ibw_judge_step_back(analyzer, flow, requests->back.follows_nak);
    ibw_clear_suspicion(analyzer, flow);
    settle_lateness(analyzer, flow, false);
    close_loss(analyzer, flow);
    if (requests->is_recovering)
        ibw_end_recovery(flow, requests->latest.ns);
    /* An answer that the requester did not get is as good as none, if it kept on asking. */
    bool has_used_all = requests->agreed_frame && timeouts->in_a_row >= requests->retry_count;
    if (timeouts->in_a_row >= (has_used_all ? 1u : 2u) && (!timeouts->was_answered || (timeouts->in_a_row >= 7 && requests->latest_new.frame < timeouts->latest.frame)))
        ibw_report(analyzer, flow, (ibw_incident){0, timeouts->psn, IBW_RETRIES_EXHAUSTED, timeouts->latest.ns, timeouts->in_a_row,
                                                  has_used_all || analyzer->shared.last_ns - timeouts->latest.ns > 4 * IBW_MIN(timeouts->wait_ns, INT64_MAX / 4),
                                                  {timeouts->first.frame, timeouts->latest.frame}}, 1);
    bool has_given_up = analyzer->shared.last_ns - requests->rnr.at.ns > 4 * requests->rnr.wait_ns;
    if (requests->rnr.in_a_row > !has_given_up && requests->rnr.is_waiting)
        ibw_report(analyzer, flow, (ibw_incident){0, requests->rnr.psn, IBW_NEVER_READY, requests->rnr.at.ns, requests->rnr.in_a_row,
                                                  has_given_up, {requests->rnr.first.frame, requests->rnr.at.frame}}, 1);
    if (requests->has_begun && flow->report.transport != IBW_TRANSPORT_UC && (!requests->has_answer || requests->acknowledged != requests->high))
        analyzer->shared.unknown[IBW_SPAN_ACK_REQ_ANSWERED]++;
    timeouts->in_a_row = requests->rnr.in_a_row = 0;
}
