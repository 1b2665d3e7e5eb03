// How instructions are encoded: the opcodes, the values of `funct3` under each, and the operands
// that share the upper bits. pq/otbn_pq_pkg.sv has the same for OTBN-PQ.
package otbn_encoding_pkg;

  typedef enum logic [6:0] {
    OpcodeLoad    = 7'h03,
    OpcodeBnMisc  = 7'h0b,
    OpcodeImm     = 7'h13,
    OpcodeStore   = 7'h23,
    OpcodeBnArith = 7'h2b,
    OpcodeReg     = 7'h33,
    OpcodeLui     = 7'h37,
    OpcodeBnMac   = 7'h3b,
    OpcodeVector  = 7'h5b,
    OpcodeBranch  = 7'h63,
    OpcodeJalr    = 7'h67,
    OpcodeJal     = 7'h6f,
    OpcodeSystem  = 7'h73,
    OpcodeBnLogic = 7'h7b   // and the two loop instructions
  } opcode_e;

  localparam logic [31:0] Nop = 32'h0000_0013;
  localparam logic [31:0] Ecall = 32'h0000_0073;
  localparam logic [31:0] Wfi = 32'h1050_0073;

  // A value that two instructions share has the name of the first.

  typedef enum logic [2:0] {
    FnAdd = 3'd0,  // and sub
    FnSll = 3'd1,
    FnXor = 3'd4,
    FnSrl = 3'd5,  // and sra
    FnOr  = 3'd6,
    FnAnd = 3'd7
  } base_alu_funct3_e;

  localparam logic [6:0] Funct7Plain = 7'h00;
  localparam logic [6:0] Funct7Alternate = 7'h20;  // sub and sra

  localparam logic [2:0] FnWord = 3'd2;  // lw and sw
  localparam logic [2:0] FnJalr = 3'd0;

  typedef enum logic [2:0] {
    FnBeq = 3'd0,
    FnBne = 3'd1
  } branch_funct3_e;

  typedef enum logic [2:0] {
    FnCsrrw = 3'd1,
    FnCsrrs = 3'd2
  } system_funct3_e;

  typedef enum logic [2:0] {
    FnBnAdd  = 3'd0,
    FnBnSub  = 3'd1,
    FnBnAddc = 3'd2,
    FnBnSubb = 3'd3,
    FnBnAddi = 3'd4,  // and bn.subi
    FnBnAddm = 3'd5   // and bn.subm
  } arith_funct3_e;

  typedef enum logic [2:0] {
    FnLoop       = 3'd0,
    FnLoopi      = 3'd1,
    FnBnAnd      = 3'd2,
    FnBnRshiEven = 3'd3,  // by an even number of bits
    FnBnOr       = 3'd4,
    FnBnNot      = 3'd5,
    FnBnXor      = 3'd6,
    FnBnRshiOdd  = 3'd7
  } logic_funct3_e;

  typedef enum logic [2:0] {
    FnBnSel  = 3'd0,
    FnBnCmp  = 3'd1,
    FnBnCmpb = 3'd3,
    FnBnLid  = 3'd4,
    FnBnSid  = 3'd5,
    FnBnMov  = 3'd6,  // and bn.movr
    FnBnWsrr = 3'd7   // and bn.wsrw
  } misc_funct3_e;

  typedef enum logic [2:0] {
    FnBnAddv  = 3'd0,  // and bn.subv, bn.addvm, bn.subvm
    FnBnMulv  = 3'd3,  // and bn.mulvl
    FnBnMulvm = 3'd4,  // and bn.mulvml
    FnBnTrn1  = 3'd5,  // and bn.trn2
    FnBnUnpk  = 3'd6,  // and bn.pack
    FnBnShv   = 3'd7
  } vector_funct3_e;

  // In place of `funct3`, in bn.mulqacc
  typedef struct packed {
    logic [1:0] shift;  // in quarters
    logic       zero_acc;
  } mac_funct3_t;

  // Bits 31:20 of a big-number instruction, as each kind reads them
  typedef union packed {
    struct packed {
      logic       group;
      logic [3:0] other;
      logic [1:0] flag;  // of bn.sel
      logic [4:0] rs2;
    } flags;
    struct packed {
      logic       group;
      logic       right;
      logic [4:0] bytes;
      logic [4:0] rs2;
    } shift;
    struct packed {
      logic       group;
      logic       subtract;  // also of bn.subm
      logic [9:0] imm;
    } arith;
    struct packed {
      logic       group;
      logic       shift_out;  // .so
      logic       high;       // with .so, the upper half is written; without, this is .wo
      logic [1:0] b_quarter;
      logic [1:0] a_quarter;
      logic [4:0] rs2;
    } mac;
    struct packed {
      logic        indirect;
      logic [10:0] other;
    } move;
    struct packed {
      logic       write;
      logic [2:0] other;
      logic [7:0] number;
    } wsr;
  } upper_t;

  function automatic upper_t upper_of(otbn_pkg::insn_t insn);
    logic unused_fields = ^insn;
    return {insn.funct7, insn.rs2};
  endfunction

endpackage
