// a b / 2^32 modulo q, in one cycle. The result is below q if either factor is.
module otbn_pq_montgomery
  import otbn_pkg::*, otbn_pq_pkg::*;
(
  input  modulus_t modulus_i,
  input  word_t    a_i,
  input  word_t    b_i,
  output word_t    product_o
);

  logic [63:0] product;
  word_t multiple, high, unused_low;

  assign product = 64'(a_i) * 64'(b_i);
  assign multiple = product[31:0] * modulus_i.q_dash;
  assign {high, unused_low} = product + 64'(multiple) * 64'(modulus_i.q);
  assign product_o = reduce_once(high, modulus_i.q);

endmodule
