"""The recorded captures, and crafted conversations between a host and a target."""

import io

import ibwire
from ibwire import BTH, DETH, MAD, UDP, CMDisconnectReply, CMReply, CMRequest, Ethernet, IPv4, RdmaCM
from ibwire.payloads import NVMeQueueReply, NVMeQueueRequest
from tests.support import SAMPLES

NVME, SRP = SAMPLES / "nvme.pcap.gz", SAMPLES / "srp.pcap.gz"
HOST, TARGET = "192.0.2.1", "192.0.2.2"
TO_TARGET = Ethernet() / IPv4(src=HOST, dst=TARGET) / UDP()
TO_HOST = Ethernet() / IPv4(src=TARGET, dst=HOST) / UDP()
HOST_QP, TARGET_QP = 0x21, 0x42
CM = BTH() / DETH() / MAD()


def capture(packets):
    """A file with a microsecond between frames."""
    file, copies = io.BytesIO(), [packet.copy() for packet in packets]
    for number, packet in enumerate(copies):
        packet.frame.time_ns = 1000 * number
    ibwire.write(file, copies)
    file.seek(0)
    return file


def exchange(asking=None, answer=None, *, port=4420, comm_id=1, host_qp=HOST_QP, target_qp=TARGET_QP):
    """A REQ and a REP; unless told otherwise, for an NVMe I/O queue."""
    request = CMRequest(local_comm_id=comm_id, local_qpn=host_qp, service_id=0x01060000 + port) / RdmaCM()
    reply = CMReply(local_comm_id=comm_id + 7, remote_comm_id=comm_id, local_qpn=target_qp)
    return [
        TO_TARGET / CM / request / (NVMeQueueRequest(qid=1) if asking is None else asking),
        TO_HOST / CM / reply / (NVMeQueueReply() if answer is None else answer),
    ]


def disconnected(comm_id=1):
    return TO_HOST / CM / CMDisconnectReply(local_comm_id=comm_id + 7, remote_comm_id=comm_id)


def to_target(psn, inner, qp=TARGET_QP, opcode=None):
    return TO_TARGET / BTH(dest_qp=qp, psn=psn, opcode=opcode) / inner


def to_host(psn, inner, qp=HOST_QP, opcode=None):
    return TO_HOST / BTH(dest_qp=qp, psn=psn, opcode=opcode) / inner
