//! The host's samplers for ML-DSA.

use std::array;

use rutile_schemes::Params;
use rutile_schemes::hash::{XofReader, h, shake128, shake256, squeeze};
use rutile_schemes::mldsa::ring::{N, Q};

use super::Coefficients;
use super::fields::unpack;

fn bytes(mut stream: impl XofReader) -> impl Iterator<Item = u8> {
    std::iter::repeat_with(move || squeeze::<8>(&mut stream)).flatten()
}

fn first_256(mut endless: impl Iterator<Item = i32>) -> Coefficients {
    array::from_fn(|_| endless.next().expect("the stream has no end"))
}

/// A row of the matrix, which is sampled as a transform.
pub fn matrix_row(params: &Params, rho: &[u8], row: usize) -> Vec<Coefficients> {
    let entry = |column: usize| {
        let mut stream = shake128(&[rho, &[column as u8, row as u8]]);
        let triples = std::iter::repeat_with(|| squeeze::<3>(&mut stream));
        let candidates = triples.map(|[a, b, c]| i32::from_le_bytes([a, b, c & 0x7f, 0]));
        first_256(candidates.filter(|&it| it < Q as i32))
    };
    (0..params.l).map(entry).collect()
}

/// s1, followed by s2.
pub fn secrets(params: &Params, seed: &[u8]) -> Vec<Coefficients> {
    let (eta, values) = (params.eta as i32, 2 * params.eta as i32 + 1);
    let poly = |index: u16| {
        let stream = bytes(shake256(&[seed, &index.to_le_bytes()]));
        let nibbles = stream
            .flat_map(|byte| [byte & 15, byte >> 4])
            .map(i32::from);
        first_256(
            nibbles
                .filter(|&it| it < 16 / values * values)
                .map(|it| eta - it % values),
        )
    };
    (0..(params.l + params.k) as u16).map(poly).collect()
}

/// One polynomial of the mask y.
pub fn mask(params: &Params, seed: &[u8], index: u16) -> Coefficients {
    let bytes = h(&[seed, &index.to_le_bytes()], params.z_bits() * N / 8);
    unpack(&bytes, params.z_bits())[0].map(|field| params.gamma1 as i32 - field)
}

/// The challenge c.
pub fn challenge(params: &Params, c_tilde: &[u8]) -> Coefficients {
    let mut stream = shake256(&[c_tilde]);
    let signs = u64::from_le_bytes(squeeze(&mut stream));
    let (mut positions, mut c) = (bytes(stream).map(usize::from), [0; N]);
    for (term, last) in (N - params.tau..N).enumerate() {
        let position = positions
            .find(|&it| it <= last)
            .expect("the stream has no end");
        c[last] = 1 - 2 * (signs >> term & 1) as i32;
        c.swap(last, position);
    }
    c
}
