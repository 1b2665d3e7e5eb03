// Keccak-f[1600], from FIPS 202. Its constants are computed as the standard defines them.
package keccak_pkg;

  localparam int Rounds = 24;

  typedef logic [63:0] lane_t;
  typedef lane_t [24:0] state_t;  // lane x + 5 y

  // Algorithms 5 and 6: seven bits of an LFSR for each round.
  function automatic lane_t [Rounds-1:0] round_constants();
    lane_t [Rounds-1:0] constants = '0;
    logic [7:0] lfsr = 8'h01;
    for (int r = 0; r < Rounds; r++) begin
      lane_t constant = '0;
      for (int j = 0; j < 7; j++) begin
        constant |= 64'(lfsr[0]) << (1 << j) - 1;
        lfsr = lfsr << 1 ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
      constants[r] = constant;
    end
    return constants;
  endfunction

  // Algorithm 2: the triangular numbers, along the walk that pi takes.
  function automatic logic [24:0][5:0] rotations();
    logic [24:0][5:0] offsets = '0;
    int x = 1, y = 0;
    for (int t = 0; t < 24; t++) begin
      int next_y = (2 * x + 3 * y) % 5;
      offsets[x+5*y] = 6'((t + 1) * (t + 2) / 2);
      x = y;
      y = next_y;
    end
    return offsets;
  endfunction

  localparam lane_t [Rounds-1:0] RoundConstants = round_constants();
  localparam logic [24:0][5:0] Rotations = rotations();

  function automatic lane_t rotate(lane_t lane, logic [5:0] bits);
    return lane << bits | lane >> 6'(-bits);
  endfunction

  function automatic state_t round(state_t state, lane_t constant);
    lane_t parity[5], moved[25];
    state_t next;
    for (int x = 0; x < 5; x++) begin
      parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];
    end
    // theta, rho and pi
    for (int x = 0; x < 5; x++) begin
      lane_t effect = parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 6'd1);
      for (int y = 0; y < 5; y++) begin
        moved[y+5*((2*x+3*y)%5)] = rotate(state[x+5*y] ^ effect, Rotations[x+5*y]);
      end
    end
    // chi and iota
    for (int x = 0; x < 5; x++) begin
      for (int y = 0; y < 25; y += 5) next[x+y] = moved[x+y] ^ ~moved[(x+1)%5+y] & moved[(x+2)%5+y];
    end
    next[0] ^= constant;
    return next;
  endfunction

endpackage
