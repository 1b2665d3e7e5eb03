// The Keccak plane unit: chi, or the step of theta from the columns' parities to what each gains.
module otbn_pq_plane_unit
  import otbn_pq_pkg::*, keccak_pkg::lane_t;
(
  input  plane_ctrl_t ctrl_i,
  input  lane_t [4:0] plane_i,
  output lane_t [4:0] plane_o
);

  lane_t [4:0] columns, row;

  otbn_blanker #(320) u_parity (.en_i(ctrl_i.parity), .in_i(plane_i), .out_o(columns));
  otbn_blanker #(320) u_chi (.en_i(ctrl_i.chi), .in_i(plane_i), .out_o(row));

  // Both steps take zeros to zeros.
  for (genvar x = 0; x < 5; x++) begin : g_lane
    assign plane_o[x] = columns[(x+4)%5] ^ keccak_pkg::rotate(columns[(x+1)%5], 6'd1)
                      | row[x] ^ ~row[(x+1)%5] & row[(x+2)%5];
  end

endmodule
