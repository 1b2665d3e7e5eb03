// Picks 64 bits for the multiplier: a quarter of a register, or one of its lanes repeated.
//
// The first gates pass nothing but the chosen chunks. A lone lane is then copied into the empty
// places beside it, so no wire ever carries two lanes, or a lane that the instruction does not
// name.
module otbn_lane_selector
  import otbn_pkg::*;
#(
  parameter lanes_t Lanes = '0
) (
  input  wide_t       in_i,
  input  logic [15:0] chunks_i,
  input  logic [1:0]  spread_i,  // into the neighbouring 16 bits, and into the other 32
  output logic [63:0] out_o
);

  localparam int Chunk = Lanes[0] ? 16 : Lanes[1] ? 32 : 64;

  wide_t admitted;
  logic [63:0] picked, other_half, halves, neighbour;

  for (genvar i = 0; i < WLEN; i += Chunk) begin : g_chunk
    otbn_blanker #(Chunk) u_blanker (
      .en_i (chunks_i[i/16]),
      .in_i (in_i[i+:Chunk]),
      .out_o(admitted[i+:Chunk])
    );
  end

  assign picked = admitted[255:192] | admitted[191:128] | admitted[127:64] | admitted[63:0];

  otbn_onehot_mux #(64, 1, Lanes != '0) u_other_half (
    .sel_i(spread_i[1]),
    .in_i ({picked[31:0], picked[63:32]}),
    .out_o(other_half)
  );
  assign halves = picked | other_half;

  otbn_onehot_mux #(64, 1, Lanes[0]) u_neighbour (
    .sel_i(spread_i[0]),
    .in_i ({halves[47:32], halves[63:48], halves[15:0], halves[31:16]}),
    .out_o(neighbour)
  );
  assign out_o = halves | neighbour;

  logic unused_chunks;
  assign unused_chunks = ^chunks_i;

endmodule
