//! Makes a submission of the rows of each case.

use super::{
    dates::DateColumn,
    grid::Row,
    grouping,
    layout::Layout,
    modules::Modules,
    note,
    script::{Script, joined, on_one_line},
};
use crate::{
    case::Submission,
    import::{Error, Field, Harvest, Hints},
};

/// Adds the cases of `rows`. `module` is theirs if no column gives one.
pub(super) fn read(
    rows: &[Row],
    layout: &Layout,
    module: Option<&str>,
    hints: &Hints,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    let cases = grouping::cases(rows, layout, harvest);
    let first_rows: Vec<_> = cases.iter().map(|rows| rows[0]).collect();
    let mut modules = Modules::new(rows, &cases, layout);
    let mut dates = DateColumn::new(&first_rows, layout, hints.dates);
    let module = module.filter(|_| !layout.has(Field::Module));

    for rows in &cases {
        let (id, mut case) = submission(rows, layout);
        case.module = modules.of(rows[0]).or_else(|| module.map(str::to_owned));
        if let Some(dates) = &mut dates {
            dates.read(rows[0], &mut case)?;
        }
        harvest.add(rows[0].line(), id, Ok(case))?;
    }

    let assumptions = [
        (!layout.has(Field::Title), "no column is a title, so the cases have none"),
        (!layout.has(Field::Id), "no column is an id, so a case whose text changes is a new case"),
        (layout.has_serial_ids, "the ids are row numbers, which change when a row is inserted"),
        (module.is_some(), "no column is a module, so the table's name is the module"),
        (modules.is_ditto, "an empty module cell is read as the module above it"),
        (cases.iter().any(|rows| rows.len() > 1), "some cases go on over several rows"),
    ];
    for (_, assumption) in assumptions.iter().filter(|(holds, _)| *holds && !cases.is_empty()) {
        note(harvest, *assumption);
    }
    for assumption in dates.iter().flat_map(DateColumn::notes) {
        note(harvest, assumption);
    }
    Ok(())
}

/// The id, and all but the module and the date.
fn submission(rows: &[Row], layout: &Layout) -> (Option<String>, Submission) {
    let mut script = Script::default();
    let mut cells = script.add_row(rows[0].cells(), layout);
    for row in &rows[1..] {
        let rest = script.add_row(row.own_cells(), layout).into_iter();
        cells.extend(rest.filter(|cell| layout.field(cell.column) != Field::Id));
    }
    cells.sort_by_key(|cell| cell.column);
    cells.dedup_by_key(|cell| (cell.column, cell.text));

    let text = |field, separator| {
        let cells = cells.iter().filter(|cell| layout.field(cell.column) == field);
        layout.has(field).then(|| joined(cells.map(|cell| cell.text), separator).into_owned())
    };
    let mut case = Submission {
        title: text(Field::Title, " "),
        precondition: text(Field::Precondition, "\n"),
        steps: (layout.has(Field::Steps) || layout.has(Field::Data)).then_some(script.steps),
        expected: layout.has(Field::Expected).then_some(script.expected),
        ..Submission::default()
    };
    for column in cells.chunk_by(|a, b| a.column == b.column) {
        let slot = &layout.slots[&column[0].column];
        // The step columns that are left are those that lost to a rival.
        if matches!(slot.field, Field::Extra | Field::Steps | Field::Expected) {
            case.extra.insert_text(&slot.name, &joined(column.iter().map(|cell| cell.text), "\n"));
        }
    }
    (text(Field::Id, "-").map(on_one_line), case)
}
