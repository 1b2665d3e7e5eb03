//! Expressions, against Rust's own arithmetic.

use proptest::prelude::*;

use crate::support::{assemble, data, refused, same, seeded};

#[track_caller]
fn value(expression: &str) -> i128 {
    i128::from_le_bytes(data(&format!(".octa {expression}")).try_into().unwrap())
}

#[test]
fn literals_and_ranks_are_those_of_gnu_as() {
    #[rustfmt::skip]
    let cases = [
        ("0x1F", 31), ("0b101", 5), ("0o17", 15), ("017", 15), ("1_000", 1000), ("'a'", 97), ("'\\n'", 10),
        ("1+2<<2", 9), ("1+2&2", 3), ("2*3+4", 10), ("7-2-1", 4), ("-7/2", -3), ("-7%2", -1), ("-8>>60", 15), ("5UL", 5),
        ("1 < 2", -1), ("1 == 2", 0), ("2 && 3", 1), ("0 || 0", 0), ("!5", 0), ("~0", -1),
        ("0 ? 1 : 2 ? 3 : 4", 3), ("1 ? 5 : 1 / 0", 5), ("0 && 1 / 0", 0),
        ("%hi(0x12345800)", 0x12346), ("%lo(0x12345800)", -0x800),
    ];
    for (expression, expected) in cases {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn built_in_functions() {
    #[rustfmt::skip]
    let cases = [
        ("min(3, -1, 2)", -1), ("max(3, 9)", 9), ("abs(-4)", 4), ("mod(-1, 7)", 6),
        ("bitrev(1, 8)", 128), ("bitrev(6, 3)", 3), ("bitrev(5, 0)", 0), ("bitlen(8380417)", 23), ("bitlen(0)", 0),
        ("align(33, 32)", 64), ("align(64, 32)", 64), ("defined(nothing)", 0), ("regno(w17)", 17),
        // FIPS 204: zeta has order 512, and 8347681 is the inverse of 256.
        ("powmod(1753, 256, 8380417)", 8380416), ("invmod(256, 8380417)", 8347681), ("powmod(256, -1, 8380417)", 8347681),
        // Fermat's theorem for the prime 2^127 - 1, where products overflow.
        ("powmod(3, 0x7ffffffffffffffffffffffffffffffe, 0x7fffffffffffffffffffffffffffffff)", 1),
    ];
    for (expression, expected) in cases {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn impossible_arithmetic_is_an_error() {
    for (expression, words) in [
        ("1 / 0", "division by zero"),
        ("1 << -1", "negative"),
        ("1 << 127", "does not fit"),
        ("(1 << 126) * 2", "does not fit"),
        ("invmod(6, 9)", "no inverse"),
        ("mod(1, 0)", "must be positive"),
        ("abs(1, 2)", "takes 1 argument"),
        ("sqrt(4)", "unknown function"),
        ("(1 + 2", "expected `)`"),
        ("0x100000000000000000000000000000000", "more than 128 bits"),
    ] {
        refused(&format!(".octa {expression}"), words);
    }
}

#[test]
fn every_operand_takes_an_expression() {
    same(
        "N = 2
         .reg acc, w[N + 1]
         .reg pointer, x[2 * N]
         bn.mulqacc.so acc.U, acc.N, w[N].(N - 1), 64 * N, FG1
         bn.lid x[N], 32 * (N + 1)(pointer++)
         bn.rshi acc, w0, w[regno(acc) + 1] >> N * 50
         bn.add acc, acc, w0 << 8 * N
         bn.addi acc, acc, LATER
         loopi N + 1, N - 1
         bn.wsrr acc, N + 1
         li pointer, N << 12
         LATER = 7",
        "bn.mulqacc.so w3.U, w3.2, w2.1, 128, FG1
         bn.lid x2, 96(x4++)
         bn.rshi w3, w0, w4 >> 100
         bn.add w3, w3, w0 << 16
         bn.addi w3, w3, 7
         loopi 3, 1
         bn.wsrr w3, acc
         lui x4, 2",
    );
}

#[test]
fn tables_can_be_computed() {
    let table = data(
        ".def zeta(i) = powmod(1753, bitrev(i, 8), 8380417)
         .for i, 1, 4
         .word zeta(i)
         .endfor",
    );
    // The first entries of FIPS 204, appendix B.
    let zetas = [4808194u32, 3765607, 3761513];
    assert_eq!(table, zetas.map(u32::to_le_bytes).concat());
    let factorial = ".def f(n) = n ? n * f(n - 1) : 1\n.word f(10)";
    assert_eq!(data(factorial), 3628800u32.to_le_bytes());
}

#[test]
fn a_variable_has_the_value_of_its_line() {
    let source = ".byte v\nv = 1\n.byte v\nv = v + 1\n.byte v, end - 1\nend:\nv = 9";
    assert_eq!(data(source), [1, 1, 2, 3]);
    refused(".rept N\n.endr\nN = 1", "must be defined before");
    refused("a: nop\n.if a\n.endif", "only linking decides");
    refused(".equiv a, 1\n.equiv a, 2", "already defined");
}

/// A bracketed expression and its value, unless that overflows or divides by zero.
fn expression() -> impl Strategy<Value = (String, Option<i128>)> {
    type Operation = fn(i128, i128) -> Option<i128>;
    let operators: Vec<(&str, Operation)> = vec![
        ("+", i128::checked_add),
        ("-", i128::checked_sub),
        ("*", i128::checked_mul),
        ("/", i128::checked_div),
        ("%", i128::checked_rem),
        ("&", |a, b| Some(a & b)),
        ("|", |a, b| Some(a | b)),
        ("^", |a, b| Some(a ^ b)),
        ("<=", |a, b| Some(-i128::from(a <= b))),
    ];
    let leaf = prop_oneof![
        any::<i64>().prop_map(|number| (number.to_string(), Some(number.into()))),
        (0..3i128).prop_map(|number| (format!("{number:#x}"), Some(number))),
        Just(("LATER".to_owned(), Some(1 << 40))),
    ];
    leaf.prop_recursive(5, 32, 2, move |inner| {
        let parts = (
            inner.clone(),
            prop::sample::select(operators.clone()),
            inner,
        );
        parts.prop_map(|((left, a), (sign, apply), (right, b))| {
            let value = a.zip(b).and_then(|(a, b)| apply(a, b));
            (format!("({left} {sign} {right})"), value)
        })
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn random_expressions_agree_with_rust((text, expected) in expression()) {
        let assembly = assemble(&format!(".data\n.octa {text}\nLATER = 1 << 40"));
        let bytes = assembly.ok().map(|assembly| assembly.program.dmem);
        prop_assert_eq!(bytes, expected.map(|value| value.to_le_bytes().to_vec()));
    }

    #[test]
    fn inverses_invert(value in 1..8380417i64) {
        prop_assert_eq!(self::value(&format!("invmod({value}, 8380417)")) * i128::from(value) % 8380417, 1);
    }
}
