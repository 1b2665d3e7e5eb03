//! Follows `docs/guide/tutorial.md`.

use crate::support::Folder;

#[test]
fn the_tutorials_commands_print_what_it_shows() {
    let folder = Folder::new();
    let mut commands = 0;
    for block in include_str!("../../../../docs/guide/tutorial.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            let name = text.split_whitespace().nth(1).unwrap();
            folder.write(name.trim_end_matches(':'), text);
            continue;
        }
        for transcript in text.split("$ rutile ").skip(1) {
            let (line, shown) = transcript.split_once('\n').unwrap();
            let ran = folder.run(line);
            assert_eq!(ran.stdout + &ran.stderr, shown, "rutile {line}");
            commands += 1;
        }
    }
    assert!(commands >= 6);
}
