// Reduces a product modulo p = 2^k - 2^m + 1 with shifts and additions, in three cycles.
//
// With d = k - m, 1/p is a hair more than 2^-k (1 + 2^-d + 2^-2d - 2^-k). Those four shifts of the
// product, kept to eighths and less one eighth, fall short of the true quotient by less than one.
// So one subtraction of p finishes the remainder. docs/designs/polyunit.md has the whole proof.
module polyunit_reducer
  import polyunit_pkg::*;
#(
  parameter int Width = 25
) (
  input  logic               clk_i,
  input  logic               saber_i,
  input  logic [2*Width-1:0] product_i,
  output logic [Width-1:0]   remainder_o
);

  localparam int GuardBits = 3;

  // The remainder is below 2p, so its quotient matters only modulo 2^(Width + 1).
  typedef logic [Width:0] wide_t;
  typedef logic [Width+GuardBits:0] eighths_t;

  function automatic logic [3:0][Width+GuardBits:0] terms_of(logic [2*Width-1:0] product, int k);
    int d = k - middle_of(k);
    eighths_t whole = eighths_t'(product >> (k - GuardBits));
    return {whole, whole >> d, whole >> 2 * d, ~(whole >> k)};
  endfunction

  // The argument's premises, checked on `terms_of` itself. For this product no floor loses anything,
  // so the terms give the factor f exactly.
  function automatic logic estimate_is_close(int k);
    logic [3:0][Width+GuardBits:0] parts = terms_of((2 * Width)'(1) << 2 * k - 1, k);
    eighths_t sum = parts[0] + parts[1] + parts[2] + parts[3] + 1'b1;
    longint prime = longint'(prime_of(k));
    longint shortfall = (longint'(1) << 2 * k) - (longint'(sum) >> GuardBits - 1) * prime;
    return GuardBits >= 3 && shortfall > 0 && 2 * shortfall < prime;
  endfunction

  if (!estimate_is_close(DilithiumBits) || !estimate_is_close(Width)) begin : gen_unproved
    $error("the quotient may be too large, or short by two");
  end

  logic [3:0][Width+GuardBits:0] terms;
  wide_t quotient_q, low_q, at_middle, at_top, rough_q;
  logic [Width+1:0] less_prime;

  assign terms      = saber_i ? terms_of(product_i, Width) : terms_of(product_i, DilithiumBits);
  assign at_middle  = saber_i ? quotient_q << middle_of(Width) : quotient_q << middle_of(DilithiumBits);
  assign at_top     = saber_i ? quotient_q << Width : quotient_q << DilithiumBits;
  assign less_prime = {1'b0, rough_q} - (Width + 2)'(prime_of(saber_i ? Width : DilithiumBits));

  always_ff @(posedge clk_i) begin
    quotient_q  <= wide_t'((terms[0] + terms[1] + terms[2] + terms[3]) >> GuardBits);
    low_q       <= product_i[Width:0];
    rough_q     <= low_q - quotient_q + at_middle - at_top;
    remainder_o <= Width'(less_prime[Width+1] ? rough_q : less_prime[Width:0]);
  end

endmodule
