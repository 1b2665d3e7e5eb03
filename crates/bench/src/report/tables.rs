//! The tables of a report. One that has nothing to show has no rows.

use std::collections::BTreeMap;

use rutile_text::{Table, grouped, rounded};

use crate::database::{FunctionMean, StoredCampaign};
use crate::peers::Comparison;
use crate::results::Row;

/// A heading, and the cell under it if the item has one.
pub(super) type Column<'a, Item> = (&'a str, &'a dyn Fn(&Item) -> Option<String>);

/// A line for each item. Columns in which no item has a cell are left out.
pub(super) fn tabulate<Item>(
    items: impl IntoIterator<Item = Item>,
    text: &[Column<Item>],
    numbers: &[Column<Item>],
) -> Table {
    let items: Vec<Item> = items.into_iter().collect();
    let is_used = |(_, cell): &&Column<Item>| items.iter().any(|item| cell(item).is_some());
    let columns: Vec<_> = text.iter().chain(numbers).filter(is_used).collect();
    let mut table = Table::new(
        text.iter().filter(is_used).count(),
        columns.iter().map(|column| column.0),
    );
    for item in &items {
        table.push(
            columns
                .iter()
                .map(|(_, cell)| cell(item).unwrap_or_else(|| "-".to_owned())),
        );
    }
    table
}

/// What stands in place of a figure that the runs do not bear.
pub(super) const TOO_FEW: &str = "(too few runs)";

pub(super) fn times(ratio: f64) -> Option<String> {
    ratio.is_finite().then(|| format!("{ratio:.2}x"))
}

fn percent(part: f64, whole: f64) -> Option<String> {
    (whole > 0.0).then(|| format!("{:.1}%", 100.0 * part / whole))
}

/// The least and the greatest number of runs: `200`, or `10 to 200`.
pub(super) fn run_counts(rows: &[Row]) -> String {
    let counts = || rows.iter().map(|row| row.runs);
    match [counts().min(), counts().max()].map(|count| grouped(count.unwrap_or(0))) {
        [least, most] if least == most => most,
        [least, most] => format!("{least} to {most}"),
    }
}

pub(super) fn campaigns(campaigns: &[StoredCampaign]) -> Table {
    tabulate(
        (1usize..).zip(campaigns),
        &[
            ("Campaign", &|(number, _)| Some(number.to_string())),
            ("machine", &|(_, it)| Some(it.rows[0].machine())),
            ("measured by", &|(_, it)| Some(it.rows[0].method.clone())),
            ("firmware", &|(_, it)| {
                it.firmware.get(..12).map(str::to_owned)
            }),
            ("also checked", &|(_, it)| {
                it.corrupt.then(|| "corrupted inputs".to_owned())
            }),
        ],
        &[
            ("seed", &|(_, it)| Some(it.seed.to_string())),
            ("runs", &|(_, it)| Some(run_counts(&it.rows))),
        ],
    )
}

pub(super) fn operations(rows: &[Row]) -> Table {
    let runs_differ = rows
        .iter()
        .filter(|row| row.kernel.is_none())
        .any(|row| row.runs != rows[0].runs);
    tabulate(
        rows.iter().filter(|row| row.kernel.is_none()),
        &[
            ("", &|row| Some(row.params.clone())),
            ("", &|row| Some(row.op.clone())),
        ],
        &[
            ("runs", &|row| runs_differ.then(|| grouped(row.runs))),
            ("mean cycles", &|row| Some(rounded(row.cycles.mean))),
            ("std. error", &|row| {
                row.shows_spread().then(|| rounded(row.cycles.stderr))
            }),
            ("median", &|row| Some(rounded(row.cycles.median))),
            ("floor", &|row| row.floor_cycles.map(rounded)),
            ("code B", &|row| Some(grouped(row.code_bytes))),
            ("RAM B", &|row| Some(grouped(row.ram_bytes))),
            ("host B", &|row| row.host_bytes.map(grouped)),
            ("transfer cycles", &|row| row.transfer_cycles.map(rounded)),
        ],
    )
}

pub(super) fn signing(rows: &[Row]) -> Table {
    tabulate(
        rows.iter()
            .filter_map(|row| Some((row, row.signing.as_ref()?))),
        &[("Signing", &|(row, _)| Some(row.params.clone()))],
        &[
            ("attempts", &|(_, it)| {
                Some(format!("{:.2}", it.attempts.mean))
            }),
            ("fixed cycles", &|(_, it)| it.fixed_cycles.map(rounded)),
            ("per attempt", &|(_, it)| it.cycles_per_attempt.map(rounded)),
            ("mean at expected attempts", &|(_, it)| {
                Some(format!(
                    "{} at {:.2}",
                    rounded(it.expected_cycles?),
                    it.expected_attempts
                ))
            }),
        ],
    )
}

pub(super) fn kernels(rows: &[Row]) -> Table {
    tabulate(
        rows.iter()
            .filter_map(|row| Some((row, row.kernel.as_ref()?))),
        &[
            ("Kernels", &|(row, _)| Some(row.params.clone())),
            ("", &|(row, _)| Some(row.op.clone())),
        ],
        &[
            ("cycles", &|(row, _)| Some(rounded(row.cycles.mean))),
            ("floor", &|(row, _)| row.floor_cycles.map(rounded)),
            ("code B", &|(row, _)| Some(grouped(row.code_bytes))),
            ("data B", &|(_, it)| Some(grouped(it.data_bytes))),
            ("output range", &|(_, it)| {
                Some(format!("{:?}", it.output_range))
            }),
            ("factor", &|(_, it)| Some(it.factor.to_string())),
        ],
    )
}

/// How many times faster than a peer we are.
pub(super) fn speed_up(row: &Row, peer: &Comparison) -> Option<String> {
    match row.against(peer) {
        Some(ours) => times(peer.figure.cycles as f64 / ours),
        None => Some(TOO_FEW.to_owned()),
    }
}

/// One peer's figures, of which there is at least one, beside ours.
pub(super) fn peer(figures: &[(&Row, &Comparison)]) -> Table {
    tabulate(
        figures,
        &[
            (figures[0].1.name, &|(row, _)| Some(row.params.clone())),
            ("", &|(row, _)| Some(row.op.clone())),
            ("", &|(_, peer)| {
                peer.figure.median.then(|| "median".to_owned())
            }),
        ],
        &[
            ("their cycles", &|(_, peer)| {
                Some(grouped(peer.figure.cycles))
            }),
            ("ours", &|(row, peer)| row.against(peer).map(rounded)),
            (
                "speed-up",
                &|(row, peer)| match (row.masked, peer.figure.masked) {
                    (false, true) => Some("(masked)".to_owned()),
                    (true, false) => Some("(unmasked)".to_owned()),
                    _ => speed_up(row, peer),
                },
            ),
            ("their code B", &|(_, peer)| {
                peer.figure.code_bytes.map(grouped)
            }),
            ("their RAM B", &|(_, peer)| {
                peer.figure.ram_bytes.map(grouped)
            }),
        ],
    )
}

/// The mean cycles of `ops` for each parameter set and campaign.
pub(super) fn side_by_side(
    campaigns: &[StoredCampaign],
    names: &[String],
    ops: [&str; 3],
) -> Table {
    let mut lines = BTreeMap::<_, [Option<&Row>; 3]>::new();
    for (index, campaign) in campaigns.iter().enumerate() {
        for row in &campaign.rows {
            if let Some(column) = ops.iter().position(|&op| op == row.op) {
                lines
                    .entry((row.position().0, &row.params, index))
                    .or_default()[column] = Some(row);
            }
        }
    }
    let mean =
        |row: Option<&Row>| row.map(|row| row.fair_mean().map_or(TOO_FEW.to_owned(), rounded));
    tabulate(
        lines,
        &[
            ("Mean cycles", &|((_, params, _), _)| {
                Some((*params).clone())
            }),
            ("", &|((.., index), _)| Some(names[*index].clone())),
            ("measured by", &|((.., index), _)| {
                Some(campaigns[*index].rows[0].method.clone())
            }),
        ],
        &[
            (ops[0], &|(_, rows)| mean(rows[0])),
            (ops[1], &|(_, rows)| mean(rows[1])),
            (ops[2], &|(_, rows)| mean(rows[2])),
        ],
    )
}

/// The share of each of the `groups` in each series.
pub(super) fn groups(groups: &[String], series: &[(String, Vec<f64>)]) -> Table {
    let mut table = Table::new(
        1,
        ["Share of cycles"]
            .into_iter()
            .chain(groups.iter().map(String::as_str)),
    );
    for (name, cycles) in series {
        let shares = cycles
            .iter()
            .map(|&part| percent(part, cycles.iter().sum()).unwrap_or_default());
        table.push([name.clone()].into_iter().chain(shares));
    }
    table
}

pub(super) fn functions(profile: &[FunctionMean]) -> Table {
    let whole: f64 = profile.iter().map(|it| it.self_cycles).sum();
    let counted =
        |function: &FunctionMean| (function.instructions > 0.0).then_some(function.instructions);
    tabulate(
        profile,
        &[
            ("Function", &|it| Some(it.name.clone())),
            ("group", &|it| Some(it.group.clone())),
        ],
        &[
            ("calls", &|it| Some(format!("{:.1}", it.calls))),
            ("instructions", &|it| counted(it).map(rounded)),
            ("stalls", &|it| Some(rounded(it.self_cycles - counted(it)?))),
            ("own cycles", &|it| Some(rounded(it.self_cycles))),
            ("share", &|it| percent(it.self_cycles, whole)),
            ("with callees", &|it| Some(rounded(it.total_cycles))),
        ],
    )
}

/// The runs in ranges of `width` cycles, the last of which has no end.
pub(super) fn distribution(width: u64, counts: &[u64]) -> Table {
    let all = counts.iter().sum::<u64>() as f64;
    tabulate(
        counts.iter().enumerate().filter(|&(_, &count)| count > 0),
        &[],
        &[
            ("from cycles", &|&(bin, _)| {
                Some(grouped(bin as u64 * width))
            }),
            ("below", &|&(bin, _)| {
                (bin + 1 < counts.len()).then(|| grouped((bin as u64 + 1) * width))
            }),
            ("runs", &|&(_, &count)| Some(grouped(count))),
            ("done by then", &|&(bin, _)| {
                percent(counts[..=bin].iter().sum::<u64>() as f64, all)
            }),
        ],
    )
}

fn change(before: f64, after: f64) -> Option<String> {
    (before > 0.0).then(|| format!("{:+.1}%", 100.0 * (after / before - 1.0)))
}

fn change_in((before, after): &(&Row, &Row), figure: fn(&Row) -> Option<f64>) -> Option<String> {
    match figure(before).zip(figure(after)) {
        Some((before, after)) => change(before, after),
        None => Some(TOO_FEW.to_owned()),
    }
}

/// The series that two campaigns share.
pub(super) fn difference(pairs: &[(&Row, &Row)]) -> Table {
    tabulate(
        pairs,
        &[
            ("", &|(row, _)| Some(row.params.clone())),
            ("", &|(row, _)| Some(row.op.clone())),
        ],
        &[
            ("mean before", &|(before, _)| {
                before.fair_mean().map(rounded)
            }),
            ("mean after", &|(_, after)| after.fair_mean().map(rounded)),
            ("change", &|pair| change_in(pair, Row::fair_mean)),
            ("median", &|pair| change_in(pair, Row::fair_median)),
            ("code", &|(before, after)| {
                change(before.code_bytes as f64, after.code_bytes as f64)
            }),
            ("RAM", &|(before, after)| {
                change(before.ram_bytes as f64, after.ram_bytes as f64)
            }),
        ],
    )
}

/// The functions whose own cycles changed, the greatest change first.
pub(super) fn function_difference(profiles: [&[FunctionMean]; 2]) -> Table {
    let mut cycles = BTreeMap::<&str, [f64; 2]>::new();
    for (side, profile) in profiles.into_iter().enumerate() {
        for function in profile {
            cycles.entry(&function.name).or_default()[side] += function.self_cycles;
        }
    }
    let size = |(_, [before, after]): &(&str, [f64; 2])| (after - before).abs();
    let both = profiles.iter().all(|profile| !profile.is_empty());
    let mut changed: Vec<_> = cycles
        .into_iter()
        .filter(|it| both && size(it) >= 0.5)
        .collect();
    changed.sort_by(|a, b| size(b).total_cmp(&size(a)));
    tabulate(
        changed,
        &[("Function", &|(name, _)| Some((*name).to_owned()))],
        &[
            ("before", &|(_, [before, _])| Some(rounded(*before))),
            ("after", &|(_, [_, after])| Some(rounded(*after))),
            ("difference", &|(_, [before, after])| {
                Some(rounded(after - before))
            }),
        ],
    )
}
