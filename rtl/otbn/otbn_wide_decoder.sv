// The control of the wide datapath for one cycle of an instruction.
//
// The core has two of these. One works a cycle ahead and feeds the flops that drive the datapath;
// the other checks those flops.
module otbn_wide_decoder
  import otbn_pkg::*;
#(
  parameter config_t Cfg = DefaultConfig
) (
  input  insn_t        insn_i,
  input  step_t        step_i,
  input  logic [4:0]   index_a_i,  // GPR values, which count only in a second cycle
  input  logic [4:0]   index_b_i,
  output wide_decode_t decode_o
);

  localparam flags_t AllFlags = '1;
  localparam flags_t ResultFlags = '{c: 1'b0, default: 1'b1};

  logic [31:0] bits;
  logic [7:0] wsr;
  logic [11:0] csr;
  logic legal, wsr_exists;
  wide_ctrl_t ctrl;
  wide_decode_t vector_decode;

  assign bits = insn_i;
  assign wsr = bits[27:20];
  assign csr = bits[31:20];
  assign wsr_exists = wsr < 8'(Cfg.upstream ? Wsrs : WsrKmac);

  // The second operand's optional shift by whole bytes.
  shift_ctrl_t byte_shift;
  always_comb begin
    byte_shift = '0;
    byte_shift.high_b = !bits[30] && bits[29:25] != '0;
    byte_shift.low_b = !byte_shift.high_b;
    byte_shift.amount = {byte_shift.high_b ? -bits[29:25] : bits[29:25], 3'b0};
  end

  always_comb begin
    legal = 1'b1;
    ctrl = '0;

    case (insn_i.opcode)
      OpcodeBnArith: begin
        ctrl.read_a = onehot(insn_i.rs1);
        ctrl.read_b = onehot(insn_i.rs2);
        ctrl.write = whole_register(insn_i.rd);
        if (insn_i.funct3 == 3'd5) begin  // bn.addm, bn.subm
          ctrl.alu.x_operands = 1'b1;
          ctrl.alu.x_subtract = bits[30];
          ctrl.alu.y_subtract = !bits[30];
          ctrl.alu.y_modulus = Lanes256;
        end else begin
          legal = insn_i.funct3 <= 3'd4;
          ctrl.alu.y_operands = 1'b1;
          ctrl.flags.write = AllFlags;
          if (insn_i.funct3[2]) begin  // bn.addi, bn.subi
            ctrl.read_b = '0;
            ctrl.alu.shift.imm = bits[29:20];
            ctrl.alu.y_subtract = bits[30];
          end else begin
            ctrl.alu.shift = byte_shift;
            ctrl.alu.y_subtract = insn_i.funct3[0];
            ctrl.alu.y_carry = insn_i.funct3[1];
          end
        end
      end

      OpcodeBnLogic: begin
        legal = insn_i.funct3 > 3'd1;
        ctrl.read_a = insn_i.funct3 == 3'd5 ? '0 : onehot(insn_i.rs1);
        ctrl.read_b = onehot(insn_i.rs2);
        ctrl.write = whole_register(insn_i.rd);
        if (insn_i.funct3[1:0] == 2'd3) begin  // bn.rshi
          ctrl.alu.shift.high_a = 1'b1;
          ctrl.alu.shift.low_b = 1'b1;
          ctrl.alu.shift.amount = {bits[31:25], bits[14]};
          ctrl.alu.shift_result = 1'b1;
        end else begin
          ctrl.alu.shift = byte_shift;
          ctrl.alu.logic_operands = 1'b1;
          ctrl.alu.logic_op = {
            insn_i.funct3 == 3'd5, insn_i.funct3 == 3'd6, insn_i.funct3 == 3'd4,
            insn_i.funct3 == 3'd2
          };
          ctrl.flags.write = ResultFlags;
        end
      end

      OpcodeBnMisc: begin
        case (insn_i.funct3)
          3'd0: begin  // bn.sel
            ctrl.read_a = onehot(insn_i.rs1);
            ctrl.read_b = onehot(insn_i.rs2);
            ctrl.write = whole_register(insn_i.rd);
            ctrl.move = 1'b1;
            ctrl.select = 1'b1;
          end
          3'd1, 3'd3: begin  // bn.cmp, bn.cmpb
            ctrl.read_a = onehot(insn_i.rs1);
            ctrl.read_b = onehot(insn_i.rs2);
            ctrl.alu.shift = byte_shift;
            ctrl.alu.y_operands = 1'b1;
            ctrl.alu.y_subtract = 1'b1;
            ctrl.alu.y_carry = insn_i.funct3[1];
            ctrl.flags.write = AllFlags;
          end
          3'd4: begin  // bn.lid
            legal = 1'b0;
            ctrl.load = step_i[0];
            if (step_i[0]) ctrl.write = whole_register(index_b_i);
          end
          3'd5: begin  // bn.sid
            legal = 1'b0;
            ctrl.store = step_i[0];
            if (step_i[0]) ctrl.read_a = onehot(index_b_i);
          end
          3'd6: begin  // bn.mov, bn.movr
            legal = !bits[31];
            if (!bits[31] || step_i[0]) begin
              ctrl.read_a = onehot(bits[31] ? index_a_i : insn_i.rs1);
              ctrl.write = whole_register(bits[31] ? index_b_i : insn_i.rd);
              ctrl.move = 1'b1;
            end
          end
          3'd7: begin
            legal = wsr_exists;
            if (bits[31]) begin  // bn.wsrw
              ctrl.read_a = onehot(insn_i.rs1);
              ctrl.wsr.from_wdr = 1'b1;
              ctrl.wsr.mod_write = {8{wsr == 8'(WsrMod)}};
              ctrl.mac.acc_wsr = wsr == 8'(WsrAcc);
              ctrl.mac.acc_write = {4{ctrl.mac.acc_wsr}};
              if (Cfg.upstream) ctrl.wsr.kmac_write = {wsr == 8'(WsrKmac + 1), wsr == 8'(WsrKmac)};
            end else begin  // bn.wsrr
              for (int n = 0; n < Wsrs; n++) ctrl.wsr.read[n] = wsr == 8'(n) && wsr_exists;
              ctrl.wsr.to_result = 1'b1;
              ctrl.write = whole_register(insn_i.rd);
            end
          end
          default: legal = 1'b0;
        endcase
      end

      OpcodeBnMac: begin
        ctrl.read_a = onehot(insn_i.rs1);
        ctrl.read_b = onehot(insn_i.rs2);
        ctrl.mac.a_quarter = 4'b1 << bits[26:25];
        ctrl.mac.b_chunks = 16'hf << {bits[28:27], 2'b0};
        ctrl.mac.across = '1;
        ctrl.mac.product_at = 4'b1 << bits[14:13];
        ctrl.mac.add_acc = !bits[12];
        ctrl.mac.acc_write = '1;
        ctrl.mac.acc_sum = !bits[30];
        if (bits[30]) begin  // .so
          ctrl.mac.acc_high = 1'b1;
          ctrl.mac.result_half = 1'b1;
          ctrl.write = {onehot(insn_i.rd), bits[29] ? 8'hf0 : 8'h0f};
          ctrl.flags.write = '{z: 1'b1, m: bits[29], l: !bits[29], c: 1'b0};
          ctrl.flags.chain_zero = bits[29];
        end else if (bits[29]) begin  // .wo
          ctrl.mac.result_sum = 1'b1;
          ctrl.write = whole_register(insn_i.rd);
          ctrl.flags.write = ResultFlags;
        end
      end

      // The CSRs that are views of WSRs use their guarded paths.
      OpcodeSystem: begin
        legal = 1'b0;
        if (insn_i.funct3 == 3'd2 || insn_i.funct3 == 3'd1 && insn_i.rd != '0) begin
          ctrl.wsr.read[WsrMod]  = csr inside {[CsrMod0 : CsrMod7]};
          ctrl.wsr.read[WsrRnd]  = csr == CsrRnd;
          ctrl.wsr.read[WsrUrnd] = csr == CsrUrnd;
        end
        if (insn_i.funct3 == 3'd1 || insn_i.funct3 == 3'd2 && insn_i.rs1 != '0) begin
          ctrl.wsr.from_gpr = csr inside {[CsrMod0 : CsrMod7]};
          if (ctrl.wsr.from_gpr) ctrl.wsr.mod_write = 8'b1 << csr[2:0];
        end
      end

      default: legal = 1'b0;
    endcase

    ctrl.flags.observe = ctrl.flags.write != '0;
    ctrl.flags.group = bits[31] && (ctrl.flags.observe || ctrl.select);

    // The base decoder rules on the instructions that involve GPRs. No other illegal word opens a
    // path.
    if (!legal && !(insn_i.opcode inside {OpcodeBnMisc, OpcodeSystem})) ctrl = '0;
  end

  otbn_vector_decoder #(Cfg) u_vector (.insn_i, .step_i, .decode_o(vector_decode));

  assign decode_o = {legal, step_t'(0), ctrl} | vector_decode;

  logic unused_bits;
  assign unused_bits = ^bits;

endmodule
