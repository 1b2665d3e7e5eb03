// Repeats the lowest lane of a value in every lane. With no width chosen it gives zero.
module otbn_replicator
  import otbn_pkg::*;
#(
  parameter int     Width = WLEN,
  parameter lanes_t Lanes = Lanes256
) (
  input  logic [Width-1:0] in_i,
  input  lanes_t           lanes_i,
  output logic [Width-1:0] out_o
);

  logic [Width-1:0] by_width[LaneWidths];

  for (genvar k = 0; k < LaneWidths; k++) begin : g_width
    if (Lanes[k]) begin : g_present
      localparam int Bits = 16 << k;
      logic [Bits-1:0] lane;

      otbn_blanker #(Bits) u_blanker (.en_i(lanes_i[k]), .in_i(in_i[Bits-1:0]), .out_o(lane));
      assign by_width[k] = {Width / Bits{lane}};
    end else begin : g_absent
      assign by_width[k] = '0;
    end
  end

  always_comb begin
    out_o = '0;
    for (int k = 0; k < LaneWidths; k++) out_o |= by_width[k];
  end

  logic unused_inputs;
  assign unused_inputs = ^{in_i, lanes_i};

endmodule
