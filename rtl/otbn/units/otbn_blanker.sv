// Holds an unused path at zero, so that it draws no power that depends on secrets.
//
// `en_i` must come straight from a flop, or a glitch would let data through. Synthesis never
// flattens this module, and checks the driver of every instance's enable.
module otbn_blanker #(
  parameter int Width = 256
) (
  input  logic             en_i,
  input  logic [Width-1:0] in_i,
  output logic [Width-1:0] out_o
);

  assign out_o = in_i & {Width{en_i}};

endmodule
