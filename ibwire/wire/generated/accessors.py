"""Generated from ibwire.spec by `make generate`. Do not edit."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ibwire.wire.generated.headers import (
    AETH,
    BTH,
    CNP,
    DETH,
    ERSPAN2,
    ERSPAN3,
    FETH,
    GRE,
    GRH,
    IETH,
    LRH,
    MAD,
    PFC,
    RDETH,
    RETH,
    RWH,
    SLL,
    SLL2,
    UDP,
    VLAN,
    VXLAN,
    XRCETH,
    AtomicAckETH,
    AtomicETH,
    CMDisconnectReply,
    CMDisconnectRequest,
    CMReadyToUse,
    CMReceipt,
    CMReject,
    CMReply,
    CMRequest,
    Ethernet,
    FlowControl,
    ImmDt,
    IPv4,
    IPv6,
    RdmaCM,
    SIDRReply,
    SIDRRequest,
)
from ibwire.wire.header import Header
from ibwire.wire.stack import Stack

if TYPE_CHECKING:
    from ibwire.wire.generated import management, payloads

_new = object.__new__


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"ibwire.wire.generated.{name}")


class HeaderAccessors(Stack):
    """One typed property for each kind of header."""

    __slots__ = ()

    def _missing(self, header_class: type[Header]) -> Exception:
        raise NotImplementedError

    @property
    def sll(self) -> SLL:
        """The innermost SLL. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[0]
        if at < 0:
            raise self._missing(SLL)
        header = _new(SLL)
        header._stack = self
        header._at = at
        return header

    @property
    def sll2(self) -> SLL2:
        """The innermost SLL2. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[1]
        if at < 0:
            raise self._missing(SLL2)
        header = _new(SLL2)
        header._stack = self
        header._at = at
        return header

    @property
    def eth(self) -> Ethernet:
        """The innermost Ethernet. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[2]
        if at < 0:
            raise self._missing(Ethernet)
        header = _new(Ethernet)
        header._stack = self
        header._at = at
        return header

    @property
    def vlan(self) -> VLAN:
        """The innermost VLAN. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[3]
        if at < 0:
            raise self._missing(VLAN)
        header = _new(VLAN)
        header._stack = self
        header._at = at
        return header

    @property
    def pfc(self) -> PFC:
        """The innermost PFC. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[4]
        if at < 0:
            raise self._missing(PFC)
        header = _new(PFC)
        header._stack = self
        header._at = at
        return header

    @property
    def ipv4(self) -> IPv4:
        """The innermost IPv4. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[5]
        if at < 0:
            raise self._missing(IPv4)
        header = _new(IPv4)
        header._stack = self
        header._at = at
        return header

    @property
    def ipv6(self) -> IPv6:
        """The innermost IPv6. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[6]
        if at < 0:
            raise self._missing(IPv6)
        header = _new(IPv6)
        header._stack = self
        header._at = at
        return header

    @property
    def udp(self) -> UDP:
        """The innermost UDP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[7]
        if at < 0:
            raise self._missing(UDP)
        header = _new(UDP)
        header._stack = self
        header._at = at
        return header

    @property
    def gre(self) -> GRE:
        """The innermost GRE. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[8]
        if at < 0:
            raise self._missing(GRE)
        header = _new(GRE)
        header._stack = self
        header._at = at
        return header

    @property
    def erspan2(self) -> ERSPAN2:
        """The innermost ERSPAN2. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[9]
        if at < 0:
            raise self._missing(ERSPAN2)
        header = _new(ERSPAN2)
        header._stack = self
        header._at = at
        return header

    @property
    def erspan3(self) -> ERSPAN3:
        """The innermost ERSPAN3. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[10]
        if at < 0:
            raise self._missing(ERSPAN3)
        header = _new(ERSPAN3)
        header._stack = self
        header._at = at
        return header

    @property
    def vxlan(self) -> VXLAN:
        """The innermost VXLAN. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[11]
        if at < 0:
            raise self._missing(VXLAN)
        header = _new(VXLAN)
        header._stack = self
        header._at = at
        return header

    @property
    def lrh(self) -> LRH:
        """The innermost LRH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[12]
        if at < 0:
            raise self._missing(LRH)
        header = _new(LRH)
        header._stack = self
        header._at = at
        return header

    @property
    def grh(self) -> GRH:
        """The innermost GRH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[13]
        if at < 0:
            raise self._missing(GRH)
        header = _new(GRH)
        header._stack = self
        header._at = at
        return header

    @property
    def rwh(self) -> RWH:
        """The innermost RWH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[14]
        if at < 0:
            raise self._missing(RWH)
        header = _new(RWH)
        header._stack = self
        header._at = at
        return header

    @property
    def flow_control(self) -> FlowControl:
        """The innermost FlowControl. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[15]
        if at < 0:
            raise self._missing(FlowControl)
        header = _new(FlowControl)
        header._stack = self
        header._at = at
        return header

    @property
    def bth(self) -> BTH:
        """The innermost BTH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[16]
        if at < 0:
            raise self._missing(BTH)
        header = _new(BTH)
        header._stack = self
        header._at = at
        return header

    @property
    def rdeth(self) -> RDETH:
        """The innermost RDETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[17]
        if at < 0:
            raise self._missing(RDETH)
        header = _new(RDETH)
        header._stack = self
        header._at = at
        return header

    @property
    def deth(self) -> DETH:
        """The innermost DETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[18]
        if at < 0:
            raise self._missing(DETH)
        header = _new(DETH)
        header._stack = self
        header._at = at
        return header

    @property
    def xrceth(self) -> XRCETH:
        """The innermost XRCETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[19]
        if at < 0:
            raise self._missing(XRCETH)
        header = _new(XRCETH)
        header._stack = self
        header._at = at
        return header

    @property
    def feth(self) -> FETH:
        """The innermost FETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[20]
        if at < 0:
            raise self._missing(FETH)
        header = _new(FETH)
        header._stack = self
        header._at = at
        return header

    @property
    def reth(self) -> RETH:
        """The innermost RETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[21]
        if at < 0:
            raise self._missing(RETH)
        header = _new(RETH)
        header._stack = self
        header._at = at
        return header

    @property
    def atomic_eth(self) -> AtomicETH:
        """The innermost AtomicETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[22]
        if at < 0:
            raise self._missing(AtomicETH)
        header = _new(AtomicETH)
        header._stack = self
        header._at = at
        return header

    @property
    def aeth(self) -> AETH:
        """The innermost AETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[23]
        if at < 0:
            raise self._missing(AETH)
        header = _new(AETH)
        header._stack = self
        header._at = at
        return header

    @property
    def atomic_ack_eth(self) -> AtomicAckETH:
        """The innermost AtomicAckETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[24]
        if at < 0:
            raise self._missing(AtomicAckETH)
        header = _new(AtomicAckETH)
        header._stack = self
        header._at = at
        return header

    @property
    def immdt(self) -> ImmDt:
        """The innermost ImmDt. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[25]
        if at < 0:
            raise self._missing(ImmDt)
        header = _new(ImmDt)
        header._stack = self
        header._at = at
        return header

    @property
    def ieth(self) -> IETH:
        """The innermost IETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[26]
        if at < 0:
            raise self._missing(IETH)
        header = _new(IETH)
        header._stack = self
        header._at = at
        return header

    @property
    def cnp(self) -> CNP:
        """The innermost CNP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[27]
        if at < 0:
            raise self._missing(CNP)
        header = _new(CNP)
        header._stack = self
        header._at = at
        return header

    @property
    def mad(self) -> MAD:
        """The innermost MAD. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[28]
        if at < 0:
            raise self._missing(MAD)
        header = _new(MAD)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_req(self) -> CMRequest:
        """The innermost CMRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[29]
        if at < 0:
            raise self._missing(CMRequest)
        header = _new(CMRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_mra(self) -> CMReceipt:
        """The innermost CMReceipt. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[30]
        if at < 0:
            raise self._missing(CMReceipt)
        header = _new(CMReceipt)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rej(self) -> CMReject:
        """The innermost CMReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[31]
        if at < 0:
            raise self._missing(CMReject)
        header = _new(CMReject)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rep(self) -> CMReply:
        """The innermost CMReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[32]
        if at < 0:
            raise self._missing(CMReply)
        header = _new(CMReply)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rtu(self) -> CMReadyToUse:
        """The innermost CMReadyToUse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[33]
        if at < 0:
            raise self._missing(CMReadyToUse)
        header = _new(CMReadyToUse)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_dreq(self) -> CMDisconnectRequest:
        """The innermost CMDisconnectRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[34]
        if at < 0:
            raise self._missing(CMDisconnectRequest)
        header = _new(CMDisconnectRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_drep(self) -> CMDisconnectReply:
        """The innermost CMDisconnectReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[35]
        if at < 0:
            raise self._missing(CMDisconnectReply)
        header = _new(CMDisconnectReply)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_sidr_req(self) -> SIDRRequest:
        """The innermost SIDRRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[36]
        if at < 0:
            raise self._missing(SIDRRequest)
        header = _new(SIDRRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_sidr_rep(self) -> SIDRReply:
        """The innermost SIDRReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[37]
        if at < 0:
            raise self._missing(SIDRReply)
        header = _new(SIDRReply)
        header._stack = self
        header._at = at
        return header

    @property
    def rdma_cm(self) -> RdmaCM:
        """The innermost RdmaCM. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[38]
        if at < 0:
            raise self._missing(RdmaCM)
        header = _new(RdmaCM)
        header._stack = self
        header._at = at
        return header

    @property
    def smp(self) -> management.SMP:
        """The innermost SMP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[39]
        if at < 0:
            raise self._missing(_module("management").SMP)
        header: management.SMP = _new(_module("management").SMP)
        header._stack = self
        header._at = at
        return header

    @property
    def node_description(self) -> management.NodeDescription:
        """The innermost NodeDescription. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[40]
        if at < 0:
            raise self._missing(_module("management").NodeDescription)
        header: management.NodeDescription = _new(_module("management").NodeDescription)
        header._stack = self
        header._at = at
        return header

    @property
    def node_info(self) -> management.NodeInfo:
        """The innermost NodeInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[41]
        if at < 0:
            raise self._missing(_module("management").NodeInfo)
        header: management.NodeInfo = _new(_module("management").NodeInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def switch_info(self) -> management.SwitchInfo:
        """The innermost SwitchInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[42]
        if at < 0:
            raise self._missing(_module("management").SwitchInfo)
        header: management.SwitchInfo = _new(_module("management").SwitchInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def guid_info(self) -> management.GUIDInfo:
        """The innermost GUIDInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[43]
        if at < 0:
            raise self._missing(_module("management").GUIDInfo)
        header: management.GUIDInfo = _new(_module("management").GUIDInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def port_info(self) -> management.PortInfo:
        """The innermost PortInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[44]
        if at < 0:
            raise self._missing(_module("management").PortInfo)
        header: management.PortInfo = _new(_module("management").PortInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def pkey_table(self) -> management.PKeyTable:
        """The innermost PKeyTable. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[45]
        if at < 0:
            raise self._missing(_module("management").PKeyTable)
        header: management.PKeyTable = _new(_module("management").PKeyTable)
        header._stack = self
        header._at = at
        return header

    @property
    def sl_to_vl(self) -> management.SLToVLTable:
        """The innermost SLToVLTable. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[46]
        if at < 0:
            raise self._missing(_module("management").SLToVLTable)
        header: management.SLToVLTable = _new(_module("management").SLToVLTable)
        header._stack = self
        header._at = at
        return header

    @property
    def vl_arbitration(self) -> management.VLArbitrationTable:
        """The innermost VLArbitrationTable. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[47]
        if at < 0:
            raise self._missing(_module("management").VLArbitrationTable)
        header: management.VLArbitrationTable = _new(_module("management").VLArbitrationTable)
        header._stack = self
        header._at = at
        return header

    @property
    def lft(self) -> management.LinearForwardingTable:
        """The innermost LinearForwardingTable. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[48]
        if at < 0:
            raise self._missing(_module("management").LinearForwardingTable)
        header: management.LinearForwardingTable = _new(_module("management").LinearForwardingTable)
        header._stack = self
        header._at = at
        return header

    @property
    def mft(self) -> management.MulticastForwardingTable:
        """The innermost MulticastForwardingTable. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[49]
        if at < 0:
            raise self._missing(_module("management").MulticastForwardingTable)
        header: management.MulticastForwardingTable = _new(_module("management").MulticastForwardingTable)
        header._stack = self
        header._at = at
        return header

    @property
    def sm_info(self) -> management.SMInfo:
        """The innermost SMInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[50]
        if at < 0:
            raise self._missing(_module("management").SMInfo)
        header: management.SMInfo = _new(_module("management").SMInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def notice(self) -> management.Notice:
        """The innermost Notice. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[51]
        if at < 0:
            raise self._missing(_module("management").Notice)
        header: management.Notice = _new(_module("management").Notice)
        header._stack = self
        header._at = at
        return header

    @property
    def smp_data(self) -> management.SMPData:
        """The innermost SMPData. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[52]
        if at < 0:
            raise self._missing(_module("management").SMPData)
        header: management.SMPData = _new(_module("management").SMPData)
        header._stack = self
        header._at = at
        return header

    @property
    def smp_dr(self) -> management.DirectedSMP:
        """The innermost DirectedSMP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[53]
        if at < 0:
            raise self._missing(_module("management").DirectedSMP)
        header: management.DirectedSMP = _new(_module("management").DirectedSMP)
        header._stack = self
        header._at = at
        return header

    @property
    def smp_paths(self) -> management.DirectedPaths:
        """The innermost DirectedPaths. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[54]
        if at < 0:
            raise self._missing(_module("management").DirectedPaths)
        header: management.DirectedPaths = _new(_module("management").DirectedPaths)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_gid(self) -> management.GIDTrap:
        """The innermost GIDTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[55]
        if at < 0:
            raise self._missing(_module("management").GIDTrap)
        header: management.GIDTrap = _new(_module("management").GIDTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_link(self) -> management.LinkStateTrap:
        """The innermost LinkStateTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[56]
        if at < 0:
            raise self._missing(_module("management").LinkStateTrap)
        header: management.LinkStateTrap = _new(_module("management").LinkStateTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_port(self) -> management.PortErrorTrap:
        """The innermost PortErrorTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[57]
        if at < 0:
            raise self._missing(_module("management").PortErrorTrap)
        header: management.PortErrorTrap = _new(_module("management").PortErrorTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_capability(self) -> management.CapabilityTrap:
        """The innermost CapabilityTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[58]
        if at < 0:
            raise self._missing(_module("management").CapabilityTrap)
        header: management.CapabilityTrap = _new(_module("management").CapabilityTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_system(self) -> management.SystemGUIDTrap:
        """The innermost SystemGUIDTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[59]
        if at < 0:
            raise self._missing(_module("management").SystemGUIDTrap)
        header: management.SystemGUIDTrap = _new(_module("management").SystemGUIDTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_m_key(self) -> management.MKeyTrap:
        """The innermost MKeyTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[60]
        if at < 0:
            raise self._missing(_module("management").MKeyTrap)
        header: management.MKeyTrap = _new(_module("management").MKeyTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_key(self) -> management.KeyTrap:
        """The innermost KeyTrap. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[61]
        if at < 0:
            raise self._missing(_module("management").KeyTrap)
        header: management.KeyTrap = _new(_module("management").KeyTrap)
        header._stack = self
        header._at = at
        return header

    @property
    def trap_data(self) -> management.TrapData:
        """The innermost TrapData. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[62]
        if at < 0:
            raise self._missing(_module("management").TrapData)
        header: management.TrapData = _new(_module("management").TrapData)
        header._stack = self
        header._at = at
        return header

    @property
    def rmpp(self) -> management.RMPP:
        """The innermost RMPP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[63]
        if at < 0:
            raise self._missing(_module("management").RMPP)
        header: management.RMPP = _new(_module("management").RMPP)
        header._stack = self
        header._at = at
        return header

    @property
    def sa(self) -> management.SA:
        """The innermost SA. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[64]
        if at < 0:
            raise self._missing(_module("management").SA)
        header: management.SA = _new(_module("management").SA)
        header._stack = self
        header._at = at
        return header

    @property
    def class_port_info(self) -> management.ClassPortInfo:
        """The innermost ClassPortInfo. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[65]
        if at < 0:
            raise self._missing(_module("management").ClassPortInfo)
        header: management.ClassPortInfo = _new(_module("management").ClassPortInfo)
        header._stack = self
        header._at = at
        return header

    @property
    def node_record(self) -> management.NodeRecord:
        """The innermost NodeRecord. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[66]
        if at < 0:
            raise self._missing(_module("management").NodeRecord)
        header: management.NodeRecord = _new(_module("management").NodeRecord)
        header._stack = self
        header._at = at
        return header

    @property
    def path_record(self) -> management.PathRecord:
        """The innermost PathRecord. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[67]
        if at < 0:
            raise self._missing(_module("management").PathRecord)
        header: management.PathRecord = _new(_module("management").PathRecord)
        header._stack = self
        header._at = at
        return header

    @property
    def mc_member_record(self) -> management.MCMemberRecord:
        """The innermost MCMemberRecord. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[68]
        if at < 0:
            raise self._missing(_module("management").MCMemberRecord)
        header: management.MCMemberRecord = _new(_module("management").MCMemberRecord)
        header._stack = self
        header._at = at
        return header

    @property
    def performance(self) -> management.Performance:
        """The innermost Performance. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[69]
        if at < 0:
            raise self._missing(_module("management").Performance)
        header: management.Performance = _new(_module("management").Performance)
        header._stack = self
        header._at = at
        return header

    @property
    def port_counters(self) -> management.PortCounters:
        """The innermost PortCounters. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[70]
        if at < 0:
            raise self._missing(_module("management").PortCounters)
        header: management.PortCounters = _new(_module("management").PortCounters)
        header._stack = self
        header._at = at
        return header

    @property
    def port_counters_ext(self) -> management.PortCountersExtended:
        """The innermost PortCountersExtended. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[71]
        if at < 0:
            raise self._missing(_module("management").PortCountersExtended)
        header: management.PortCountersExtended = _new(_module("management").PortCountersExtended)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib(self) -> payloads.IPoIB:
        """The innermost IPoIB. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[72]
        if at < 0:
            raise self._missing(_module("payloads").IPoIB)
        header: payloads.IPoIB = _new(_module("payloads").IPoIB)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib_arp(self) -> payloads.IPoIBARP:
        """The innermost IPoIBARP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[73]
        if at < 0:
            raise self._missing(_module("payloads").IPoIBARP)
        header: payloads.IPoIBARP = _new(_module("payloads").IPoIBARP)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib_cm(self) -> payloads.IPoIBConnection:
        """The innermost IPoIBConnection. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[74]
        if at < 0:
            raise self._missing(_module("payloads").IPoIBConnection)
        header: payloads.IPoIBConnection = _new(_module("payloads").IPoIBConnection)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_fabrics(self) -> payloads.NVMeFabrics:
        """The innermost NVMeFabrics. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[75]
        if at < 0:
            raise self._missing(_module("payloads").NVMeFabrics)
        header: payloads.NVMeFabrics = _new(_module("payloads").NVMeFabrics)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme(self) -> payloads.NVMeCommand:
        """The innermost NVMeCommand. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[76]
        if at < 0:
            raise self._missing(_module("payloads").NVMeCommand)
        header: payloads.NVMeCommand = _new(_module("payloads").NVMeCommand)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_admin(self) -> payloads.NVMeAdmin:
        """The innermost NVMeAdmin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[77]
        if at < 0:
            raise self._missing(_module("payloads").NVMeAdmin)
        header: payloads.NVMeAdmin = _new(_module("payloads").NVMeAdmin)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_rsp(self) -> payloads.NVMeResponse:
        """The innermost NVMeResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[78]
        if at < 0:
            raise self._missing(_module("payloads").NVMeResponse)
        header: payloads.NVMeResponse = _new(_module("payloads").NVMeResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_rw(self) -> payloads.NVMeReadWrite:
        """The innermost NVMeReadWrite. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[79]
        if at < 0:
            raise self._missing(_module("payloads").NVMeReadWrite)
        header: payloads.NVMeReadWrite = _new(_module("payloads").NVMeReadWrite)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_connect(self) -> payloads.NVMeConnect:
        """The innermost NVMeConnect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[80]
        if at < 0:
            raise self._missing(_module("payloads").NVMeConnect)
        header: payloads.NVMeConnect = _new(_module("payloads").NVMeConnect)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_property(self) -> payloads.NVMeProperty:
        """The innermost NVMeProperty. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[81]
        if at < 0:
            raise self._missing(_module("payloads").NVMeProperty)
        header: payloads.NVMeProperty = _new(_module("payloads").NVMeProperty)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_dwords(self) -> payloads.NVMeDwords:
        """The innermost NVMeDwords. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[82]
        if at < 0:
            raise self._missing(_module("payloads").NVMeDwords)
        header: payloads.NVMeDwords = _new(_module("payloads").NVMeDwords)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_req(self) -> payloads.NVMeQueueRequest:
        """The innermost NVMeQueueRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[83]
        if at < 0:
            raise self._missing(_module("payloads").NVMeQueueRequest)
        header: payloads.NVMeQueueRequest = _new(_module("payloads").NVMeQueueRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_rep(self) -> payloads.NVMeQueueReply:
        """The innermost NVMeQueueReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[84]
        if at < 0:
            raise self._missing(_module("payloads").NVMeQueueReply)
        header: payloads.NVMeQueueReply = _new(_module("payloads").NVMeQueueReply)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_rej(self) -> payloads.NVMeQueueReject:
        """The innermost NVMeQueueReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[85]
        if at < 0:
            raise self._missing(_module("payloads").NVMeQueueReject)
        header: payloads.NVMeQueueReject = _new(_module("payloads").NVMeQueueReject)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_cmd(self) -> payloads.SRPCommand:
        """The innermost SRPCommand. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[86]
        if at < 0:
            raise self._missing(_module("payloads").SRPCommand)
        header: payloads.SRPCommand = _new(_module("payloads").SRPCommand)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_rsp(self) -> payloads.SRPResponse:
        """The innermost SRPResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[87]
        if at < 0:
            raise self._missing(_module("payloads").SRPResponse)
        header: payloads.SRPResponse = _new(_module("payloads").SRPResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_task(self) -> payloads.SRPTask:
        """The innermost SRPTask. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[88]
        if at < 0:
            raise self._missing(_module("payloads").SRPTask)
        header: payloads.SRPTask = _new(_module("payloads").SRPTask)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_direct(self) -> payloads.SRPDirect:
        """The innermost SRPDirect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[89]
        if at < 0:
            raise self._missing(_module("payloads").SRPDirect)
        header: payloads.SRPDirect = _new(_module("payloads").SRPDirect)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_indirect(self) -> payloads.SRPIndirect:
        """The innermost SRPIndirect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[90]
        if at < 0:
            raise self._missing(_module("payloads").SRPIndirect)
        header: payloads.SRPIndirect = _new(_module("payloads").SRPIndirect)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_immediate(self) -> payloads.SRPImmediate:
        """The innermost SRPImmediate. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[91]
        if at < 0:
            raise self._missing(_module("payloads").SRPImmediate)
        header: payloads.SRPImmediate = _new(_module("payloads").SRPImmediate)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login(self) -> payloads.SRPLogin:
        """The innermost SRPLogin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[92]
        if at < 0:
            raise self._missing(_module("payloads").SRPLogin)
        header: payloads.SRPLogin = _new(_module("payloads").SRPLogin)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_short_login(self) -> payloads.SRPShortLogin:
        """The innermost SRPShortLogin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[93]
        if at < 0:
            raise self._missing(_module("payloads").SRPShortLogin)
        header: payloads.SRPShortLogin = _new(_module("payloads").SRPShortLogin)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login_rsp(self) -> payloads.SRPLoginResponse:
        """The innermost SRPLoginResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[94]
        if at < 0:
            raise self._missing(_module("payloads").SRPLoginResponse)
        header: payloads.SRPLoginResponse = _new(_module("payloads").SRPLoginResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login_rej(self) -> payloads.SRPLoginReject:
        """The innermost SRPLoginReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[95]
        if at < 0:
            raise self._missing(_module("payloads").SRPLoginReject)
        header: payloads.SRPLoginReject = _new(_module("payloads").SRPLoginReject)
        header._stack = self
        header._at = at
        return header
