/* The analyzer's insides, shared by the files of connections/. PSNs are kept as they are on the wire,
   and compared by ibw_psn_gap. */
#ifndef IBW_FLOW_H
#define IBW_FLOW_H

#include "connections/analyzer.h"

#define IBW_PSN_MASK 0xFFFFFFu
#define IBW_US 1000
#define IBW_MS 1000000
/* No timer is shorter, so anything quicker than this was no timeout. */
#define IBW_SHORTEST_TIMEOUT_NS (8 * IBW_US)
/* A jump this far is a new connection with an old number. */
#define IBW_FARTHEST_JUMP 65536
/* No queue pair is taken down and set up again in less. */
#define IBW_PAUSE_NS IBW_MS
#define IBW_RECENT 32
#define IBW_MOST_HOLES 32
#define IBW_MOST_READS 64
#define IBW_NO_TRANSPORT 0xFF

typedef struct ibw_analyzer ibw_analyzer;
typedef struct ibw_flow ibw_flow;

/* When something passed the tap. Frame 0 means that it did not. */
typedef struct {
    uint64_t frame;
    int64_t ns;
} ibw_moment;

/* What follows from an opcode alone. */
typedef struct {
    _Alignas(8) uint8_t as_rc;
    uint8_t operation;
    bool starts, ends, has_address, is_cnp, has_sequence;
} ibw_role;

/* The packet in hand. */
typedef struct {
    ibw_moment at;
    const ibw_opcode *traits;
    uint64_t value; /* The address in a RETH, or what an atomic returned. */
    uint32_t psn, size, dma_len, msn;
    uint16_t opening; /* A hash of its first bytes, which a true repeat shares; or 0. */
    uint8_t opcode, operation, syndrome; /* The opcode is as on RC. */
    bool ack_req, starts, ends, has_reth, has_aeth, has_returned, is_damaged;
} ibw_sighting;

/* A request packet that may yet be answered or repeated. */
typedef struct {
    ibw_moment at; /* Its latest passing. */
    uint32_t psn, messages; /* How many messages had ended with this packet. */
    uint16_t size, opening;
    uint8_t opcode;
    bool ack_req, was_repeated, is_damaged;
} ibw_past_request;

/* A READ or an atomic. */
typedef struct {
    ibw_moment at, first_answer, last_answer;
    uint64_t va, returned;
    uint32_t psn, len;
    uint32_t most_psns; /* If its length was cut off, how many it may have. */
    bool is_atomic, is_len_unknown, was_repeated, is_complete;
} ibw_past_read;

/* PSNs that have not passed the tap, though later ones have. */
typedef struct {
    uint32_t from, to;
    uint64_t frame_before;
    ibw_moment after;
    bool is_before_capture, was_naked;
    bool follows_pause; /* So it may be a new connection that begins a little further on. */
} ibw_hole;

typedef struct {
    ibw_hole *items; /* Oldest first. */
    uint32_t count;
} ibw_holes;

/* A request from behind the one expected. What it means depends on the next. */
typedef struct {
    ibw_moment at, original;
    ibw_hole hole;
    int64_t waited_ns;
    uint32_t psn, end, cursor_before;
    uint8_t operation;
    uint64_t missing_answer_frame; /* Of the response that came in place of this PSN's, if one did. */
    bool has_answer_passed;
    bool fills_hole, is_mid_message, was_acknowledged, follows_nak;
} ibw_step_back;

/* A loss that is not reported until the answer to the repeat shows that it was not mere lateness. */
typedef struct {
    bool is_open, is_explained; /* Explained: by damage or reordering that has been reported. */
    bool came_late, is_of_response, has_ended;
    uint8_t cause, nak_count, times_passed_over;
    uint32_t psn;
    uint64_t evidence;
    ibw_moment nak, repeat, proof;
    int64_t round_trip_ns;
} ibw_loss;

typedef struct {
    bool has_begun;
    uint32_t high;   /* The first PSN never seen. */
    uint32_t cursor; /* The next PSN of this pass. It is behind `high` while packets are being repeated. */
    uint32_t open_read_len; /* While the MTU is unknown, so is the end of the latest request, if that is a READ. */
    uint32_t open_read_psn;
    ibw_moment latest, latest_new, waiting_since;
    uint64_t repeat_frame, nak_frame; /* The latest. */
    uint64_t first_answer_frame;      /* Answers before it, if there were any, were not known to be this flow's. */
    ibw_past_request first, *history;
    uint32_t history_size;
    ibw_past_read *reads;
    uint64_t read_count;
    ibw_holes holes;
    uint32_t skipped_from, skipped_to; /* Missing from this pass, though seen in an earlier one. */

    /* The message in progress. */
    bool is_in_message, is_message_whole, is_last_adjacent;
    uint8_t operation;
    uint32_t messages, declared_len;
    uint64_t message_len, message_frame;

    /* What the responder has said. */
    bool has_answer, has_msn;
    uint32_t acknowledged; /* The first PSN that it has not. */
    ibw_moment answer, fatal_nak;
    ibw_moment ghost;                         /* An answer to a PSN far beyond any request. */
    ibw_moment unreadable, unreadable_answer; /* The latest that were damaged or cut, and so not believed. */
    uint32_t fatal_psn, ghost_psn;
    uint32_t last_fill_high; /* Up to here, messages may have ended uncounted. */
    uint32_t msn, msn_messages; /* At the latest ACK since which nothing has been missed. */

    /* Recovery. */
    ibw_step_back back;
    ibw_loss loss;
    struct {
        ibw_moment at;
        uint64_t overtaker, nak_frame;
        uint32_t psn, until;
        bool is_in_doubt; /* It came after its NAK, so it may be a selective repeat. */
    } late;
    struct {
        ibw_moment at, first;
        int64_t wait_ns;
        uint32_t psn, in_a_row, early_in_a_row;
        bool is_waiting;
    } rnr;
    struct {
        ibw_moment first, latest;
        int64_t wait_ns;
        uint32_t psn, in_a_row;
        bool has_open_tail, was_answered;
    } timeouts;
    bool has_gone_back, is_recovering;
    uint32_t last_back_psn;
    int64_t recovery_from_ns, recovered_ns;
    /* Packets that were acknowledged, or may have been, are being repeated: either a timeout, or a new connection. */
    bool is_suspect, may_be_new; /* The second: this pass began after a pause, whatever was acknowledged. */
    ibw_step_back suspect;
    uint64_t suspect_answer;
    ibw_traffic if_new;

    /* From the CM exchange. */
    uint64_t agreed_frame;
    int64_t timeout_ns;
    uint8_t retry_count;
    bool was_start_refused;
} ibw_requests;

typedef struct {
    bool has_begun, has_msn, has_data, is_in_read;
    bool has_paused; /* Since the latest MSN. */
    uint32_t high, msn; /* The greatest PSN and MSN answered. */
    uint32_t data_high, data_cursor;
    uint32_t late_psn, late_until; /* A response that was overtaken, and the end of those that overtook it. */
    ibw_moment latest, latest_data, late;
    ibw_hole filled; /* From the latest response, if that filled a hole. The next shows whether it was late. */
    ibw_holes holes;
    uint64_t next_attempt; /* At pairing, by the count of responses. */
    /* A sequence NAK, while there is no flow of requests to tell. */
    ibw_moment lone_nak;
    uint32_t lone_nak_psn;
} ibw_responses;

struct ibw_flow {
    ibw_flow_report report;
    ibw_flow *next_in_bucket, *next_unpaired, *partner;
    bool is_listed, has_good_packet, do_ids_vary;
    uint16_t pkey, port, last_id;
    struct {
        uint64_t signature;
        ibw_moment at;
    } recent[IBW_RECENT];
    uint32_t recent_count, key_hash;
    ibw_requests requests;
    ibw_responses responses;
};

typedef struct {
    uint64_t key;
    ibw_moment at;
    uint32_t recent_count;
} ibw_uncopied;

struct ibw_analyzer {
    ibw_analysis shared;
    ibw_uncopied *uncopied;
    size_t event_capacity, flow_capacity;
    ibw_flow **flows, **buckets, **unpaired; /* The last two are hash tables, by flow and by pair of addresses. */
    uint32_t bucket_count, next_serial;
    ibw_role roles[256];
};

IBW_INLINE int32_t ibw_psn_gap(uint32_t psn, uint32_t reference)
{
    return (int32_t)((psn - reference + 0x800000u) & IBW_PSN_MASK) - 0x800000;
}

IBW_INLINE uint32_t ibw_psn_after(uint32_t psn, uint32_t count)
{
    return (psn + count) & IBW_PSN_MASK;
}

IBW_INLINE uint32_t ibw_psns_for(uint32_t len, uint32_t mtu)
{
    return len ? IBW_MIN((len - 1) / mtu + 1, 0x7FFFFFu) : 1;
}

IBW_INLINE void ibw_add_to_spread(ibw_spread *spread, int64_t value)
{
    if (!spread->count++ || value < spread->least)
        spread->least = value;
    if (value > spread->most)
        spread->most = value;
    if (__builtin_add_overflow(spread->sum, value, &spread->sum))
        spread->sum = INT64_MAX;
}

IBW_INLINE uint8_t ibw_refusal_of(unsigned syndrome)
{
    return syndrome == 0x62 ? IBW_REFUSED_ACCESS : syndrome == 0x63 ? IBW_REFUSED_OPERATION : IBW_REFUSED_INVALID;
}

IBW_INLINE bool ibw_is_answered_with_data(const ibw_sighting *request)
{
    return request->operation == IBW_DO_READ || request->operation == IBW_DO_ATOMIC;
}

IBW_INLINE bool ibw_is_acknowledged(const ibw_requests *requests, uint32_t psn)
{
    return requests->has_answer && ibw_psn_gap(requests->acknowledged, psn) > 0;
}

/* ---- flows.c ---- */
ibw_flow *ibw_find_flow(ibw_analyzer *analyzer, const uint8_t source[16], const uint8_t destination[16], uint32_t dest_qp,
                        uint32_t src_qp);
/* The flow and its partner are over, and start afresh as another connection's. */
void ibw_renew(ibw_analyzer *analyzer, ibw_flow *flow);
/* The same, where the packets being repeated turn out to be the new connection's first. */
void ibw_renew_from_suspect(ibw_analyzer *analyzer, ibw_flow *flow);
void ibw_conclude(ibw_analyzer *analyzer, ibw_flow *flow);
void ibw_report(ibw_analyzer *analyzer, ibw_flow *flow, ibw_incident incident, uint64_t count);
void ibw_widen_slices(ibw_flow_report *report);
void ibw_learn_mtu(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *packet);

IBW_INLINE void ibw_add_goodput(ibw_flow *flow, int64_t ns, uint32_t bytes)
{
    ibw_flow_report *report = &flow->report;
    int64_t since_ns = report->packets && ns > report->first_ns ? ns - report->first_ns : 0, slice;
    while (IBW_UNLIKELY((slice = since_ns >> __builtin_ctzll((uint64_t)report->slice_ns)) >= IBW_TIME_SLICES))
        ibw_widen_slices(report);
    report->slices[slice] += bytes;
}

#define IBW_REPORT(analyzer, flow, cause_, psn_, ns, detail_, ...) \
    ibw_report(analyzer, flow,                                     \
               (ibw_incident){.cause = (uint8_t)(cause_),          \
                              .psn = psn_,                         \
                              .time_ns = ns,                       \
                              .detail = detail_,                   \
                              .frames = {__VA_ARGS__}},            \
               1)

/* Counts a rule as kept, or reports it as broken. `found` and `expected` go into the words. */
IBW_INLINE void ibw_hold_to(ibw_analyzer *analyzer, ibw_flow *flow, enum ibw_cause rule, bool holds,
                            const ibw_sighting *packet, uint64_t earlier_frame, int64_t found, int64_t expected)
{
    if (IBW_UNLIKELY(!holds))
        ibw_report(analyzer, flow,
                   (ibw_incident){0, packet->psn, (uint8_t)rule, packet->at.ns, found, expected,
                                  {packet->at.frame, earlier_frame}},
                   1);
    else
        analyzer->shared.passed[rule]++;
}

/* ---- copies.c ---- */
/* Returns true, and counts it, if the packet is one that has just passed, and not a sender's repeat of it. */
bool ibw_take_copy(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_view *view, const ibw_sighting *packet,
                   bool has_sequence);

/* ---- pairing.c ---- */
void ibw_list_unpaired(ibw_analyzer *analyzer, ibw_flow *flow);
void ibw_pair(ibw_flow *one, ibw_flow *other, enum ibw_pairing how);
void ibw_pair_by_response(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *response);
void ibw_pair_by_nak(ibw_analyzer *analyzer, ibw_flow *flow, uint32_t psn);

/* ---- holes.c ---- */
void ibw_open_hole(ibw_analyzer *analyzer, ibw_flow *flow, ibw_holes *holes, ibw_hole hole);
ibw_hole *ibw_find_hole(const ibw_holes *holes, uint32_t psn);
void ibw_fill_hole(ibw_analyzer *analyzer, ibw_flow *flow, ibw_holes *holes, uint32_t psn, uint32_t count);
void ibw_close_holes(ibw_analyzer *analyzer, ibw_flow *flow, ibw_holes *holes);

/* ---- requests.c ---- */
void ibw_on_request(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request);
void ibw_on_datagram(ibw_flow *flow, const ibw_sighting *request);

/* ---- reuse.c ---- */
bool ibw_repeats_faithfully(const ibw_flow *flow, const ibw_sighting *request, uint64_t *earlier);
bool ibw_is_another_request(const ibw_flow *flow, const ibw_sighting *request);
bool ibw_is_before_first(const ibw_flow *flow, uint32_t psn);
bool ibw_is_of_new_connection(const ibw_flow *flow, const ibw_sighting *request);

/* ---- spans.c ---- */
uint32_t ibw_psns_of(const ibw_flow *flow, const ibw_sighting *request);
bool ibw_is_span_in_doubt(const ibw_flow *flow, const ibw_sighting *request);
void ibw_learn_mtu_from_resumed_read(ibw_flow *flow, const ibw_sighting *request);
void ibw_close_read_before(ibw_requests *requests, uint32_t psn);
/* Fixes the end of a READ whose PSNs were in doubt, if the MTU is known by now. */
void ibw_settle_read(ibw_flow *flow);

/* ---- history.c ---- */
ibw_past_request *ibw_recall(const ibw_requests *requests, uint32_t psn);
void ibw_remember(ibw_flow *flow, const ibw_sighting *request, bool is_repeat);
/* The READ or atomic whose responses have this PSN. */
ibw_past_read *ibw_recall_read(const ibw_flow *flow, uint32_t psn);
void ibw_remember_read(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request);
void ibw_conclude_reads(ibw_analyzer *analyzer, ibw_flow *flow);

/* ---- responses.c ---- */
void ibw_on_response(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *response);
void ibw_conclude_lone_nak(ibw_analyzer *analyzer, ibw_flow *flow);

/* ---- answers.c: here and below, `flow` is the one whose requests are concerned ---- */
void ibw_on_answer(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *response);

/* ---- losses.c ---- */
void ibw_on_sequence_nak(ibw_analyzer *analyzer, ibw_flow *flow, uint32_t psn, ibw_moment at);
/* A response shows that the responder has everything before `psn`. */
void ibw_note_progress(ibw_analyzer *analyzer, ibw_flow *flow, uint32_t psn, const ibw_sighting *response);
void ibw_close_loss(ibw_analyzer *analyzer, ibw_flow *flow);
void ibw_settle_lateness(ibw_analyzer *analyzer, ibw_flow *flow, bool was_late);
bool ibw_follows_from_lateness(const ibw_requests *requests, uint32_t psn);
void ibw_report_lost_response(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back,
                              const ibw_past_read *read);
void ibw_judge_lateness(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back);

/* ---- timeouts.c ---- */
void ibw_report_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back, enum ibw_cause cause,
                        uint64_t evidence);
void ibw_count_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back);
void ibw_judge_timeout(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_step_back *back);
void ibw_clear_suspicion(ibw_analyzer *analyzer, ibw_flow *flow);

/* ---- recovery.c ---- */
/* Decides what the pending step back was. `is_replay`: the packets after it are being sent again too. */
void ibw_judge_step_back(ibw_analyzer *analyzer, ibw_flow *flow, bool is_replay);
void ibw_end_recovery(ibw_flow *flow, int64_t ns);
void ibw_conclude_recovery(ibw_analyzer *analyzer, ibw_flow *flow);

/* ---- links.c ---- */
void ibw_on_pause_frame(ibw_analyzer *analyzer, const ibw_view *view, ibw_moment at);
void ibw_on_link_packet(ibw_analyzer *analyzer, const ibw_view *view, ibw_moment at);
void ibw_conclude_pauses(ibw_analyzer *analyzer);

#endif
