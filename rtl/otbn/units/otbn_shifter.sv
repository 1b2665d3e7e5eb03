// The masking shifter: the low half of {high, low} >> amount, less the bits that left their lane.
//
// There is no left shifter and no reversal. A left shift by n > 0 is {value, 0} >> (256 - n).
module otbn_shifter
  import otbn_pkg::*;
#(
  parameter lanes_t Lanes = '0
) (
  input  wide_t      high_i,
  input  wide_t      low_i,
  input  logic [7:0] amount_i,
  input  logic       left_i,
  input  lanes_t     lanes_i,  // none for no masking
  output wide_t      result_o
);

  logic [2*WLEN-1:0] funnel;
  wide_t strays[LaneWidths];

  // Long steps come first, since each then leaves fewer bits for the next to move.
  always_comb begin
    funnel = {high_i, low_i};
    for (int k = 7; k >= 0; k--) if (amount_i[k]) funnel >>= 1 << k;
  end

  for (genvar k = 0; k < LaneWidths; k++) begin : g_width
    if (Lanes[k]) begin : g_present
      localparam int Bits = 16 << k;
      logic [Bits-1:0] from_above, stray;

      assign from_above = ~({Bits{1'b1}} >> amount_i[3+k:0]);
      assign stray = lanes_i[k] ? from_above ^ {Bits{left_i}} : '0;
      assign strays[k] = {WLEN / Bits{stray}};
    end else begin : g_absent
      assign strays[k] = '0;
    end
  end

  always_comb begin
    result_o = funnel[WLEN-1:0];
    for (int k = 0; k < LaneWidths; k++) result_o &= ~strays[k];
  end

  logic unused_inputs;
  assign unused_inputs = ^{left_i, lanes_i};

endmodule
