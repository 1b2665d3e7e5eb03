//! A flame graph as SVG with no script: each function is as wide as its cycles, and stands on its caller.

use std::collections::BTreeMap;

use rutile_observe::{Profile, View};
use rutile_text::counted;

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 10.0;
const ROW: f64 = 18.0;
const HEADER: f64 = 56.0;
const CHARACTER: f64 = 7.3;
const NARROWEST: f64 = 0.1;
/// Okabe and Ito's colours, lightened, which most colour-blind readers can tell apart.
const COLOURS: [&str; 7] = [
    "#f0c566", "#9ad2f2", "#66c5ab", "#f6ef8e", "#e69e66", "#e0afca", "#66aad1",
];
const GREY: &str = "#d0d0d0";

struct Canvas<'a> {
    shapes: Vec<String>,
    colours: BTreeMap<&'a str, &'static str>,
    cycles: u64,
    bottom: f64,
}

pub fn svg(title: &str, profile: &Profile) -> String {
    let (stacks, functions) = (profile.stacks(), profile.shares(View::Function));
    let depth = stacks.iter().map(|(path, _)| path.len()).max().unwrap_or(0);
    let height = HEADER + ROW * depth as f64 + MARGIN;
    let heading = escape(&format!("{title}: {}", counted(profile.cycles(), "cycle")));
    let mut canvas = Canvas {
        shapes: vec![format!(
            r#"<text x="{MARGIN}" y="20" font-size="15">{heading}</text>"#
        )],
        colours: BTreeMap::new(),
        cycles: profile.cycles().max(1),
        bottom: height - MARGIN,
    };

    let mut groups = BTreeMap::<&str, Vec<&str>>::new();
    for function in &functions {
        if let Some(group) = &function.group {
            groups.entry(group).or_default().push(&function.name);
        }
    }
    groups.retain(|group, _| *group != "other" && !group.starts_with('('));
    let mut x = MARGIN;
    for ((group, members), colour) in groups.into_iter().zip(COLOURS.into_iter().cycle()) {
        canvas
            .colours
            .extend(members.into_iter().map(|name| (name, colour)));
        let width = CHARACTER * (group.chars().count() + 2) as f64;
        canvas.label(group, group, colour, (x, 28.0), width);
        x += width + MARGIN;
    }
    canvas.draw(&stacks, 0, 0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" \
         height=\"{height}\" font-family=\"monospace\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        canvas.shapes.join("\n")
    )
}

impl Canvas<'_> {
    /// Draws sorted stacks that agree below `level`, from the cycle `start` on.
    fn draw(&mut self, stacks: &[(Vec<&str>, u64)], level: usize, mut start: u64) {
        let scale = (WIDTH - 2.0 * MARGIN) / self.cycles as f64;
        for same in stacks.chunk_by(|a, b| a.0.get(level) == b.0.get(level)) {
            let cycles: u64 = same.iter().map(|stack| stack.1).sum();
            let width = scale * cycles as f64;
            if let Some(name) = same[0].0.get(level).filter(|_| width >= NARROWEST) {
                let percent = 100.0 * cycles as f64 / self.cycles as f64;
                let tip = format!("{name}: {}, {percent:.1}%", counted(cycles, "cycle"));
                let corner = (
                    MARGIN + scale * start as f64,
                    self.bottom - ROW * (level + 1) as f64,
                );
                self.label(
                    name,
                    &tip,
                    self.colours.get(name).unwrap_or(&GREY),
                    corner,
                    width,
                );
                self.draw(same, level + 1, start);
            }
            start += cycles;
        }
    }

    fn label(&mut self, name: &str, tip: &str, colour: &str, (x, y): (f64, f64), width: f64) {
        let room = ((width - 4.0) / CHARACTER) as usize;
        let text: String = match name.chars().count() {
            length if length <= room => name.to_owned(),
            _ if room < 3 => String::new(),
            _ => name.chars().take(room - 1).chain(['…']).collect(),
        };
        self.shapes.push(format!(
            r#"<g><title>{}</title><rect x="{x:.2}" y="{y}" width="{width:.2}" height="{ROW}" fill="{colour}" stroke="white" stroke-width="0.5"/><text x="{:.2}" y="{}">{}</text></g>"#,
            escape(tip), x + 3.0, y + 13.0, escape(&text)
        ));
    }
}

fn escape(text: &str) -> String {
    let is_xml = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(is_xml).collect();
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
