// A memory with one port for instructions and one for data, and no wait states.
module soc_memory
  import soc_pkg::*;
#(
  parameter int Bytes = 4
) (
  input  logic        clk_i,
  input  logic        fetch_i,
  input  logic        select_i,
  // The address's other bits select the device.
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [31:0] fetch_address_i,
  input  request_t    request_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [31:0] instruction_o,
  output logic [31:0] data_o
);

  localparam int Top = $clog2(Bytes) - 1;

  logic [31:0] words[Bytes / 4];

  always_ff @(posedge clk_i) begin
    if (fetch_i) instruction_o <= words[fetch_address_i[Top:2]];
    if (select_i) begin
      data_o <= words[request_i.address[Top:2]];
      for (int i = 0; i < 4; i++) begin
        if (request_i.write && request_i.bytes[i]) begin
          words[request_i.address[Top:2]][8*i+:8] <= request_i.data[8*i+:8];
        end
      end
    end
  end

endmodule
