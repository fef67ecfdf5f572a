//! Times as callers write them.

use std::{str::FromStr, sync::LazyLock};

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, Offset, SubsecRound, TimeDelta, TimeZone,
};
use chrono_tz::Tz;
use regex::Regex;
use serde::{Deserialize, Deserializer, de};

use super::Time;

/// Year first only: in 01/02/2024 the day cannot be told from the month.
static CALENDAR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)^
        (?<year>[0-9]{4}) [-/.年] (?<month>[0-9]{1,2}) [-/.月] (?<day>[0-9]{1,2}) 日?
        (?: [Tt\s]* (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2})
            (?: : (?<second>[0-9]{2}) (?: [.,] (?<fraction>[0-9]{1,9}) )? )?
            # An unescaped plus sign in a URL arrives as a space.
            (?: \s* (?<utc>[Zz]|UTC|GMT)
              | \s? (?<sign>[+\s-]) (?<zone_hours>[01][0-9]) (?: :? (?<zone_minutes>[0-5][0-9]) )? )?
        )? $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A time whose zone may still depend on the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Instant(Time),
    Local(NaiveDateTime),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "is not a possible time: write it like 2024-05-31T09:30:00+08:00, 2024-05-31 09:30 or \
     2024-05-31, or as Unix seconds or milliseconds"
)]
pub struct Impossible;

impl Moment {
    pub fn in_zone(self, zone: Tz) -> Time {
        match self {
            Self::Instant(time) => time,
            Self::Local(local) => zone.from_local_datetime(&local).earliest().map_or_else(
                // The hour that daylight saving skips: read it by the clock of the day before.
                || {
                    let before = zone.offset_from_utc_datetime(&(local - TimeDelta::days(1)));
                    (local - before.fix()).and_utc()
                },
                |time| time.to_utc(),
            ),
        }
    }

    fn from_calendar(text: &str) -> Option<Self> {
        let parts = CALENDAR.captures(text)?;
        let part = |name| parts.name(name).map_or("", |found| found.as_str());
        let number = |name| part(name).parse::<u32>().unwrap_or(0);
        let micros = format!("{:0<6.6}", part("fraction")).parse().ok()?;
        let local =
            NaiveDate::from_ymd_opt(number("year").cast_signed(), number("month"), number("day"))?
                .and_hms_micro_opt(number("hour"), number("minute"), number("second"), micros)?;
        let east = TimeDelta::minutes((number("zone_hours") * 60 + number("zone_minutes")).into());
        Some(match (part("utc"), part("sign")) {
            ("", "") => Self::Local(local),
            (_, "-") => Self::Instant((local + east).and_utc()),
            _ => Self::Instant((local - east).and_utc()),
        })
    }

    /// Smaller numbers are more likely 20240531 or a spreadsheet's day count than a time in 1970.
    fn from_unix(text: &str) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        let micros = match number {
            1e8..1e10 => number * 1e6,
            1e11..1e13 => number * 1e3,
            _ => return None,
        };
        DateTime::from_timestamp_micros(micros.round() as i64).map(Self::Instant)
    }
}

impl FromStr for Moment {
    type Err = Impossible;

    fn from_str(text: &str) -> Result<Self, Impossible> {
        let text = text.trim();
        DateTime::parse_from_rfc3339(text)
            .ok()
            .filter(|time| time.timestamp_subsec_micros() < 1_000_000)
            .map(|time| Self::Instant(time.to_utc().trunc_subsecs(6)))
            .or_else(|| Self::from_calendar(text))
            .or_else(|| Self::from_unix(text))
            .filter(|moment| (1900..9999).contains(&moment.in_zone(Tz::UTC).year()))
            .ok_or(Impossible)
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utc(text: &str, zone: Tz) -> String {
        text.parse::<Moment>().unwrap().in_zone(zone).to_rfc3339()
    }

    #[test]
    fn every_spelling_gives_the_same_instant() {
        for text in [
            "2024-05-31T09:30:00+08:00",
            "2024-05-31T09:30:00 08:00",
            "2024-05-31T09:30:00.000+0800",
            "2024-05-30 20:30 -05",
            "2024-05-31 01:30:00 UTC",
            "2024-05-31 09:30:00",
            " 2024/5/31 9:30 ",
            "2024年5月31日 09:30",
            "1717119000",
            "1717119000000",
        ] {
            assert_eq!(utc(text, Tz::Asia__Shanghai), "2024-05-31T01:30:00+00:00", "{text}");
        }
    }

    #[test]
    fn a_skipped_hour_still_has_an_instant() {
        assert_eq!(utc("2024-03-10 02:30", Tz::America__New_York), "2024-03-10T07:30:00+00:00");
    }

    #[test]
    fn impossible_and_ambiguous_times_are_refused() {
        for text in [
            "2023-02-29",
            "2024-05-31 25:00",
            "01/02/2024",
            "20240531",
            "45443",
            "0001-01-01",
            "NaN",
            "soon",
        ] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }
}
