//! Random keys, contexts and messages against the `fips204` crate, which shares no code with us.

use fips204::traits::{KeyGen, SerDes, Signer, Verifier};
use rayon::prelude::*;
use rutile_schemes::Message;
use rutile_schemes::hash::{h, shake256, squeeze};
use rutile_schemes::message::Framing;
use rutile_schemes::mldsa::KeyPair;
use rutile_targets::{Job, Output};

use super::plan::plans;

/// On both sides of a SHAKE256 block, a wide word and the firmware's buffer, once `tr` precedes them.
const MESSAGE_LENGTHS: [usize; 10] = [70, 0, 1, 69, 71, 30, 31, 1024, 1500, 9000];

macro_rules! agrees_with_fips204 {
    ($set:ident, $params:ident) => {
        #[test]
        fn $set() {
            let params = rutile_schemes::$params;
            for plan in plans() {
                let (target, operations) = (&*plan.target, plan.operations());
                let run = |job: Job| {
                    let is_offered = operations.contains(&(job.params(), job.op()));
                    is_offered.then(|| target.run(&job).unwrap().output)
                };
                (0..plan.runs() as usize).into_par_iter().for_each(|index| {
                    let name = format!("{}, run {index}", target.name());
                    let mut random = shake256(&[name.as_bytes()]);
                    let (seed, rnd) = (squeeze(&mut random), squeeze(&mut random));
                    let text = h(&[&seed], MESSAGE_LENGTHS[index % 10]);
                    let context = &h(&[&rnd], index / 10 * 255 % 256);
                    let framing = Framing {
                        context,
                        prehash: None,
                    };
                    let message = Message::new(params, framing, &text).unwrap();

                    let (public, private) = fips204::$set::KG::keygen_from_seed(&seed);
                    let signature = private.try_sign_with_seed(&rnd, &text, context).unwrap();
                    let pair = KeyPair {
                        public_key: public.clone().into_bytes().to_vec(),
                        private_key: private.into_bytes().to_vec().into(),
                    };
                    if let Some(ours) = run(Job::keygen(params, &seed)) {
                        assert!(
                            ours["public_key"] == pair.public_key
                                && ours["private_key"] == **pair.private_key,
                            "{name}"
                        );
                    }
                    if let Some(ours) = run(Job::sign(params, &pair.private_key, &message, &rnd)) {
                        let is_same = ours["signature"] == signature[..];
                        assert!(is_same, "{name}: the signatures differ");
                    }
                    let mut damaged = signature;
                    damaged[usize::from(u16::from_le_bytes(squeeze(&mut random)))
                        % signature.len()] ^= 1;
                    for signature in [signature, damaged] {
                        let theirs = Output::Verdict(public.verify(&text, &signature, context));
                        let ours = run(Job::verify(params, &pair.public_key, &message, &signature));
                        assert!(
                            ours.is_none_or(|ours| ours == theirs),
                            "{name}: the verdicts differ"
                        );
                    }
                });
            }
        }
    };
}

agrees_with_fips204!(ml_dsa_44, ML_DSA_44);
agrees_with_fips204!(ml_dsa_65, ML_DSA_65);
agrees_with_fips204!(ml_dsa_87, ML_DSA_87);
