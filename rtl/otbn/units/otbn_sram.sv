// A single-port synchronous memory with a write enable for each 32-bit word. Its output holds until
// the next read. An ASIC puts an SRAM macro in its place; FPGA tools infer block RAM.
module otbn_sram #(
  parameter int Words = 8,
  parameter int Lines = 128
) (
  input  logic                     clk_i,
  input  logic                     read_i,
  input  logic [Words-1:0]         write_i,
  input  logic [$clog2(Lines)-1:0] line_i,
  input  logic [32*Words-1:0]      wdata_i,
  output logic [32*Words-1:0]      rdata_o
);

  for (genvar w = 0; w < Words; w++) begin : g_word
    logic [31:0] cells_q[Lines];
    logic [31:0] rdata_q;

    always_ff @(posedge clk_i) begin
      if (write_i[w]) cells_q[line_i] <= wdata_i[32*w+:32];
      else if (read_i) rdata_q <= cells_q[line_i];
    end

    assign rdata_o[32*w+:32] = rdata_q;
  end

endmodule
