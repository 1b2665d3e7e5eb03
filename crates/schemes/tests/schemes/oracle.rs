//! Whole operations against the `fips204` crate.

use fips204::traits::{KeyGen, SerDes, Signer, Verifier};
use rutile_schemes::hash::{h, shake256, squeeze};
use rutile_schemes::message::Framing;
use rutile_schemes::{DILITHIUM2, DILITHIUM3, DILITHIUM5, Message, ParamSet, Params, mldsa};

macro_rules! agrees_with_fips204 {
    ($set:ident, $params:ident) => {
        #[test]
        fn $set() {
            let params = rutile_schemes::$params;
            for run in 0..12u8 {
                let mut random = shake256(&[&[run]]);
                let (seed, rnd) = (squeeze(&mut random), squeeze(&mut random));
                let text = h(&[&seed], 40 * usize::from(run));
                let context = &h(&[&rnd], 23 * usize::from(run));
                let framing = Framing {
                    context,
                    prehash: None,
                };
                let message = Message::new(params, framing, &text).unwrap();

                let (public, private) = fips204::$set::KG::keygen_from_seed(&seed);
                let theirs = private.try_sign_with_seed(&rnd, &text, context).unwrap();
                let pair = mldsa::keygen(params, &seed);
                let ours = mldsa::sign(params, &pair.private_key, &message, &rnd).unwrap();
                assert_eq!(ours.signature, theirs);

                let mut damaged = theirs;
                damaged[usize::from(u16::from_le_bytes(squeeze(&mut random))) % theirs.len()] ^= 1;
                for signature in [theirs, damaged] {
                    let verdict = mldsa::verify(params, &pair.public_key, &message, &signature);
                    assert_eq!(verdict, Ok(public.verify(&text, &signature, context)));
                }
                assert_eq!(pair.public_key, public.into_bytes());
                assert_eq!(*pair.private_key, private.into_bytes());
            }
        }
    };
}

agrees_with_fips204!(ml_dsa_44, ML_DSA_44);
agrees_with_fips204!(ml_dsa_65, ML_DSA_65);
agrees_with_fips204!(ml_dsa_87, ML_DSA_87);

#[test]
fn round3_has_its_published_sizes_and_round_trips() {
    for (params, sizes) in [
        (DILITHIUM2, [1312, 2528, 2420]),
        (DILITHIUM3, [1952, 4000, 3293]),
        (DILITHIUM5, [2592, 4864, 4595]),
    ] {
        let pair = mldsa::keygen(params, &[1; 32]);
        let message = Message::Formatted(b"round 3".to_vec());
        let signature = mldsa::sign(params, &pair.private_key, &message, &[2; 32])
            .unwrap()
            .signature;
        assert_eq!(
            [
                pair.public_key.len(),
                pair.private_key.len(),
                signature.len()
            ],
            sizes
        );
        assert_eq!(
            mldsa::verify(params, &pair.public_key, &message, &signature),
            Ok(true)
        );
    }
}

#[test]
fn wrong_lengths_are_refused() {
    for params in Params::ALL {
        let pair = mldsa::keygen(params, &[3; 32]);
        let message = Message::Mu([4; 64]);
        let sign = |key: &[u8]| mldsa::sign(params, key, &message, &mldsa::DETERMINISTIC);
        let verify = |key: &[u8], signature: &[u8]| mldsa::verify(params, key, &message, signature);
        let signature = sign(&pair.private_key).unwrap().signature;
        let shorter: fn(&[u8]) -> Vec<u8> = |bytes| bytes[..bytes.len() - 1].to_vec();
        for resize in [shorter, |bytes| [bytes, &[0]].concat()] {
            assert!(sign(&resize(&pair.private_key)).is_err());
            assert!(verify(&resize(&pair.public_key), &signature).is_err());
            assert_eq!(verify(&pair.public_key, &resize(&signature)), Ok(false));
        }
    }
}

#[test]
fn names_are_found_in_any_case() {
    for set in ParamSet::all() {
        assert_eq!(set.name().to_lowercase().parse(), Ok(set));
        assert_eq!(set.name().to_uppercase().parse(), Ok(set));
    }
    let error = Params::named("ML-DSA-45").unwrap_err().to_string();
    assert!(error.contains("choose from ML-DSA-44"), "{error}");
}
