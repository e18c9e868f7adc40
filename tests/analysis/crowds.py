"""Captures with many packets or many connections, made from columns."""

import numpy as np

import ibwire
from ibwire import BTH, UDP, Ethernet, IPv4, Opcode

_ACK, _NAK = 0x1F, 0x60


def _script(messages, lost):
    """(is_answer, PSN, syndrome, MSN) for one connection. Each SEND is one packet, and every fourth is acknowledged."""
    rows = []
    for psn in range(messages):
        if psn in lost:
            rows += [(0, psn + 1, 0, 0), (1, psn, _NAK, psn)]
        rows.append((0, psn, 0, 0))
        if psn % 4 == 3:
            rows.append((1, psn, _ACK, psn + 1))
    return np.array(rows, np.int32)


def write_crowd(path, connections, messages, lost_by=lambda connection: (), first_psn=0):
    """Connection n goes to QP 0x100 + n and is answered at QP 0x80000 + n. They take turns, a microsecond apart."""
    losses = [tuple(lost_by(n)) for n in range(connections)]
    scripts = {lost: _script(messages, set(lost)) for lost in set(losses)}
    lengths = [len(scripts[lost]) for lost in losses]
    order = np.argsort(np.concatenate([np.arange(length, dtype=np.int32) for length in lengths]), kind="stable")
    is_answer, psn, syndrome, msn = np.concatenate([scripts[lost] for lost in losses])[order].T
    number = np.repeat(np.arange(connections, dtype=np.int32), lengths)[order]
    ends = np.zeros((2, len(order), 16), np.uint8)
    ends[:, :, 10:] = 0xFF, 0xFF, 10, 0, 0, 0
    ends[:, :, 14] = number % 200
    ends[:, :, 15] = 1 + is_answer, 2 - is_answer
    columns = {
        "frame.time_ns": 1_700_000_000 * 10**9 + 1000 * np.arange(len(order)),
        "ip.src": ends[0].view("V16").ravel(),
        "ip.dst": ends[1].view("V16").ravel(),
        "bth.opcode": np.where(is_answer, Opcode.RC_ACKNOWLEDGE, Opcode.RC_SEND_ONLY),
        "bth.dest_qp": np.where(is_answer, 0x80000, 0x100) + number,
        "bth.psn": (first_psn + psn + number.astype(np.int64) * 1500) % 2**24,
        "payload": (syndrome << 24 | msn).astype(">u4").view(np.uint8).reshape(-1, 4),  # An answer's AETH.
    }
    ibwire.write_columns(path, Ethernet() / IPv4() / UDP() / BTH(opcode=Opcode.RC_SEND_ONLY) / bytes(4), columns)
    return path
