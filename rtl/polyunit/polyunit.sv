// One polynomial unit for Saber and Dilithium, behind AXI4-Lite. See docs/designs/polyunit.md.
module polyunit #(
  parameter int SaberBits   = 25,  // 23, 24 or 25. Only 25 is exact for every input
  parameter int Butterflies = 2,   // 2 or 4
  parameter int Slots       = 8    // polynomials in memory: 2, 4, 8, 16 or 32
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        s_axi_awvalid,
  output logic        s_axi_awready,
  input  logic [15:0] s_axi_awaddr,
  input  logic        s_axi_wvalid,
  output logic        s_axi_wready,
  input  logic [31:0] s_axi_wdata,
  input  logic [3:0]  s_axi_wstrb,
  output logic        s_axi_bvalid,
  input  logic        s_axi_bready,
  output logic [1:0]  s_axi_bresp,
  input  logic        s_axi_arvalid,
  output logic        s_axi_arready,
  input  logic [15:0] s_axi_araddr,
  output logic        s_axi_rvalid,
  input  logic        s_axi_rready,
  output logic [31:0] s_axi_rdata,
  output logic [1:0]  s_axi_rresp,

  output logic        busy_o
);

  if (SaberBits < 23 || SaberBits > 25 || Butterflies != 2 && Butterflies != 4 ||
      Slots < 2 || Slots > 32 || Slots != 1 << $clog2(Slots)) begin : gen_bad_parameters
    $error("a parameter of polyunit is out of range");
  end

  logic request, write, whole_word, refused;
  logic [15:0] address;
  logic [31:0] write_data, read_data;

  polyunit_axi u_axi (
    .request_o   (request),
    .write_o     (write),
    .whole_word_o(whole_word),
    .address_o   (address),
    .write_data_o(write_data),
    .refused_i   (refused),
    .read_data_i (read_data),
    .*
  );

  polyunit_core #(.Width(SaberBits), .Butterflies(Butterflies), .SlotBits($clog2(Slots))) u_core (
    .clk_i,
    .rst_ni,
    .request_i   (request),
    .write_i     (write),
    .whole_word_i(whole_word),
    .address_i   (address),
    .write_data_i(write_data),
    .refused_o   (refused),
    .read_data_o (read_data),
    .busy_o
  );

endmodule
