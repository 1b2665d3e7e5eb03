//! The transforms by definition, against schoolbook multiplication and the butterfly network.

use rutile_schemes::Ring;
use rutile_schemes::hash::{shake128, squeeze};
use rutile_schemes::mldsa::ring::Poly;

fn random(ring: &Ring, seed: u8) -> Vec<u32> {
    let mut stream = shake128(&[&[seed]]);
    (0..ring.n)
        .map(|_| u32::from_le_bytes(squeeze(&mut stream)) % ring.q)
        .collect()
}

#[test]
fn every_transform_multiplies() {
    for ring in Ring::ALL {
        let (a, b) = (random(ring, 1), random(ring, 2));
        let mut schoolbook = vec![0; ring.n];
        for (i, j) in (0..ring.n).flat_map(|i| (0..ring.n).map(move |j| (i, j))) {
            let sign = if i + j < ring.n { 1 } else { -1 };
            schoolbook[(i + j) % ring.n] += sign * i64::from(a[i]) * i64::from(b[j]);
        }
        let expected: Vec<u32> = schoolbook.iter().map(|&x| ring.reduce(x)).collect();
        assert_eq!(
            ring.intt(&ring.pointwise(&ring.ntt(&a), &ring.ntt(&b))),
            expected,
            "{ring}"
        );
    }
}

#[test]
fn the_order_is_the_standards() {
    let ring = Ring::named("Dilithium").unwrap();
    let a = random(ring, 3);
    assert_eq!(ring.ntt(&a), Poly::from_fn(|i| a[i].into()).ntt().0);
}
