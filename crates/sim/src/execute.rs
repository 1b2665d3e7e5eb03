//! What each instruction does.
//!
//! This is the only place that says so. It leaves the naming of errors to the full step, and merely
//! declines an instruction that may be at fault. So it does with x1, except in `call` and `ret`.

use rutile_isa::{Instruction, Op, Options};

use crate::flags::FlagGroup;
use crate::image::Decoded;
use crate::pair::Pair;
use crate::{Loop, Simulator, Wide, lanes};

/// Where control goes after an instruction.
pub(crate) enum Flow {
    /// To the next one, or to the top of a loop that ends here.
    Next,
    /// The same, after a wait of so many cycles for a peripheral.
    Waited(u64),
    /// Into the loop that has just been pushed.
    EnterLoop,
    /// To this address.
    Jump(u32),
}

impl Simulator {
    /// Runs the instruction that starts in cycle `now`, which few instructions ask for. Its operation
    /// comes apart, so that a caller can make that a constant.
    ///
    /// `None` means that nothing has changed and the instruction needs a full step. That cannot
    /// happen if it is `CHECKED`, that is, if it is known to have no fault.
    #[inline(always)]
    pub(crate) fn execute<const CHECKED: bool>(
        &mut self,
        op: Op,
        decoded: &Decoded,
        now: impl Fn() -> u64,
    ) -> Option<Flow> {
        let (i, pc) = (&decoded.instruction, decoded.address);
        match op {
            Op::Add => self.on_gprs(i, u32::wrapping_add),
            Op::Sub => self.on_gprs(i, u32::wrapping_sub),
            Op::Sll => self.on_gprs(i, u32::wrapping_shl),
            Op::Srl => self.on_gprs(i, u32::wrapping_shr),
            Op::Sra => self.on_gprs(i, shift_signed),
            Op::Xor => self.on_gprs(i, |a, b| a ^ b),
            Op::Or => self.on_gprs(i, |a, b| a | b),
            Op::And => self.on_gprs(i, |a, b| a & b),
            Op::Addi => self.on_immediate(i, u32::wrapping_add),
            Op::Xori => self.on_immediate(i, |a, b| a ^ b),
            Op::Ori => self.on_immediate(i, |a, b| a | b),
            Op::Andi => self.on_immediate(i, |a, b| a & b),
            Op::Slli => self.on_immediate(i, u32::wrapping_shl),
            Op::Srli => self.on_immediate(i, u32::wrapping_shr),
            Op::Srai => self.on_immediate(i, shift_signed),
            Op::Lui => self.on_immediate(i, |_, upper| upper << 12),
            Op::Lw => {
                let (value, written) = self.dmem.load_word(self.address(i))?;
                require(CHECKED || written)?;
                self.set_x(i.rd, value);
            }
            Op::Sw => self.dmem.store_word(self.address(i), self.x(i.rs2))?,
            Op::Beq => return self.branch::<CHECKED>(i, pc, self.x(i.rs1) == self.x(i.rs2)),
            Op::Bne => return self.branch::<CHECKED>(i, pc, self.x(i.rs1) != self.x(i.rs2)),
            Op::Jal => return self.link::<CHECKED>(i, pc, pc.wrapping_add_signed(i.imm)),
            Op::Jalr if !CHECKED && i.rs1 == 1 => return self.plain_return(pc),
            Op::Jalr if !CHECKED && self.may_return_outside(self.address(i)) => return None,
            Op::Jalr => return self.link::<CHECKED>(i, pc, self.address(i)),
            Op::Loop => return self.start_loop(i, pc, self.x(i.rs1)),
            Op::Loopi => return self.start_loop(i, pc, i.imm as u32),
            Op::Csrrw | Op::Csrrs => {
                return Some(after_wait(self.use_csr(op, i, decoded.csr?, now())));
            }
            Op::Ecall => return Some(Flow::Jump(pc)),
            Op::Wfi => {}

            Op::BnAdd | Op::BnAddc | Op::BnAddi => self.arithmetic::<true>(i, Wide::add),
            Op::BnSub | Op::BnSubb | Op::BnSubi => self.arithmetic::<true>(i, Wide::sub),
            Op::BnCmp | Op::BnCmpb => self.arithmetic::<false>(i, Wide::sub),
            Op::BnAddm => self.on_wdrs_apart(i, |a, b, modulus| a.add_mod(b, *modulus)),
            Op::BnSubm => self.on_wdrs_apart(i, |a, b, modulus| a.sub_mod(b, *modulus)),
            Op::BnAnd => self.logic(i, Pair::and),
            Op::BnOr => self.logic(i, Pair::or),
            Op::BnXor => self.logic(i, Pair::xor),
            Op::BnNot => self.logic(i, |_, b| b.xor(Pair::splat(u64::MAX))),
            Op::BnRshi => self.on_wdrs(i, |a, b, _| Wide::funnel(a, b, i.imm as u32)),
            Op::BnSel => {
                let set = self.flag_group(i).bits() >> (i.imm & 3) & 1 != 0;
                self.set_wdr(i.rd, self.wdr(if set { i.rs1 } else { i.rs2 }));
            }
            Op::BnMov => self.set_wdr(i.rd, self.wdr(i.rs1)),
            Op::BnWsrr => return Some(after_wait(self.move_from_wsr(i.rd, decoded.wsr?, now()))),
            Op::BnWsrw => self.write_wsr(decoded.wsr?, self.wdr(i.rs1), now()),
            Op::BnLid => {
                let (value, written) = self.dmem.load_line(self.address(i))?;
                require(CHECKED || written)?;
                self.set_wdr(self.index(i.rs2)?, value);
                self.increment(i, Wide::BYTES);
            }
            Op::BnSid => {
                self.dmem
                    .store_line(self.address(i), self.wdr(self.index(i.rs2)?))?;
                self.increment(i, Wide::BYTES);
            }
            Op::BnMovr => {
                self.set_wdr(self.index(i.rs2)?, self.wdr(self.index(i.rs1)?));
                self.increment(i, 1);
            }
            Op::BnMulqacc | Op::BnMulqaccWo | Op::BnMulqaccSo => self.accumulate(i),

            Op::BnAddv => self.on_wdrs(i, |a, b, _| a.zip(b, u32::wrapping_add)),
            Op::BnSubv => self.on_wdrs(i, |a, b, _| a.zip(b, u32::wrapping_sub)),
            Op::BnAddvm => self.on_wdrs(i, |a, b, modulus| lanes::add_mod(a, b, modulus.0[0])),
            Op::BnSubvm => self.on_wdrs(i, |a, b, modulus| lanes::sub_mod(a, b, modulus.0[0])),
            Op::BnMulv => self.multiply(decoded, now(), self.wdr(i.rs2), lanes::low_product),
            Op::BnMulvl => self.multiply(decoded, now(), self.lane(i), lanes::low_product),
            Op::BnMulvm => self.multiply(decoded, now(), self.wdr(i.rs2), lanes::montgomery),
            Op::BnMulvml => self.multiply(decoded, now(), self.lane(i), lanes::montgomery),
            Op::BnTrn1 => self.on_wdrs(i, |a, b, _| lanes::transpose(a, b, false, i.lane_bits)),
            Op::BnTrn2 => self.on_wdrs(i, |a, b, _| lanes::transpose(a, b, true, i.lane_bits)),
            Op::BnShv => self.on_wdrs(i, |_, b, _| lanes::shift(b, goes_right(i), i.imm as u32)),
            Op::BnPack => self.on_wdrs_apart(i, |a, b, _| lanes::pack(a, b, i.imm as u32)),
            Op::BnUnpk => self.on_wdrs(i, |a, b, _| lanes::unpack(a, b, i.imm as u32)),

            Op::Star(op) => self.execute_star(op, i),
            Op::Simd(op) => self.execute_simd(op, i),
            Op::Pq(op) => self.execute_pq(op, i),
        }
        Some(Flow::Next)
    }

    #[inline(always)]
    fn on_gprs(&mut self, i: &Instruction, f: impl Fn(u32, u32) -> u32) {
        self.set_x(i.rd, f(self.x(i.rs1), self.x(i.rs2)));
    }

    #[inline(always)]
    fn on_immediate(&mut self, i: &Instruction, f: impl Fn(u32, u32) -> u32) {
        self.set_x(i.rd, f(self.x(i.rs1), i.imm as u32));
    }

    /// `f` takes the two sources and MOD.
    #[inline(always)]
    fn on_wdrs(&mut self, i: &Instruction, f: impl Fn(Wide, Wide, &Wide) -> Wide) {
        self.set_wdr(i.rd, f(self.wdr(i.rs1), self.wdr(i.rs2), &self.modulus));
    }

    /// The same out of line. Work on 64-bit limbs would crowd the loop's state out of registers.
    #[inline(never)]
    fn on_wdrs_apart(&mut self, i: &Instruction, f: impl Fn(Wide, Wide, &Wide) -> Wide) {
        self.on_wdrs(i, f);
    }

    #[inline(always)]
    fn address(&self, i: &Instruction) -> u32 {
        self.x(i.rs1).wrapping_add_signed(i.imm)
    }

    /// The wide register that a GPR names.
    #[inline(always)]
    fn index(&self, gpr: u8) -> Option<u8> {
        let index = self.x(gpr);
        (index < 32).then_some(index as u8)
    }

    #[inline(always)]
    fn increment(&mut self, i: &Instruction, rs1_step: u32) {
        if i.options.contains(Options::STEP_RS1) {
            self.set_x(i.rs1, self.x(i.rs1).wrapping_add(rs1_step));
        } else if i.options.contains(Options::STEP_RS2) {
            self.set_x(i.rs2, self.x(i.rs2) + 1);
        }
    }

    #[inline(always)]
    fn jump<const CHECKED: bool>(&self, pc: u32, target: u32) -> Option<Flow> {
        let in_imem = target < self.image.machine().memories.imem_bytes;
        require(CHECKED || in_imem && target.is_multiple_of(4) && pc != self.loops.end())?;
        Some(Flow::Jump(target))
    }

    #[inline(always)]
    fn branch<const CHECKED: bool>(&self, i: &Instruction, pc: u32, taken: bool) -> Option<Flow> {
        if taken {
            self.jump::<CHECKED>(pc, pc.wrapping_add_signed(i.imm))
        } else {
            (pc != self.loops.end()).then_some(Flow::Next)
        }
    }

    #[inline(always)]
    fn link<const CHECKED: bool>(&mut self, i: &Instruction, pc: u32, target: u32) -> Option<Flow> {
        let flow = self.jump::<CHECKED>(pc, target)?;
        if !CHECKED && i.rd == 1 {
            self.calls.push(pc + 4)?;
        }
        self.set_x(i.rd, pc + 4);
        Some(flow)
    }

    #[inline(always)]
    fn plain_return(&mut self, pc: u32) -> Option<Flow> {
        let target = self
            .calls
            .top()
            .filter(|&it| !self.may_return_outside(it))?;
        let flow = self.jump::<false>(pc, target)?;
        self.calls.pop();
        Some(flow)
    }

    #[inline(always)]
    fn start_loop(&mut self, i: &Instruction, pc: u32, count: u32) -> Option<Flow> {
        require(count != 0 && pc != self.loops.end())?;
        let (first, last) = (pc + 4, pc + 4 * u32::from(i.body));
        self.loops.push(Loop {
            first,
            last,
            count,
            remaining: count,
        })?;
        Some(Flow::EnterLoop)
    }

    #[inline(always)]
    fn flag_group(&mut self, i: &Instruction) -> &mut FlagGroup {
        &mut self.flag_groups[usize::from(i.flag_group) % 2]
    }

    #[inline(always)]
    fn shifted(&self, i: &Instruction) -> Wide {
        self.wdr(i.rs2).shift(goes_right(i), i.imm as u32)
    }

    /// `f` takes two operands and a carry or borrow, and gives the result and the next one.
    #[inline(never)]
    fn arithmetic<const KEEP_RESULT: bool>(
        &mut self,
        i: &Instruction,
        f: impl Fn(Wide, Wide, bool) -> (Wide, bool),
    ) {
        let b = match i.op {
            Op::BnAddi | Op::BnSubi => Wide::from(i.imm as u64),
            _ => self.shifted(i),
        };
        let chained = matches!(i.op, Op::BnAddc | Op::BnSubb | Op::BnCmpb);
        let (result, carry) = f(self.wdr(i.rs1), b, chained & self.flag_group(i).carry);
        self.flag_group(i).carry = carry;
        self.flag_group(i).describe(result);
        if KEEP_RESULT {
            self.set_wdr(i.rd, result);
        }
    }

    #[inline(always)]
    fn logic(&mut self, i: &Instruction, f: impl Fn(Pair, Pair) -> Pair) {
        let result = self.wdr(i.rs1).zip_pairs(self.shifted(i), f);
        self.flag_group(i).describe(result);
        self.set_wdr(i.rd, result);
    }

    #[inline(never)]
    fn accumulate(&mut self, i: &Instruction) {
        let quarter = |register: u8, part: u8| self.wdrs[usize::from(register)].limb(part);
        let (a, b) = (quarter(i.rs1, i.rs1_part), quarter(i.rs2, i.rs2_part));
        let mut sum = Wide::product(a, b, i.imm as u32);
        if !i.options.contains(Options::ZERO_ACC) {
            sum = sum.add(self.read_acc(), false).0;
        }
        if i.op == Op::BnMulqaccWo {
            self.flag_group(i).describe(sum);
            self.set_wdr(i.rd, sum);
        } else if i.op == Op::BnMulqaccSo {
            let [low, high] = sum.halves();
            let [old_low, old_high] = self.wdr(i.rd).halves();
            let upper = i.rd_part != 0;
            self.set_wdr(
                i.rd,
                Wide::from_halves(if upper {
                    [old_low, low]
                } else {
                    [low, old_high]
                }),
            );
            self.flag_group(i).describe_half(low, upper);
            sum = Wide::from_halves([high, 0]);
        }
        self.set_acc(sum);
    }

    #[inline(always)]
    fn lane(&self, i: &Instruction) -> Wide {
        lanes::broadcast(&self.wdrs[usize::from(i.rs2)], i.rs2_part)
    }

    /// A vector multiplication, which leaves its last cycle's URND in ACC.
    #[inline(always)]
    fn multiply(
        &mut self,
        decoded: &Decoded,
        now: u64,
        b: Wide,
        f: impl Fn(Wide, Wide, &Wide) -> Wide,
    ) {
        let i = &decoded.instruction;
        self.set_wdr(i.rd, f(self.wdr(i.rs1), b, &self.modulus));
        self.acc_scrambled_at = Some(now + u64::from(decoded.cycles) - 1);
    }
}

#[inline(always)]
fn after_wait(cycles: u64) -> Flow {
    if cycles == 0 {
        Flow::Next
    } else {
        Flow::Waited(cycles)
    }
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

#[inline(always)]
fn goes_right(i: &Instruction) -> bool {
    i.options.contains(Options::SHIFT_RIGHT)
}

#[inline(always)]
fn shift_signed(value: u32, bits: u32) -> u32 {
    (value as i32).wrapping_shr(bits) as u32
}
