//! Outside programs, played by the shell.
#![cfg(unix)]

use std::process::Command;

use rutile_targets::Error;
use rutile_targets::runner::{Pool, Runner, tool};

fn shell(script: &str) -> Result<Runner, Error> {
    Runner::start(Command::new("sh").args(["-c", script]))
}

#[test]
fn a_call_is_framed_by_its_length() {
    let mut echo = shell("exec cat").unwrap();
    assert_eq!(echo.call(b"one\n\0two").unwrap(), b"one\n\0two");
    assert_eq!(echo.call(b"").unwrap(), b"");
}

#[test]
fn an_early_end_is_reported_with_its_cause() {
    let mut runner = shell("echo no such chip >&2; printf half; exit 3").unwrap();
    let error = runner.call(b"").unwrap_err();
    let text = error.to_string();
    assert!(
        error.is_failure() && text.contains("no such chip"),
        "{text}"
    );
}

#[test]
fn a_missing_tool_names_its_command() {
    let error = tool("avr", "absent/runner", "make tools").unwrap_err();
    assert!(!error.is_failure() && error.to_string().contains("`make tools`"));
}

#[test]
fn a_pool_keeps_a_runner_until_it_fails() {
    let pool = Pool::default();
    // It reads two empty requests, and answers `1` and `2`.
    let counter = || shell(r"for n in 1 2; do head -c 4 >&2; printf '\1\0\0\0%s' $n; done");
    let ask = |runner: &mut Runner| runner.call(b"");
    let answers = [(); 4].map(|()| pool.with(counter, ask).unwrap_or_default());
    assert_eq!(answers, [&b"1"[..], b"2", b"", b"1"]);
}
