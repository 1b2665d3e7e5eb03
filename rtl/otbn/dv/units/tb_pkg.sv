// What the unit test benches share: operands that like edges, and lanes as plain numbers.
package tb_pkg;
  import otbn_pkg::*;

  localparam lanes_t VectorLanes = Lanes16 | Lanes32 | Lanes64 | Lanes128;

  // Chunks of all ones and all zeros make carries travel, and stop at the ends of lanes.
  function automatic wide_t operand();
    wide_t value;
    int style = $urandom_range(7);
    for (int i = 0; i < WLEN; i += 16) begin
      int choice = style < 2 ? style : style < 5 ? $urandom_range(4) : 4;
      value[i+:16] = choice == 0 ? '0 : choice < 3 ? '1 : choice == 3 ? 16'd1 : 16'($urandom);
    end
    return value;
  endfunction

  function automatic logic coin();
    return 1'($urandom_range(1));
  endfunction

  function automatic wide_t ones(int bits);
    return ~({WLEN{1'b1}} << bits);
  endfunction

  function automatic wide_t lane(wide_t value, int bits, int index);
    return value >> bits * index & ones(bits);
  endfunction

  function automatic wide_t place(wide_t value, int bits, int index);
    return (value & ones(bits)) << bits * index;
  endfunction

  function automatic void check(string unit, int bits, wide_t actual, wide_t expected);
    if (actual != expected) begin
      $fatal(1, "%s, lanes of %0d:\n  is     %h\n  should %h", unit, bits, actual, expected);
    end
  endfunction

endpackage
