//! Charts as SVG with no script. Each brings its own background, so that it reads on a page of any colour.

use std::fmt::Display;

use svg::Node;
use svg::node::Text;
use svg::node::element::{Circle, Element, Group, Polyline, Rectangle, Title};

/// Okabe and Ito's colours, which readers with any kind of colour vision can tell apart.
pub const COLOURS: [&str; 7] = [
    "#d55e00", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2",
];
/// The colour of what belongs to no group.
pub const GREY: &str = "#999";
/// The colour of text and axes.
pub const INK: &str = "#222";
/// The space beside a chart's title.
pub const MARGIN: f64 = 16.0;

/// Shapes, each drawn over those before it. A box is `[x, y, width, height]`, and a tip shows under the pointer.
#[derive(Default)]
pub struct Canvas(Group);

impl Canvas {
    /// Fills a box.
    pub fn bar(&mut self, area: [f64; 4], colour: &str, tip: &str) {
        self.0.append(rectangle(area, colour, tip));
    }

    /// A pale box to write on, set off from its neighbours.
    pub fn tile(&mut self, area: [f64; 4], colour: &str, tip: &str) {
        let tile = rectangle(area, colour, tip).set("fill-opacity", 0.6);
        self.0
            .append(tile.set("stroke", "#fff").set("stroke-width", 0.5));
    }

    /// A point that does not hide one close to it.
    pub fn ring(&mut self, [x, y]: [f64; 2], colour: &str, tip: &str) {
        let ring = Circle::new().set("cx", short(x)).set("cy", short(y));
        let ring = ring.set("r", 5).set("fill-opacity", 0);
        let ring = ring.set("stroke", colour).set("stroke-width", 2);
        self.0.append(ring.add(Title::new(xml_characters(tip))));
    }

    /// Joins points.
    pub fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, colour: &str) {
        let points = Vec::from_iter(points.into_iter().flatten().map(short));
        let line = Polyline::new().set("points", points).set("fill", "none");
        self.0
            .append(line.set("stroke", colour).set("stroke-width", 2));
    }

    /// `y` is the middle of the line, and `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: impl Display) {
        let mut text = writing([x, y + 4.0], &text.to_string());
        text.assign("text-anchor", anchor);
        // Or it would hide the tip of the shape beneath.
        text.assign("pointer-events", "none");
        self.0.append(text);
    }

    /// The SVG, under a title that takes the top 30 units.
    pub fn finish(self, title: &str, font: &str, [width, height]: [f64; 2]) -> String {
        let mut heading = writing([MARGIN, 24.0], title);
        heading.assign("font-size", 14);
        heading.assign("font-weight", 600);
        let paper = Rectangle::new().set("width", "100%").set("height", "100%");
        let document = svg::Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .set("role", "img")
            .set("aria-label", xml_characters(title))
            .set("font-family", font)
            .set("font-size", 12)
            .set("fill", INK)
            .add(paper.set("fill", "#fff"))
            .add(heading)
            .add(self.0);
        format!("{document}\n")
    }
}

fn rectangle([x, y, width, height]: [f64; 4], colour: &str, tip: &str) -> Rectangle {
    Rectangle::new()
        .set("x", short(x))
        .set("y", short(y))
        .set("width", short(width))
        .set("height", short(height))
        .set("fill", colour)
        .add(Title::new(xml_characters(tip)))
}

fn writing([x, y]: [f64; 2], text: &str) -> Element {
    let mut element = Element::new("text");
    element.assign("x", short(x));
    element.assign("y", short(y));
    element.append(Text::new(xml_characters(text)));
    element
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// The text with a space for each character that XML cannot hold, even escaped.
fn xml_characters(text: &str) -> String {
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_barred, " ")
}
