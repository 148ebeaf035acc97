//! One spelling for a workbook's dates and times, however it stores them: `2026-01-05`, `08:00`,
//! `08:00:10`.

use calamine::ExcelDateTime;

// In seconds.
const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;

/// Of a number of days. Less than one is a time of day, and has no date.
pub fn of_serial(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(moment.as_f64() * DAY);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let seconds = (f64::from(hour) * 60.0 + f64::from(minute)) * 60.0 + f64::from(second);
    dated(&format!("{year}-{month:02}-{day:02}"), seconds + f64::from(milli) / 1000.0)
}

/// Of `2026-01-05T08:00:00`, or of either half.
pub fn of_iso(moment: &str) -> String {
    let spelt = match moment.split_once('T') {
        Some((date, time)) => seconds_of_time(time).map(|seconds| dated(date, seconds)),
        None => seconds_of_time(moment).map(clock),
    };
    spelt.unwrap_or_else(|| moment.to_owned())
}

/// Of `PT08H30M00S`, which is how OpenDocument stores a time of day.
pub fn of_iso_duration(span: &str) -> Option<String> {
    let mut seconds = 0.0;
    for part in span.strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']) {
        seconds += seconds_of_part(part)?;
    }
    Some(clock(seconds))
}

/// Of `08:00:10`, with all three parts.
fn seconds_of_time(time: &str) -> Option<f64> {
    if time.matches(':').count() != 2 {
        return None;
    }
    let mut total = 0.0;
    for part in time.trim_end_matches('Z').split(':') {
        total = 60.0 * total + part.parse::<f64>().ok()?;
    }
    Some(total)
}

/// Of `08H`, `30M` or `00S`.
fn seconds_of_part(part: &str) -> Option<f64> {
    for (letter, unit) in [('H', HOUR), ('M', MINUTE), ('S', 1.0)] {
        if let Some(count) = part.strip_suffix(letter) {
            return Some(unit * count.parse::<f64>().ok()?);
        }
    }
    None
}

fn dated(date: &str, seconds: f64) -> String {
    if seconds == 0.0 { date.to_owned() } else { format!("{date} {}", clock(seconds)) }
}

/// Seconds and milliseconds are shown only where there are any.
fn clock(seconds: f64) -> String {
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let sign = if seconds < 0.0 { "-" } else { "" };
    let minutes = format!("{sign}{:02}:{:02}", millis / 3_600_000, millis / 60_000 % 60);
    match (millis / 1000 % 60, millis % 1000) {
        (0, 0) => minutes,
        (second, 0) => format!("{minutes}:{second:02}"),
        (second, milli) => format!("{minutes}:{second:02}.{milli:03}"),
    }
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType::{DateTime, TimeDelta};

    use super::*;

    #[test]
    fn every_way_to_store_a_moment_has_the_same_spelling() {
        let serial = |days, kind| of_serial(&ExcelDateTime::new(days, kind, false));
        assert_eq!(
            [serial(46027.0, DateTime), of_iso("2026-01-05T00:00:00"), of_iso("2026-01-05")],
            ["2026-01-05"; 3]
        );
        assert_eq!(
            [serial(46027.33344907407, DateTime), of_iso("2026-01-05T08:00:10Z")],
            ["2026-01-05 08:00:10"; 2]
        );
        assert_eq!(
            [
                serial(1.0 / 3.0, DateTime),
                of_iso("08:00:00"),
                of_iso_duration("PT08H00M00S").unwrap()
            ],
            ["08:00"; 3]
        );
        assert_eq!([serial(1.5, TimeDelta), of_iso_duration("PT36H").unwrap()], ["36:00"; 2]);
    }
}
