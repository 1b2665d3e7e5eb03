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

  (* rom_style = "block" *) logic [Width-1:0] rom[512];

  for (genvar saber = 0; saber < 2; saber++) begin : gen_prime
    localparam longint Prime = longint'(prime_of(saber == 1 ? Width : DilithiumBits));
    localparam longint Root  = longint'(root_of(saber == 1 ? Width : DilithiumBits));

    initial begin
      automatic longint power = 1;
      for (int i = 0; i < 256; i++) begin
        rom[{1'(saber), i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7]}] = Width'(power);
        power = power * Root % Prime;
      end
    end
  end

  always_ff @(posedge clk_i) twiddle_o <= rom[{saber_i, index_i}];

endmodule
