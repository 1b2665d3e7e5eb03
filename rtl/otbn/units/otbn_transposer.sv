// The transposer: interleaves the even lanes of a and b (`bn.trn1`), or the odd ones (`bn.trn2`).
// It is wiring and a one-hot choice, so its inputs need no blankers of their own.
module otbn_transposer
  import otbn_pkg::*;
#(
  parameter lanes_t Lanes = Lanes32
) (
  input  wide_t  a_i,
  input  wide_t  b_i,
  input  lanes_t even_i,
  input  lanes_t odd_i,
  output wide_t  result_o
);

  wide_t by_width[LaneWidths];

  for (genvar k = 0; k < LaneWidths; k++) begin : g_width
    if (Lanes[k]) begin : g_present
      localparam int Bits = 16 << k;
      wide_t even, odd;

      always_comb begin
        for (int i = 0; i < WLEN; i += 2 * Bits) begin
          even[i+:2*Bits] = {b_i[i+:Bits], a_i[i+:Bits]};
          odd[i+:2*Bits]  = {b_i[i+Bits+:Bits], a_i[i+Bits+:Bits]};
        end
      end

      otbn_onehot_mux u_mux (
        .sel_i({odd_i[k], even_i[k]}),
        .in_i ({odd, even}),
        .out_o(by_width[k])
      );
    end else begin : g_absent
      assign by_width[k] = '0;
    end
  end

  always_comb begin
    result_o = '0;
    for (int k = 0; k < LaneWidths; k++) result_o |= by_width[k];
  end

  logic unused_inputs;
  assign unused_inputs = ^{even_i, odd_i};

endmodule
