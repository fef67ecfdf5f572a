//! Dates as people and spreadsheets write them. Each is put year first, for `Moment` to read.

use std::sync::LazyLock;

use calamine::{ExcelDateTime, ExcelDateTimeType};
use chrono::{Month, NaiveDateTime, SubsecRound, Weekday};
use regex::Regex;

use super::{grid::Row, layout::Layout};
use crate::{
    case::{Moment, Submission},
    import::{DateOrder, Error, Field},
    text::Folded,
};

/// No date is written longer than this.
const MAX_BYTES: usize = 100;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: \s at\s | t )? (?<before>上午|下午|晚上)? \s*
        (?<hour>[0-9]{1,2}) [:时点] (?<minute>[0-9]{1,2}) 分?
        (?: :? (?<second>[0-9]{2} (?:\.[0-9]+)? ) 秒? )?
        (?: \s* (?<after>am|pm|上午|下午) )? (?<zone>.*) $";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reading {
    /// The text says that there is no date.
    Never,
    Certain(Moment),
    /// 01/02/2024, as each order reads it.
    Ordered {
        day_first: Option<Moment>,
        month_first: Option<Moment>,
        has_short_year: bool,
    },
    Unreadable,
}

/// The column of creation dates.
pub(super) struct DateColumn<'l> {
    column: u32,
    name: &'l str,
    order: Option<DateOrder>,
    is_order_inferred: bool,
    unreadable_lines: Vec<usize>,
}

impl<'l> DateColumn<'l> {
    pub fn new(rows: &[Row], layout: &'l Layout, given: Option<DateOrder>) -> Option<Self> {
        let column = layout.columns(Field::CreatedAt).next()?;
        let texts = rows.iter().filter_map(|row| Some(row.cell(column)?.text));
        let inferred = given.is_none().then(|| only_order(texts)).flatten();
        Some(Self {
            column,
            name: &layout.slots[&column].name,
            order: given.or(inferred),
            is_order_inferred: inferred.is_some(),
            unreadable_lines: Vec::new(),
        })
    }

    /// Sets the case's date. A text that is no date is kept among its extra fields.
    pub fn read(&mut self, row: Row, case: &mut Submission) -> Result<(), Error> {
        let Some(cell) = row.cell(self.column) else { return Ok(()) };
        case.created_at = match (reading(cell.text), self.order) {
            (Reading::Never, _) => return Ok(()),
            (Reading::Unreadable, _) => None,
            (Reading::Certain(moment), _) => Some(moment),
            (Reading::Ordered { day_first, .. }, Some(DateOrder::DayFirst)) => day_first,
            (Reading::Ordered { month_first, .. }, Some(DateOrder::MonthFirst)) => month_first,
            (Reading::Ordered { day_first, month_first, .. }, None) if day_first == month_first => {
                day_first
            }
            (Reading::Ordered { .. }, None) => {
                return Err(Error::Ambiguous(format!(
                    "the dates in column `{}` do not show whether the day or the month is first \
                     (row {} has {}): say which with `dates=day_first` or `dates=month_first`",
                    self.name,
                    row.line(),
                    cell.text
                )));
            }
        };
        if case.created_at.is_none() {
            case.extra.insert_text(self.name, cell.text);
            self.unreadable_lines.push(row.line());
        }
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let Self { name, unreadable_lines: lines, .. } = self;
        let first = if self.order == Some(DateOrder::DayFirst) { "day" } else { "month" };
        let order = format!("the dates in `{name}` have the {first} first, as some of them show");
        let unreadable = lines.first().map(|line| {
            format!(
                "{} of the cells in `{name}`, the first in row {line}, hold no date: their cases \
                 have the text as an extra field",
                lines.len()
            )
        });
        self.is_order_inferred.then_some(order).into_iter().chain(unreadable)
    }
}

/// The order that some dates need, unless others need the opposite.
fn only_order<'a>(texts: impl Iterator<Item = &'a str>) -> Option<DateOrder> {
    let is_year_first = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let mut needed = texts.filter(|text| !is_year_first(text)).filter_map(|text| {
        match reading(text) {
            // 24/07/03 may have the year first.
            Reading::Ordered { day_first: Some(_), month_first: None, has_short_year: false } => {
                Some(DateOrder::DayFirst)
            }
            Reading::Ordered { day_first: None, month_first: Some(_), .. } => {
                Some(DateOrder::MonthFirst)
            }
            _ => None,
        }
    });
    let first = needed.next()?;
    needed.all(|order| order == first).then_some(first)
}

fn reading(text: &str) -> Reading {
    if text.starts_with("0000-00-00") || !text.contains(char::is_alphanumeric) {
        return Reading::Never;
    }
    let known = text.parse().ok().or_else(|| day_count(text).map(Moment::Local));
    let respelled = || (text.len() <= MAX_BYTES).then(|| respelled(Folded::new(text).as_str()))?;
    known.map(Reading::Certain).or_else(respelled).unwrap_or(Reading::Unreadable)
}

/// A spreadsheet's count of days, from 1954 to 2119, that has lost its date format.
fn day_count(text: &str) -> Option<NaiveDateTime> {
    let days = text.parse().ok().filter(|days| (20_000.0..80_000.0).contains(days))?;
    Some(
        ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false)
            .as_datetime()?
            .round_subsecs(0),
    )
}

fn respelled(text: &str) -> Option<Reading> {
    let (date, clock) = split_clock(text)?;
    let moment = |year: &str, month: &str, day: &str| {
        let century = match year.len() {
            2 if year < "70" => "20",
            2 => "19",
            _ => "",
        };
        format!("{century}{year}-{month}-{day}{clock}").parse::<Moment>().ok()
    };
    let words = date.split(|character: char| !character.is_ascii_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && word.parse::<Weekday>().is_err());
    let (numbers, names): (Vec<_>, Vec<_>) =
        words.partition(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    let certain = match (&numbers[..], &names[..]) {
        ([digits], []) if digits.len() == 8 => moment(&digits[..4], &digits[4..6], &digits[6..]),
        ([year, month, day], []) if year.len() == 4 || date.contains('年') => {
            moment(year, month, day)
        }
        ([first, second, year], []) => {
            return Some(Reading::Ordered {
                day_first: moment(year, second, first),
                month_first: moment(year, first, second),
                has_short_year: year.len() < 4,
            });
        }
        (&[first, second], [name]) => {
            let month = name.get(..3)?.parse::<Month>().ok()?.number_from_month();
            let (year, day) = if first.len() == 4 { (first, second) } else { (second, first) };
            moment(year, &month.to_string(), day.trim_end_matches(char::is_alphabetic))
        }
        _ => None,
    };
    certain.map(Reading::Certain)
}

/// The date, and the time of day on a 24-hour clock with a space before it.
fn split_clock(text: &str) -> Option<(&str, String)> {
    let Some(clock) = CLOCK.captures(text) else { return Some((text, String::new())) };
    let part = |name| clock.name(name).map(|found| found.as_str());
    let hour: u32 = part("hour")?.parse().ok()?;
    let hour = match part("before").or(part("after")) {
        None => hour,
        Some("am" | "上午") => hour % 12,
        Some(_) => hour % 12 + 12,
    };
    let (minute, second) = (part("minute")?, part("second").unwrap_or("00"));
    let time = format!(" {hour}:{minute:0>2}:{second}{}", part("zone")?.to_uppercase());
    Some((&text[..clock.get_match().start()], time))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_moment() {
        let days = "2024/7/3|2024.7.3|2024年7月3日|24年7月3号 星期三|20240703|45476|3-Jul-24\
                    |Jul 3, 2024|Wednesday, July 3rd 2024|２０２４－０７－０３|2024/7/3 12:00 AM";
        let times = "2024/7/3 下午3:30|3 Jul 2024 3:30:00 PM|2024年7月3日15时30分|45476.6458333333\
                     |20240703T15:30";
        for (texts, moment) in [(days, "2024-07-03"), (times, "2024-07-03 15:30")] {
            for text in texts.split('|') {
                assert_eq!(reading(text), Reading::Certain(moment.parse().unwrap()), "{text}");
            }
        }
        assert_eq!(reading("0000-00-00 00:00:00"), Reading::Never);
        assert_eq!(reading("2023/2/30"), Reading::Unreadable);
    }

    #[test]
    fn the_whole_column_settles_the_order() {
        let order = |texts: &[&str]| only_order(texts.iter().copied());
        assert_eq!(order(&["1/2/2024", "3/14/24 9:05 AM"]), Some(DateOrder::MonthFirst));
        assert_eq!(order(&["01.02.2024", "14.03.2024"]), Some(DateOrder::DayFirst));
        assert_eq!(order(&["14/3/2024", "3/14/2024"]), None);
        assert_eq!(order(&["24-07-03"]), None);
    }
}
