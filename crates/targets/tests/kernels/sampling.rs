//! The matrix sampler with a lowered limit, so that its rare paths run all the time.

use rutile_schemes::hash::{XofReader, shake128};
use rutile_schemes::mldsa::ring::{N, Poly, Q, dot};
use rutile_schemes::{ML_DSA_65, Params};
use rutile_targets::Op;

use crate::rig::{LAYOUTS, Random, Rig};

fn entry(rho: &[u8], row: usize, column: usize, limit: u32) -> Poly {
    let mut bytes = [0; 3 * 4 * N];
    shake128(&[rho, &[column as u8, row as u8]]).read(&mut bytes);
    let candidate = |it: &[u8]| u32::from_le_bytes([it[0], it[1], it[2] & 0x7f, 0]);
    let mut accepted = bytes.chunks(3).map(candidate).filter(|&it| it < limit);
    Poly::from_fn(|_| accepted.next().unwrap().into())
}

/// Multiplies by the matrix twice, since the second pass reads the cache.
fn check_matrix(rig: &mut Rig, random: &mut Random, limit: u32) {
    let Params { k, l, .. } = *rig.params;
    let [rho, out, vector] = ["rho", "w", "y_hat"].map(|it| rig.address(it));
    let seed: Vec<u8> = (0..32).map(|_| random.within(0, 255) as u8).collect();
    rig.write(rho, &seed);
    for pass in 0..2 {
        let y: Vec<Poly> = (0..l).map(|_| random.poly(0, Q.into())).collect();
        rig.call("open_matrix", &[pass]);
        for (address, poly) in (vector..).step_by(4 * N).zip(&y) {
            rig.write_poly(address, poly);
            rig.call("ntt", &[address]);
        }
        let y_hat: Vec<Poly> = y.iter().map(Poly::ntt).collect();
        for row in 0..k {
            rig.call("matrix_row", &[out, vector]);
            let entries: Vec<Poly> = (0..l).map(|it| entry(&seed, row, it, limit)).collect();
            let expected = dot(&entries, &y_hat).intt();
            assert_eq!(rig.read_row(out), expected, "limit {limit}, row {row}");
        }
        rig.call("close_matrix", &[]);
    }
}

#[test]
fn the_matrix_is_right_however_many_candidates_are_rejected() {
    let random = &mut Random::new(7);
    for layout in LAYOUTS {
        for one_in in [3, 10, 30, 100, 1024] {
            let limit = (1 << 23) - (1 << 23) / one_in;
            let defines = vec![("CANDIDATE_LIMIT".to_owned(), limit.into())];
            let mut rig = Rig::new(layout, ML_DSA_65, Op::Sign, defines);
            for _ in 0..4 {
                check_matrix(&mut rig, random, limit);
            }
        }
    }
}
