module multiplier_tb #(
  parameter otbn_pkg::lanes_t Lanes = '0
) (
  input logic clk_i
);
  import otbn_pkg::*;
  import tb_pkg::*;

  localparam int Narrowest = Lanes[0] ? 0 : Lanes[1] ? 1 : 2;

  logic [63:0] a = '0, b = '0;
  logic [127:0] product;
  int width = 2;

  otbn_multiplier #(Lanes) dut (
    .a_i      (a),
    .b_i      (b),
    .across_i ({width > 1, width > 0}),
    .product_o(product)
  );

  always @(posedge clk_i) begin
    automatic int bits = 16 << width;
    automatic wide_t expected = '0;
    for (int i = 0; i < 64 / bits; i++) begin
      expected |= place(lane(WLEN'(a), bits, i) * lane(WLEN'(b), bits, i), 2 * bits, i);
    end
    check("multiplier", bits, WLEN'(product), expected);

    a <= 64'(operand());
    b <= 64'(operand());
    width <= $urandom_range(2, Narrowest);
  end
endmodule
