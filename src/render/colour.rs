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
    pub const PURPLE: Self = Self(136, 84, 168);
    pub const PINK: Self = Self(244, 182, 205);

    /// The palette repeats.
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
        palette[number % palette.len()]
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
