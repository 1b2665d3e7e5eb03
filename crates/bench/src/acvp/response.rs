//! The response to a prompt, as the ACVP server takes it.

use rutile_targets::Output;
use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::{Case, Outcome, VectorSet};

/// What a response repeats of its prompt.
#[derive(Clone)]
pub(super) struct Header {
    version: Option<Value>,
    fields: Map<String, Value>,
}

impl Header {
    pub fn new(version: Option<Value>, prompt: &Fields) -> Self {
        let repeated = ["vsId", "algorithm", "mode", "revision", "isSample"];
        let entry = |name: &&str| Some((name.to_string(), prompt.get(name)?.clone()));
        Header {
            version,
            fields: repeated.iter().filter_map(entry).collect(),
        }
    }
}

impl VectorSet {
    /// The response that carries these outcomes. `None` unless every case has an answer.
    pub fn response(&self, outcomes: &[Outcome]) -> Option<Value> {
        let answered: Vec<(&Case, &Outcome)> = self.cases.iter().zip(outcomes).collect();
        let group = |members: &[(&Case, &Outcome)]| {
            let tests = members.iter().map(|(case, outcome)| answer(case, outcome));
            let tests: Vec<Value> = tests.collect::<Option<_>>()?;
            Some(json!({ "tgId": members[0].0.group_id, "tests": tests }))
        };
        let groups = answered.chunk_by(|a, b| a.0.group_id == b.0.group_id);
        let mut body = self.header.fields.clone();
        body.insert(
            "testGroups".to_owned(),
            groups.map(group).collect::<Option<_>>()?,
        );
        Some(match &self.header.version {
            Some(version) => json!([version, body]),
            None => body.into(),
        })
    }
}

fn answer(case: &Case, outcome: &Outcome) -> Option<Value> {
    let Outcome::Passed { output, .. } = outcome else {
        return None;
    };
    let hex = |bytes: &[u8]| hex::encode_upper(bytes);
    Some(match output {
        Output::KeyPair(pair) => {
            json!({ "tcId": case.id, "pk": hex(&pair.public_key), "sk": hex(&pair.private_key) })
        }
        Output::Signed(signed) => json!({ "tcId": case.id, "signature": hex(&signed.signature) }),
        Output::Verdict(valid) => json!({ "tcId": case.id, "testPassed": valid }),
        Output::Encapsulated(_) | Output::SharedSecret(_) => return None,
    })
}
