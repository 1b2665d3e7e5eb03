// OTBN's polled KMAC interface, and the hash engine behind it: SHA3 and SHAKE.
//
// It keeps to the timing of OpenTitan's simulator, whose masked engine takes four cycles a round.
// The core here is unmasked and quicker, so a timer decides when its work counts as done. The state
// machine acts on the command of the previous cycle, and software sees the status that results.
module otbn_kmac
  import otbn_pkg::*;
#(
  parameter int CyclesPerRound = 4  // at least 2
) (
  input  logic        clk_i,
  input  logic        clear_i,
  input  logic        hold_i,  // time stands still
  input  logic        commit_i,

  input  logic [11:0] csr_i,
  input  logic        csr_write_i,
  input  word_t       csr_wdata_i,
  output word_t       csr_rdata_o,

  input  logic [1:0]  read_i,  // by share
  output wide_t       rdata_o,
  input  logic [1:0]  write_i,
  input  wide_t       wdata_i,

  input  logic [63:0] mask_i,
  output logic        mask_ack_o
);

  localparam int TimerWidth = $clog2(2 * keccak_pkg::Rounds * CyclesPerRound + 1);
  typedef logic [TimerWidth-1:0] timer_t;
  localparam timer_t PermutationCycles = timer_t'(keccak_pkg::Rounds * CyclesPerRound);
  localparam timer_t BadConfigCycles = 2;

  typedef enum logic [2:0] {
    Idle,
    Starting,
    Message,
    Sending,
    Processing,
    Receiving,
    Ending,
    Closing
  } state_e;

  typedef enum logic [1:0] {
    PadDone,
    PadSuffix,
    PadLastBit
  } padding_e;

  typedef struct packed {
    logic close;
    logic done;
    logic finish;  // PROCESS
    logic send;
    logic start;
  } command_t;

  typedef struct packed {
    logic message_write;
    logic control;
    logic response;
  } errors_t;

  typedef enum logic [1:0] {
    Sha3,
    Shake,
    CShake,
    Keyed
  } mode_e;

  typedef enum logic [2:0] {
    Strength128,
    Strength224,
    Strength256,
    Strength384,
    Strength512
  } strength_e;

  typedef struct packed {
    mode_e      mode;
    logic [2:0] strength;  // software may write more values than `strength_e` has
    logic       xof;
  } setup_t;

  // The two registers that have fields

  typedef struct packed {
    errors_t errors;
    logic    response_valid;
    logic    ready;
  } status_t;

  typedef struct packed {
    logic [9:0] unused_high;
    setup_t     inverse;  // must be the complement of `setup`
    logic [9:0] unused_low;
    setup_t     setup;
  } cfg_t;

  // The bits that tell the functions apart, with the first bit of the padding
  localparam logic [63:0] Sha3Suffix = 64'h06;
  localparam logic [63:0] ShakeSuffix = 64'h1f;

  typedef struct packed {
    state_e     state;
    timer_t     timer;
    logic       valid_setup;
    logic       sha3;
    logic       xof;
    strength_e  strength;
    logic [4:0] lane;
    logic [2:0] odd_bytes;  // of the lane in which the message ended
    logic [1:0] word;       // of the data registers
    logic       ended;
    padding_e   padding;
    logic       response_valid;
    logic [1:0] unread;
  } session_t;

  session_t session_q, session_d;
  command_t command_q, accepted, command;
  errors_t errors_q, errors;
  setup_t setup_q, inverse_setup_q;
  word_t strobe_q;
  wide_t data_q[2];

  // The hash function

  // The sponge's capacity is twice the strength, and the rate is the rest of the state.
  function automatic logic [4:0] rate_of(int strength);
    return 5'((1600 - 2 * strength) / 64);
  endfunction

  function automatic logic [4:0] lanes_of(int bits);
    return 5'((bits + 63) / 64);
  endfunction

  logic [4:0] rate, digest_lanes;
  logic strength_readable, mode_fits;

  always_comb begin
    unique case (session_q.strength)
      Strength128: {rate, digest_lanes} = {rate_of(128), lanes_of(0)};  // there is no SHA3-128
      Strength224: {rate, digest_lanes} = {rate_of(224), lanes_of(224)};
      Strength256: {rate, digest_lanes} = {rate_of(256), lanes_of(256)};
      Strength384: {rate, digest_lanes} = {rate_of(384), lanes_of(384)};
      default:     {rate, digest_lanes} = {rate_of(512), lanes_of(512)};
    endcase
    if (!session_q.sha3) digest_lanes = rate;
  end

  assign strength_readable = setup_q == ~inverse_setup_q && setup_q.strength <= Strength512;

  // With empty strings, cSHAKE is SHAKE. The keyed mode needs a key manager, so it is refused.
  always_comb begin
    unique case (setup_q.mode)
      Sha3:          mode_fits = setup_q.strength != Strength128 && !setup_q.xof;
      Shake, CShake: mode_fits = setup_q.strength inside {Strength128, Strength256};
      Keyed:         mode_fits = 1'b0;
    endcase
  end

  // The next word of the message: as many bytes as its strobe has ones from the bottom

  logic [63:0] message;
  logic [7:0] strobe;
  logic [3:0] message_bytes;

  always_comb begin
    message = '0;
    message_bytes = '0;
    strobe = strobe_q[8*session_q.word+:8];
    if (session_q.state == Sending) begin
      for (int i = 0; i < 8; i++) begin
        if (strobe[i] && message_bytes == 4'(i)) message_bytes = 4'(i + 1);
      end
      message = data_q[0][64*session_q.word+:64] ^ data_q[1][64*session_q.word+:64];
      message &= ~({64{1'b1}} << 8 * message_bytes);
    end
  end

  // The session

  logic busy, core_busy, absorb, permute, issue, response_error, ready, half_lane;
  logic [4:0] core_lane;
  logic [63:0] core_wdata, core_rdata, digest;

  assign busy = session_q.timer != '0;
  assign accepted = '{
    start: session_q.state == Idle,
    send: session_q.state == Message && !session_q.ended,
    finish: session_q.state == Message,
    done: session_q.state == Receiving,
    close: session_q.state == Closing
  };
  assign command = command_q & accepted;

  always_comb begin
    session_d = session_q;
    if (busy) session_d.timer = session_q.timer - 1'b1;
    {absorb, permute, issue, response_error} = '0;
    core_lane = session_q.lane;
    core_wdata = message;

    unique case (session_q.state)
      Idle: if (command.start) session_d.state = Starting;

      Starting: begin
        session_d.valid_setup = strength_readable && mode_fits;
        session_d.sha3 = setup_q.mode == Sha3;
        session_d.xof = setup_q.xof;
        if (strength_readable) session_d.strength = strength_e'(setup_q.strength);
        {session_d.lane, session_d.odd_bytes, session_d.ended} = '0;
        session_d.state = Message;
      end

      Message: begin
        if (command.send) begin
          session_d.word  = '0;
          session_d.state = Sending;
        end else if (command.finish) begin
          session_d.timer =
              session_q.valid_setup ? session_d.timer + PermutationCycles : BadConfigCycles;
          if (session_q.valid_setup) session_d.padding = PadSuffix;
          session_d.unread = '0;
          session_d.state = Processing;
        end
      end

      Sending: begin
        if (!busy) begin
          absorb = 1'b1;
          session_d.ended = !message_bytes[3];
          session_d.odd_bytes = message_bytes[2:0];
          session_d.word = session_q.word + 1'b1;
          if (!session_d.ended) begin
            permute = session_q.lane == rate - 1'b1;
            session_d.lane = permute ? '0 : session_q.lane + 1'b1;
            if (permute) session_d.timer = PermutationCycles;
          end
          if (session_d.ended || session_q.word == 2'd3) session_d.state = Message;
        end
      end

      Processing: session_d.state = Receiving;

      Receiving: begin
        if (command.done) begin
          session_d.response_valid = 1'b0;
          response_error = !session_q.valid_setup;
          session_d.state = Ending;
        end else if (!busy && !session_q.valid_setup) begin
          session_d.response_valid = 1'b1;
          response_error = 1'b1;
        end else if (!busy && session_q.unread == '0) begin
          issue = session_q.lane != digest_lanes;
          permute = !issue && session_q.xof;
          session_d.response_valid = issue;
          if (issue) {session_d.lane, session_d.unread} = {session_q.lane + 1'b1, 2'b11};
          if (permute) {session_d.lane, session_d.timer} = {5'd0, PermutationCycles};
        end
      end

      Ending: if (!busy) {session_d.response_valid, session_d.state} = {1'b1, Closing};

      Closing: if (command.close) {session_d.response_valid, session_d.state} = {1'b0, Idle};
    endcase

    // Padding follows the last permutation of the message, under cover of the timer.
    if (session_q.padding == PadSuffix && !core_busy) begin
      absorb = 1'b1;
      core_wdata = (session_q.sha3 ? Sha3Suffix : ShakeSuffix) << 8 * session_q.odd_bytes;
      session_d.padding = PadLastBit;
    end else if (session_q.padding == PadLastBit) begin
      {absorb, permute} = '1;
      core_lane = rate - 1'b1;
      core_wdata = 64'b1 << 63;
      session_d.lane = '0;
      session_d.padding = PadDone;
    end
  end

  keccak_core u_keccak (
    .clk_i,
    .clear_i  (clear_i || session_q.state == Starting),
    .lane_i   (core_lane),
    .absorb_i (absorb && !hold_i),
    .data_i   (core_wdata),
    .data_o   (core_rdata),
    .permute_i(permute && !hold_i),
    .busy_o   (core_busy)
  );

  // SHA3-224 ends in the middle of a lane.
  assign half_lane = session_q.strength == Strength224 && session_q.lane == lanes_of(224) - 1'b1;
  assign digest = half_lane ? 64'(core_rdata[31:0]) : core_rdata;
  assign mask_ack_o = issue && !hold_i;

  // Software's registers

  logic write_csr, write_error;
  errors_t cleared, raised;
  status_t status, status_wdata;
  cfg_t cfg, cfg_wdata;
  wide_t wdata[2];

  assign status = '{errors: errors, response_valid: session_d.response_valid, ready: ready};
  assign cfg = '{inverse: inverse_setup_q, setup: setup_q, default: '0};
  assign status_wdata = status_t'(csr_wdata_i);
  assign cfg_wdata = csr_wdata_i;

  assign ready = session_d.state inside {Idle, Message, Receiving};
  assign write_csr = commit_i && csr_write_i;
  assign write_error =
      write_csr && csr_i inside {CsrKmacCfg, CsrKmacStrb} && !ready ||
      commit_i && write_i != '0 && (!ready || issue);

  always_comb begin
    errors = errors_q;
    errors.control |= command != command_q || (command_q & command_q - 1'b1) != '0;
    if (command.close) errors = '0;
  end

  assign cleared = write_csr && csr_i == CsrKmacStatus ? status_wdata.errors : '0;
  assign raised = '{message_write: write_error, control: 1'b0, response: response_error};

  always_comb begin
    case (csr_i)
      CsrKmacStatus: csr_rdata_o = 32'(status);
      CsrKmacCfg:    csr_rdata_o = cfg;
      CsrKmacStrb:   csr_rdata_o = strobe_q;
      default:       csr_rdata_o = '0;
    endcase
  end

  otbn_onehot_mux u_read (.sel_i(read_i), .in_i({data_q[1], data_q[0]}), .out_o(rdata_o));

  for (genvar s = 0; s < 2; s++) begin : g_share
    otbn_blanker u_write (.en_i(write_i[s]), .in_i(wdata_i), .out_o(wdata[s]));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      session_q <= '0;
      session_q.strength <= Strength256;
      {command_q, errors_q, setup_q, inverse_setup_q, strobe_q} <= '0;
      for (int s = 0; s < 2; s++) data_q[s] <= '0;
    end else if (!hold_i) begin
      session_q <= session_d;
      if (commit_i) session_q.unread <= session_d.unread & ~read_i;
      command_q <= write_csr && csr_i == CsrKmacCtrl ? command_t'(csr_wdata_i) : '0;
      errors_q <= errors & ~cleared | raised;
      if (write_csr && csr_i == CsrKmacCfg) begin
        {inverse_setup_q, setup_q} <= {cfg_wdata.inverse, cfg_wdata.setup};
      end
      if (write_csr && csr_i == CsrKmacStrb) strobe_q <= csr_wdata_i;
      for (int s = 0; s < 2; s++) if (commit_i && write_i[s]) data_q[s] <= wdata[s];
      if (issue) begin
        data_q[0][63:0] <= digest ^ mask_i;
        data_q[1][63:0] <= mask_i;
      end
    end
  end

  logic unused_fields;
  assign unused_fields = ^{status_wdata, cfg_wdata};

endmodule
