//! The audit of every scheme's operations, on small programs that keep to the firmware's interface.

use std::collections::BTreeSet;
use std::fs;

use rutile_check::audit::{Audit, Observed};
use rutile_schemes::{Field, Op, ParamSet};
use rutile_targets::Settings;
use rutile_targets::otbn::Otbn;
use tempfile::TempDir;

const LINE: usize = 32;
const DRIVER_BUFFERS: [(&str, usize); 6] = [
    ("message", 64),
    ("mu", 64),
    ("challenge", 64),
    ("message_bytes", 4),
    ("attempts", 4),
    ("status", 4),
];

/// Audits a firmware that does `code`, and then reports success.
fn audit(params: ParamSet, op: Op, code: &str) -> Observed {
    let fields = [params.inputs(op), params.outputs(op)].concat();
    let buffers = fields.iter().map(|field| (field.name, field.bytes));
    let buffers = String::from_iter(buffers.chain(DRIVER_BUFFERS).map(|(name, bytes)| {
        let room = bytes.next_multiple_of(LINE);
        format!(".globl {name}\n.buffer {name}, {room}\n")
    }));
    let success = "li x2, 0x600d\nla x3, status\nsw x2, 0(x3)\nla x3, attempts\nsw x2, 0(x3)";
    let builds = format!(
        "sets.{params} = {{}}
        [[build]]
        name = 'otbn'
        machine = 'otbn'
        scheme = [{{ folder = '.', sets = ['{params}'], operations = ['{op}'] }}]"
    );
    let folder = TempDir::new().unwrap();
    let source = format!(".text\n{code}\n{success}\necall\n.bss\n{buffers}");
    fs::write(folder.path().join(format!("{op}.s")), source).unwrap();
    fs::write(folder.path().join("builds.toml"), builds).unwrap();
    let settings = Settings {
        firmware: Some(folder.path().to_owned()),
        ..Settings::default()
    };
    Audit::of(&Otbn::named("otbn", &settings).unwrap(), params, op, 0).unwrap()
}

/// Every operation that takes a secret, with where the first one starts.
fn operations() -> impl Iterator<Item = (ParamSet, Op, String)> {
    let all = ParamSet::all().into_iter().flat_map(ParamSet::offers);
    all.filter(|&(_, op)| op != Op::Verify).map(|(params, op)| {
        let input = params.inputs(op).into_iter().find(Field::has_secrets);
        let input = input.expect("only verification takes no secret");
        let start = input.secrets[0].range.start;
        (params, op, format!("{} + {start}", input.name))
    })
}

/// A firmware that wipes nothing leaves all that the audit has marked. This one also fills its outputs
/// with a secret, which only those that are declared secret may hold.
#[test]
fn the_audit_marks_the_declared_bytes_and_allows_only_the_secret_outputs() {
    for (params, op, secret) in operations() {
        let mut code = format!("la x3, {secret}\nbn.lid x0, 0(x3)\n");
        for Field { name, bytes, .. } in params.outputs(op) {
            let lines = bytes / LINE;
            code += &format!("la x3, {name}\nloopi {lines}, 1\nbn.sid x0, 0(x3++)\n");
            code += &"sw x0, 0(x3)\naddi x3, x3, 4\n".repeat((bytes % LINE).div_ceil(4));
        }
        let observed = audit(params, op, &code);

        let start = |field: &Field| observed.image.program().symbol(field.name).unwrap().address;
        let mut expected = BTreeSet::new();
        for input in params.inputs(op) {
            let secret = input.secrets.iter().flat_map(|it| it.range.clone());
            expected.extend(secret.map(|at| start(&input) + at as u32));
        }
        for output in params.outputs(op).iter().filter(|it| !it.has_secrets()) {
            expected.extend((start(output)..).take(output.bytes / LINE * LINE));
        }
        let left = observed.residue.values().flat_map(|it| it.range.clone());
        assert!(left.eq(expected), "{params} {op}: {:?}", observed.residue);
        assert!(observed.leaks.is_empty() && observed.runs > 0);
    }
}

#[test]
fn a_branch_on_a_secret_is_found_in_every_scheme() {
    for (params, op, secret) in operations() {
        let code = format!("la x3, {secret}\nlw x2, 0(x3)\nbeq x2, x0, next\nnext:");
        assert_eq!(audit(params, op, &code).leaks.len(), 1, "{params} {op}");
    }
}
