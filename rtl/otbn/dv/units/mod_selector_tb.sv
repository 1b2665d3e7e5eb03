// The bench plays the two adders, so that the selector is judged by the modular result.
module mod_selector_tb (input logic clk_i);
  import otbn_pkg::*;
  import tb_pkg::*;

  wide_t x = '0, y = '0, expected = '0, result;
  logic [15:0] x_carry = '0, y_carry = '0;
  logic subtract = '0;
  int width = 0;

  otbn_mod_selector #(WLEN, VectorLanes | Lanes256) dut (
    .x_i       (x),
    .x_carry_i (x_carry),
    .y_i       (y),
    .y_carry_i (y_carry),
    .subtract_i(subtract),
    .lanes_i   (Lanes16 << width),
    .result_o  (result)
  );

  always @(posedge clk_i) begin
    automatic int next_width = $urandom_range(4), bits = 16 << next_width;
    automatic logic minus = coin();
    automatic wide_t as = operand(), bs = operand(), q = lane(operand(), bits, 0);
    automatic wide_t raws = '0, corrections = '0, results = '0;
    // Only the carry at the top of a lane may matter.
    automatic logic [15:0] first = 16'($urandom), second = 16'($urandom);
    check("selector", 16 << width, result, expected);

    for (int i = 0; i < WLEN / bits; i++) begin
      automatic wide_t a = lane(as, bits, i), b = lane(bs, bits, i);
      automatic logic [WLEN:0] exact = {1'b0, a} + {1'b0, b};
      automatic wide_t raw = (minus ? a - b : a + b) & ones(bits);
      automatic wide_t corrected = minus ? raw + q : raw - q;
      raws |= place(raw, bits, i);
      corrections |= place(corrected, bits, i);
      results |= place((minus ? a < b : exact >= {1'b0, q}) ? corrected : raw, bits, i);
      first[(i+1)*bits/16-1] = minus ? a >= b : exact[bits];
      if (!minus) second[(i+1)*bits/16-1] = raw >= q;
    end
    {x, y, expected} <= {raws, corrections, results};
    {x_carry, y_carry, subtract, width} <= {first, second, minus, next_width};
  end
endmodule
