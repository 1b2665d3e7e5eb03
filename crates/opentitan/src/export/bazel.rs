//! Rules for OpenTitan's Bazel build.

use super::File;

pub fn file(rules: &[String]) -> String {
    let head = r#"# ML-DSA for OTBN, exported by Rutile. This folder may lie anywhere in OpenTitan's tree.

load("//rules:otbn.bzl", "otbn_binary", "otbn_sim_test")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "rutile_otbn",
    srcs = ["rutile_otbn.c"],
    hdrs = ["rutile_otbn.h"],
)
"#;
    head.to_owned() + &rules.concat()
}

pub fn rules(name: &str, tests: &[File]) -> String {
    let test = |File { name: file, .. }: &File| {
        let test = file.trim_end_matches(".hjson");
        format!(
            r#"
otbn_sim_test(
    name = "{test}",
    srcs = ["{name}.s"],
    testcase = "{file}",
)
"#
        )
    };
    // `otbn_binary` declares NAME.elf, which must not be the name of the exported file.
    format!(
        r#"
otbn_binary(
    name = "{name}_app",
    srcs = ["{name}.s"],
)

cc_library(
    name = "{name}_image",
    hdrs = ["{name}.h"],
    deps = [":rutile_otbn"],
)
{}"#,
        tests.iter().map(test).collect::<String>()
    )
}
