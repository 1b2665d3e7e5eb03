// An OTBN behind a clock gate. An access is an error while the clock is off, or unless it is a whole word.
module soc_coprocessor
  import soc_pkg::*;
#(
  parameter int Variant = otbn_cores_pkg::VariantOtbn
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        enable_i,
  input  logic        select_i,
  // The address's other bits select the device.
  /* verilator lint_off UNUSEDSIGNAL */
  input  request_t    request_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [31:0] data_o,
  output logic        error_o
);

  logic clk, accepted, accepted_q, error;

  prim_clock_gating u_gate (.clk_i, .en_i(enable_i), .test_en_i(1'b0), .clk_o(clk));

  assign accepted = select_i && enable_i && &request_i.bytes;
  assign error_o = !accepted_q || error;

  always_ff @(posedge clk_i) accepted_q <= accepted;

  // A shift register stands in for an entropy source. Verification has no secrets.
  logic [255:0] noise_q;

  always_ff @(posedge clk or negedge rst_ni) begin
    if (!rst_ni) noise_q <= {8{32'h9e3779b9}};
    else noise_q <= {noise_q[254:0], noise_q[255] ^ noise_q[253] ^ noise_q[250] ^ noise_q[245]};
  end

  // The driver polls STATUS, which also tells of an alert.
  /* verilator lint_off PINCONNECTEMPTY */
  otbn #(.Variant(Variant)) u_otbn (
    .clk_i          (clk),
    .rst_ni,
    .req_i          (accepted),
    .we_i           (request_i.write),
    .addr_i         (request_i.address[15:0]),
    .wdata_i        (request_i.data),
    .rvalid_o       (),
    .rdata_o        (data_o),
    .err_o          (error),
    .intr_done_o    (),
    .alert_fatal_o  (),
    .alert_recov_o  (),
    .urnd_i         (noise_q),
    .rnd_req_o      (),
    .rnd_valid_i    (1'b1),
    .rnd_i          (noise_q),
    .rnd_ack_o      (),
    .kmac_mask_i    (noise_q[63:0]),
    .kmac_mask_ack_o(),
    .key_valid_i    (1'b0),
    .key_i          ('0)
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
