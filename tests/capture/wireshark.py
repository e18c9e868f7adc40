"""What tshark makes of a capture, under ibwire's names for the fields."""

import ipaddress
import subprocess
from decimal import Decimal

from tests.support import program


def _address(text):
    return int(ipaddress.ip_address(text))


def _hex(text):
    return int(text.replace(":", ""), 16)


def _number(text):
    return int({"True": "1", "False": "0"}.get(text, text), 0)


def _names(ours, theirs, pairs):
    """`pairs` has words like "our_name=their_name", or one name where both agree."""
    return {f"{ours}.{pair.split('=')[0]}": f"{theirs}.{pair.split('=')[-1]}" for pair in pairs.split()}


FRAME_NAMES = _names("frame", "frame", "number time_ns=time_epoch len cap_len")
NAMES = {
    **FRAME_NAMES,
    **_names("eth", "eth", "src dst type"),
    **_names("vlan", "vlan", "id pcp=priority"),
    **_names("ipv4", "ip", "version src dst ttl id checksum total_len=len protocol=proto df=flags.df mf=flags.mf"),
    **_names("ipv4", "ip", "dscp=dsfield.dscp ecn=dsfield.ecn frag_offset"),
    **_names("ipv6", "ipv6", "src dst hop_limit=hlim payload_len=plen next_header=nxt flow_label=flow"),
    **_names("ipv6", "ipv6", "dscp=tclass.dscp ecn=tclass.ecn"),
    **_names("udp", "udp", "sport=srcport dport=dstport length checksum"),
    **_names("vxlan", "vxlan", "vni"),
    **_names("lrh", "infiniband.lrh", "vl lver sl lnh dlid slid pkt_len=pktlen"),
    **_names("lrh", "infiniband.lrh", "reserved1=reserved2 reserved2=reserved5"),
    **_names("grh", "infiniband.grh", "ip_version=ipver tclass flow_label=flowlabel pay_len=paylen sgid dgid"),
    **_names("grh", "infiniband.grh", "next_header=nxthdr hop_limit=hoplmt"),
    **_names("bth", "infiniband.bth", "opcode solicited=se mig_req=m pad_count=padcnt tver pkey=p_key psn"),
    **_names("bth", "infiniband.bth", "dest_qp=destqp ack_req=a reserved2=reserved7"),
    **_names("deth", "infiniband.deth", "qkey=q_key src_qp=srcqp"),
    **_names("reth", "infiniband.reth", "va rkey=r_key dma_len=dmalen"),
    **_names("atomic_eth", "infiniband.atomiceth", "swap_add=swapdt compare=cmpdt"),
    **_names("aeth", "infiniband.aeth", "syndrome msn"),
    "atomic_ack_eth.original": "infiniband.atomicacketh.origremdt",
    "immdt.value": "infiniband.immdt",
    "ieth.rkey": "infiniband.ieth",
    "icrc.value": "infiniband.invariant.crc",
    "vcrc.value": "infiniband.variant.crc",
}
ALL_NAMES = [*NAMES, "atomic_eth.va", "atomic_eth.rkey"]
_PARSERS = {
    "frame.time_ns": lambda text: int(Decimal(text) * 10**9),
    **dict.fromkeys(("eth.src", "eth.dst", "immdt.value", "ieth.rkey"), _hex),
    **dict.fromkeys(("ipv4.src", "ipv4.dst", "ipv6.src", "ipv6.dst", "grh.sgid", "grh.dgid"), _address),
}
# Wireshark takes source port 69 for TFTP, and RoCE devices do send from it. Its RPC-over-RDMA heuristic
# gives up on a SEND of up to 12 bytes, and on the ICRC after it.
_SETTINGS = ("-n", "--disable-protocol", "tftp", "--disable-protocol", "rpcordma")


def run(name, *arguments):
    return subprocess.run([program(name), *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def fields(path, names, *options):
    """For each frame, the text of tshark's fields; repeats are joined by commas."""
    wanted = (f"-e{name}" for name in names)
    output = run("tshark", "-r", path, *_SETTINGS, *options, "-Tfields", *wanted)
    return [dict(zip(names, line.split("\t"), strict=True)) for line in output.splitlines()]


def dissect(path, names=NAMES):
    """For each frame, the innermost value of each field that it has, and whether it is "malformed"."""
    frames = []
    for row in fields(path, [*names.values(), "frame.protocols", "_ws.malformed"]):
        protocols = row["frame.protocols"].split(":")
        # IP inside an InfiniBand payload or an ICMP error is payload to ibwire.
        stop = next((i for i, name in enumerate(protocols) if name in ("infiniband", "icmp", "icmpv6")), None)
        values = {"malformed": bool(row["_ws.malformed"])}
        for ours, theirs in names.items():
            texts, protocol = row[theirs].split(","), theirs.partition(".")[0]
            if protocol not in ("frame", "infiniband"):
                texts = texts[: protocols[:stop].count(protocol)]
            if texts and texts[-1]:
                values[ours] = _PARSERS.get(ours, _number)(texts[-1])
        if "atomic_eth.compare" in values:
            values["atomic_eth.va"], values["atomic_eth.rkey"] = values.pop("reth.va"), values.pop("reth.rkey")
        frames.append(values)
    return frames


def of_packet(packet, names=ALL_NAMES):
    """The same form, from a Packet's attributes."""
    values = {}
    for name in names:
        header, _, field = name.partition(".")
        value = getattr(packet, header, None)
        if value is not None and header not in ("icrc", "vcrc"):
            value = getattr(value, field)
        if value is not None:
            values[name] = _PARSERS[name](value) if isinstance(value, str) else int(value)
    return values


def of_columns(columns):
    """The same form, from read_columns."""
    lists = {name: zip(column.data.tolist(), column.mask.tolist(), strict=True) for name, column in columns.items()}
    return [
        {
            name: int.from_bytes(value) if isinstance(value, bytes) else int(value)
            for name, (value, absent) in zip(lists, row, strict=True)
            if not absent
        }
        for row in zip(*lists.values(), strict=True)
    ]
