// A stack of flops. A pop and a push in one cycle replace the top. The user checks for room.
module otbn_stack #(
  parameter  int Width      = 32,
  parameter  int Depth      = 8,
  localparam int CountWidth = $clog2(Depth + 1)
) (
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic             pop_i,
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] top_o,  // 0 when empty
  output logic             empty_o,
  output logic             full_o
);

  logic [Width-1:0] entries_q[Depth];
  logic [CountWidth-1:0] count_q, kept;

  assign kept = count_q - CountWidth'(pop_i);
  assign empty_o = count_q == '0;
  assign full_o = count_q == CountWidth'(Depth);

  always_comb begin
    top_o = '0;
    for (int i = 0; i < Depth; i++) if (count_q == CountWidth'(i + 1)) top_o = entries_q[i];
  end

  always_ff @(posedge clk_i) begin
    count_q <= clear_i ? '0 : kept + CountWidth'(push_i);
    for (int i = 0; i < Depth; i++) begin
      if (clear_i) entries_q[i] <= '0;
      else if (push_i && kept == CountWidth'(i)) entries_q[i] <= data_i;
    end
  end

endmodule
