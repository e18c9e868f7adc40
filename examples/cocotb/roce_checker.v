// Passes Ethernet frames through, and with the last beat of each says what BTH it had and whether its ICRC was right.
//
// It takes RoCEv2 over IPv4 or IPv6, behind any VLAN tags. Fragments and IPv6 extension headers count as other traffic.
// The parser takes one byte, and is repeated for each lane: that is short and works at any width, but it is not fast.
`timescale 1ns / 1ps
`default_nettype none

module roce_checker #(
    parameter WIDTH = 64,  // Bits of tdata: a multiple of 8
    // Plants a bug. 1: the BTH's FECN/BECN byte is not masked. 2: IPv4's ECN bits are not masked.
    // 3: the FECN/BECN byte is inverted and not set to ones, which is the same until a switch marks a packet.
    parameter BUG = 0
) (
    input wire clk,
    input wire rst,

    input  wire [  WIDTH-1:0] s_axis_tdata,
    input  wire [WIDTH/8-1:0] s_axis_tkeep,
    input  wire               s_axis_tlast,
    input  wire               s_axis_tvalid,
    output wire               s_axis_tready,

    output reg  [  WIDTH-1:0] m_axis_tdata,
    output reg  [WIDTH/8-1:0] m_axis_tkeep,
    output reg                m_axis_tlast,
    output reg                m_axis_tvalid,
    input  wire               m_axis_tready,

    // These hold while m_axis_tvalid and m_axis_tlast are high. The rest mean nothing without `whole`.
    output reg        whole,  // RoCEv2 whose IP and UDP lengths agree, and which reaches the end of its ICRC
    output reg [ 7:0] opcode,
    output reg [ 1:0] pad_count,
    output reg [15:0] pkey,
    output reg [23:0] dest_qp,
    output reg [23:0] psn,
    output reg [31:0] icrc,   // As computed, first byte on top
    output reg        icrc_ok
);
  localparam [3:0] MACS = 0, TYPE = 1, TAG = 2, IPV4 = 3, IPV6 = 4, UDP = 5, BTH = 6, BODY = 7, ICRC = 8;
  localparam [3:0] DONE = 9, OTHER = 10;
  localparam [31:0] AFTER_EIGHT_ONES = 32'hdebb20e3;  // The CRC register after the 0xFF bytes that stand for an LRH
  localparam SHORTEST_DATAGRAM = 8 + 12 + 4;

  function [31:0] crc_after(input [31:0] crc, input [7:0] data);
    integer step;
    begin
      crc_after = crc ^ {24'b0, data};
      for (step = 0; step < 8; step = step + 1) crc_after = (crc_after >> 1) ^ (crc_after[0] ? 32'hedb88320 : 32'b0);
    end
  endfunction

  // The bits that a router may change, which the ICRC takes as ones.
  function [7:0] mask(input [3:0] part, input [5:0] at);
    case (part)
      IPV4:
      case (at)
        1: mask = BUG == 2 ? 8'hfc : 8'hff;  // DSCP and ECN
        8, 10, 11: mask = 8'hff;  // TTL and checksum
        default: mask = 8'h00;
      endcase
      IPV6: mask = at == 0 ? 8'h0f : at <= 3 || at == 7 ? 8'hff : 8'h00;  // Class, flow label and hop limit
      UDP: mask = at >= 6 ? 8'hff : 8'h00;  // Checksum
      BTH: mask = at == 4 && BUG != 1 ? 8'hff : 8'h00;  // FECN, BECN and six reserved bits
      default: mask = 8'h00;
    endcase
  endfunction

  // The parser's state. Only the block below reads it, and it changes from lane to lane within a clock.
  reg [3:0] part, next_part;
  reg [5:0] at;  // Bytes into the part
  reg [3:0] ihl;
  reg [15:0] pair;  // This byte and the one before
  reg [16:0] left;  // Bytes after the IP header; from the BTH on, bytes to go
  reg [95:0] bth;
  reg [31:0] crc, carried;
  reg [7:0] data;
  integer lane;

  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always @(posedge clk) begin
    if (s_axis_tready) m_axis_tvalid <= s_axis_tvalid;

    if (s_axis_tvalid && s_axis_tready) begin
      for (lane = 0; lane < WIDTH / 8; lane = lane + 1)
      if (s_axis_tkeep[lane]) begin
        data = s_axis_tdata[8*lane+:8];
        pair = {pair[7:0], data};
        if (part >= IPV4 && part <= BODY)
          crc = crc_after(crc, BUG == 3 && part == BTH ? data ^ mask(part, at) : data | mask(part, at));
        next_part = part;
        case (part)
          MACS: if (at == 11) next_part = TYPE;
          TYPE:
          if (at == 1)
            case (pair)
              16'h8100, 16'h88a8, 16'h9100: next_part = TAG;
              16'h0800: next_part = IPV4;
              16'h86dd: next_part = IPV6;
              default: next_part = OTHER;
            endcase
          TAG: if (at == 1) next_part = TYPE;
          IPV4: begin
            if (at == 0) ihl = data[3:0];
            if (at == 3) left = {1'b0, pair} - {ihl, 2'b0};
            if (ihl < 5 || at == 7 && pair[13:0] != 0 || at == 9 && data != 17) next_part = OTHER;
            else if (at == {ihl, 2'b0} - 1) next_part = UDP;
          end
          IPV6: begin
            if (at == 5) left = {1'b0, pair};
            if (at == 6 && data != 17) next_part = OTHER;
            else if (at == 39) next_part = UDP;
          end
          UDP:
          if (at == 3 && pair != 4791 || at == 5 && ({1'b0, pair} != left || pair < SHORTEST_DATAGRAM))
            next_part = OTHER;
          else if (at == 7) begin
            left = left - 8;
            next_part = BTH;
          end
          BTH, BODY: begin
            if (part == BTH) bth = {bth[87:0], data};
            left = left - 1;
            if (left == 4) next_part = ICRC;  // The lengths place it: padding or an FCS may follow.
            else if (at == 11) next_part = BODY;
          end
          ICRC: begin
            carried = {carried[23:0], data};
            if (at == 3) next_part = DONE;
          end
          default: ;
        endcase
        at   = next_part == part ? at + 6'd1 : 6'd0;
        part = next_part;
      end

      {m_axis_tdata, m_axis_tkeep, m_axis_tlast} <= {s_axis_tdata, s_axis_tkeep, s_axis_tlast};
      whole <= part == DONE;
      {opcode, pad_count, pkey, dest_qp, psn} <= {bth[95:88], bth[85:84], bth[79:64], bth[55:32], bth[23:0]};
      icrc <= ~{crc[7:0], crc[15:8], crc[23:16], crc[31:24]};
      icrc_ok <= carried == ~{crc[7:0], crc[15:8], crc[23:16], crc[31:24]};
    end

    if (rst || s_axis_tvalid && s_axis_tready && s_axis_tlast) {part, at, crc} = {MACS, 6'd0, AFTER_EIGHT_ONES};
    if (rst) m_axis_tvalid <= 1'b0;
  end
endmodule

`default_nettype wire
