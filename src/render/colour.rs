//! Colours, and the palette that numbers stand for.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    pub const BLACK: Self = Self(0, 0, 0);
    pub const WHITE: Self = Self(255, 255, 255);
    pub const INK: Self = Self(34, 40, 49);
    pub const GREY: Self = Self(120, 128, 138);
    pub const FAINT: Self = Self(226, 230, 235);
    pub const GOLD: Self = Self(245, 197, 66);
    /// Red is dark and blue is light, so that they differ in more than hue.
    pub const RED: Self = Self(178, 24, 43);
    pub const SKY: Self = Self(146, 197, 235);
    pub const BLUE: Self = Self(0, 104, 174);
    pub const GREEN: Self = Self(0, 138, 100);
    pub const ORANGE: Self = Self(222, 122, 0);
    /// For words beside an orange line.
    pub const BROWN: Self = Self(150, 78, 0);
    pub const PURPLE: Self = Self(136, 84, 168);
    pub const PINK: Self = Self(244, 182, 205);

    /// After the named colours come hues at the golden angle, so that none repeats.
    pub fn from_palette(number: usize) -> Self {
        let palette = [
            Self::GOLD,
            Self::RED,
            Self::SKY,
            Self::GREEN,
            Self::ORANGE,
            Self::BLUE,
            Self::PINK,
            Self::PURPLE,
            Self::GREY,
            Self::FAINT,
        ];
        palette.get(number).copied().unwrap_or_else(|| Self::by_hue(number - palette.len()))
    }

    /// Dark, light and middling ones take turns.
    fn by_hue(number: usize) -> Self {
        const GOLDEN_ANGLE: f64 = 2.399_963;
        const THIRD_OF_A_TURN: f64 = std::f64::consts::TAU / 3.0;
        let hue = 3.1 + GOLDEN_ANGLE * number as f64;
        let level = [65.0, 190.0, 130.0][number % 3];
        let part = |turns: f64| (level + 62.0 * (hue - turns * THIRD_OF_A_TURN).cos()) as u8;
        Self(part(0.0), part(1.0), part(2.0))
    }

    /// This colour mixed with much white.
    pub fn pale(self) -> Self {
        let lighten = |part: u8| 255 - (255 - part) / 6;
        Self(lighten(self.0), lighten(self.1), lighten(self.2))
    }

    /// The ink that can be read on this colour.
    pub fn contrast(self) -> Self {
        // The eye is most sensitive to green, and least to blue.
        let brightness =
            0.3 * f64::from(self.0) + 0.59 * f64::from(self.1) + 0.11 * f64::from(self.2);
        if brightness < 125.0 { Self::WHITE } else { Self::INK }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::Colour;

    #[test]
    fn the_first_twenty_colours_can_be_told_apart() {
        let colours: Vec<Colour> = (0..20).map(Colour::from_palette).collect();
        for (place, a) in colours.iter().enumerate() {
            for b in &colours[..place] {
                let apart = [a.0.abs_diff(b.0), a.1.abs_diff(b.1), a.2.abs_diff(b.2)];
                assert!(apart.into_iter().max() >= Some(25), "{a} and {b}");
            }
        }
    }
}
