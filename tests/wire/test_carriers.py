"""Tags, tunnels and capture headers, as scapy builds them."""

import pytest
from scapy.contrib import erspan, mac_control, roce
from scapy.layers import inet, inet6, l2, vxlan

from ibwire import BTH, PFC, UDP, Ethernet, IPv4, decode
from tests.wire.samples import FRAMES, again


def ether():
    return l2.Ether(src="02:00:00:00:00:01", dst="02:00:00:00:00:02")


def outer():
    return ether() / inet.IP(src="198.51.100.1", dst="198.51.100.2")


def rocev2(psn):
    """Finished bytes, since scapy finds the ICRC's IP header by searching from the outside."""
    ip = inet.IP(src="192.0.2.1", dst="192.0.2.2", flags="DF")
    return bytes(ip / inet.UDP(sport=50000, dport=4791, chksum=0) / roce.BTH(opcode=4, dqpn=3, psn=psn) / b"data")


def mirrored():
    frame = ether()
    frame.type = 0x0800
    return frame


CARRIERS = {
    "Ethernet": ("ethernet", mirrored()),
    "Ethernet VLAN": ("ethernet", ether() / l2.Dot1Q(vlan=5, type=0x0800)),
    "Ethernet VLAN VLAN": ("ethernet", ether() / l2.Dot1AD(vlan=4) / l2.Dot1Q(vlan=5, type=0x0800)),
    "SLL": ("sll", l2.CookedLinux(proto=0x0800)),
    "SLL2": ("sll2", l2.CookedLinuxV2(proto=0x0800)),
    "IPv4": ("ip", inet.IP(src="198.51.100.1", dst="198.51.100.2", proto=4)),
    "IPv6 GRE": ("ip", inet6.IPv6(src="::1", dst="::2") / inet6.IPv6ExtHdrDestOpt(nh=47) / l2.GRE(proto=0x0800)),
    "Ethernet IPv4 GRE": ("ethernet", outer() / l2.GRE(chksum_present=1, key_present=1, key=7, proto=0x0800)),
    "Ethernet IPv4 GRE Ethernet": ("ethernet", outer() / l2.GRE(proto=0x88BE) / mirrored()),
    "Ethernet IPv4 GRE ERSPAN2 Ethernet": (
        "ethernet",
        outer() / l2.GRE(seqnum_present=1, proto=0x88BE) / erspan.ERSPAN_II(session_id=9) / mirrored(),
    ),
    "Ethernet IPv4 GRE ERSPAN3 Ethernet": (
        "ethernet",
        outer() / l2.GRE(proto=0x22EB) / erspan.ERSPAN_III(session_id=9) / mirrored(),
    ),
    "Ethernet IPv4 UDP VXLAN Ethernet": (
        "ethernet",
        outer() / inet.UDP(sport=1, dport=4789) / vxlan.VXLAN(flags=8, vni=77) / mirrored(),
    ),
}


@pytest.mark.parametrize("names", CARRIERS)
def test_roce_is_found_inside_and_an_edit_keeps_every_checksum_right(names):
    link, carrier = CARRIERS[names]
    packet = decode(bytes(carrier / rocev2(psn=1)), link)
    assert [type(header).__name__ for header in packet.headers] == [*names.split(), "IPv4", "UDP", "BTH"]
    assert (packet.bth.psn, packet.ipv4.src, packet.payload) == (1, "192.0.2.1", b"data")
    assert packet.icrc_ok and not packet.problems
    packet.bth.psn = 0xABCDEF
    assert bytes(packet) == bytes(carrier / rocev2(psn=0xABCDEF))


def test_fields_of_the_tunnels():
    found = {names.split()[-2]: decode(bytes(CARRIERS[names][1]), "ethernet") for names in list(CARRIERS)[-3:]}
    assert (found["ERSPAN2"].erspan2.session, found["ERSPAN3"].erspan3.session, found["VXLAN"].vxlan.vni) == (9, 9, 77)


def test_crafted_roce_equals_scapy():
    assert bytes(IPv4(id=1) / UDP(sport=50000) / BTH(dest_qp=3, psn=8) / b"data") == rocev2(psn=8)


@pytest.mark.parametrize("name", ["ip", "ipv4-options", "ipv6-options", "vxlan"])
def test_crafted_checksums_equal_scapy(name):
    wire = bytes(FRAMES[name])
    parsed = {"ip": inet.IP, "ipv6-options": inet6.IPv6}.get(name, l2.Ether)(wire)
    udp = parsed[inet.UDP]
    udp.remove_payload()
    udp.add_payload(wire[len(bytes(parsed)) :])
    if udp.chksum:
        del udp.chksum
    if inet.IP in parsed:
        del parsed[inet.IP].chksum
    assert bytes(parsed) == wire


def test_pause_frame():
    pause = mac_control.MACControlClassBasedFlowControl(c3_enabled=1, c3_pause_time=100)
    wire = bytes(l2.Ether(src="02:00:00:00:00:01", dst="01:80:c2:00:00:01") / pause)
    assert bytes(Ethernet() / PFC(time3=100)) == wire and len(wire) == 60
    packet = decode(wire, "ethernet")
    assert (packet.pfc.enable, packet.pfc.time3, packet.payload, packet.trailer) == (8, 100, b"", bytes(26))


def test_raw_packets_have_a_vcrc_and_no_icrc():
    for name, payload in [("raw", b"raw bytes\0\0\0"), ("raw-ipv6", b"rawbytes")]:
        packet = again(FRAMES[name])
        assert (packet.payload, packet.icrc, packet.icrc_ok, packet.vcrc_ok) == (payload, None, None, True)


def test_ip_options():
    packet = again(FRAMES["ipv4-options"])
    assert (packet.ipv4.ihl, packet.ipv4.options, packet.icrc_ok) == (6, b"\1\1\1\0", True)


def test_fragments_are_not_corrupt():
    first, later = (decode(bytes(part), "ip") for part in inet.fragment(inet.IP(rocev2(psn=1)), fragsize=24))
    assert (first.bth.psn, first.icrc_ok, first.problems) == (1, None, [])
    assert BTH not in later and not later.problems


def test_only_the_destination_port_makes_it_roce():
    assert BTH not in again(IPv4() / UDP(sport=4791, dport=50000) / BTH())
