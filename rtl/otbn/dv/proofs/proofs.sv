// Each module sets a unit beside its specification, and Yosys proves `ok_o` for all inputs.
// `K` chooses lanes of 16 << K bits.

module adder_proof
  import otbn_pkg::*;
#(
  parameter int K = 0
) (
  input  wide_t a_i,
  input  wide_t b_i,
  input  logic  subtract_i,
  input  logic  carry_i,
  output logic  ok_o
);
  localparam int Bits = 16 << K;
  wide_t sum, expected;
  logic [15:0] carries, expected_carries;

  otbn_adder #(WLEN, 5'b01111) dut (
    .*,
    .split_i(at_most(Lanes16 << K)),
    .sum_o  (sum),
    .carry_o(carries)
  );

  // a - b - borrow is a + ~b + !borrow.
  always_comb begin
    expected_carries = '0;
    for (int i = 0; i < WLEN; i += Bits) begin
      {expected_carries[(i+Bits)/16-1], expected[i+:Bits]} =
          {1'b0, a_i[i+:Bits]} + {1'b0, subtract_i ? ~b_i[i+:Bits] : b_i[i+:Bits]} +
          (Bits + 1)'(subtract_i != (i == 0 && carry_i));
    end
  end
  assign ok_o = sum == expected && carries == expected_carries;
endmodule

module mod_selector_proof
  import otbn_pkg::*;
#(
  parameter int K = 0
) (
  input  wide_t       x_i,
  input  wide_t       y_i,
  input  logic [15:0] x_carry_i,
  input  logic [15:0] y_carry_i,
  input  logic        subtract_i,
  input  logic        modular_i,
  output logic        ok_o
);
  localparam int Bits = 16 << K;
  wide_t result, expected;

  otbn_mod_selector #(WLEN, '1) dut (.*, .lanes_i(lanes_t'(modular_i) << K), .result_o(result));

  always_comb begin
    for (int i = 0; i < WLEN; i += Bits) begin
      automatic logic x_carry = x_carry_i[(i+Bits)/16-1], y_carry = y_carry_i[(i+Bits)/16-1];
      automatic logic correct = subtract_i ? !x_carry : x_carry || y_carry;
      expected[i+:Bits] = correct || !modular_i ? y_i[i+:Bits] : x_i[i+:Bits];
    end
  end
  assign ok_o = result == expected;
endmodule

// Whole registers are shifted as a funnel, and lanes in either direction by less than their width.
module shifter_proof
  import otbn_pkg::*;
#(
  parameter int K = 0
) (
  input  wide_t        high_i,
  input  wide_t        value_i,
  input  logic [3+K:0] amount_i,
  input  logic         left_i,
  output logic         ok_o
);
  localparam int Bits = 16 << K;
  wide_t high, result, expected;
  logic left;

  assign left = left_i && amount_i != '0;
  assign high = K == 4 ? high_i : '0;

  otbn_shifter #(5'b01111) dut (
    .high_i  (left ? value_i : high),
    .low_i   (left ? '0 : value_i),
    .amount_i(left ? -8'(amount_i) : 8'(amount_i)),
    .left_i  (left),
    .lanes_i (Lanes16 << K),
    .result_o(result)
  );

  always_comb begin
    for (int i = 0; i < WLEN; i += Bits) begin
      expected[i+:Bits] =
          left ? value_i[i+:Bits] << amount_i :
          Bits'({high[i+:Bits], value_i[i+:Bits]} >> amount_i);
    end
  end
  assign ok_o = result == expected;
endmodule

// With K = 4 no width is chosen, and the result is zero.
module transposer_proof
  import otbn_pkg::*;
#(
  parameter int K = 0
) (
  input  wide_t a_i,
  input  wide_t b_i,
  input  logic  odd_i,
  output logic  ok_o
);
  localparam int Bits = 16 << K;
  wide_t result, expected;

  otbn_transposer #(5'b01111) dut (
    .a_i,
    .b_i,
    .even_i  (lanes_t'(!odd_i) << K),
    .odd_i   (lanes_t'(odd_i) << K),
    .result_o(result)
  );

  always_comb begin
    expected = '0;
    for (int i = 0; i < WLEN && K < 4; i++) begin
      automatic int even = i / Bits / 2 * 2 * Bits + i % Bits;
      automatic wide_t source = i / Bits % 2 == 0 ? a_i : b_i;
      expected[i] = odd_i ? source[(even+Bits)%WLEN] : source[even];
    end
  end
  assign ok_o = result == expected;
endmodule
