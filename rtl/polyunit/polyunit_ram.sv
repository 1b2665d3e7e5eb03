// A block RAM with one port for each direction. No user needs a word in the cycle of its writing.
module polyunit_ram #(
  parameter int Width = 25,
  parameter int Depth = 512
) (
  input  logic                     clk_i,
  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_address_i,
  input  logic [Width-1:0]         write_data_i,
  input  logic [$clog2(Depth)-1:0] read_address_i,
  output logic [Width-1:0]         read_data_o
);

  (* no_rw_check *) logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= write_data_i;
    read_data_o <= words[read_address_i];
  end

endmodule
