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
    let error = runner.receive_line().unwrap_err();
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
    let counter = || shell("read _; echo 1; read _; echo 2");
    let ask = |runner: &mut Runner| runner.send(b"\n").and_then(|()| runner.receive_line());
    let answers = [(); 4].map(|()| pool.with(counter, ask).unwrap_or_default());
    assert_eq!(answers, ["1", "2", "", "1"]);
}
