// Constants and types of the polynomial unit, after Aikata's "Efficient Polynomial Arithmetic
// Architecture for Saber and Dilithium".
package polyunit_pkg;

  localparam int DilithiumBits = 23;

  // The primes are 2^bits - 2^middle + 1.
  function automatic int middle_of(int bits);
    return bits == DilithiumBits ? 13 : 14;
  endfunction

  function automatic int prime_of(int bits);
    return (1 << bits) - (1 << middle_of(bits)) + 1;
  endfunction

  // The least primitive 512th root of unity.
  function automatic int root_of(int bits);
    return bits == DilithiumBits ? 1753 : bits == 24 ? 74335 : 60094;
  endfunction

  typedef enum logic [2:0] {
    OpNull     = 3'd0,
    OpNtt      = 3'd1,
    OpInverse  = 3'd2,
    OpMultiply = 3'd3,
    OpAdd      = 3'd4,
    OpSubtract = 3'd5,
    OpNullToo  = 3'd6,
    OpEnd      = 3'd7
  } op_e;

  // Transforms work in place on `a`. The others compute result = a op b.
  typedef struct packed {
    logic [7:0] result;
    logic [7:0] b;
    logic [7:0] a;
    logic [4:0] reserved;
    op_e        op;
  } instruction_t;

  localparam int ProgramWords = 512;

  // The cycles from a step's read addresses to its write addresses.
  localparam int Latency = 9;

  function automatic logic is_transform(op_e op);
    return op == OpNtt || op == OpInverse;
  endfunction

  function automatic logic is_pointwise(op_e op);
    return op == OpMultiply || op == OpAdd || op == OpSubtract;
  endfunction

endpackage
