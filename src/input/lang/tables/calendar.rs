//! Labels that have an order of their own: months, weekdays, dates, times, and numbered names.
//!
//! A spreadsheet or a `groupby` sorts them as text, into Apr, Feb, Jan or W10, W8. The element
//! before `t` is then not the period before it.

use smallvec::SmallVec;

const MONTHS: [&str; 12] = [
    "january januar janvier",
    "february februar février",
    "march märz mars mrz",
    "april avril",
    "may mai",
    "june juni juin",
    "july juli juillet",
    "august août",
    "september septembre",
    "october oktober octobre",
    "november novembre",
    "december dezember décembre",
];
const WEEKDAYS: [&str; 7] = [
    "monday montag lundi",
    "tuesday dienstag mardi",
    "wednesday mittwoch mercredi",
    "thursday donnerstag jeudi",
    "friday freitag vendredi",
    "saturday samstag samedi",
    "sunday sonntag dimanche",
];
const SEASONS: [&str; 4] = ["spring", "summer", "autumn fall", "winter"];
/// As in 1st and 2nd.
const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];
const PERIODS: [&str; 13] =
    ["w", "wk", "week", "kw", "cw", "q", "quarter", "day", "month", "period", "year", "fy", "hour"];
/// A number of this size is a year, if it is part of a date.
const FIRST_YEAR: f64 = 1000.0;
/// A whole number in this range is more likely a year than an amount.
pub const YEARS: std::ops::Range<i64> = 1900..2200;

type Numbers = SmallVec<[f64; 3]>;

/// A label, taken apart. `Mar 2026` has the numbers 3 and 2026.
#[derive(Default)]
pub struct Parts {
    numbers: Numbers,
    /// Its other words, in lower case.
    words: String,
    /// 12 if it names a month, 7 for a weekday, and 4 for a season.
    cycle: Option<f64>,
    has_clock: bool,
}

#[derive(Debug)]
pub struct Sequence {
    pub is_of_times: bool,
    /// The positions of the labels in their natural order, if the present order cannot be meant.
    pub better_order: Option<Vec<usize>>,
}

impl Parts {
    pub fn of(label: &str) -> Self {
        let mut parts = Parts { has_clock: label.contains(':'), ..Parts::default() };
        let characters: Vec<char> = label.to_lowercase().chars().collect();
        let class = |c: &char| (c.is_ascii_digit(), c.is_alphabetic());
        for run in characters.chunk_by(|a, b| class(a) == class(b)) {
            let text: String = run.iter().collect();
            if run[0].is_ascii_digit() {
                parts.numbers.extend(text.parse::<f64>());
            } else if let (Some(hour), "am" | "pm") = (parts.numbers.first_mut(), &*text)
                && parts.cycle.is_none()
                && parts.words.is_empty()
            {
                *hour = *hour % 12.0 + if text == "pm" { 12.0 } else { 0.0 };
                parts.has_clock = true;
            } else if parts.numbers.len() == 1 && ORDINAL_ENDINGS.contains(&&*text) {
                parts.words += "th";
            } else if let Some((number, cycle)) = place_in_cycle(&text) {
                parts.numbers.push(number);
                parts.cycle = Some(cycle);
            } else if run[0].is_alphabetic() {
                parts.words += &text;
            }
        }
        if let Ok(number) = label.replace(',', ".").parse::<f64>()
            && number.is_finite()
        {
            parts.numbers = Numbers::from_slice(&[number]);
        }
        parts
    }

    /// What a reader would take the label for in arithmetic: 8 for `W8`, and 8.5 for `08:30`.
    pub fn shown_number(&self) -> Option<f64> {
        match self.numbers[..] {
            _ if self.cycle.is_some() => None,
            [number] => Some(number),
            [hour, minute] | [hour, minute, _] if self.has_clock => Some(hour + minute / 60.0),
            _ => None,
        }
    }

    fn is_a_time(&self) -> bool {
        let is_a_date = self.words.is_empty()
            && self.numbers.len() > 1
            && self.numbers.iter().any(|number| (FIRST_YEAR..10.0 * FIRST_YEAR).contains(number));
        self.cycle.is_some() || self.has_clock || is_a_date || PERIODS.contains(&&*self.words)
    }
}

/// The number of a month, a weekday or a season from 1, and how many of those there are.
fn place_in_cycle(word: &str) -> Option<(f64, f64)> {
    let find = |names: &[&str], shortest: usize| {
        let is_meant = |names: &&str| names.split(' ').any(|name| name.starts_with(word));
        let position = names.iter().position(is_meant).filter(|_| word.len() >= shortest)?;
        Some((position as f64 + 1.0, names.len() as f64))
    };
    find(&MONTHS, 3).or_else(|| find(&WEEKDAYS, 2)).or_else(|| find(&SEASONS, 4))
}

impl Sequence {
    /// None unless all labels have the same form.
    pub fn of(labels: &[Parts], is_in_text_order: bool) -> Option<Self> {
        let first = labels.first().filter(|first| !first.numbers.is_empty())?;
        let is_alike = |other: &Parts| {
            (other.numbers.len(), &other.words, other.cycle)
                == (first.numbers.len(), &first.words, first.cycle)
        };
        if !labels.iter().all(is_alike) {
            return None;
        }
        let is_of_times = first.is_a_time();
        let readings: Vec<Vec<Numbers>> = orders_of_importance(labels)
            .into_iter()
            .map(|order| labels.iter().map(|label| rearranged(&label.numbers, order)).collect())
            .collect();
        let is_in_order = |keys: &Vec<Numbers>| {
            keys.is_sorted() || (goes_round(keys) && (!is_in_text_order || has_no_gap(keys, first)))
        };
        // Other names may stand in any order on purpose, as the stops of a route do.
        let is_meant = readings.iter().any(is_in_order) || !(is_of_times || is_in_text_order);
        let better_order = (!is_meant).then(|| sorted_positions(&readings[0]));
        Some(Self { is_of_times, better_order })
    }
}

/// The ways in which the first three numbers of a label may rank, with the year first.
fn orders_of_importance(labels: &[Parts]) -> Vec<&'static [usize]> {
    let label = &labels[0];
    let year = label.numbers.iter().take(3).position(|&number| number >= FIRST_YEAR);
    match (label.numbers.len(), year) {
        (1, _) | (_, Some(0)) => vec![&[]],
        (_, None) if label.has_clock || !label.is_a_time() => vec![&[]],
        (2, None) => vec![&[], &[1, 0]],
        (_, Some(1)) => vec![&[1, 0]],
        (_, Some(_)) => by_day_or_month(labels),
        (_, None) => vec![&[2, 1, 0], &[2, 0, 1], &[]],
    }
}

/// For dates that end in the year. A number above 12 is no month.
fn by_day_or_month(labels: &[Parts]) -> Vec<&'static [usize]> {
    let mut orders: Vec<&[usize]> = vec![&[2, 1, 0], &[2, 0, 1]];
    orders.retain(|order| labels.iter().all(|label| label.numbers[order[1]] <= 12.0));
    if orders.is_empty() { vec![&[2, 0, 1]] } else { orders }
}

fn rearranged(numbers: &Numbers, order: &[usize]) -> Numbers {
    let leading = order.iter().map(|&place| numbers[place]);
    leading.chain(numbers[order.len()..].iter().copied()).collect()
}

/// Whether the keys rise but for one new start, as in Nov, Dec, Jan.
fn goes_round(keys: &[Numbers]) -> bool {
    keys.windows(2).filter(|pair| pair[0] > pair[1]).count() == 1 && keys.last() < keys.first()
}

/// Dec, Jan is in the order of text, and still right.
fn has_no_gap(keys: &[Numbers], label: &Parts) -> bool {
    label.cycle.is_some_and(|cycle| {
        keys.windows(2).all(|pair| (pair[1][0] - pair[0][0]).rem_euclid(cycle) == 1.0)
    })
}

fn sorted_positions(keys: &[Numbers]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..keys.len()).collect();
    positions.sort_by(|&a, &b| keys[a].partial_cmp(&keys[b]).unwrap_or(std::cmp::Ordering::Equal));
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn better_order(labels: &str) -> Option<String> {
        let labels: Vec<&str> = labels.split(',').collect();
        let parts: Vec<Parts> = labels.iter().map(|label| Parts::of(label)).collect();
        let order = Sequence::of(&parts, labels.is_sorted())?.better_order?;
        Some(order.iter().map(|&position| labels[position]).collect::<Vec<_>>().join(","))
    }

    #[test]
    fn an_order_that_can_be_meant_stays() {
        for labels in [
            "Jan,Feb,Mar",
            "Nov,Dec,Jan",
            "Dec,Jan",
            "W51,W52,W1",
            "22:00,23:00,00:00",
            "2026-01-31,2026-02-01",
            "31/01/2026,01/02/2026,02/02/2026",
            "01/31/2026,02/01/2026",
            "Q4 2025,Q1 2026,Q2 2026",
            "S3,S1,S4,S2",
            "Mon AM,Mon PM,Tue AM,Tue PM",
            "oats,beans,milk",
        ] {
            assert_eq!(better_order(labels), None, "{labels}");
        }
    }

    #[test]
    fn the_order_of_text_is_found_out() {
        for (given, natural) in [
            ("Apr,Feb,Jan,Mar", "Jan,Feb,Mar,Apr"),
            ("Feb,Jan", "Jan,Feb"),
            ("W10,W8,W9", "W8,W9,W10"),
            ("Fri,Mon,Thu", "Mon,Thu,Fri"),
            ("10:00,8:00,9:00", "8:00,9:00,10:00"),
            ("P1,P10,P2", "P1,P2,P10"),
            ("10am,1pm,9am", "9am,10am,1pm"),
            ("10th,1st,2nd", "1st,2nd,10th"),
            ("Autumn,Spring,Summer,Winter", "Spring,Summer,Autumn,Winter"),
            ("Feb 2026,Jan 2026", "Jan 2026,Feb 2026"),
            ("Q1 2026,Q1 2027,Q2 2026", "Q1 2026,Q2 2026,Q1 2027"),
            ("15.01.2026,15.02.2026,31.01.2026", "15.01.2026,31.01.2026,15.02.2026"),
            ("2026-03-01,2026-02-01,2026-01-01", "2026-01-01,2026-02-01,2026-03-01"),
        ] {
            assert_eq!(better_order(given).as_deref(), Some(natural));
        }
    }
}
