// The hardware loops. Addresses count instructions.
//
// Fetching runs two instructions ahead, so it is steered by the innermost loop as it will be after
// the executing instruction. That is what makes going round a loop free, even one of length 1.
module otbn_loop_stack
  import otbn_pkg::*;
#(
  parameter int PcWidth = 12
) (
  input  logic               clk_i,
  input  logic               clear_i,
  input  logic               commit_i,
  input  logic [PcWidth-1:0] pc_i,
  input  logic               start_i,
  input  word_t              count_i,
  input  logic [11:0]        size_less_one_i,
  output logic               full_o,
  output logic               at_end_o,
  output logic               repeats_o,
  input  logic [PcWidth-1:0] fetch_pc_i,
  output logic               fetch_repeats_o,
  output logic [PcWidth-1:0] fetch_first_o
);

  // A body may reach past the end of IMEM, and must not then seem to end inside it.
  localparam int LastWidth = (PcWidth > 12 ? PcWidth : 12) + 1;

  typedef struct packed {
    logic                 active;
    logic [PcWidth-1:0]   first;
    logic [LastWidth-1:0] last;
    word_t                remaining;
  } loop_t;

  loop_t inner_q, inner_d, outer;
  logic push, pop, no_outer;

  assign at_end_o = inner_q.active && inner_q.last == LastWidth'(pc_i);
  assign repeats_o = at_end_o && inner_q.remaining != 32'd1;
  assign push = start_i && inner_q.active;
  assign pop = at_end_o && !repeats_o && !no_outer;

  otbn_stack #($bits(loop_t), StackDepth - 1) u_outer (
    .clk_i,
    .clear_i,
    .pop_i  (commit_i && pop),
    .push_i (commit_i && push),
    .data_i (inner_q),
    .top_o  (outer),
    .empty_o(no_outer),
    .full_o
  );

  always_comb begin
    inner_d = inner_q;
    if (start_i) begin
      inner_d.active = 1'b1;
      inner_d.first = pc_i + 1'b1;
      inner_d.last = LastWidth'(pc_i) + LastWidth'(size_less_one_i) + 1'b1;
      inner_d.remaining = count_i;
    end else if (repeats_o) begin
      inner_d.remaining = inner_q.remaining - 1'b1;
    end else if (at_end_o) begin
      inner_d = outer;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) inner_q <= '0;
    else if (commit_i) inner_q <= inner_d;
  end

  assign fetch_repeats_o =
      inner_d.active && inner_d.last == LastWidth'(fetch_pc_i) && inner_d.remaining != 32'd1;
  assign fetch_first_o = inner_d.first;

endmodule
