//! The vector reader and runner, on the reference model.

use rutile_bench::acvp::{Outcome, VectorSet};
use rutile_schemes::{ML_DSA_44, dsa};
use rutile_targets::{Op, Target};
use serde_json::{Value, json};

use crate::model::{MODEL, Model, spoil_all};

pub fn public_file(name: &str) -> Option<Vec<u8>> {
    Some(std::fs::read(rutile_vectors::find(name)?).unwrap())
}

/// The cases of a set that do not pass, with the reason.
pub fn not_passed(target: &dyn Target, set: &VectorSet) -> Vec<String> {
    let outcomes = set.run(target, |_| {}).unwrap();
    let cases = set.cases.iter().zip(outcomes);
    let others = cases.filter(|(_, outcome)| !matches!(outcome, Outcome::Passed { .. }));
    others
        .map(|(case, outcome)| format!("{}: {outcome:?}", case.label))
        .collect()
}

fn parse(json: &Value) -> Result<VectorSet, String> {
    VectorSet::parse(json.to_string().as_bytes(), None).map_err(|error| error.to_string())
}

fn file(mode: &str, test: Value) -> Value {
    let group = json!({ "tgId": 3, "parameterSet": "ML-DSA-44", "signatureInterface": "external", "tests": [test] });
    json!({ "vsId": 9, "algorithm": "ML-DSA", "mode": mode, "testGroups": [group] })
}

#[test]
fn the_reference_model_passes_the_public_vectors_and_a_spoilt_one_fails_them() {
    for name in rutile_vectors::SCHEME_FILES {
        let Some(file) = public_file(name) else {
            continue;
        };
        let mut set = VectorSet::parse(&file, None).unwrap();
        assert!(!set.is_prompt());
        assert_eq!(not_passed(&MODEL, &set), [""; 0], "{name}");
        set.cases.truncate(3);
        assert_eq!(
            not_passed(
                &Model {
                    spoil: spoil_all,
                    ..MODEL
                },
                &set
            )
            .len(),
            3,
            "{name}"
        );
    }
}

#[test]
fn a_response_grades_its_own_prompt() {
    let pair = dsa::keygen(ML_DSA_44, &[7; 32]);
    let (pk, sk) = (
        hex::encode_upper(&pair.public_key),
        hex::encode_upper(&pair.private_key),
    );
    let respond = |prompt: Value| {
        let prompt = json!([{ "acvVersion": "1.0" }, prompt]);
        let set = parse(&prompt).unwrap();
        assert!(set.is_prompt());
        let response = set.response(&set.run(&MODEL, |_| {}).unwrap()).unwrap();
        assert_eq!(
            (&response[0], &response[1]["vsId"]),
            (&prompt[0], &json!(9))
        );
        assert_eq!(response[1]["testGroups"][0]["tgId"], 3);

        let answers = response.to_string();
        let graded =
            VectorSet::parse(prompt.to_string().as_bytes(), Some(answers.as_bytes())).unwrap();
        assert_eq!(not_passed(&MODEL, &graded).len(), 0);
        assert_eq!(
            not_passed(
                &Model {
                    spoil: spoil_all,
                    ..MODEL
                },
                &graded
            )
            .len(),
            1
        );
        response[1]["testGroups"][0]["tests"][0].clone()
    };
    let keys = respond(file(
        "keyGen",
        json!({ "tcId": 1, "seed": "07".repeat(32) }),
    ));
    assert_eq!(keys, json!({ "tcId": 1, "pk": pk, "sk": sk }));
    let signed = respond(file(
        "sigGen",
        json!({ "tcId": 2, "sk": sk, "message": "", "rnd": "ab".repeat(32) }),
    ));
    let verify = |context| json!({ "tcId": 3, "pk": pk, "message": "", "context": context, "signature": signed["signature"] });
    assert_eq!(respond(file("sigVer", verify("")))["testPassed"], true);
    assert_eq!(respond(file("sigVer", verify("00")))["testPassed"], false);
}

#[test]
fn what_a_target_does_not_offer_is_skipped() {
    let set = parse(&file(
        "keyGen",
        json!({ "tcId": 1, "seed": "07".repeat(32) }),
    ))
    .unwrap();
    let outcomes = set
        .run(
            &Model {
                ops: &[Op::Verify],
                ..MODEL
            },
            |_| {},
        )
        .unwrap();
    assert_eq!(outcomes, [Outcome::Skipped]);
    assert_eq!(set.response(&outcomes), None);
}

#[test]
fn files_are_read_as_people_save_them() {
    let text = format!(
        "{:#}",
        file("keyGen", json!({ "tcId": 1, "seed": "aB".repeat(32) }))
    );
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let answer = |file: &[u8]| {
        VectorSet::parse(file, None)
            .unwrap()
            .run(&MODEL, |_| {})
            .unwrap()
    };
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    for variant in [
        windows.into_bytes(),
        utf16,
        text.to_uppercase().into_bytes(),
    ] {
        assert_eq!(answer(&variant), answer(text.as_bytes()));
    }
}

#[test]
fn refusals_name_the_case_and_the_cause() {
    let seed = "00".repeat(32);
    let mut half_answered = file(
        "keyGen",
        json!({ "tcId": 1, "seed": seed, "pk": "", "sk": "" }),
    );
    let tests = half_answered["testGroups"][0]["tests"]
        .as_array_mut()
        .unwrap();
    tests.push(json!({ "tcId": 2, "seed": seed }));
    let long_context = json!({ "signature": "", "message": "", "context": "00".repeat(256) });
    for (json, cause) in [
        (json!(7), "not a vector set"),
        (json!([]), "one vector set"),
        (
            json!({ "algorithm": "ML-KEM", "testGroups": [] }),
            "`algorithm` is \"ML-KEM\"",
        ),
        (
            json!({ "algorithm": "ML-DSA", "testGroups": [] }),
            "no test cases",
        ),
        (file("encap", json!({})), "`mode` is \"encap\""),
        (
            file("keyGen", json!({ "tcId": 4 })),
            "tcId 4 (ML-DSA-44): `seed` is missing",
        ),
        (
            file("keyGen", json!({ "seed": "0g" })),
            "`seed` is not a string of hex",
        ),
        (
            file("keyGen", json!({ "seed": "00" })),
            "`seed` has 1 byte, not 32",
        ),
        (
            file("sigGen", json!({ "sk": "00" })),
            "ML-DSA-44 needs 2560",
        ),
        (file("sigVer", long_context), "at most 255"),
        (
            half_answered,
            "tcId 2 (ML-DSA-44): its expected answer is missing",
        ),
    ] {
        let error = parse(&json).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
