// The SoC as its runner sees it: a view of Ibex, and a back door to the memories.
module soc_tb
  import soc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  output logic        store_o,
  output logic [31:0] store_address_o,
  output logic [31:0] store_data_o,

  // What Ibex does in this cycle. Each is zero if it does no such thing.
  output logic [31:0] fetch_address_o,
  output logic [31:0] started_pc_o,
  output logic [36:0] access_o,        // whether it writes, which bytes, and the word's address
  output logic [31:0] arguments_o[2],  // a0 and a1

  // The back door reads RAM at any time, and writes any memory on the rising edge of `poke_i`.
  input  logic [31:0] place_i,
  output logic [31:0] peeked_o,
  input  logic        poke_i,
  input  logic [31:0] poked_i
);

  soc dut (.clk_i, .rst_ni, .store_o, .store_address_o, .store_data_o);

  `define CORE dut.u_cpu.u_ibex.u_ibex_core
  `define GPRS dut.u_cpu.u_ibex.gen_regfile_ff.register_file_i.rf_reg

  assign fetch_address_o = dut.fetch ? dut.fetch_address : '0;
  assign started_pc_o = `CORE.instr_valid_id && `CORE.instr_new_id ? `CORE.pc_id : '0;
  assign access_o = dut.valid ? {dut.request.write, dut.request.bytes, dut.request.address} : '0;
  assign arguments_o = '{`GPRS[10], `GPRS[11]};

  `undef CORE
  `undef GPRS

  assign peeked_o = dut.u_ram.words[place_i%RamBytes/4];

  always @(posedge poke_i) begin
    case (device_at(place_i))
      Rom:     dut.u_rom.words[place_i%RomBytes/4] <= poked_i;
      Flash:   dut.u_flash.words[place_i%FlashBytes/4] <= poked_i;
      Ram:     dut.u_ram.words[place_i%RamBytes/4] <= poked_i;
      default: ;
    endcase
  end

endmodule
