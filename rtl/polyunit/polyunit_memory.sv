// The polynomials, in two banks of rows. The arithmetic unit has them while a program runs, and
// the host has them otherwise, a coefficient at a time.
module polyunit_memory #(
  parameter  int Width       = 25,
  parameter  int Butterflies = 2,
  parameter  int SlotBits    = 3,
  localparam int LaneBits    = $clog2(Butterflies),
  localparam int AddressBits = SlotBits + 7 - LaneBits
) (
  input  logic                                   clk_i,
  input  logic                                   busy_i,

  input  logic [1:0][AddressBits-1:0]            read_address_i,
  output logic [1:0][Butterflies-1:0][Width-1:0] read_data_o,
  input  logic [1:0]                             write_i,
  input  logic [1:0][AddressBits-1:0]            write_address_i,
  input  logic [1:0][Butterflies-1:0][Width-1:0] write_data_i,

  input  logic [SlotBits+7:0]                    host_index_i,
  input  logic                                   host_write_i,
  input  logic [Width-1:0]                       host_data_i,
  output logic [Width-1:0]                       host_data_o
);

  logic host_bank, host_bank_q;
  logic [LaneBits-1:0] host_lane, host_lane_q;
  logic [AddressBits-1:0] host_address;

  assign host_bank    = ^host_index_i[7:LaneBits];
  assign host_lane    = host_index_i[LaneBits-1:0];
  assign host_address = host_index_i[SlotBits+7:LaneBits+1];
  assign host_data_o  = read_data_o[host_bank_q][host_lane_q];

  always_ff @(posedge clk_i) {host_bank_q, host_lane_q} <= {host_bank, host_lane};

  for (genvar bank = 0; bank < 2; bank++) begin : gen_bank
    for (genvar lane = 0; lane < Butterflies; lane++) begin : gen_lane
      polyunit_ram #(.Width(Width), .Depth(1 << AddressBits)) u_ram (
        .clk_i,
        .write_i        (write_i[bank] || host_write_i && host_bank == bank && host_lane == lane),
        .write_address_i(busy_i ? write_address_i[bank] : host_address),
        .write_data_i   (busy_i ? write_data_i[bank][lane] : host_data_i),
        .read_address_i (busy_i ? read_address_i[bank] : host_address),
        .read_data_o    (read_data_o[bank][lane])
      );
    end
  end

endmodule
