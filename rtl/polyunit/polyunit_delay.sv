// A delay line. It has no reset, so that it maps to shift-register cells.
module polyunit_delay #(
  parameter int Width  = 1,
  parameter int Cycles = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);

  logic [Cycles-1:0][Width-1:0] stages_q;

  always_ff @(posedge clk_i) stages_q <= (Cycles * Width)'({stages_q, data_i});

  assign data_o = stages_q[Cycles-1];

endmodule
