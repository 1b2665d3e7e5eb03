// Ibex's port to a Keccak core. Software pads, and keeps its place in the block.
//
//   0x00 to 0xc7   the state: a read gives its bytes, and a write XORs into them
//   0xf8           a write starts the permutation
//   0xfc           a write clears the state
module soc_keccak
  import soc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        select_i,
  // The address's other bits select the device.
  /* verilator lint_off UNUSEDSIGNAL */
  input  request_t    request_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic        busy_o,  // a request must wait
  output logic [31:0] data_o
);

  logic [7:0] offset;
  logic [31:0] word;
  logic [63:0] lane;
  logic write, in_state, cleared_q;

  assign offset = request_i.address[7:0];
  assign write = select_i && request_i.write;
  assign in_state = offset < 200;

  always_comb begin
    for (int i = 0; i < 4; i++) word[8*i+:8] = request_i.bytes[i] ? request_i.data[8*i+:8] : '0;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) cleared_q <= 1'b0;
    else cleared_q <= 1'b1;
  end

  keccak_core u_core (
    .clk_i,
    .clear_i  (!cleared_q || write && offset == 8'hfc),
    .lane_i   (in_state ? offset[7:3] : '0),
    .absorb_i (write && in_state),
    .data_i   (offset[2] ? {word, 32'b0} : {32'b0, word}),
    .data_o   (lane),
    .permute_i(write && offset == 8'hf8),
    .busy_o
  );

  always_ff @(posedge clk_i) begin
    if (select_i) data_o <= !in_state ? '0 : offset[2] ? lane[63:32] : lane[31:0];
  end

endmodule
