//! OpenTitan's masked, polled port.
//!
//! The block takes one step at the start of every cycle, before the instruction acts. Most steps
//! do nothing, so the port keeps the cycle of the next that may, and catches up when software
//! touches one of its registers.

pub(super) mod effects;

use super::latency::Latency;
use super::sponge::{Sponge, suffix};
use crate::devices::entropy::UPSTREAM_MASK;
use crate::devices::random::{Purpose, Stream};
use crate::wide::pair::Pair;
use crate::{Config, Randomness, Wide};

const READY: u32 = 1;
const RSP_VALID: u32 = 1 << 1;
const RSP_ERROR: u32 = 1 << 2;
const CTRL_ERROR: u32 = 1 << 3;
const MSG_WRITE_ERROR: u32 = 1 << 4;

const START: u32 = 1;
const SEND: u32 = 1 << 1;
const PROCESS: u32 = 1 << 2;
const DONE: u32 = 1 << 3;
const CLOSE: u32 = 1 << 4;
const COMMANDS: u32 = 0x1f;

const BOTH_SHARES: u8 = 0b11;
const NEVER: u64 = u64::MAX;
const BAD_CONFIG_CYCLES: u64 = 2;
/// Stands in for the key that the key manager would give the block: 32 bytes from 0x40 up.
const TEST_KEY: &[u8; 32] = b"@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Idle,
    Starting,
    Message {
        ended: bool,
    },
    Sending {
        word: usize,
    },
    Processing,
    Receiving,
    Ending,
    Closing,
    /// Between CLOSE and READY. The fixed model spends no time here.
    Releasing,
}

/// The hash function that a valid `kmac_cfg` selects.
#[derive(Clone, Copy, Debug)]
struct Function {
    suffix: u8,
    xof: bool,
    keyed: bool,
    /// The length of its digest, or of one block of it.
    output_bytes: usize,
}

/// The strength in a `kmac_cfg` whose two copies agree.
fn strength_bits(config: u32) -> Option<usize> {
    let bits = *[128, 224, 256, 384, 512].get(config as usize >> 1 & 7)?;
    ((config ^ config >> 16) & 0x3f == 0x3f).then_some(bits)
}

impl Function {
    fn select(config: u32) -> Option<Self> {
        let strength_bits = strength_bits(config)?;
        let (xof, mode) = (config & 1 != 0, config >> 4 & 3);
        let shake_strength = matches!(strength_bits, 128 | 256);
        let (valid, suffix, output_bytes) = match mode {
            0 => (
                strength_bits != 128 && !xof,
                suffix::SHA3,
                strength_bits / 8,
            ),
            // With empty strings, cSHAKE is SHAKE.
            1 | 2 => (
                shake_strength,
                suffix::SHAKE,
                8 * Sponge::new(strength_bits).rate_words(),
            ),
            _ => (shake_strength && !xof, suffix::CSHAKE, 48),
        };
        valid.then_some(Self {
            suffix,
            xof,
            keyed: mode == 3,
            output_bytes,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PolledKmac {
    state: State,
    /// The first cycle whose step may change anything.
    next_step: u64,
    /// The first cycle in which the block is not busy.
    free_at: u64,
    /// What was written to `kmac_ctrl` in the cycle before `next_step`.
    command: u32,

    config: u32,
    strobe: u32,
    data: [Wide; 2],
    /// The low 64 bits of each share, which supersede those in `data`. Patching them in there would
    /// stall the host's next wide load.
    data_low: [u64; 2],
    response_valid: bool,
    errors: u32,
    /// Error bits and their cycle; they show from the next.
    raised: (u32, u64),
    /// The cycle in which an output word was issued, unless that is known to be past. In it, reads still give `stale_low`.
    issued_at: u64,
    stale_low: [u64; 2],
    unread_shares: u8,

    function: Option<Function>,
    /// A session with a bad configuration still absorbs, at the last strength that was readable.
    strength_bits: usize,
    sponge: Sponge,
    block_bytes_left: usize,
    /// A word is out, the block has another whole one, no command is waiting, and no silence is due.
    streaming: bool,

    latency: Latency,
    masks: Option<Stream>,
    sessions: u32,
    failing_session: Option<u32>,
    skewed_session: Option<u32>,
    failing: bool,
    rejected_session: Option<u32>,
    /// The session has no function, and one response.
    rejected: bool,
    silent_from: u64,
}

impl PolledKmac {
    pub(crate) fn new(cycles_per_round: u32, config: &Config) -> Self {
        Self {
            state: State::Idle,
            next_step: NEVER,
            free_at: 0,
            command: 0,
            config: 0,
            strobe: 0,
            data: [Wide::ZERO; 2],
            data_low: [0; 2],
            response_valid: false,
            errors: 0,
            raised: (0, 0),
            issued_at: NEVER,
            stale_low: [0; 2],
            unread_shares: 0,
            function: None,
            strength_bits: 256,
            sponge: Sponge::new(256),
            block_bytes_left: 0,
            streaming: false,
            latency: Latency::new(cycles_per_round, config.kmac_jitter),
            masks: match config.randomness {
                Randomness::Seeded(seed) => Some(Stream::new(seed, Purpose::KmacMasks)),
                Randomness::Upstream => None,
            },
            sessions: 0,
            failing_session: config.kmac_failing_session,
            skewed_session: config.kmac_skewed_session,
            failing: false,
            rejected_session: config.kmac_rejected_session,
            rejected: false,
            silent_from: config.kmac_silent_from.unwrap_or(NEVER),
        }
    }

    #[inline(always)]
    pub(crate) fn read_status(&mut self, now: u64) -> u32 {
        self.catch_up(now);
        self.show_errors(now);
        (u32::from(self.is_ready()) * READY)
            | (u32::from(self.response_valid) * RSP_VALID)
            | self.errors
    }

    pub(crate) fn write_status(&mut self, value: u32, now: u64) {
        self.catch_up(now);
        self.show_errors(now);
        self.errors &= !value;
    }

    pub(crate) fn write_command(&mut self, value: u32, now: u64) {
        self.catch_up(now);
        self.command = value & COMMANDS;
        self.streaming = false;
        self.next_step = now + 1;
    }

    pub(crate) fn sessions(&self) -> u32 {
        self.sessions
    }

    pub(crate) fn config(&self) -> u32 {
        self.config
    }

    pub(crate) fn write_config(&mut self, value: u32, now: u64) {
        self.begin_write(now);
        self.config = value & 0x003f_003f;
    }

    pub(crate) fn strobe(&self) -> u32 {
        self.strobe
    }

    pub(crate) fn write_strobe(&mut self, value: u32, now: u64) {
        self.begin_write(now);
        self.strobe = value;
    }

    #[inline(always)]
    pub(crate) fn read_data(&mut self, share: usize, now: u64) -> Wide {
        if self.next_step <= now {
            // By far the most common step: software has read a word, and the block has more.
            if self.streaming && self.unread_shares == 0 && self.next_step < now {
                let word = self.sponge.squeeze_ready();
                self.issue_word(word, 8);
                self.next_step = NEVER;
            } else {
                self.step_until(now);
            }
        }
        if self.unread_shares == 1 << share {
            self.next_step = now + 1;
        }
        self.unread_shares &= !(1 << share);
        self.share(share, now)
    }

    #[inline(always)]
    fn share(&self, share: usize, now: u64) -> Wide {
        let word = if now == self.issued_at {
            self.stale_low[share]
        } else {
            self.data_low[share]
        };
        let [low, high] = self.data[share].pairs();
        let low = low.and(Pair::new(0, u64::MAX)).or(Pair::new(word, 0));
        Wide::from_pairs([low, high])
    }

    pub(crate) fn write_data(&mut self, share: usize, value: Wide, now: u64) {
        self.begin_write(now);
        self.data[share] = value;
        if now == self.issued_at {
            self.raise(MSG_WRITE_ERROR, now);
        } else {
            self.data_low[share] = value.limb(0);
        }
    }

    fn begin_write(&mut self, now: u64) {
        self.catch_up(now);
        if !self.is_ready() {
            self.raise(MSG_WRITE_ERROR, now);
        }
    }

    fn is_ready(&self) -> bool {
        matches!(
            self.state,
            State::Idle | State::Message { .. } | State::Receiving
        )
    }

    fn raise(&mut self, error: u32, cycle: u64) {
        self.show_errors(cycle);
        self.raised = (self.raised.0 | error, cycle);
    }

    fn show_errors(&mut self, now: u64) {
        if self.raised.1 < now {
            self.errors |= std::mem::take(&mut self.raised.0);
        }
    }

    #[inline(always)]
    fn catch_up(&mut self, now: u64) {
        if self.next_step <= now {
            self.step_until(now);
        }
    }

    #[inline(never)]
    fn step_until(&mut self, now: u64) {
        while self.next_step <= now {
            self.step(self.next_step);
        }
    }

    #[inline(always)]
    fn step(&mut self, cycle: u64) {
        let command = std::mem::take(&mut self.command);
        let accepted = match self.state {
            State::Idle => START,
            State::Message { ended: false } => SEND | PROCESS,
            State::Message { ended: true } => PROCESS,
            State::Receiving => DONE,
            State::Closing => CLOSE,
            _ => 0,
        };
        if command & !accepted != 0 || command & command.wrapping_sub(1) != 0 {
            self.errors |= CTRL_ERROR;
        }
        match command & accepted {
            0 if self.state == State::Processing => self.state = State::Receiving,
            0 if cycle >= self.silent_from => return self.stay_silent(),
            0 if cycle >= self.free_at => self.work(cycle),
            0 => {}
            command => self.obey(command, cycle),
        }
        self.next_step = match self.state {
            State::Idle | State::Message { .. } | State::Closing => NEVER,
            State::Processing => cycle + 1,
            State::Receiving if self.awaits_software() => NEVER,
            _ => self.free_at.max(cycle + 1),
        };
    }

    /// The port still takes commands and hands over a word that it has, but the block does no work.
    fn stay_silent(&mut self) {
        if self.state == State::Receiving && self.unread_shares == 0 {
            self.response_valid = false;
        }
        self.next_step = NEVER;
    }

    /// With a bad configuration, OpenTitan's model gives an error in every cycle.
    fn repeats_errors(&self) -> bool {
        self.function.is_none() && !self.rejected
    }

    fn awaits_software(&self) -> bool {
        let exhausted = self.block_bytes_left == 0 && !self.response_valid;
        !self.repeats_errors() && (self.unread_shares != 0 || exhausted)
    }

    /// Adds to the time for which the block is busy.
    fn occupy(&mut self, cycle: u64, cycles: u64) {
        self.free_at = self.free_at.max(cycle + 1) + cycles;
    }

    fn obey(&mut self, command: u32, cycle: u64) {
        let delay = self.latency.handshake();
        self.occupy(cycle, delay);
        self.state = match command {
            START => State::Starting,
            PROCESS => {
                self.finish_message(cycle);
                State::Processing
            }
            DONE => {
                self.response_valid = false;
                if self.repeats_errors() {
                    self.raise(RSP_ERROR, cycle);
                }
                State::Ending
            }
            CLOSE => {
                self.response_valid = false;
                self.show_errors(cycle);
                self.errors = 0;
                if delay == 0 {
                    State::Idle
                } else {
                    State::Releasing
                }
            }
            // SEND, which also wins over a PROCESS in the same write.
            _ => State::Sending { word: 0 },
        };
    }

    /// What the block does in a cycle in which it is not busy and has no command.
    fn work(&mut self, cycle: u64) {
        match self.state {
            State::Starting => self.start_session(),
            State::Sending { word } => self.take_word(word, cycle),
            State::Receiving => self.respond(cycle),
            State::Ending => {
                self.response_valid = true;
                self.state = State::Closing;
            }
            State::Releasing => self.state = State::Idle,
            State::Idle | State::Message { .. } | State::Processing | State::Closing => {}
        }
    }

    fn start_session(&mut self) {
        self.rejected = self.rejected_session == Some(self.sessions);
        self.function = Function::select(self.config).filter(|_| !self.rejected);
        self.strength_bits = strength_bits(self.config).unwrap_or(self.strength_bits);
        self.sponge = Sponge::new(self.strength_bits);
        if self.function.is_some_and(|function| function.keyed) {
            // SP 800-185's strings, each after its length in bits.
            self.sponge.absorb_padded(&[&[1, 32], b"KMAC", &[1, 0]]);
            self.sponge.absorb_padded(&[&[2, 1, 0], TEST_KEY]);
        }
        self.failing = self.failing_session == Some(self.sessions);
        if self.skewed_session == Some(self.sessions) {
            self.sponge.skew();
        }
        self.sessions = self.sessions.saturating_add(1);
        self.state = State::Message { ended: false };
    }

    fn take_word(&mut self, word: usize, cycle: u64) {
        let bytes = ((self.strobe >> (8 * word)) as u8).trailing_ones() as usize;
        let value = match word {
            0 => self.data_low[0] ^ self.data_low[1],
            _ => self.data[0].limb(word as u8) ^ self.data[1].limb(word as u8),
        };
        let filled = match bytes {
            8 => self.sponge.absorb_word(value),
            _ => self.sponge.absorb(&value.to_le_bytes()[..bytes]),
        };
        let delay = if filled && !self.rejected {
            self.latency.permutation()
        } else {
            self.latency.handshake()
        };
        self.occupy(cycle, delay);
        self.state = match (bytes, word) {
            (8, ..3) => State::Sending { word: word + 1 },
            _ => State::Message { ended: bytes < 8 },
        };
    }

    fn finish_message(&mut self, cycle: u64) {
        self.unread_shares = 0;
        self.block_bytes_left = 0;
        let Some(function) = self.function else {
            self.block_bytes_left = if self.rejected { 8 } else { 0 };
            self.free_at = cycle + 1 + BAD_CONFIG_CYCLES;
            return;
        };
        if function.keyed {
            let [high, low] = (8 * function.output_bytes as u16).to_be_bytes();
            self.sponge.absorb(&[high, low, 2]);
        }
        if self.failing {
            self.sponge.absorb(b"spoilt");
        }
        self.sponge.pad(function.suffix);
        self.begin_block(function, cycle);
    }

    fn begin_block(&mut self, function: Function, cycle: u64) {
        self.block_bytes_left = function.output_bytes;
        let cycles = self.latency.permutation();
        self.occupy(cycle, cycles);
    }

    fn respond(&mut self, cycle: u64) {
        match self.function {
            None if self.repeats_errors() => {
                self.response_valid = true;
                self.raise(RSP_ERROR, cycle);
            }
            _ if self.unread_shares != 0 => {}
            None if self.block_bytes_left > 0 => {
                self.issue_word(0, 8);
                self.data_low = [0; 2];
                self.errors |= RSP_ERROR;
            }
            None => self.response_valid = false,
            Some(_) if self.block_bytes_left > 0 => {
                if std::mem::take(&mut self.failing) {
                    self.raise(RSP_ERROR, cycle);
                }
                // SHA3-224 ends in the middle of a word.
                let bytes = self.block_bytes_left.min(8);
                let word = self.sponge.squeeze() & u64::MAX >> (64 - 8 * bytes);
                (self.stale_low, self.issued_at) = (self.data_low, cycle);
                self.issue_word(word, bytes);
            }
            Some(function) => {
                self.response_valid = false;
                if function.xof {
                    self.begin_block(function, cycle);
                }
            }
        }
    }

    #[inline(always)]
    fn issue_word(&mut self, word: u64, bytes: usize) {
        let mask = self.masks.as_mut().map_or(UPSTREAM_MASK, Stream::next);
        self.block_bytes_left -= bytes;
        self.streaming = self.block_bytes_left >= 8 && self.silent_from == NEVER;
        self.data_low = [word ^ mask, mask];
        self.unread_shares = BOTH_SHARES;
        self.response_valid = true;
    }
}
