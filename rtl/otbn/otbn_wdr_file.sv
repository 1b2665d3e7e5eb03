// The wide data registers. Addresses are one-hot, and each write port enables 32-bit words one by
// one. Where two ports write the same word, the later wins.
module otbn_wdr_file
  import otbn_pkg::*;
#(
  parameter int WritePorts = 1
) (
  input  logic                        clk_i,
  input  logic [31:0]                 read_a_i,
  input  logic [31:0]                 read_b_i,
  output wide_t                       a_o,
  output wide_t                       b_o,
  input  logic                        commit_i,
  input  wdr_write_t [WritePorts-1:0] write_i,
  input  wide_t [WritePorts-1:0]      wdata_i
);

  wide_t a[32], b[32];
  logic [WritePorts-1:0][7:0] words;

  always_comb for (int p = 0; p < WritePorts; p++) words[p] = commit_i ? write_i[p].words : '0;

  for (genvar r = 0; r < 32; r++) begin : g_register
    logic [WritePorts-1:0] write;

    always_comb for (int p = 0; p < WritePorts; p++) write[p] = write_i[p].wdr[r];

    otbn_wdr #(WritePorts) u_wdr (
      .clk_i,
      .write_i (write),
      .words_i (words),
      .wdata_i,
      .read_a_i(read_a_i[r]),
      .read_b_i(read_b_i[r]),
      .a_o     (a[r]),
      .b_o     (b[r])
    );
  end

  always_comb begin
    a_o = '0;
    b_o = '0;
    for (int r = 0; r < 32; r++) begin
      a_o |= a[r];
      b_o |= b[r];
    end
  end

endmodule
