//! Files in Wycheproof's layouts, with answers from the `fips204` crate.

use fips204::ml_dsa_44;
use fips204::traits::{KeyGen, SerDes, Signer};
use rutile_check::acvp::Outcome;
use rutile_schemes::hash::{shake256, squeeze};
use rutile_targets::{Op, Output};
use rutile_testkit::acvp::not_passed;
use rutile_testkit::model::{MODEL, Model, spoil_all};
use serde_json::{Value, json};

use crate::acvp::parse;

const SEED: [u8; 32] = [3; 32];
const RND: [u8; 32] = [8; 32];

/// A file of one valid case, of the layout that has this field for its key.
fn valid(key: &str) -> Value {
    let (public, private) = ml_dsa_44::KG::keygen_from_seed(&SEED);
    let signature = private.try_sign_with_seed(&RND, b"m", b"c").unwrap();
    let public = public.into_bytes();
    let tr: [u8; 64] = squeeze(&mut shake256(&[&public]));
    let mu: [u8; 64] = squeeze(&mut shake256(&[&tr, b"\0\x01cm"]));
    let mut test = json!({
        "tcId": 7, "comment": "ours", "msg": "6d", "ctx": "63", "sig": hex::encode(signature), "result": "valid",
    });
    let mut group = json!({ "type": "MlDsaVerify", "publicKey": hex::encode(public) });
    if key != "publicKey" {
        (test["rnd"], test["mu"]) = (hex::encode(RND).into(), hex::encode(mu).into());
        group["type"] = "MlDsaSign".into();
        group[key] = match key {
            "privateSeed" => hex::encode(SEED).into(),
            _ => hex::encode(private.into_bytes()).into(),
        };
    }
    group["tests"] = json!([test]);
    json!({ "algorithm": "ML-DSA-44", "testGroups": [group] })
}

/// A case's own fields come before those of its group.
fn changed(key: &str, changes: Value) -> Value {
    let mut file = valid(key);
    let test = file["testGroups"][0]["tests"][0].as_object_mut().unwrap();
    test.extend(changes.as_object().unwrap().clone());
    file
}

fn outcome(model: Model, file: &Value) -> Outcome {
    parse(file).unwrap().run(&model, |_| {}).unwrap().remove(0)
}

#[test]
fn valid_cases_pass_unless_an_answer_or_a_field_is_wrong() {
    for key in ["publicKey", "privateSeed", "privateKey"] {
        let set = parse(&valid(key)).unwrap();
        assert_eq!(not_passed(&MODEL, &set), [""; 0]);
        let spoil = spoil_all;
        assert!(
            not_passed(&Model { spoil, ..MODEL }, &set)[0].starts_with("tcId 7 (ours): Failed")
        );
        for change in [
            json!({ "msg": "6e" }),
            json!({ "ctx": null }),
            json!({ "ctx": "00".repeat(256) }),
            json!({ "mu": "00".repeat(64) }),
            json!({ "publicKey": "00".repeat(1312) }),
            json!({ "result": "invalid" }),
        ] {
            let outcome = outcome(MODEL, &changed(key, change.clone()));
            assert!(matches!(outcome, Outcome::Failed(_)), "{key} {change}");
        }
    }
    let mu_alone = changed("privateKey", json!({ "msg": null, "ctx": null }));
    assert!(matches!(outcome(MODEL, &mu_alone), Outcome::Passed { .. }));
}

#[test]
fn invalid_cases_pass_by_any_refusal() {
    for (key, mut change, by_host) in [
        ("publicKey", json!({ "msg": "" }), false),
        ("publicKey", json!({ "sig": "00" }), false),
        ("publicKey", json!({ "publicKey": "00" }), true),
        ("publicKey", json!({ "ctx": "00".repeat(256) }), true),
        ("privateSeed", json!({ "ctx": "00".repeat(256) }), true),
        (
            "privateSeed",
            json!({ "privateSeed": "00".repeat(33) }),
            true,
        ),
        ("privateKey", json!({ "privateKey": "00" }), true),
        (
            "privateKey",
            json!({ "privateKey": "ff".repeat(2560) }),
            true,
        ),
    ] {
        change["result"] = "invalid".into();
        let file = changed(key, change);
        let Outcome::Passed { caveats, .. } = outcome(MODEL, &file) else {
            panic!("{file}");
        };
        assert_eq!(caveats.host_refused, by_host);
        let ops = &[Op::Keygen];
        assert_eq!(outcome(Model { ops, ..MODEL }, &file), Outcome::Skipped);
    }
    let forged = changed("publicKey", json!({ "msg": "", "result": "invalid" }));
    let spoil = |output: &mut Output| *output = Output::Verdict(true);
    let outcome = outcome(Model { spoil, ..MODEL }, &forged);
    assert!(matches!(outcome, Outcome::Failed(_)));
}

#[test]
fn a_malformed_case_is_no_refusal() {
    for (mut change, cause) in [
        (json!({ "sig": null }), "`sig` is missing"),
        (json!({ "msg": "6" }), "`msg` is not a string of hex"),
        (json!({ "type": "EcdsaVerify" }), "`type` is"),
    ] {
        change["result"] = "invalid".into();
        let error = parse(&changed("publicKey", change)).err().unwrap();
        assert!(
            error.starts_with("tcId 7") && error.contains(cause),
            "{error}"
        );
    }
}
