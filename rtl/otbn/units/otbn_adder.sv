// The segmented adder: adds or subtracts whole operands, or lanes of any width in `Lanes`.
//
// It is one carry chain with an extra position between segments. That position passes the carry on,
// or, at the end of a lane, swallows it and injects the next lane's. So synthesis may build a
// single prefix tree, and lanes cost one position a segment instead of a multiplexer in the carry's
// way.
module otbn_adder
  import otbn_pkg::*;
#(
  parameter int     Width = WLEN,
  parameter lanes_t Lanes = '0
) (
  input  logic [Width-1:0]    a_i,
  input  logic [Width-1:0]    b_i,
  input  logic                subtract_i,
  input  logic                carry_i,  // or borrow, into the lowest lane
  input  lanes_t              split_i,  // see `at_most`
  output logic [Width-1:0]    sum_o,
  // The carry out of each 16 bits at which a lane ends, else 0. In a subtraction, 1 is no borrow.
  output logic [Width/16-1:0] carry_o
);

  // The index of the widest lanes that can end at a bit position, or -1.
  function automatic int widest_ending_at(int position);
    int widest = -1;
    for (int k = 0; k < LaneWidths; k++) if (Lanes[k] && position % (16 << k) == 0) widest = k;
    return widest;
  endfunction

  localparam lanes_t Narrowest = Lanes & -Lanes;
  localparam int Segment = Lanes == '0 ? Width : 16 * int'(Narrowest);
  localparam int Segments = Width / Segment;
  localparam int Stride = Segment + 1;

  logic [Segments-1:0] ends;
  logic [Segments*Stride-1:0] a, b, sum;
  logic [Width-1:0] addend;

  for (genvar s = 0; s < Segments - 1; s++) begin : g_end
    localparam int Widest = widest_ending_at((s + 1) * Segment);
    assign ends[s] = split_i[Widest];
  end
  assign ends[Segments-1] = 1'b1;

  assign addend = b_i ^ {Width{subtract_i}};

  always_comb begin
    for (int s = 0; s < Segments; s++) begin
      a[s*Stride+:Stride] = {ends[s] ? subtract_i : 1'b1, a_i[s*Segment+:Segment]};
      b[s*Stride+:Stride] = {ends[s] ? subtract_i : 1'b0, addend[s*Segment+:Segment]};
    end
  end

  assign sum = a + b + (Segments * Stride)'(carry_i != subtract_i);

  always_comb begin
    carry_o = '0;
    for (int s = 0; s < Segments; s++) begin
      sum_o[s*Segment+:Segment] = sum[s*Stride+:Segment];
      carry_o[(s+1)*Segment/16-1] = ends[s] & sum[s*Stride+Segment];
    end
  end

  logic unused_split;
  assign unused_split = ^split_i;

endmodule
