//! Tells which rows start a case, which go on with one, and which are no case.

use std::{ops::Range, sync::LazyLock};

use foldhash::HashSet;

use super::{
    grid::{Cell, Row},
    layout::Layout,
    spelling::key,
};
use crate::{
    import::{Field, Harvest, steps},
    text::entries,
};

static TOTALS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("data/totals.txt")).collect());

/// What a row says about the case that it belongs to.
#[derive(Clone, Copy, Default)]
struct Clues<'a> {
    id: Option<Cell<'a>>,
    title: Option<Cell<'a>>,
    precondition: Option<Cell<'a>>,
    module: Option<Cell<'a>>,
    /// Never inherited.
    step: Option<&'a str>,
    step_number: Option<u32>,
    /// It has steps, data or expected results of its own.
    has_script: bool,
}

/// The rows of each case.
pub(super) fn cases<'s, 'a>(
    rows: &'s [Row<'a>],
    layout: &Layout,
    harvest: &mut Harvest,
) -> Vec<&'s [Row<'a>]> {
    let mut cases: Vec<Range<usize>> = Vec::new();
    let mut open: Option<Clues> = None;
    for (index, &row) in rows.iter().enumerate() {
        let clues = Clues::of(row, layout);
        if let Some(reason) = why_no_case(row, &clues, layout) {
            harvest.skip(row.line(), reason);
            open = None;
        } else if let (Some(first), Some(case)) = (&mut open, cases.last_mut())
            && clues.continues(first, layout)
        {
            first.step = clues.step.or(first.step);
            case.end = index + 1;
        } else {
            cases.push(index..index + 1);
            open = Some(clues);
        }
    }
    cases.into_iter().map(|case| &rows[case]).collect()
}

fn why_no_case(row: Row, clues: &Clues, layout: &Layout) -> Option<&'static str> {
    let first = row.own_cells().next()?;
    let is_alone = row.cells().nth(1).is_none();
    let is_titled = own(clues.title).is_some();
    // The later rows of a merged case may differ in a remark alone.
    let is_inside_case = clues.id.or(clues.title).is_some_and(|cell| cell.is_inherited);
    if is_alone && first.width > 1 && layout.slots.contains_key(&(first.column + 1)) {
        Some("it is one cell across the columns: a heading or a remark")
    } else if (!clues.has_script || is_alone) && TOTALS.contains(key(first.text).as_str()) {
        Some("it is a row of totals")
    } else if clues.has_script || is_titled || is_inside_case {
        None
    } else {
        Some("it has no title, steps or expected results")
    }
}

fn own(cell: Option<Cell<'_>>) -> Option<&str> {
    cell.filter(|cell| !cell.is_inherited).map(|cell| cell.text)
}

impl<'a> Clues<'a> {
    fn of(row: Row<'a>, layout: &Layout) -> Self {
        let mut clues = Self::default();
        for cell in row.cells() {
            match layout.field(cell.column) {
                Field::Id => clues.id = Some(cell),
                Field::Title => clues.title = Some(cell),
                Field::Precondition => clues.precondition = Some(cell),
                Field::Module => clues.module = Some(cell),
                field @ (Field::Steps | Field::Data | Field::Expected) if !cell.is_inherited => {
                    clues.has_script = true;
                    clues.step = clues.step.or((field == Field::Steps).then_some(cell.text));
                }
                _ => {}
            }
        }
        let counted = layout.step_number.and_then(|column| own(row.cell(column)));
        let counted = counted.and_then(|count| count.trim_end_matches('.').parse().ok());
        clues.step_number = counted.or_else(|| steps::first_number(clues.step?));
        clues
    }

    /// Whether this row goes on with `case`: its first row, with its latest step.
    fn continues(&self, case: &Self, layout: &Layout) -> bool {
        let differs = |mine, theirs: Option<Cell>| {
            own(mine).is_some_and(|text| theirs.is_none_or(|theirs| theirs.text != text))
        };
        let is_later_step = self.step_number > Some(1);
        let is_inherited = |cell: Option<Cell>| cell.is_some_and(|cell| cell.is_inherited);
        if differs(self.title, case.title) {
            false
        } else if differs(self.id, case.id) {
            layout.has_serial_ids && is_later_step && case.title.is_some()
        } else if is_inherited(self.id) || is_later_step {
            true
        } else if self.step_number == Some(1) && case.step.is_some()
            || differs(self.precondition, case.precondition)
            || differs(self.module, case.module)
        {
            false
        } else if self.id.is_some() {
            // A row that is there twice is a copy, and not a second step.
            self.step != case.step
        } else if case.id.is_some() || case.title.is_some() {
            own(self.title).is_none()
        } else {
            self.step.is_none() && case.step.is_some()
        }
    }
}
