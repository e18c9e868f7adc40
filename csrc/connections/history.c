/* The latest requests of a flow. The ring of packets grows only while unanswered ones would fall out of it. */
#include <stdlib.h>

#include "connections/flow.h"

#define FIRST_SIZE 32
#define SIZE_ONE_SIDED 128
#define GREATEST_SIZE 4096

ibw_past_request *ibw_recall(const ibw_requests *requests, uint32_t psn)
{
    ibw_past_request *past = requests->history ? &requests->history[psn & (requests->history_size - 1)] : NULL;
    return past && past->at.frame && past->psn == psn ? past : NULL;
}

__attribute__((cold, noinline)) static void grow(ibw_requests *requests)
{
    uint32_t size = requests->history_size ? 2 * requests->history_size : FIRST_SIZE;
    ibw_past_request *history = calloc(size, sizeof *history);
    if (!history)
        return;
    for (uint32_t i = 0; i < requests->history_size; i++)
        if (requests->history[i].at.frame)
            history[requests->history[i].psn & (size - 1)] = requests->history[i];
    free(requests->history);
    requests->history = history;
    requests->history_size = size;
}

void ibw_remember(ibw_flow *flow, const ibw_sighting *request, bool is_repeat)
{
    ibw_requests *requests = &flow->requests;
    const ibw_past_request *old =
        requests->history ? &requests->history[request->psn & (requests->history_size - 1)] : NULL;
    bool is_unanswered = old && old->at.frame && old->psn != request->psn &&
                         (!requests->has_answer || ibw_psn_gap(old->psn, requests->acknowledged) >= 0);
    if (!old || (is_unanswered && requests->history_size < (requests->has_answer ? GREATEST_SIZE : SIZE_ONE_SIDED)))
        grow(requests);
    if (!requests->history)
        return;
    ibw_past_request *slot = &requests->history[request->psn & (requests->history_size - 1)];
    uint32_t messages = requests->messages;
    if (IBW_UNLIKELY(is_repeat))
        messages = ibw_recall(requests, request->psn) ? slot->messages : UINT32_MAX;
    *slot = (ibw_past_request){request->at, request->psn, messages, (uint16_t)request->size, request->opening,
                               request->opcode, request->ack_req, is_repeat, request->is_damaged};
    if (IBW_UNLIKELY(!requests->first.at.frame))
        requests->first = *slot;
    /* The rings of many flows do not fit in the cache, and this flow's next request will most likely go here. */
    const ibw_past_request *next = &requests->history[(request->psn + 1) & (requests->history_size - 1)];
    __builtin_prefetch((const char *)(next + 1) - 1);
}

ibw_past_read *ibw_recall_read(const ibw_flow *flow, uint32_t psn)
{
    const ibw_requests *requests = &flow->requests;
    for (uint64_t back = 1; back <= IBW_MIN(requests->read_count, IBW_MOST_READS); back++) {
        ibw_past_read *read = &requests->reads[(requests->read_count - back) % IBW_MOST_READS];
        int32_t index = ibw_psn_gap(psn, read->psn);
        uint32_t span = read->most_psns
                            ? read->most_psns
                            : ibw_psns_for(read->len, flow->report.mtu ? flow->report.mtu : IBW_SMALLEST_MTU);
        if (index >= 0 && (uint32_t)index < span)
            return read;
    }
    return NULL;
}

/* The requester went on without asking again, so it must have had the answer. */
static void conclude_read(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_past_read *read)
{
    const ibw_requests *requests = &flow->requests;
    bool was_watched = flow->partner && requests->first_answer_frame < read->at.frame;
    if (was_watched && !read->first_answer.frame && !read->was_repeated && requests->has_answer &&
        ibw_psn_gap(requests->acknowledged, read->psn) > 1 && !requests->fatal_nak.frame)
        IBW_REPORT(analyzer, flow->partner, IBW_GAP_UNREPAIRED, read->psn, read->at.ns, ibw_psn_after(read->psn, 1),
                   read->at.frame);
}

void ibw_remember_read(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *request)
{
    ibw_requests *requests = &flow->requests;
    if (!requests->reads && !(requests->reads = malloc(IBW_MOST_READS * sizeof *requests->reads)))
        return;
    ibw_past_read *read = &requests->reads[requests->read_count % IBW_MOST_READS];
    if (requests->read_count++ >= IBW_MOST_READS)
        conclude_read(analyzer, flow, read);
    *read = (ibw_past_read){.at = request->at, .va = request->value, .psn = request->psn, .len = request->dma_len,
                            .most_psns = !request->has_reth && request->operation == IBW_DO_READ ? IBW_FARTHEST_JUMP : 0,
                            .is_atomic = request->operation == IBW_DO_ATOMIC,
                            .is_len_unknown = !request->has_reth || request->is_damaged};
}

void ibw_conclude_reads(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_requests *requests = &flow->requests;
    for (uint64_t back = IBW_MIN(requests->read_count, IBW_MOST_READS); back; back--)
        conclude_read(analyzer, flow, &requests->reads[(requests->read_count - back) % IBW_MOST_READS]);
    requests->read_count = 0;
}
