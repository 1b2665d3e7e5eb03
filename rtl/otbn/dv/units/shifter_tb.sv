module shifter_tb (input logic clk_i);
  import otbn_pkg::*;
  import tb_pkg::*;

  wide_t high = '0, value = '0, result;
  logic want_left = '0, left;
  logic [7:0] amount = '0;
  int width = 0;

  // Only a scalar shift to the right has a high half.
  assign left = want_left && amount != '0;

  otbn_shifter #(VectorLanes) dut (
    .high_i  (left ? value : width == 4 ? high : '0),
    .low_i   (left ? '0 : value),
    .amount_i(left ? -amount : amount),
    .left_i  (left),
    .lanes_i (Lanes16 << width & VectorLanes),
    .result_o(result)
  );

  always @(posedge clk_i) begin
    automatic int bits = 16 << width, next_width = $urandom_range(4);
    automatic wide_t expected = width == 4 && !left ? high << WLEN - int'(amount) : '0;
    for (int i = 0; i < WLEN / bits; i++) begin
      expected |=
          place(left ? lane(value, bits, i) << amount : lane(value, bits, i) >> amount, bits, i);
    end
    check("shifter", bits, result, expected);

    high <= operand();
    value <= operand();
    want_left <= coin();
    width <= next_width;
    amount <= 8'($urandom_range((16 << next_width) - 1));
  end
endmodule
