//! What only a process with several connections can see of a database.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rutile_bench::database::Database;

#[test]
fn opening_a_database_keeps_the_locks_of_other_connections() {
    let name = format!("locks ?%41#{}.db", std::process::id());
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    Database::create(&path).unwrap();
    let inode = format!(":{} ", path.metadata().unwrap().ino());
    let is_locked = || {
        let entries = fs::read_dir("/proc/self/fdinfo").unwrap().flatten();
        let mut texts = entries.flat_map(|entry| fs::read_to_string(entry.path()));
        texts.any(|text| text.contains("WRITE") && text.contains(&inode))
    };
    let writer = rusqlite::Connection::open(&path).unwrap();
    assert!(!is_locked());
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(is_locked());

    assert!(Database::is_at(&path));
    Database::open(&path).unwrap();
    Database::merge(&path, &[&path]).unwrap();
    assert!(is_locked());
    fs::remove_file(path).unwrap();
}
