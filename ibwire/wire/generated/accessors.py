"""Generated from ibwire.spec by `make generate`. Do not edit."""

from ibwire.wire.generated import headers
from ibwire.wire.header import Header
from ibwire.wire.stack import Stack

_new = object.__new__


class HeaderAccessors(Stack):
    """One typed property for each kind of header."""

    __slots__ = ()

    def _missing(self, header_class: type[Header]) -> Exception:
        raise NotImplementedError

    @property
    def sll(self) -> headers.SLL:
        """The innermost SLL. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[0]
        if at < 0:
            raise self._missing(headers.SLL)
        header = _new(headers.SLL)
        header._stack = self
        header._at = at
        return header

    @property
    def sll2(self) -> headers.SLL2:
        """The innermost SLL2. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[1]
        if at < 0:
            raise self._missing(headers.SLL2)
        header = _new(headers.SLL2)
        header._stack = self
        header._at = at
        return header

    @property
    def eth(self) -> headers.Ethernet:
        """The innermost Ethernet. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[2]
        if at < 0:
            raise self._missing(headers.Ethernet)
        header = _new(headers.Ethernet)
        header._stack = self
        header._at = at
        return header

    @property
    def vlan(self) -> headers.VLAN:
        """The innermost VLAN. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[3]
        if at < 0:
            raise self._missing(headers.VLAN)
        header = _new(headers.VLAN)
        header._stack = self
        header._at = at
        return header

    @property
    def pfc(self) -> headers.PFC:
        """The innermost PFC. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[4]
        if at < 0:
            raise self._missing(headers.PFC)
        header = _new(headers.PFC)
        header._stack = self
        header._at = at
        return header

    @property
    def ipv4(self) -> headers.IPv4:
        """The innermost IPv4. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[5]
        if at < 0:
            raise self._missing(headers.IPv4)
        header = _new(headers.IPv4)
        header._stack = self
        header._at = at
        return header

    @property
    def ipv6(self) -> headers.IPv6:
        """The innermost IPv6. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[6]
        if at < 0:
            raise self._missing(headers.IPv6)
        header = _new(headers.IPv6)
        header._stack = self
        header._at = at
        return header

    @property
    def udp(self) -> headers.UDP:
        """The innermost UDP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[7]
        if at < 0:
            raise self._missing(headers.UDP)
        header = _new(headers.UDP)
        header._stack = self
        header._at = at
        return header

    @property
    def gre(self) -> headers.GRE:
        """The innermost GRE. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[8]
        if at < 0:
            raise self._missing(headers.GRE)
        header = _new(headers.GRE)
        header._stack = self
        header._at = at
        return header

    @property
    def erspan2(self) -> headers.ERSPAN2:
        """The innermost ERSPAN2. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[9]
        if at < 0:
            raise self._missing(headers.ERSPAN2)
        header = _new(headers.ERSPAN2)
        header._stack = self
        header._at = at
        return header

    @property
    def erspan3(self) -> headers.ERSPAN3:
        """The innermost ERSPAN3. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[10]
        if at < 0:
            raise self._missing(headers.ERSPAN3)
        header = _new(headers.ERSPAN3)
        header._stack = self
        header._at = at
        return header

    @property
    def vxlan(self) -> headers.VXLAN:
        """The innermost VXLAN. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[11]
        if at < 0:
            raise self._missing(headers.VXLAN)
        header = _new(headers.VXLAN)
        header._stack = self
        header._at = at
        return header

    @property
    def lrh(self) -> headers.LRH:
        """The innermost LRH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[12]
        if at < 0:
            raise self._missing(headers.LRH)
        header = _new(headers.LRH)
        header._stack = self
        header._at = at
        return header

    @property
    def grh(self) -> headers.GRH:
        """The innermost GRH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[13]
        if at < 0:
            raise self._missing(headers.GRH)
        header = _new(headers.GRH)
        header._stack = self
        header._at = at
        return header

    @property
    def rwh(self) -> headers.RWH:
        """The innermost RWH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[14]
        if at < 0:
            raise self._missing(headers.RWH)
        header = _new(headers.RWH)
        header._stack = self
        header._at = at
        return header

    @property
    def flow_control(self) -> headers.FlowControl:
        """The innermost FlowControl. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[15]
        if at < 0:
            raise self._missing(headers.FlowControl)
        header = _new(headers.FlowControl)
        header._stack = self
        header._at = at
        return header

    @property
    def bth(self) -> headers.BTH:
        """The innermost BTH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[16]
        if at < 0:
            raise self._missing(headers.BTH)
        header = _new(headers.BTH)
        header._stack = self
        header._at = at
        return header

    @property
    def rdeth(self) -> headers.RDETH:
        """The innermost RDETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[17]
        if at < 0:
            raise self._missing(headers.RDETH)
        header = _new(headers.RDETH)
        header._stack = self
        header._at = at
        return header

    @property
    def deth(self) -> headers.DETH:
        """The innermost DETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[18]
        if at < 0:
            raise self._missing(headers.DETH)
        header = _new(headers.DETH)
        header._stack = self
        header._at = at
        return header

    @property
    def xrceth(self) -> headers.XRCETH:
        """The innermost XRCETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[19]
        if at < 0:
            raise self._missing(headers.XRCETH)
        header = _new(headers.XRCETH)
        header._stack = self
        header._at = at
        return header

    @property
    def feth(self) -> headers.FETH:
        """The innermost FETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[20]
        if at < 0:
            raise self._missing(headers.FETH)
        header = _new(headers.FETH)
        header._stack = self
        header._at = at
        return header

    @property
    def reth(self) -> headers.RETH:
        """The innermost RETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[21]
        if at < 0:
            raise self._missing(headers.RETH)
        header = _new(headers.RETH)
        header._stack = self
        header._at = at
        return header

    @property
    def atomic_eth(self) -> headers.AtomicETH:
        """The innermost AtomicETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[22]
        if at < 0:
            raise self._missing(headers.AtomicETH)
        header = _new(headers.AtomicETH)
        header._stack = self
        header._at = at
        return header

    @property
    def aeth(self) -> headers.AETH:
        """The innermost AETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[23]
        if at < 0:
            raise self._missing(headers.AETH)
        header = _new(headers.AETH)
        header._stack = self
        header._at = at
        return header

    @property
    def atomic_ack_eth(self) -> headers.AtomicAckETH:
        """The innermost AtomicAckETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[24]
        if at < 0:
            raise self._missing(headers.AtomicAckETH)
        header = _new(headers.AtomicAckETH)
        header._stack = self
        header._at = at
        return header

    @property
    def immdt(self) -> headers.ImmDt:
        """The innermost ImmDt. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[25]
        if at < 0:
            raise self._missing(headers.ImmDt)
        header = _new(headers.ImmDt)
        header._stack = self
        header._at = at
        return header

    @property
    def ieth(self) -> headers.IETH:
        """The innermost IETH. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[26]
        if at < 0:
            raise self._missing(headers.IETH)
        header = _new(headers.IETH)
        header._stack = self
        header._at = at
        return header

    @property
    def cnp(self) -> headers.CNP:
        """The innermost CNP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[27]
        if at < 0:
            raise self._missing(headers.CNP)
        header = _new(headers.CNP)
        header._stack = self
        header._at = at
        return header

    @property
    def mad(self) -> headers.MAD:
        """The innermost MAD. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[28]
        if at < 0:
            raise self._missing(headers.MAD)
        header = _new(headers.MAD)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_req(self) -> headers.CMRequest:
        """The innermost CMRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[29]
        if at < 0:
            raise self._missing(headers.CMRequest)
        header = _new(headers.CMRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_mra(self) -> headers.CMReceipt:
        """The innermost CMReceipt. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[30]
        if at < 0:
            raise self._missing(headers.CMReceipt)
        header = _new(headers.CMReceipt)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rej(self) -> headers.CMReject:
        """The innermost CMReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[31]
        if at < 0:
            raise self._missing(headers.CMReject)
        header = _new(headers.CMReject)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rep(self) -> headers.CMReply:
        """The innermost CMReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[32]
        if at < 0:
            raise self._missing(headers.CMReply)
        header = _new(headers.CMReply)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_rtu(self) -> headers.CMReadyToUse:
        """The innermost CMReadyToUse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[33]
        if at < 0:
            raise self._missing(headers.CMReadyToUse)
        header = _new(headers.CMReadyToUse)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_dreq(self) -> headers.CMDisconnectRequest:
        """The innermost CMDisconnectRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[34]
        if at < 0:
            raise self._missing(headers.CMDisconnectRequest)
        header = _new(headers.CMDisconnectRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_drep(self) -> headers.CMDisconnectReply:
        """The innermost CMDisconnectReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[35]
        if at < 0:
            raise self._missing(headers.CMDisconnectReply)
        header = _new(headers.CMDisconnectReply)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_sidr_req(self) -> headers.SIDRRequest:
        """The innermost SIDRRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[36]
        if at < 0:
            raise self._missing(headers.SIDRRequest)
        header = _new(headers.SIDRRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def cm_sidr_rep(self) -> headers.SIDRReply:
        """The innermost SIDRReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[37]
        if at < 0:
            raise self._missing(headers.SIDRReply)
        header = _new(headers.SIDRReply)
        header._stack = self
        header._at = at
        return header

    @property
    def rdma_cm(self) -> headers.RdmaCM:
        """The innermost RdmaCM. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[38]
        if at < 0:
            raise self._missing(headers.RdmaCM)
        header = _new(headers.RdmaCM)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib(self) -> headers.IPoIB:
        """The innermost IPoIB. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[39]
        if at < 0:
            raise self._missing(headers.IPoIB)
        header = _new(headers.IPoIB)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib_arp(self) -> headers.IPoIBARP:
        """The innermost IPoIBARP. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[40]
        if at < 0:
            raise self._missing(headers.IPoIBARP)
        header = _new(headers.IPoIBARP)
        header._stack = self
        header._at = at
        return header

    @property
    def ipoib_cm(self) -> headers.IPoIBConnection:
        """The innermost IPoIBConnection. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[41]
        if at < 0:
            raise self._missing(headers.IPoIBConnection)
        header = _new(headers.IPoIBConnection)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_fabrics(self) -> headers.NVMeFabrics:
        """The innermost NVMeFabrics. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[42]
        if at < 0:
            raise self._missing(headers.NVMeFabrics)
        header = _new(headers.NVMeFabrics)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme(self) -> headers.NVMeCommand:
        """The innermost NVMeCommand. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[43]
        if at < 0:
            raise self._missing(headers.NVMeCommand)
        header = _new(headers.NVMeCommand)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_admin(self) -> headers.NVMeAdmin:
        """The innermost NVMeAdmin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[44]
        if at < 0:
            raise self._missing(headers.NVMeAdmin)
        header = _new(headers.NVMeAdmin)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_rsp(self) -> headers.NVMeResponse:
        """The innermost NVMeResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[45]
        if at < 0:
            raise self._missing(headers.NVMeResponse)
        header = _new(headers.NVMeResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_rw(self) -> headers.NVMeReadWrite:
        """The innermost NVMeReadWrite. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[46]
        if at < 0:
            raise self._missing(headers.NVMeReadWrite)
        header = _new(headers.NVMeReadWrite)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_connect(self) -> headers.NVMeConnect:
        """The innermost NVMeConnect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[47]
        if at < 0:
            raise self._missing(headers.NVMeConnect)
        header = _new(headers.NVMeConnect)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_property(self) -> headers.NVMeProperty:
        """The innermost NVMeProperty. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[48]
        if at < 0:
            raise self._missing(headers.NVMeProperty)
        header = _new(headers.NVMeProperty)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_dwords(self) -> headers.NVMeDwords:
        """The innermost NVMeDwords. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[49]
        if at < 0:
            raise self._missing(headers.NVMeDwords)
        header = _new(headers.NVMeDwords)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_req(self) -> headers.NVMeQueueRequest:
        """The innermost NVMeQueueRequest. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[50]
        if at < 0:
            raise self._missing(headers.NVMeQueueRequest)
        header = _new(headers.NVMeQueueRequest)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_rep(self) -> headers.NVMeQueueReply:
        """The innermost NVMeQueueReply. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[51]
        if at < 0:
            raise self._missing(headers.NVMeQueueReply)
        header = _new(headers.NVMeQueueReply)
        header._stack = self
        header._at = at
        return header

    @property
    def nvme_cm_rej(self) -> headers.NVMeQueueReject:
        """The innermost NVMeQueueReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[52]
        if at < 0:
            raise self._missing(headers.NVMeQueueReject)
        header = _new(headers.NVMeQueueReject)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_cmd(self) -> headers.SRPCommand:
        """The innermost SRPCommand. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[53]
        if at < 0:
            raise self._missing(headers.SRPCommand)
        header = _new(headers.SRPCommand)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_rsp(self) -> headers.SRPResponse:
        """The innermost SRPResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[54]
        if at < 0:
            raise self._missing(headers.SRPResponse)
        header = _new(headers.SRPResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_task(self) -> headers.SRPTask:
        """The innermost SRPTask. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[55]
        if at < 0:
            raise self._missing(headers.SRPTask)
        header = _new(headers.SRPTask)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_direct(self) -> headers.SRPDirect:
        """The innermost SRPDirect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[56]
        if at < 0:
            raise self._missing(headers.SRPDirect)
        header = _new(headers.SRPDirect)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_indirect(self) -> headers.SRPIndirect:
        """The innermost SRPIndirect. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[57]
        if at < 0:
            raise self._missing(headers.SRPIndirect)
        header = _new(headers.SRPIndirect)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_immediate(self) -> headers.SRPImmediate:
        """The innermost SRPImmediate. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[58]
        if at < 0:
            raise self._missing(headers.SRPImmediate)
        header = _new(headers.SRPImmediate)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login(self) -> headers.SRPLogin:
        """The innermost SRPLogin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[59]
        if at < 0:
            raise self._missing(headers.SRPLogin)
        header = _new(headers.SRPLogin)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_short_login(self) -> headers.SRPShortLogin:
        """The innermost SRPShortLogin. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[60]
        if at < 0:
            raise self._missing(headers.SRPShortLogin)
        header = _new(headers.SRPShortLogin)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login_rsp(self) -> headers.SRPLoginResponse:
        """The innermost SRPLoginResponse. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[61]
        if at < 0:
            raise self._missing(headers.SRPLoginResponse)
        header = _new(headers.SRPLoginResponse)
        header._stack = self
        header._at = at
        return header

    @property
    def srp_login_rej(self) -> headers.SRPLoginReject:
        """The innermost SRPLoginReject. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[62]
        if at < 0:
            raise self._missing(headers.SRPLoginReject)
        header = _new(headers.SRPLoginReject)
        header._stack = self
        header._at = at
        return header
