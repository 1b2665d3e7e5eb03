// The 32-bit ALU. Its adder also forms data addresses and the target of `jalr`.
module otbn_base_alu
  import otbn_pkg::*;
(
  input  base_op_e op_i,
  input  word_t    a_i,
  input  word_t    b_i,
  output word_t    sum_o,
  output word_t    result_o
);

  logic subtract;
  logic [63:0] funnel;
  word_t shifted;

  assign subtract = op_i == BaseSub;
  assign sum_o = a_i + (b_i ^ {32{subtract}}) + 32'(subtract);

  // A left shift by n is a right shift of a << 31 by 31 - n.
  assign funnel = op_i == BaseSll ? {1'b0, a_i, 31'b0} : {{32{op_i == BaseSra && a_i[31]}}, a_i};
  assign shifted = funnel[{1'b0, op_i == BaseSll ? ~b_i[4:0] : b_i[4:0]}+:32];

  always_comb begin
    unique case (op_i)
      BaseAdd, BaseSub: result_o = sum_o;
      BaseXor:          result_o = a_i ^ b_i;
      BaseOr:           result_o = a_i | b_i;
      BaseAnd:          result_o = a_i & b_i;
      default:          result_o = shifted;
    endcase
  end

endmodule
