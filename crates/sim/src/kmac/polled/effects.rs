//! How values pass through the port. Its state may lag behind the clock; where that leaves a doubt,
//! these name too many sources rather than too few.

use rutile_isa::Wsr;

use super::{Function, PROCESS, PolledKmac, SEND, START, State};
use crate::{Effects, Internal, Location, Reach, Source};

const SPONGE: Location = Location::Internal(Internal::Sponge);
const SHARES: [Location; 2] = [
    Location::Wsr(Wsr::KmacData(0)),
    Location::Wsr(Wsr::KmacData(1)),
];
/// The words of a share in which output arrives.
const OUTPUT: u8 = 0b11;

impl PolledKmac {
    pub(crate) fn describe_command(&self, command: u32, now: u64, effects: &mut impl Effects) {
        if command & START != 0 && self.is_idle_at(now) {
            // The block's own key comes from the key manager, as OTBN's does.
            let key = [Location::Wsr(Wsr::KeyLow(0)).whole()];
            let keyed = Function::select(self.config).is_some_and(|function| function.keyed);
            effects.write(SPONGE, if keyed { &key } else { &[] });
        } else if command & SEND != 0 {
            let strobed = (0..8).filter(|word| self.strobe >> (4 * word) & 0xf != 0);
            let sent = Reach::ALL.only(strobed.fold(0, |words, word| words | 1 << word));
            effects.write(
                SPONGE,
                &[
                    SPONGE.whole(),
                    SHARES[0].through(sent),
                    SHARES[1].through(sent),
                ],
            );
        }
        if command & PROCESS != 0 {
            for share in SHARES {
                effects.write_parts(share, OUTPUT, &[share.by_word(), SPONGE.whole()]);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn describe_read(
        &self,
        share: u8,
        to: Location,
        now: u64,
        effects: &mut impl Effects,
    ) {
        let share = SHARES[usize::from(share) % 2];
        let receiving = self.state == State::Receiving && self.function.is_some();
        if receiving && self.response_valid && self.issued_at != now {
            let output = SPONGE.through(Reach::ALL.onto(OUTPUT));
            effects.write(to, &[output, share.through(Reach::SAME.only(!OUTPUT))]);
            effects.write_parts(share, OUTPUT, &[output]);
        } else {
            effects.write(to, &[share.by_word()]);
        }
    }

    pub(crate) fn describe_write(&self, share: u8, from: Source, effects: &mut impl Effects) {
        effects.write(SHARES[usize::from(share) % 2], &[from]);
        if self.command != 0 || !matches!(self.state, State::Idle | State::Message { .. }) {
            effects.write(SPONGE, &[SPONGE.whole(), from.location.whole()]);
        }
    }

    fn is_idle_at(&self, now: u64) -> bool {
        let mut later = self.clone();
        later.catch_up(now + 1);
        later.state == State::Idle
    }
}
