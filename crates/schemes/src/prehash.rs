//! The hash functions of HashML-DSA (FIPS 204, section 5.4).

use std::fmt;
use std::str::FromStr;

use rutile_text::same_name;
use sha2::digest::{Digest, ExtendableOutput};

use crate::{Error, Params};

/// A hash function that may be applied to a message before it is signed.
#[derive(Debug, Clone, Copy)]
pub struct PreHash {
    /// The name in ACVP files.
    pub name: &'static str,
    /// The last arc of the object identifier, under NIST's `hashAlgs`.
    arc: u8,
    start: fn() -> Box<dyn Hasher>,
}

impl PreHash {
    /// Every approved function.
    pub const ALL: [PreHash; 12] = [
        PreHash::new::<Fixed<sha2::Sha224>>("SHA2-224", 4),
        PreHash::new::<Fixed<sha2::Sha256>>("SHA2-256", 1),
        PreHash::new::<Fixed<sha2::Sha384>>("SHA2-384", 2),
        PreHash::new::<Fixed<sha2::Sha512>>("SHA2-512", 3),
        PreHash::new::<Fixed<sha2::Sha512_224>>("SHA2-512/224", 5),
        PreHash::new::<Fixed<sha2::Sha512_256>>("SHA2-512/256", 6),
        PreHash::new::<Fixed<sha3::Sha3_224>>("SHA3-224", 7),
        PreHash::new::<Fixed<sha3::Sha3_256>>("SHA3-256", 8),
        PreHash::new::<Fixed<sha3::Sha3_384>>("SHA3-384", 9),
        PreHash::new::<Fixed<sha3::Sha3_512>>("SHA3-512", 10),
        PreHash::new::<Extendable<shake::Shake128, 32>>("SHAKE-128", 11),
        PreHash::new::<Extendable<shake::Shake256, 64>>("SHAKE-256", 12),
    ];

    const fn new<H: Hasher + Default + 'static>(name: &'static str, arc: u8) -> Self {
        PreHash {
            name,
            arc,
            start: || Box::new(H::default()),
        }
    }

    /// The DER encoding of the object identifier 2.16.840.1.101.3.4.2.`arc`.
    pub fn oid(self) -> [u8; 11] {
        [6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 2, self.arc]
    }

    /// A warning if colliding digests cost less than a forgery of the set should. FIPS 204, section
    /// 5.4, asks for a digest of 2λ bits, which is also the length of c̃.
    pub fn weakens(self, params: &Params) -> Option<String> {
        let (bits, needed) = (8 * self.start().finish().len(), 8 * params.challenge_bytes);
        (bits < needed).then(|| {
            format!(
                "{self} lowers the strength of {params} from {} to {} bits; \
                 FIPS 204 asks for a digest of at least {needed} bits, as SHA2-512 has",
                needed / 2,
                bits / 2
            )
        })
    }

    pub(crate) fn start(self) -> Box<dyn Hasher> {
        (self.start)()
    }
}

impl FromStr for PreHash {
    type Err = Error;

    /// Takes ACVP's names and the usual short ones, such as `sha256` and `sha512-224`.
    fn from_str(name: &str) -> Result<Self, Error> {
        let is_meant = |hash: &PreHash| {
            same_name(hash.name, name) || same_name(&hash.name.replace("SHA2", "SHA"), name)
        };
        let unknown = || rutile_text::UnknownName {
            kind: "pre-hash",
            name: name.to_owned(),
            choices: PreHash::ALL.map(|hash| hash.name).join(", "),
        };
        Ok(PreHash::ALL
            .into_iter()
            .find(is_meant)
            .ok_or_else(unknown)?)
    }
}

impl fmt::Display for PreHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}

/// A hash in progress, of whichever kind.
pub(crate) trait Hasher: Send {
    fn update(&mut self, bytes: &[u8]);
    fn finish(self: Box<Self>) -> Vec<u8>;
}

#[derive(Default)]
struct Fixed<H>(H);

impl<H: Digest + Send> Hasher for Fixed<H> {
    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.finalize().to_vec()
    }
}

#[derive(Default)]
struct Extendable<X, const LENGTH: usize>(X);

impl<X: ExtendableOutput + Send, const LENGTH: usize> Hasher for Extendable<X, LENGTH> {
    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.finalize_boxed(LENGTH).into_vec()
    }
}
