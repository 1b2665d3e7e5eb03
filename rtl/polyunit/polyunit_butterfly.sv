// The unified butterfly. Its results follow x and y by eight cycles.
//
//   forward (Cooley-Tukey)      x + w y        x - w y
//   inverse (Gentleman-Sande)   (x + y) / 2    w (y - x) / 2
//
// Pointwise operations are forward butterflies whose x is `addend_i`. That and w are needed one
// cycle later than x and y.
module polyunit_butterfly
  import polyunit_pkg::*;
#(
  parameter int Width = 25
) (
  input  logic             clk_i,
  input  logic             saber_i,
  input  logic             inverse_i,
  input  logic             pointwise_i,
  input  logic [Width-1:0] x_i,
  input  logic [Width-1:0] y_i,
  input  logic [Width-1:0] factor_i,
  input  logic [Width-1:0] addend_i,
  output logic [Width-1:0] x_o,
  output logic [Width-1:0] y_o
);

  typedef logic [Width-1:0] value_t;

  // One factor is cut in two, so that each part of the product fits a DSP block.
  localparam int LowBits = 17;

  value_t prime;
  assign prime = value_t'(prime_of(saber_i ? Width : DilithiumBits));

  function automatic value_t add(value_t a, value_t b);
    logic [Width:0] sum = {1'b0, a} + {1'b0, b};
    logic [Width:0] less = sum - {1'b0, prime};
    return value_t'(less[Width] ? sum : less);
  endfunction

  function automatic value_t subtract(value_t a, value_t b);
    logic [Width:0] difference = {1'b0, a} - {1'b0, b};
    return value_t'(difference) + (difference[Width] ? prime : '0);
  endfunction

  // An odd number's half is its upper bits plus (p + 1) / 2.
  function automatic value_t halve(value_t a);
    return (a >> 1) + (a[0] ? (prime >> 1) + 1'b1 : '0);
  endfunction

  value_t x_q, y_q, kept_q, multiplied_q, factor_q, kept, reduced;
  logic [Width+LowBits-1:0] low_product_q;
  logic [2*Width-LowBits-1:0] high_product_q;
  logic [2*Width-1:0] product_q;

  always_ff @(posedge clk_i) begin
    x_q <= x_i;
    y_q <= y_i;

    kept_q       <= inverse_i ? add(x_q, y_q) : pointwise_i ? addend_i : x_q;
    multiplied_q <= inverse_i ? subtract(y_q, x_q) : y_q;
    factor_q     <= factor_i;

    low_product_q  <= multiplied_q * factor_q[LowBits-1:0];
    high_product_q <= multiplied_q * factor_q[Width-1:LowBits];

    product_q <= (2 * Width)'(low_product_q) + {high_product_q, LowBits'(0)};

    x_o <= inverse_i ? halve(kept) : add(kept, reduced);
    y_o <= inverse_i ? halve(reduced) : subtract(kept, reduced);
  end

  polyunit_reducer #(.Width(Width)) u_reducer (
    .clk_i,
    .saber_i,
    .product_i  (product_q),
    .remainder_o(reduced)
  );

  polyunit_delay #(.Width(Width), .Cycles(5)) u_kept (.clk_i, .data_i(kept_q), .data_o(kept));

endmodule
