module adder_tb (input logic clk_i);
  import otbn_pkg::*;
  import tb_pkg::*;

  wide_t a = '0, b = '0, sum;
  logic subtract = '0, carry_in = '0;
  logic [15:0] carries;
  int width = 0;

  otbn_adder #(WLEN, VectorLanes) dut (
    .a_i       (a),
    .b_i       (b),
    .subtract_i(subtract),
    .carry_i   (carry_in),
    .split_i   (at_most(Lanes16 << width)),
    .sum_o     (sum),
    .carry_o   (carries)
  );

  always @(posedge clk_i) begin
    automatic int bits = 16 << width;
    automatic wide_t expected = '0, expected_carries = '0;
    for (int i = 0; i < WLEN / bits; i++) begin
      automatic logic [WLEN:0] x = {1'b0, lane(a, bits, i)};
      automatic logic [WLEN:0] y = {1'b0, lane(b, bits, i)} + (WLEN + 1)'(i == 0 && carry_in);
      automatic logic [WLEN:0] exact = subtract ? x - y : x + y;
      expected |= place(exact[WLEN-1:0], bits, i);
      expected_carries[(i+1)*bits/16-1] = subtract ? x >= y : exact[bits];
    end
    check("adder", bits, sum, expected);
    check("adder's carries", bits, WLEN'(carries), expected_carries);

    a <= operand();
    b <= operand();
    subtract <= coin();
    carry_in <= coin();
    width <= $urandom_range(4);
  end
endmodule
