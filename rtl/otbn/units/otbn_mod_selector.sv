// The modular result selector: keeps, lane by lane, a raw result x or its correction y.
//
// After an addition y is x - q, and is right if either adder carried. After a subtraction y is
// x + q, and is right if x borrowed. With no lane width chosen, the result is y.
module otbn_mod_selector
  import otbn_pkg::*;
#(
  parameter int     Width = WLEN,
  parameter lanes_t Lanes = Lanes256
) (
  input  logic [Width-1:0]    x_i,
  input  logic [Width/16-1:0] x_carry_i,
  input  logic [Width-1:0]    y_i,
  input  logic [Width/16-1:0] y_carry_i,
  input  logic                subtract_i,
  input  lanes_t              lanes_i,
  output logic [Width-1:0]    result_o
);

  localparam int Chunks = Width / 16;

  logic [Chunks-1:0] decision, keep_x;
  logic [Chunks-1:0] by_width[LaneWidths];

  assign decision = subtract_i ? x_carry_i : ~(x_carry_i | y_carry_i);

  // Each lane's top chunk decides for all of it. The blankers keep other widths' decisions out.
  for (genvar k = 0; k < LaneWidths; k++) begin : g_width
    if (Lanes[k]) begin : g_present
      localparam int Count = Chunks >> k;
      logic [Count-1:0] tops, chosen;

      always_comb for (int i = 0; i < Count; i++) tops[i] = decision[((i+1)<<k)-1];
      otbn_blanker #(Count) u_blanker (.en_i(lanes_i[k]), .in_i(tops), .out_o(chosen));
      always_comb for (int c = 0; c < Chunks; c++) by_width[k][c] = chosen[c>>k];
    end else begin : g_absent
      assign by_width[k] = '0;
    end
  end

  always_comb begin
    keep_x = '0;
    for (int k = 0; k < LaneWidths; k++) keep_x |= by_width[k];
    for (int c = 0; c < Chunks; c++) result_o[16*c+:16] = keep_x[c] ? x_i[16*c+:16] : y_i[16*c+:16];
  end

  logic unused_inputs;
  assign unused_inputs = ^{lanes_i, decision};

endmodule
