// The ROM of twiddle factors for both primes: the root to the power of each bit-reversed index.
// The inverse transform reads each layer's entries backwards.
module polyunit_twiddles
  import polyunit_pkg::*;
#(
  parameter int Width = 25
) (
  input  logic             clk_i,
  input  logic             saber_i,
  input  logic [7:0]       index_i,
  output logic [Width-1:0] twiddle_o
);

  function automatic logic [Width-1:0] twiddle(int bits, logic [7:0] index);
    longint power = 1;
    for (int i = 0; i < 8; i++) begin
      power = power * power % longint'(prime_of(bits));
      if (index[i]) power = power * longint'(root_of(bits)) % longint'(prime_of(bits));
    end
    return Width'(power);
  endfunction

  (* rom_style = "block" *) logic [Width-1:0] rom[512];

  initial begin
    for (int i = 0; i < 512; i++) rom[i] = twiddle(i < 256 ? DilithiumBits : Width, 8'(i));
  end

  always_ff @(posedge clk_i) twiddle_o <= rom[{saber_i, index_i}];

endmodule
