// The register address unit. It walks the operands of a transform through the wide registers, and
// counts Keccak's lanes.
module otbn_pq_rau
  import otbn_pkg::*, otbn_pq_pkg::*;
(
  input  logic       clk_i,
  input  logic       clear_i,
  input  logic       commit_i,
  input  rau_ctrl_t  ctrl_i,
  input  word_t      gpr_i,
  output word_t      gpr_o,

  output place_t     index0_o,
  output place_t     index1_o,
  // What they are about to become, from which the next instruction is predecoded.
  output place_t     next_index0_o,
  output place_t     next_index1_o,
  output logic [2:0] x_o,
  output logic [2:0] y_o
);

  logic [7:0] m_q, j2_q, j_q, index0_q, index1_q, group_start;
  logic [2:0] x_q, y_q;
  logic inverse_q;

  assign {index0_o, index1_o, x_o, y_o} = {index0_q, index1_q, x_q, y_q};

  always_comb for (int i = 0; i < 8; i++) group_start[i] = j_q[7-i];

  assign next_index0_o = ctrl_i.write[RegIndex0] ? gpr_i[7:0]
                       : ctrl_i.set_idx ? group_start : index0_q + 8'(ctrl_i.inc_idx);
  assign next_index1_o = ctrl_i.write[RegIndex1] ? gpr_i[7:0]
                       : ctrl_i.set_idx ? group_start + m_q : index1_q + 8'(ctrl_i.inc_idx);

  function automatic logic [2:0] next_of_five(logic [2:0] count);
    return count == 3'd4 ? '0 : count + 1'b1;
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {m_q, j2_q, j_q, index0_q, index1_q, inverse_q, x_q, y_q} <= '0;
    end else if (commit_i) begin
      index0_q <= next_index0_o;
      index1_q <= next_index1_o;
      j_q <= ctrl_i.write[RegJ] ? gpr_i[7:0] : j_q + 8'(ctrl_i.j);
      if (ctrl_i.write[RegMode]) inverse_q <= gpr_i[0];

      if (ctrl_i.write[RegM]) m_q <= gpr_i[7:0];
      else if (ctrl_i.m) m_q <= inverse_q ? m_q << 1 : m_q >> 1;

      if (ctrl_i.write[RegJ2]) j2_q <= gpr_i[7:0];
      else if (ctrl_i.j2) j2_q <= inverse_q ? j2_q >> 1 : j2_q << 1;

      if (ctrl_i.write[RegX]) x_q <= gpr_i[2:0];
      else if (ctrl_i.inc_x) x_q <= next_of_five(x_q);

      if (ctrl_i.write[RegY]) y_q <= gpr_i[2:0];
      else if (ctrl_i.inc_y) y_q <= next_of_five(y_q);
    end
  end

  // pq.srr and pq.br

  logic [RauRegs-1:0][7:0] registers;
  assign registers = {8'(y_q), 8'(x_q), 8'(inverse_q), index1_q, index0_q, j_q, j2_q, m_q};

  function automatic word_t reversed(word_t value, int width);
    word_t result = value;
    for (int i = 0; i < 12; i++) if (i < width) result[i] = value[width-1-i];
    return result;
  endfunction

  always_comb begin
    gpr_o = '0;
    for (int r = 0; r < RauRegs; r++) if (ctrl_i.read[r]) gpr_o |= 32'(registers[r]);
    for (int n = 0; n < 5; n++) if (ctrl_i.reverse[n]) gpr_o |= reversed(gpr_i, 8 + n);
  end

endmodule
