//! The frame that every picture shares.

use std::fmt::{Arguments, Write};

use crate::text::printable;

/// The colour of text.
pub const INK: &str = "#1f2937";
/// The colour of small print.
pub const FAINT: &str = "#6b7280";
/// The colour of a board.
pub const GROUND: &str = "#e5e7eb";
/// The colour of what matters most.
pub const ACCENT: &str = "#2563eb";

const MARGIN: usize = 24;
const CAPTION_HEIGHT: usize = 36;

/// A white card with a caption. The origin is the top left of the space below that.
pub struct Svg(String);

impl Svg {
    /// A card with room for a drawing of this size.
    pub fn new(width: usize, height: usize, caption: &str) -> Self {
        let caption = printable(caption);
        let caption = match caption.char_indices().nth(100) {
            Some((end, _)) => format!("{}...", &caption[..end]),
            None => caption.into_owned(),
        };
        let caption_width = 10 * crate::text::width(&caption);
        let (width, height) = (width.max(caption_width) + 2 * MARGIN, height + CAPTION_HEIGHT + 2 * MARGIN);
        let (caption, baseline, top) = (escaped(&caption), MARGIN + 14, MARGIN + CAPTION_HEIGHT);
        Self(format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" role="img">
<title>{caption}</title>
<rect width="{width}" height="{height}" rx="12" fill="#fff"/>
<text x="{MARGIN}" y="{baseline}" font-size="16" font-weight="600" fill="{INK}">{caption}</text>
<g transform="translate({MARGIN} {top})">
"##
        ))
    }

    /// No card, only the markup that is added.
    pub fn bare() -> Self {
        Self(String::new())
    }

    /// What was added to a [bare](Self::bare) one.
    pub fn into_markup(self) -> String {
        self.0
    }

    /// Adds a line of markup.
    pub fn add(&mut self, markup: Arguments<'_>) {
        let _ = writeln!(self.0, "{markup}");
    }

    /// Adds small print. `anchor` is `start`, `middle` or `end`.
    pub fn note(&mut self, x: usize, y: usize, anchor: &str, text: &str) {
        self.add(format_args!(
            r#"<text x="{x}" y="{y}" font-size="13" text-anchor="{anchor}" fill="{FAINT}">{}</text>"#,
            escaped(text)
        ));
    }

    /// The whole file.
    pub fn finish(self) -> String {
        self.0 + "</g>\n</svg>\n"
    }
}

/// Text that stays text inside an element.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One of endlessly many colours, far from its neighbours since hues step by the golden angle.
pub fn colour(index: u64, lightness: u8) -> String {
    // Some readers know no `hsl()`.
    let (hue, lightness) = (((215 + index % 720 * 275 / 2) % 360) as f64, f64::from(lightness) / 100.0);
    let [red, green, blue] = [0.0, 8.0, 4.0].map(|offset| {
        let sector = (offset + hue / 30.0) % 12.0;
        let swing = 0.7 * lightness.min(1.0 - lightness) * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0);
        (255.0 * (lightness - swing)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_its_hue_in_hexadecimal() {
        assert_eq!(colour(0, 50), "#2671d9");
    }
}
