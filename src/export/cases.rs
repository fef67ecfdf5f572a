//! A case as a row, which `import` reads back exactly.

use chrono_tz::Tz;

use super::Cell::{self, Number, Text};
use crate::{case::Case, cluster::ClusterId, import::exported::numbered};

/// The cells under `CASE_COLUMNS`. `cluster` comes with its name.
pub fn case_cells(id: String, case: Case, cluster: (ClusterId, &str), zone: Tz) -> Vec<Cell> {
    let extra = serde_json::to_string(&case.extra).ok().filter(|json| json != "{}");
    vec![
        Text(id),
        Text(case.text.title),
        Text(case.text.precondition),
        Text(numbered(&case.text.steps)),
        Text(numbered(&case.text.expected)),
        Text(case.module),
        Cell::time(Some(case.created_at), zone),
        Cell::time(case.updated_at, zone),
        Number(cluster.0.0),
        Text(cluster.1.to_owned()),
        Text(extra.unwrap_or_default()),
    ]
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};

    use chrono::DateTime;
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{
        case::{self, Extra, Submission},
        export::{CASE_COLUMNS, Format, Writer},
        import::{Hints, read_file},
        seeded,
    };

    const ZONE: Tz = Tz::Asia__Shanghai;
    const AWKWARD: &str =
        "(1\\. |2\\. |[ \t\r\n'\"=,;|甲😀\u{1}-]|   |_x000D_|<p>|&lt;|\n\\|-\\|\n|标题){0,6}";

    fn exported_and_imported(id: &str, case: &Case, format: Format) -> (String, Submission) {
        let mut file = tempfile::tempfile().unwrap();
        let mut writer = Writer::new(format, &CASE_COLUMNS, file.try_clone().unwrap()).unwrap();
        let cells = |case| case_cells(id.to_owned(), case, (ClusterId(1), "名"), ZONE);
        writer.write(case.clone(), cells).unwrap();
        writer.finish().unwrap();
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        let input = read_file(&bytes, &Hints::default(), None).unwrap().inputs.remove(0);
        (input.id.unwrap(), input.content.case().unwrap().clone())
    }

    #[test]
    fn a_cut_cell_leaves_the_stored_text_alone() {
        let long = Submission { title: Some("长".repeat(40_000)), ..Submission::default() };
        let stored = long.into_case(None, ZONE, case::now()).unwrap();
        let (_, read) = exported_and_imported("1", &stored, Format::Xlsx);
        assert_eq!(read.into_case(Some(&stored), ZONE, case::now()), Ok(stored));
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_table_imports_as_the_cases_that_it_was_made_of(
            texts in [AWKWARD; 5],
            steps in vec(AWKWARD, 0..3),
            expected in vec(AWKWARD, 0..3),
            // From 1900, when the zone's offset still had seconds.
            micros in -2_208_000_000_000_000..2_000_000_000_000_000_i64,
            is_updated: bool,
        ) {
            let [id, title, precondition, module, remark] = texts;
            let (id, title) = (id + "7", title + "题");
            let created_at = DateTime::from_timestamp_micros(micros).unwrap();
            let mut extra = Extra::default();
            extra.insert_text(&remark, &remark);
            let text = case::Text { title, precondition, steps, expected };
            let updated_at = is_updated.then_some(created_at);
            let case = Case { text, module, created_at, updated_at, extra };
            for format in [Format::Csv, Format::Xlsx] {
                let (read_id, read) = exported_and_imported(&id, &case, format);
                let read = read.into_case(None, Tz::UTC, case::now())?;
                prop_assert_eq!((&read_id, &read), (&id, &case), "{}", format);
            }
        }
    }
}
