// Decodes the executing instruction, and checks the predecoded control of the PQ units against it.
module otbn_pq_checker
  import otbn_pkg::*, otbn_pq_pkg::*;
(
  input  insn_t      insn_i,
  input  logic       wiping_i,
  input  place_t     index0_i,
  input  place_t     index1_i,
  input  pq_ctrl_t   predecoded_i,
  output extension_t core_o,
  output logic       mismatch_o
);

  pq_ctrl_t expected;

  otbn_pq_decoder u_decoder (.insn_i, .wiping_i, .index0_i, .index1_i, .core_o, .ctrl_o(expected));

  assign mismatch_o = expected != predecoded_i;

endmodule
