//! When each step of an animation plays.

use super::svg::{ACCENT, FAINT, GROUND, Svg, escaped};

const STEP_SECONDS: f64 = 0.5;
/// The share of a step in which its piece moves.
const MOVING: f64 = 0.7;
/// The pause on the start and on the goal, in steps.
const PAUSE: usize = 3;

type Point = (f64, f64);

/// A loop of equally long steps.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    /// How many.
    pub steps: usize,
}

impl Timeline {
    /// The share of the loop that has passed after this many steps.
    fn moment(self, steps: f64) -> f64 {
        (PAUSE as f64 + steps) / (self.steps + 2 * PAUSE) as f64
    }

    fn looped(self) -> String {
        format!(r#"dur="{}s" repeatCount="indefinite""#, (self.steps + 2 * PAUSE) as f64 * STEP_SECONDS)
    }

    /// The element that moves a piece from `origin`, in each of its steps through some points at an even pace.
    pub fn motion(self, origin: Point, ways: impl Iterator<Item = (usize, Vec<Point>)>) -> String {
        let mut keys = vec![(0.0, origin)];
        for (index, points) in ways {
            let moment =
                |place| self.moment(index as f64 + MOVING * (place as f64 / (points.len() - 1) as f64));
            keys.extend(points.iter().enumerate().map(|(place, &point)| (moment(place), point)));
        }
        keys.push((1.0, keys[keys.len() - 1].1));
        let times: Vec<String> = keys.iter().map(|(time, _)| format!("{time:.6}")).collect();
        let places: Vec<String> = keys.iter().map(|(_, (x, y))| format!("{x:.0} {y:.0}")).collect();
        let (times, places, looped) = (times.join(";"), places.join(";"), self.looped());
        format!(
            r#"<animateTransform attributeName="transform" type="translate" keyTimes="{times}" values="{places}" {looped}/>"#
        )
    }

    /// The element that shows its parent only at some of the positions, of which the start is 0.
    pub fn shown_at(self, positions: std::ops::Range<usize>) -> String {
        let moment = |position: usize| match position {
            0 => 0.0,
            _ if position > self.steps => 1.0,
            _ => self.moment(position as f64 - MOVING),
        };
        let (from, until, looped) = (moment(positions.start), moment(positions.end), self.looped());
        format!(
            r#"<animate attributeName="opacity" calcMode="discrete" keyTimes="0;{from:.6};{until:.6}" values="0;1;0" {looped}/>"#
        )
    }

    /// A bar that fills, and the number and name of the move that is playing.
    pub fn add_counter<'a>(
        self,
        svg: &mut Svg,
        names: impl Iterator<Item = &'a str>,
        width: usize,
        top: usize,
    ) {
        let (count, looped) = (self.steps, self.looped());
        if count == 0 {
            return;
        }
        let (first, last) = (self.moment(0.0), self.moment(count as f64));
        svg.add(format_args!(r#"<rect y="{top}" width="{width}" height="4" rx="2" fill="{GROUND}"/>"#));
        svg.add(format_args!(
            r#"<rect y="{top}" width="0" height="4" rx="2" fill="{ACCENT}"><animate attributeName="width" keyTimes="0;{first:.6};{last:.6};1" values="0;0;{width};{width}" {looped}/></rect>"#
        ));
        for (index, name) in names.enumerate() {
            let (from, number, name) = (self.moment(index as f64), index + 1, escaped(name));
            let until = if number == count { 1.0 } else { self.moment(number as f64) };
            svg.add(format_args!(
                r#"<text y="{}" font-size="13" fill="{FAINT}" opacity="0">move {number} of {count}: {name}<animate attributeName="opacity" calcMode="discrete" keyTimes="0;{from:.6};{until:.6}" values="0;1;0" {looped}/></text>"#,
                top + 24
            ));
        }
    }
}
