//! Help and completions.

use std::process::Command;

use crate::support::Folder;

#[test]
fn a_wrong_command_line_is_unusable_input() {
    let folder = Folder::new();
    assert!(folder.run("--help").yes().stdout.contains("Exit status"));
    folder.run("").refused("Usage");
    folder.run("sing").refused("sign");
}

#[cfg(unix)]
#[test]
fn bash_completes_a_commands_options() {
    let folder = Folder::new();
    folder.write("script", folder.run("completions bash").yes().stdout);
    let ask = "source ./script; COMP_WORDS=(rutile sign --det); COMP_CWORD=2
               _rutile rutile --det sign; echo $COMPREPLY";
    let mut bash = Command::new("bash");
    let output = bash.args(["-c", ask]).current_dir(folder.path("")).output();
    assert_eq!(output.unwrap().stdout, b"--deterministic\n");
}
