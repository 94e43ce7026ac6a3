//! Colours and marker shapes. A series is told apart by both, so that neither is needed alone.

use plotters::style::RGBColor;

pub const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
pub const INK: RGBColor = RGBColor(0x1D, 0x23, 0x2B);
pub const MUTED: RGBColor = RGBColor(0x5B, 0x66, 0x73);
pub const RULE: RGBColor = RGBColor(0xE3, 0xE6, 0xEA);

/// Okabe and Ito's colours, without the yellow that vanishes on white.
const SERIES: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0x00, 0x00, 0x00),
];

/// Circle, square, triangle, diamond, inverted triangle and cross, around their centres.
#[rustfmt::skip]
const SHAPES: [&[(i32, i32)]; 6] = [
    &[(5, 1), (4, 3), (3, 4), (1, 5), (-1, 5), (-3, 4), (-4, 3), (-5, 1),
      (-5, -1), (-4, -3), (-3, -4), (-1, -5), (1, -5), (3, -4), (4, -3), (5, -1)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (6, 4), (-6, 4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
    &[(0, 6), (6, -4), (-6, -4)],
    &[(-2, -6), (2, -6), (2, -2), (6, -2), (6, 2), (2, 2),
      (2, 6), (-2, 6), (-2, 2), (-6, 2), (-6, -2), (-2, -2)],
];

/// The look of the nth series. Colour and shape repeat together only after 42.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub usize);

impl Mark {
    pub fn colour(self) -> RGBColor {
        SERIES[self.0 % SERIES.len()]
    }

    /// The name of the colour's CSS variable.
    pub fn variable(self) -> String {
        format!("--series-{}", self.0 % SERIES.len() + 1)
    }

    pub fn outline(self) -> &'static [(i32, i32)] {
        SHAPES[self.0 % SHAPES.len()]
    }
}

/// Each colour as plotters writes it, with the CSS variable that stands for it in the page.
pub fn variables() -> impl Iterator<Item = (String, String)> {
    let named = [
        (PAPER, "--paper"),
        (INK, "--ink"),
        (MUTED, "--muted"),
        (RULE, "--rule"),
    ];
    let series = (0..SERIES.len()).map(|n| (Mark(n).colour(), Mark(n).variable()));
    (named.into_iter())
        .map(|(colour, name)| (colour, name.to_owned()))
        .chain(series)
        .map(|(RGBColor(r, g, b), name)| (format!("#{r:02X}{g:02X}{b:02X}"), name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_light_theme_has_the_colours_of_the_plot_files() {
        let theme = include_str!("../../templates/html/theme.css").to_uppercase();
        for (hex, name) in super::variables() {
            let declaration = format!("{name}: {hex};").to_uppercase();
            assert!(theme.contains(&declaration), "{declaration}");
        }
    }
}
