// From AXI4-Lite to the core's plain bus: a write in every second cycle, or a read in every third.
// No output depends on an input within a cycle, as AXI asks, so each request channel has a buffer.
module polyunit_axi (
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

  output logic        request_o,
  output logic        write_o,
  output logic        whole_word_o,
  output logic [15:0] address_o,
  output logic [31:0] write_data_o,
  input  logic        refused_i,
  input  logic [31:0] read_data_i
);

  logic has_write_address_q, has_write_data_q, has_read_address_q, reading_q, reads, whole_word_q;
  logic [15:0] write_address_q, read_address_q;

  assign s_axi_awready = !has_write_address_q || write_o;
  assign s_axi_wready  = !has_write_data_q || write_o;
  assign s_axi_arready = !has_read_address_q || reads;

  assign write_o      = has_write_address_q && has_write_data_q && !s_axi_bvalid;
  assign reads        = has_read_address_q && !write_o && !reading_q && !s_axi_rvalid;
  assign request_o    = write_o || reads;
  assign whole_word_o = whole_word_q || !write_o;
  assign address_o    = write_o ? write_address_q : read_address_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {has_write_address_q, has_write_data_q, has_read_address_q} <= '0;
      {reading_q, s_axi_bvalid, s_axi_rvalid} <= '0;
    end else begin
      if (s_axi_awready) has_write_address_q <= s_axi_awvalid;
      if (s_axi_wready) has_write_data_q <= s_axi_wvalid;
      if (s_axi_arready) has_read_address_q <= s_axi_arvalid;
      reading_q    <= reads;
      s_axi_bvalid <= write_o || s_axi_bvalid && !s_axi_bready;
      s_axi_rvalid <= reading_q || s_axi_rvalid && !s_axi_rready;
    end
  end

  // A refusal is SLVERR.
  always_ff @(posedge clk_i) begin
    if (s_axi_awready) write_address_q <= s_axi_awaddr;
    if (s_axi_wready) {write_data_o, whole_word_q} <= {s_axi_wdata, &s_axi_wstrb};
    if (s_axi_arready) read_address_q <= s_axi_araddr;
    if (write_o) s_axi_bresp <= {refused_i, 1'b0};
    if (reads) s_axi_rresp <= {refused_i, 1'b0};
    if (reading_q) s_axi_rdata <= s_axi_rresp[1] ? '0 : read_data_i;
  end

endmodule
