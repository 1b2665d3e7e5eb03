// One wide data register, with a blanker on each way in and out.
module otbn_wdr
  import otbn_pkg::*;
#(
  parameter int WritePorts = 1
) (
  input  logic                       clk_i,
  input  logic [WritePorts-1:0]      write_i,
  input  logic [WritePorts-1:0][7:0] words_i,
  input  wide_t [WritePorts-1:0]     wdata_i,
  input  logic                       read_a_i,
  input  logic                       read_b_i,
  output wide_t                      a_o,
  output wide_t                      b_o
);

  wide_t value_q;
  wide_t wdata[WritePorts];

  for (genvar p = 0; p < WritePorts; p++) begin : g_port
    otbn_blanker u_write (.en_i(write_i[p]), .in_i(wdata_i[p]), .out_o(wdata[p]));
  end

  always_ff @(posedge clk_i) begin
    for (int p = 0; p < WritePorts; p++) begin
      if (write_i[p]) begin
        for (int w = 0; w < 8; w++) if (words_i[p][w]) value_q[32*w+:32] <= wdata[p][32*w+:32];
      end
    end
  end

  otbn_blanker u_read_a (.en_i(read_a_i), .in_i(value_q), .out_o(a_o));
  otbn_blanker u_read_b (.en_i(read_b_i), .in_i(value_q), .out_o(b_o));

endmodule
