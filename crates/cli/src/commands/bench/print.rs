//! A benchmark's rows as tables for the terminal.

use rutile_bench::peers::Comparison;
use rutile_bench::results::{KernelFacts, Row};

use crate::table::{Table, grouped, rounded};

/// The report on the rows of one target, of which there is at least one.
pub fn report(rows: &[Row], seed: u64) -> String {
    let Row {
        target,
        method,
        runs,
        ..
    } = &rows[0];
    let title = format!(
        "{target}, by {method}: {} runs at seed {seed}, all equal to the reference model",
        grouped(*runs)
    );
    let figures = if rows[0].kernel.is_some() {
        kernels(rows)
    } else {
        operations(rows)
    };
    let mut parts = vec![title, figures.to_string()];
    parts.extend(signing(rows).map(|table| table.to_string()));
    parts.extend(peers(rows));
    parts.join("\n\n")
}

fn names(row: &Row) -> [String; 2] {
    [row.params.clone(), row.op.clone()]
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}

fn operations(rows: &[Row]) -> Table {
    let headings = [
        "",
        "",
        "mean cycles",
        "std. error",
        "median",
        "code B",
        "RAM B",
        "host B",
    ];
    let transfers = rows[0].transfer_cycles.map(|_| "transfer cycles");
    let mut table = Table::new(2, headings.into_iter().chain(transfers));
    for row in rows {
        table.push(
            names(row)
                .into_iter()
                .chain([
                    rounded(row.cycles.mean),
                    or_dash((row.runs > 1).then(|| rounded(row.cycles.stderr))),
                    rounded(row.cycles.median),
                    grouped(row.code_bytes),
                    grouped(row.ram_bytes),
                    or_dash(row.host_bytes.map(grouped)),
                ])
                .chain(row.transfer_cycles.map(rounded)),
        );
    }
    table
}

fn kernels(rows: &[Row]) -> Table {
    let headings = [
        "",
        "",
        "cycles",
        "code B",
        "data B",
        "output range",
        "factor",
    ];
    let mut table = Table::new(2, headings);
    for row in rows {
        let Some(KernelFacts {
            data_bytes,
            output_range: [least, greatest],
            factor,
        }) = row.kernel
        else {
            continue;
        };
        table.push(names(row).into_iter().chain([
            rounded(row.cycles.mean),
            grouped(row.code_bytes),
            grouped(data_bytes),
            format!("[{least}, {greatest}]"),
            factor.to_string(),
        ]));
    }
    table
}

fn signing(rows: &[Row]) -> Option<Table> {
    rows.iter().find(|row| row.signing.is_some())?;
    let headings = [
        "Signing",
        "attempts",
        "fixed cycles",
        "per attempt",
        "mean at expected attempts",
    ];
    let mut table = Table::new(1, headings);
    for row in rows {
        let Some(signing) = &row.signing else {
            continue;
        };
        let expected = |cycles| format!("{} at {:.2}", rounded(cycles), signing.expected_attempts);
        table.push([
            row.params.clone(),
            format!("{:.2}", signing.attempts.mean),
            or_dash(signing.fixed_cycles.map(rounded)),
            or_dash(signing.cycles_per_attempt.map(rounded)),
            or_dash(signing.expected_cycles.map(expected)),
        ]);
    }
    Some(table)
}

/// A table and a note for each peer that has a figure for one of the rows.
fn peers(rows: &[Row]) -> Vec<String> {
    let mut peers: Vec<(&Comparison, Table)> = Vec::new();
    for (row, peer) in rows
        .iter()
        .flat_map(|row| row.peers.iter().map(move |peer| (row, peer)))
    {
        let known = peers.iter().position(|(first, _)| first.name == peer.name);
        let index = known.unwrap_or_else(|| {
            let headings = [peer.name, "", "cycles", "our speed", "code B", "RAM B"];
            peers.push((peer, Table::new(2, headings)));
            peers.len() - 1
        });
        peers[index]
            .1
            .push(names(row).into_iter().chain(comparison(row, peer)));
    }
    let describe = |(peer, table): &(&Comparison, Table)| {
        format!("{table}\nSource: {}.\n{}", peer.source, peer.note)
    };
    peers.iter().map(describe).collect()
}

fn comparison(row: &Row, peer: &Comparison) -> [String; 4] {
    let figure = peer.figure;
    let (ours, statistic) = if figure.median {
        (row.cycles.median, "median ")
    } else {
        (row.cycles.mean, "")
    };
    let speed = if figure.masked {
        "(masked)".to_owned()
    } else {
        format!("{:.2}x", figure.cycles as f64 / ours)
    };
    [
        format!("{statistic}{}", grouped(figure.cycles)),
        speed,
        or_dash(figure.code_bytes.map(grouped)),
        or_dash(figure.ram_bytes.map(grouped)),
    ]
}
