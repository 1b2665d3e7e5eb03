//! The arithmetic of `otbn-base` at the ends of its ranges, which whole runs never come near.

use std::array::from_fn;

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_schemes::ML_DSA_44;
use rutile_schemes::mldsa::ring::{N, Poly, Q};
use rutile_sim::{Config, Image, Simulator, Wide};
use rutile_targets::Op;
use rutile_targets::otbn::firmware::{ROOT, load_built_in};

use crate::rig::{LAYOUTS, Random, Rig};

/// Every 512th root of unity, in lines of four, and routines that work on w0.
const MULTIPLIER: &str = "
    .data
    bounds: .dword LEAST_MULTIPLICAND, MULTIPLICAND_BOUND, PRODUCT_BOUND, BARRETT_INPUT_BOUND
    roots: .for i, 0, 512; .dword psi_to(i); .endfor
    twiddles: .for i, 0, 512; .dword twiddle(psi_to(i)); .endfor
    .text
    .def by_own_limb(i) = limb(28, i)
    multiply: name_wide_registers; load_limb_constants; load_multiplier_constants
        load w28, 0(arg0); prepare_twiddles w28; multiply_by_twiddles w1, w0, by_own_limb; ret
    reduce: load_limb_constants; load_barrett_constant; barrett_reduce w0; ret";

struct Multiplier(Simulator);

impl Multiplier {
    fn new(name: &str) -> Self {
        let machine = Machine::otbn_base();
        let assembler = Assembler::new(&machine)
            .loader(&load_built_in)
            .include_dir(ROOT);
        let source = format!(".include \"mldsa/kernels/scalar/{name}.s\"\n{MULTIPLIER}");
        let program = assembler.assemble_text(&source).unwrap().program;
        Self(Simulator::new(
            Image::new(&machine, program).unwrap(),
            Config::default(),
        ))
    }

    fn address(&self, name: &str) -> u32 {
        self.0.image().program().symbol(name).unwrap().address
    }

    fn line(&self, name: &str, index: u32) -> [i64; 4] {
        let bytes = self
            .0
            .dmem()
            .read(self.address(name) + 32 * index, 32)
            .unwrap();
        from_fn(|i| i64::from_le_bytes(bytes.as_chunks().0[i]))
    }

    fn call(&mut self, routine: &str, limbs: [i64; 4], result: u8) -> [u64; 4] {
        self.0
            .set_wdr(0, Wide::from_limbs(limbs.map(|it| it as u64)));
        self.0.call(self.address(routine), 1000).unwrap();
        self.0.wdr(result).limbs()
    }
}

/// Limbs at and near both ends of a range, side by side, and some from anywhere in it.
fn limbs_within(random: &mut Random, low: i64, bound: i64) -> [i64; 4] {
    from_fn(|_| match random.within(0, 4) {
        0 => low,
        1 => bound - 1,
        2 => low + random.within(0, Q.into()),
        3 => bound - 1 - random.within(0, Q.into()),
        _ => random.within(low, bound - 1),
    })
}

#[test]
fn each_multiplication_is_right_for_every_root_over_its_whole_range() {
    let (random, q) = (&mut Random::new(8), i64::from(Q));
    for name in ["plantard", "montgomery", "barrett"] {
        let mut multiplier = Multiplier::new(name);
        let [least, bound, product_bound, _] = multiplier.line("bounds", 0);
        for line in 0..128 {
            let roots = multiplier.line("roots", line);
            multiplier
                .0
                .set_gpr(10, multiplier.address("twiddles") + 32 * line);
            for _ in 0..200 {
                let b = limbs_within(random, least, bound);
                let products = multiplier.call("multiply", b, 1).map(|it| it as i64);
                assert_eq!(
                    products.map(|it| it % q),
                    from_fn(|i| b[i] * roots[i] % q),
                    "{name} {b:?}"
                );
                assert!(
                    products.iter().all(|it| (0..product_bound).contains(it)),
                    "{name} {b:?}"
                );
            }
        }
    }
}

#[test]
fn a_sum_of_products_is_reduced_over_its_whole_range() {
    let (random, q) = (&mut Random::new(9), u64::from(Q));
    let mut multiplier = Multiplier::new("plantard");
    let bound = multiplier.line("bounds", 0)[3];
    for _ in 0..20_000 {
        let sums = limbs_within(random, 0, bound);
        let reduced = multiplier.call("reduce", sums, 0);
        assert_eq!(reduced.map(|it| it % q), sums.map(|it| it as u64 % q));
        assert!(reduced.iter().all(|&it| it < 4 * q));
    }
}

#[test]
fn the_transforms_invert_each_other_from_their_largest_inputs() {
    let layout = LAYOUTS.iter().find(|it| it.machine == "otbn-base").unwrap();
    let mut rig = Rig::new(layout, ML_DSA_44, Op::Keygen, Vec::new());
    let (row, random) = (rig.address("row"), &mut Random::new(10));
    // Adds multiples of q, to every word or by one bit of its number, and so to one side of each butterfly.
    let lift = |rig: &mut Rig, multiples: u32, mask: usize, value: usize| {
        let bytes = rig.read(row, 4 * N);
        let word = |n: usize| u32::from_le_bytes(bytes.as_chunks().0[n]) % Q;
        let words: [u32; N] =
            from_fn(|n| word(n) + if n & mask == value { multiples * Q } else { 0 });
        rig.write_words(row, &words);
    };
    // The transform of the constant -1 is q - 1 everywhere.
    let minus_one = Poly::from_fn(|n| -i64::from(n == 0));
    for poly in [
        Poly::ZERO,
        Poly::from_fn(|_| -1),
        minus_one,
        random.poly(0, Q.into()),
    ] {
        for mask in [0, 1, 2, 4, 8, 16, 32, 64, 128] {
            for value in [0, mask] {
                rig.write_poly(row, &poly);
                lift(&mut rig, 1, mask, value);
                rig.call("ntt", &[row]);
                lift(&mut rig, 3, mask, value);
                rig.call("intt", &[row]);
                assert_eq!(rig.read_row(row), poly);
            }
        }
    }
}
