//! What is particular to each kind of file.

use std::io::{Cursor, Write};

use proptest::{prelude::*, sample::Index};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    import::{Error, Harvest, Hints, read_file, table::tests::outline},
    seeded,
};

fn read(bytes: impl AsRef<[u8]>) -> Result<Harvest, Error> {
    read_file(bytes.as_ref(), &Hints::default(), None)
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook whose one sheet has a header, and then `rows`.
fn xlsx(rows: &str, after_rows: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r" Target="{target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    let header =
        ["标题", "创建日期"].map(|name| format!(r#"<c t="str"><v>{name}</v></c>"#)).concat();
    zip(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/1.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><workbookPr date1904="1"/><sheets><sheet name="a" r:id="r"/></sheets></workbook>"#,
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
        ),
        (
            "xl/worksheets/1.xml",
            &format!(
                r#"<worksheet><dimension ref="A1:XFD1048576"/><sheetData><row>{header}</row>{rows}</sheetData>{after_rows}</worksheet>"#
            ),
        ),
    ])
}

fn ods(rows: &str) -> Vec<u8> {
    let rows = rows.replace("<r", "<table:table-row").replace("</r", "</table:table-row");
    let rows = rows.replace("<c", "<table:table-cell").replace("</c", "</table:table-cell");
    let rows = rows.replace('[', "<text:p>").replace(']', "</text:p>");
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &format!(r#"<table:table table:name="a">{rows}</table:table>"#)),
    ])
}

#[test]
fn every_dialect_of_csv_gives_the_same_case() {
    for text in [
        "标题,步骤\r\n\"甲,;乙\",\"1.点\r2.按\",\r\n",
        "标题;步骤\r\"甲,;乙\";\"1.点\n2.按\"",
        "标题\t步骤\n甲,;乙\t1.点 2.按\n",
        "sep=:\r\n标题:步骤\n甲,;乙:1.点 2.按",
        "标题, 步骤\n\"甲,;乙\", \"1.点\n2.按\"",
    ] {
        let harvest = read(text).unwrap();
        assert_eq!(outline(&harvest), ["||甲,;乙|点;按|"], "{text}");
        assert_eq!(harvest.inputs[0].place.line, 2, "{text}");
    }
}

#[test]
fn a_csv_that_ends_inside_quotes_is_refused() {
    let error = read("标题,步骤\n甲,点\n乙,\"1.按\n2.").unwrap_err().to_string();
    assert!(error.contains("cut short, or a quote in row 3"), "{error}");
}

#[test]
fn markdown_tables_are_named_by_their_headings() {
    let table = |title| format!("| 标题 | 步骤 |\n|-|-|\n| **{title}** | 1. `a`<br>2. b \\| c |\n");
    let harvest = read(format!("# 登录\n{}\n# 退出\n{}", table("甲"), table("乙"))).unwrap();
    assert_eq!(outline(&harvest), ["|登录|甲|a;b | c|", "|退出|乙|a;b | c|"]);
    assert_eq!(harvest.inputs[1].place.line, 9);
}

#[test]
fn merged_cells_and_typed_values_are_read_as_shown() -> anyhow::Result<()> {
    let (mut workbook, plain) = (Workbook::new(), Format::new());
    let sheet = workbook.add_worksheet();
    for (name, column) in ["编号", "模块", "标题", "创建时间"].into_iter().zip(0..) {
        sheet.merge_range(0, column, 1, column, name, &plain)?;
    }
    sheet.merge_range(0, 4, 0, 5, "测试步骤", &plain)?.write_row(1, 4, ["描述", "预期"])?;
    sheet.merge_range(2, 0, 2, 5, "第一部分", &plain)?;
    sheet.merge_range(3, 1, 5, 1, "登录", &plain)?.merge_range(3, 2, 4, 2, "甲", &plain)?;
    sheet.write(3, 0, 12.0)?.write_row(3, 4, ["点", "好"])?.write(4, 4, "按")?;
    let day = ExcelDateTime::from_ymd(2024, 7, 3)?;
    sheet.write_with_format(3, 3, &day, &Format::new().set_num_format("m/d/yy"))?;
    sheet.write(5, 0, Formula::new("=A4+1").set_result("13"))?.write(5, 2, 0.1 + 0.2)?;

    let harvest = read(workbook.save_to_buffer()?)?;
    assert_eq!(outline(&harvest), ["12|登录|甲|点;按|好", "13|登录|0.3||"]);
    assert_eq!(harvest.inputs[0].content.case().unwrap().created_at, "2024-07-03".parse().ok());
    Ok(())
}

#[test]
fn sheets_are_modules_and_hidden_ones_are_read_on_request() -> anyhow::Result<()> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("封面")?.write_column(0, 0, ["标题", "测试计划"])?;
    for name in ["登录", "旧版"] {
        let sheet = workbook.add_worksheet().set_name(name)?.set_hidden(name == "旧版");
        sheet.write_row_matrix(0, 0, [["标题", "步骤"], ["甲", "点"]])?;
    }
    let bytes = workbook.save_to_buffer()?;
    let named = |sheet: &str| {
        read_file(&bytes, &Hints { sheets: vec![sheet.into()], ..Hints::default() }, None)
    };
    let harvest = read(&bytes)?;
    assert_eq!(outline(&harvest), ["|登录|甲|点|"]);
    assert!(harvest.parts[2].skipped.as_ref().is_some_and(|reason| reason.contains("hidden")));
    assert_eq!(outline(&named("旧版")?), ["|旧版|甲|点|"]);
    assert!(matches!(named("新版"), Err(Error::Hint(text)) if text.contains("`登录`")));
    Ok(())
}

#[test]
fn a_sheet_is_read_by_its_cells_and_its_own_epoch_whatever_size_it_claims() {
    let rows = r#"<row><c><v>7</v></c><c s="1"><v>44014</v></c></row>"#;
    let merge = r#"<mergeCells><mergeCell ref="B2:XFD1048576"/></mergeCells>"#;
    let harvest = read(xlsx(rows, merge)).unwrap();
    assert_eq!(harvest.inputs[0].content.case().unwrap().created_at, "2024-07-03".parse().ok());
}

#[test]
fn ods_cells_repeat_and_merge() {
    let harvest = read(ods(r#"<r><c>[模块]</c><c>[标题]</c><c>[步骤]</c></r>
        <r table:number-rows-repeated="2"><c table:number-columns-repeated="16384"/></r>
        <r><c table:number-rows-spanned="2">[登录]</c><c>[a<text:s/>&amp;]</c>
           <c><office:annotation>[注]</office:annotation>[1.点][2.按]</c></r>
        <r><table:covered-table-cell/><c table:number-columns-repeated="2">[乙]</c></r>"#))
    .unwrap();
    assert_eq!(outline(&harvest), ["|登录|a &|点;按|", "|登录|乙|乙|"]);
    assert_eq!(harvest.inputs[0].place.line, 4);
}

#[test]
fn bombs_and_locked_files_are_refused() {
    let repeated = r#"<r table:number-rows-repeated="1000000">
        <c table:number-columns-repeated="1000">[甲]</c></r>"#;
    assert!(matches!(read(ods(repeated)), Err(Error::TooLarge(_))));
    let strings = "<si/>".repeat(2_000_000);
    let bomb = zip(&[("xl/workbook.xml", ""), ("xl/sharedStrings.xml", &strings)]);
    assert!(matches!(read(bomb), Err(Error::TooLarge(_))));
    let locked = zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>"),
    ]);
    assert!(matches!(read(locked), Err(Error::Encrypted)));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_file_gives_cases_or_a_reason(
        name in prop::sample::select(vec![
            "metersphere-row-per-step.xlsx",
            "testrail-one-row.csv",
            "excel-unicode-text.txt",
            "markdown-table.md",
        ]),
        flips: [(Index, u8); 2],
        cut: Option<Index>,
    ) {
        let mut bytes = std::fs::read(format!("tests/imports/{name}"))?;
        for (place, byte) in flips {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        prop_assert!(read(bytes).ok().is_none_or(|harvest| !harvest.inputs.is_empty()));
    }
}
