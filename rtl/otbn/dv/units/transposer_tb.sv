module transposer_tb (input logic clk_i);
  import otbn_pkg::*;
  import tb_pkg::*;

  wide_t a = '0, b = '0, result;
  logic odd = '0;
  int width = 0;  // 4 is idle
  lanes_t lanes;

  assign lanes = Lanes16 << width & VectorLanes;

  otbn_transposer #(VectorLanes) dut (
    .a_i     (a),
    .b_i     (b),
    .even_i  (odd ? '0 : lanes),
    .odd_i   (odd ? lanes : '0),
    .result_o(result)
  );

  always @(posedge clk_i) begin
    automatic int bits = 16 << width;
    automatic wide_t expected = '0;
    for (int i = 0; i < WLEN / bits && width < 4; i++) begin
      expected |= place(lane(i % 2 == 0 ? a : b, bits, i / 2 * 2 + int'(odd)), bits, i);
    end
    check("transposer", bits, result, expected);

    a <= operand();
    b <= operand();
    odd <= coin();
    width <= $urandom_range(4);
  end
endmodule
