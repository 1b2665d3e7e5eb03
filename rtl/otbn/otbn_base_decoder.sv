// Decodes the base instructions, and what the indirect big-number ones do with GPRs and DMEM.
module otbn_base_decoder
  import otbn_pkg::*;
#(
  parameter config_t Cfg = DefaultConfig
) (
  input  insn_t      insn_i,
  output base_ctrl_t ctrl_o
);

  localparam insn_t Ecall = 32'h0000_0073;
  localparam insn_t Wfi = 32'h1050_0073;

  logic [31:7] bits;
  logic alternate, plain, csr_exists, step_a, step_b;

  assign bits = insn_i[31:7];
  assign plain = insn_i.funct7 == 7'h00;
  assign alternate = insn_i.funct7 == 7'h20;

  assign csr_exists =
      bits[31:20] inside {CsrFg0, CsrFg1, CsrFlags, [CsrMod0 : CsrMod7]} ||
      bits[31:20] inside {CsrRndPrefetch, CsrRnd, CsrUrnd} ||
      Cfg.upstream && bits[31:20] inside {[CsrKmacStatus : CsrKmacStrb], CsrInsnCnt};

  assign step_a = insn_i.funct3 == 3'd6 ? bits[9] : bits[8];
  assign step_b = bits[7];

  always_comb begin
    ctrl_o = '0;
    ctrl_o.rd = insn_i.rd;
    ctrl_o.use_imm = 1'b1;
    ctrl_o.imm = 32'(signed'(bits[31:20]));

    case (insn_i.opcode)
      OpcodeReg, OpcodeImm: begin
        ctrl_o.use_imm = insn_i.opcode == OpcodeImm;
        ctrl_o.read_a = 1'b1;
        ctrl_o.read_b = !ctrl_o.use_imm;
        ctrl_o.write = 1'b1;
        case (insn_i.funct3)
          3'd0: ctrl_o.op = alternate && !ctrl_o.use_imm ? BaseSub : BaseAdd;
          3'd1: ctrl_o.op = BaseSll;
          3'd4: ctrl_o.op = BaseXor;
          3'd5: ctrl_o.op = alternate ? BaseSra : BaseSrl;
          3'd6: ctrl_o.op = BaseOr;
          default: ctrl_o.op = BaseAnd;
        endcase
        case (insn_i.funct3)
          3'd0: ctrl_o.legal = ctrl_o.use_imm || plain || alternate;
          3'd1: ctrl_o.legal = plain;
          3'd5: ctrl_o.legal = plain || alternate;
          3'd4, 3'd6, 3'd7: ctrl_o.legal = ctrl_o.use_imm || plain;
          default: ;
        endcase
      end

      OpcodeLui: begin
        ctrl_o.legal = 1'b1;
        ctrl_o.imm = {bits[31:12], 12'b0};
        ctrl_o.write = 1'b1;
        ctrl_o.result = FromImm;
      end

      OpcodeLoad: begin
        ctrl_o.legal = insn_i.funct3 == 3'd2;
        ctrl_o.two_cycles = 1'b1;
        ctrl_o.read_a = 1'b1;
        ctrl_o.load = 1'b1;
        ctrl_o.write = 1'b1;
        ctrl_o.result = FromLoad;
      end

      OpcodeStore: begin
        ctrl_o.legal = insn_i.funct3 == 3'd2;
        ctrl_o.imm = 32'(signed'({bits[31:25], bits[11:7]}));
        ctrl_o.read_a = 1'b1;
        ctrl_o.read_b = 1'b1;
        ctrl_o.store = 1'b1;
      end

      OpcodeBranch: begin
        ctrl_o.legal = insn_i.funct3 <= 3'd1;
        ctrl_o.two_cycles = 1'b1;
        ctrl_o.imm = 32'(signed'({bits[31], bits[7], bits[30:25], bits[11:8], 1'b0}));
        ctrl_o.read_a = 1'b1;
        ctrl_o.read_b = 1'b1;
        ctrl_o.branch = 1'b1;
      end

      OpcodeJal, OpcodeJalr: begin
        ctrl_o.jal = insn_i.opcode == OpcodeJal;
        ctrl_o.jalr = !ctrl_o.jal;
        ctrl_o.legal = ctrl_o.jal || insn_i.funct3 == 3'd0;
        ctrl_o.two_cycles = 1'b1;
        if (ctrl_o.jal) begin
          ctrl_o.imm = 32'(signed'({bits[31], bits[19:12], bits[20], bits[30:21], 1'b0}));
        end
        ctrl_o.read_a = ctrl_o.jalr;
        ctrl_o.write = 1'b1;
        ctrl_o.result = FromLink;
      end

      OpcodeSystem: begin
        ctrl_o.ecall = insn_i == Ecall;
        ctrl_o.wfi = Cfg.upstream && insn_i == Wfi;
        ctrl_o.legal = ctrl_o.ecall || ctrl_o.wfi;
        if (insn_i.funct3 inside {3'd1, 3'd2}) begin
          ctrl_o.legal = csr_exists;
          ctrl_o.read_a = 1'b1;
          ctrl_o.csr_write = insn_i.funct3 == 3'd1 || insn_i.rs1 != '0;
          ctrl_o.write = 1'b1;
          ctrl_o.result = FromCsr;
        end
      end

      OpcodeBnLogic: begin
        if (insn_i.funct3 <= 3'd1) begin
          ctrl_o.legal = 1'b1;
          ctrl_o.loop = 1'b1;
          ctrl_o.read_a = !insn_i.funct3[0];
          ctrl_o.imm = 32'({insn_i.rs1, insn_i.rd});
        end
      end

      OpcodeBnMisc: begin
        // bn.lid, bn.sid and bn.movr
        if (insn_i.funct3 inside {3'd4, 3'd5} || insn_i.funct3 == 3'd6 && bits[31]) begin
          ctrl_o.legal = !(step_a && step_b);
          ctrl_o.two_cycles = 1'b1;
          ctrl_o.imm = 32'(signed'({bits[11:9], bits[31:25], 5'b0}));
          ctrl_o.read_a = 1'b1;
          ctrl_o.read_b = 1'b1;
          ctrl_o.load = insn_i.funct3 == 3'd4;
          ctrl_o.store = insn_i.funct3 == 3'd5;
          ctrl_o.whole_line = 1'b1;
          ctrl_o.index_a = insn_i.funct3 == 3'd6;
          ctrl_o.index_b = 1'b1;
          ctrl_o.step_b = step_b;
          ctrl_o.write = step_a || step_b;
          ctrl_o.rd = step_b ? insn_i.rs2 : insn_i.rs1;
          ctrl_o.result = FromStep;
        end
      end

      default: ;
    endcase
  end

endmodule
