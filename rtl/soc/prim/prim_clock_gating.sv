// Ibex leaves this cell to the technology. The coprocessors use it too.
module prim_clock_gating (
  input  logic clk_i,
  input  logic en_i,
  input  logic test_en_i,
  output logic clk_o
);

  logic enabled_q;

  always_ff @(negedge clk_i) enabled_q <= en_i || test_en_i;

  assign clk_o = clk_i && enabled_q;

endmodule
