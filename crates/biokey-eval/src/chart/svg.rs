use std::fmt::{self, Display, Formatter, Write};

use super::{Chart, Series, Style};

const WIDTH: f64 = 560.0;
const LEFT: f64 = 68.0;
const RIGHT: f64 = 536.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 350.0;
const LEGEND: f64 = BOTTOM + 64.0;
const LEGEND_ROW: f64 = 19.0;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/// Text that stays text in HTML and XML.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            // XML has no way to write most control characters.
            _ if c.is_control() => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(c),
        })
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let height = LEGEND + LEGEND_ROW * self.series.len() as f64;
        let title = Escaped(&self.title);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#222">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="24" font-size="15" font-weight="600">{title}</text>"##
        )?;
        self.write_axes(f)?;
        for (i, series) in self.series.iter().enumerate() {
            let colour = COLOURS[i % COLOURS.len()];
            let place = |&(x, y): &(f64, f64)| (across(self.x.place(x)), up(self.y.place(y)));
            series.write(f, colour, series.points.iter().map(place))?;
            let y = LEGEND + LEGEND_ROW * i as f64;
            let sample = match series.style {
                Style::Marker => &[(LEFT + 10.0, y)][..],
                _ => &[(LEFT, y), (LEFT + 20.0, y)],
            };
            series.write(f, colour, sample.iter().copied())?;
            let name = Escaped(&series.name);
            writeln!(f, r#"<text x="{}" y="{}">{name}</text>"#, LEFT + 28.0, y + 4.0)?;
        }
        writeln!(f, "</svg>")
    }
}

impl Chart {
    fn write_axes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (place, text) in self.x.ticks() {
            let (x, y) = (across(place), BOTTOM + 18.0);
            writeln!(f, r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>"##)?;
            writeln!(f, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{text}</text>"#)?;
        }
        for (place, text) in self.y.ticks() {
            let (x, y) = (LEFT - 8.0, up(place));
            writeln!(f, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e4e4e4"/>"##)?;
            writeln!(f, r#"<text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{text}</text>"#)?;
        }
        writeln!(
            f,
            r##"<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}Z" fill="none" stroke="#888"/>
<text x="{}" y="{}" text-anchor="middle">{}</text>
<text transform="translate(16 {}) rotate(-90)" text-anchor="middle">{}</text>"##,
            across(0.5),
            BOTTOM + 40.0,
            Escaped(&self.x.label),
            up(0.5),
            Escaped(&self.y.label),
        )
    }
}

impl Series {
    fn write(
        &self,
        f: &mut Formatter<'_>,
        colour: &str,
        mut points: impl Iterator<Item = (f64, f64)>,
    ) -> fmt::Result {
        let paint = match self.style {
            Style::Line => format!(r#"fill="none" stroke="{colour}" stroke-width="2""#),
            Style::Area => format!(
                r#"fill="{colour}" fill-opacity="0.3" stroke="{colour}" stroke-width="1.5""#
            ),
            Style::Rule => r##"stroke="#222" stroke-dasharray="5 3""##.into(),
            Style::Marker => {
                return points.try_for_each(|(x, y)| {
                    writeln!(f, r##"<circle cx="{x:.1}" cy="{y:.1}" r="5.5" fill="{colour}" stroke="#fff"/>"##)
                });
            }
        };
        write!(f, r#"<polyline {paint} stroke-linejoin="round" points=""#)?;
        points.try_for_each(|(x, y)| write!(f, "{x:.1},{y:.1} "))?;
        writeln!(f, r#""/>"#)
    }
}

fn across(place: f64) -> f64 {
    LEFT + place * (RIGHT - LEFT)
}

fn up(place: f64) -> f64 {
    BOTTOM - place * (BOTTOM - TOP)
}
