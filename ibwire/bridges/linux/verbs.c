/* One queue pair and one region in the guest, driven by _target.py.
 *
 * A request is a line: a letter, then numbers in hex. The reply is a line: "ok" and its values, or "error" and a cause.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <infiniband/verbs.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PORT = 1, QUEUE_DEPTH = 255, COMPLETION_DEPTH = 16383 };

static struct ibv_pd *pd;
static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_mr *mr;
static struct ibv_ah *ah;
static uint8_t *region;
static size_t region_size;
static uint32_t peer_qpn, qkey;
static char *cursor; /* Into the request. */

static uint64_t number(void) { return strtoull(cursor, &cursor, 16); }

static int nibble(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

/* The rest of the line is a space, then exactly this many bytes. */
static int take_bytes(uint8_t *out, size_t size) {
    if (strlen(cursor) != 2 * size + 2) return 0;
    for (cursor++; size--; cursor += 2) *out++ = (uint8_t)(nibble(cursor[0]) << 4 | nibble(cursor[1]));
    return 1;
}

/* Each command returns NULL once it has replied, or else the name of what failed, with errno set. */

static const char *invalid(const char *what) {
    errno = EINVAL;
    return what;
}

static const char *ok(void) {
    fputs("ok", stdout);
    return NULL;
}

static void forget(void) {
    struct ibv_wc old;
    if (qp) ibv_destroy_qp(qp);
    if (ah) ibv_destroy_ah(ah);
    if (mr) ibv_dereg_mr(mr);
    if (region) munmap(region, region_size);
    qp = NULL, ah = NULL, mr = NULL, region = NULL, region_size = 0;
    while (ibv_poll_cq(cq, 1, &old) > 0) continue;
}

static const char *make_region(size_t size, unsigned access) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED) return "mmap";
    region = memory, region_size = size;
    return (mr = ibv_reg_mr(pd, region, size, access)) ? NULL : "ibv_reg_mr";
}

static const char *move(struct ibv_qp_attr *attr, enum ibv_qp_state state, int mask) {
    attr->qp_state = state;
    return (errno = ibv_modify_qp(qp, attr, IBV_QP_STATE | mask)) ? "ibv_modify_qp" : NULL;
}

static const char *open_queue_pair(void) {
    forget();
    struct ibv_qp_init_attr init = {
        .send_cq = cq, .recv_cq = cq, .sq_sig_all = 1, .cap = {QUEUE_DEPTH, QUEUE_DEPTH, 1, 1, 0}};
    struct ibv_qp_attr attr = {.port_num = PORT, .ah_attr = {.is_global = 1, .port_num = PORT}};
    init.qp_type = number();
    size_t size = number();
    unsigned access = number();
    attr.qp_access_flags = number();
    attr.qkey = qkey = number();
    attr.dest_qp_num = peer_qpn = number();
    attr.path_mtu = number();
    attr.rq_psn = number();
    attr.sq_psn = number();
    attr.max_dest_rd_atomic = number();
    attr.max_rd_atomic = number();
    attr.min_rnr_timer = number();
    attr.timeout = number();
    attr.retry_cnt = number();
    attr.rnr_retry = number();
    attr.ah_attr.grh.sgid_index = number();
    attr.ah_attr.grh.traffic_class = number();
    attr.ah_attr.grh.hop_limit = number();
    if (!take_bytes(attr.ah_attr.grh.dgid.raw, 16)) return invalid("the GID");

    int to_init = IBV_QP_PKEY_INDEX | IBV_QP_PORT, to_rtr = 0, to_rts = IBV_QP_SQ_PSN;
    if (init.qp_type == IBV_QPT_UD) {
        to_init |= IBV_QP_QKEY;
        if (!(ah = ibv_create_ah(pd, &attr.ah_attr))) return "ibv_create_ah";
    } else {
        to_init |= IBV_QP_ACCESS_FLAGS;
        to_rtr |= IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN;
    }
    if (init.qp_type == IBV_QPT_RC) {
        to_rtr |= IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER;
        to_rts |= IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC;
    }
    const char *failed = make_region(size, access);
    if (!failed && !(qp = ibv_create_qp(pd, &init))) failed = "ibv_create_qp";
    if (!failed) failed = move(&attr, IBV_QPS_INIT, to_init);
    if (!failed) failed = move(&attr, IBV_QPS_RTR, to_rtr);
    if (!failed) failed = move(&attr, IBV_QPS_RTS, to_rts);
    if (!failed) printf("ok %x %" PRIxPTR " %x", qp->qp_num, (uintptr_t)region, mr->rkey);
    return failed;
}

/* It may lie outside the region: finding that is the device's job. */
static struct ibv_sge take_sge(void) {
    struct ibv_sge sge = {.addr = (uintptr_t)region + number(), .lkey = mr->lkey};
    sge.length = number();
    return sge;
}

static const char *post_send(void) {
    struct ibv_send_wr wr = {.wr_id = number()}, *bad;
    struct ibv_sge sge = take_sge();
    wr.sg_list = &sge, wr.num_sge = sge.length != 0;
    wr.opcode = number();
    wr.send_flags = number();
    uint32_t word = number();
    if (wr.opcode == IBV_WR_SEND_WITH_INV || wr.opcode == IBV_WR_LOCAL_INV) wr.invalidate_rkey = word;
    else wr.imm_data = htonl(word);
    uint64_t remote_addr = number();
    uint32_t rkey = number();
    if (ah) {
        wr.wr.ud.ah = ah, wr.wr.ud.remote_qpn = peer_qpn, wr.wr.ud.remote_qkey = qkey;
    } else if (wr.opcode == IBV_WR_ATOMIC_CMP_AND_SWP || wr.opcode == IBV_WR_ATOMIC_FETCH_AND_ADD) {
        wr.wr.atomic.remote_addr = remote_addr, wr.wr.atomic.rkey = rkey;
        wr.wr.atomic.compare_add = number();
        wr.wr.atomic.swap = number();
    } else {
        wr.wr.rdma.remote_addr = remote_addr, wr.wr.rdma.rkey = rkey;
    }
    return (errno = abs(ibv_post_send(qp, &wr, &bad))) ? "ibv_post_send" : ok();
}

static const char *post_recv(void) {
    struct ibv_recv_wr wr = {.wr_id = number()}, *bad;
    struct ibv_sge sge = take_sge();
    wr.sg_list = &sge, wr.num_sge = sge.length != 0;
    return (errno = abs(ibv_post_recv(qp, &wr, &bad))) ? "ibv_post_recv" : ok();
}

static const char *poll_completions(void) {
    ok();
    for (struct ibv_wc wc; ibv_poll_cq(cq, 1, &wc) > 0;)
        printf(" %" PRIx64 " %x %x %x %x %x", wc.wr_id, wc.status, wc.opcode, wc.byte_len,
               !!(wc.wc_flags & IBV_WC_WITH_IMM), ntohl(wc.imm_data));
    return NULL;
}

static const char *access_memory(int is_write) {
    size_t offset = number(), size = number();
    if (offset > region_size || size > region_size - offset) return invalid("a range outside the region");
    if (is_write) return take_bytes(region + offset, size) ? ok() : invalid("the data");
    fputs("ok ", stdout);
    for (const uint8_t *at = region + offset; size--; at++) {
        putchar_unlocked("0123456789abcdef"[*at >> 4]);
        putchar_unlocked("0123456789abcdef"[*at & 15]);
    }
    return NULL;
}

static const char *obey(char command) {
    if (command == 'n') return ok();
    if (command == 'o') return open_queue_pair();
    if (!qp) return invalid("no queue pair is open");
    switch (command) {
    case 's': return post_send();
    case 'r': return post_recv();
    case 'p': return poll_completions();
    case 'g': return access_memory(0);
    case 'w': return access_memory(1);
    default: return invalid("the command");
    }
}

int main(void) {
    static char replies[1 << 15];
    struct ibv_device **devices = ibv_get_device_list(NULL);
    struct ibv_context *context = devices && *devices ? ibv_open_device(*devices) : NULL;
    if (!context || !(pd = ibv_alloc_pd(context)) || !(cq = ibv_create_cq(context, COMPLETION_DEPTH, NULL, NULL, 0))) {
        perror("opening the device");
        return 1;
    }
    /* The kernel's deferred packet work then goes first, so that a reply shows that it is done. */
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    setvbuf(stdout, replies, _IOFBF, sizeof replies);
    ok();
    char *line = NULL;
    for (size_t room = 0; putchar('\n') != EOF && !fflush(stdout) && getline(&line, &room, stdin) > 0;) {
        cursor = line + 1;
        if (*line == 'q') break;
        const char *failed = obey(*line);
        if (!failed) continue;
        printf("error %s: %s", failed, strerror(errno));
        if (*line == 'o') forget();
    }
    return 0;
}
