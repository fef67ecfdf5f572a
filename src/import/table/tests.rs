//! One test for each kind of layout.

use proptest::prelude::*;

use crate::{
    case::Submission,
    import::{DateOrder, Error, Field, Harvest, Hints, read_file},
    seeded,
};

fn read_with(text: &str, hints: &Hints) -> Result<Harvest, Error> {
    read_file(text.as_bytes(), hints, None)
}

fn read(text: &str) -> Harvest {
    read_with(text, &Hints::default()).unwrap()
}

fn columns(columns: &[(Field, &str)]) -> Hints {
    let columns = columns.iter().map(|&(field, name)| (field, name.to_owned())).collect();
    Hints { columns, ..Hints::default() }
}

fn case(harvest: &Harvest, index: usize) -> &Submission {
    harvest.inputs[index].content.case().unwrap()
}

/// Each case as `id|module|title|steps|expected`, without an id that was derived.
pub(super) fn outline(harvest: &Harvest) -> Vec<String> {
    let outline = harvest.inputs.iter().enumerate().map(|(index, input)| {
        let id = input.id.as_deref().filter(|id| !id.starts_with("auto-")).unwrap_or_default();
        let case = case(harvest, index);
        let (module, text) = (case.module.as_deref().unwrap_or_default(), case.text());
        format!("{id}|{module}|{}|{}|{}", text.title, text.steps.join(";"), text.expected.join(";"))
    });
    outline.collect()
}

#[test]
fn rows_that_are_no_cases_are_accounted_for() {
    let harvest = read(
        "登录用例\n\n用例编号,用例名称,步骤,预期\nCase ID,Name,Steps,Expected\n\
         ,“用例名称”为必填项,“步骤”请填写文本,\n1,甲,点,好\n2,,,\n\n用例编号,用例名称,步骤,预期\n\
         Case ID,Name,Steps,Expected\n3,乙,按,行\n合计,2,,",
    );
    assert_eq!(outline(&harvest), ["1||甲|点|好", "3||乙|按|行"]);
    let skipped = harvest.parts[0].skipped_rows.iter().map(|skip| skip.line);
    assert_eq!(skipped.collect::<Vec<_>>(), [1, 5, 7, 9, 12]);
    assert_eq!(harvest.inputs[1].place.line, 11);
}

#[test]
fn a_second_table_has_its_own_columns() {
    let harvest = read("标题,步骤,预期\n用例1,步骤1,预期1\n\nExpected,Title,Steps\n好,乙,按");
    assert_eq!(outline(&harvest), ["||用例1|步骤1|预期1", "||乙|按|好"]);
}

#[test]
fn the_better_of_two_columns_wins_and_the_other_is_kept() {
    let harvest =
        read("序号,测试项,用例编号,用例标题,预期结果,实际结果,备注\n1,登录,T1,甲,好,坏,,多");
    assert_eq!(outline(&harvest), ["T1|登录|甲||好"]);
    let extra = [("column H", "\"多\""), ("实际结果", "\"坏\""), ("序号", "\"1\"")];
    assert_eq!(case(&harvest, 0).extra.fields().collect::<Vec<_>>(), extra);
    assert_eq!(outline(&read("测试项,测试子项,步骤\n登录,甲,点")), ["|登录|甲|点|"]);
}

#[test]
fn cells_decide_what_a_vague_header_means() {
    let harvest = read("Test Case,Description,Step,Action,Result\nTC1,a,1,tap,Pass\n,,2,go,Fail");
    assert_eq!(outline(&harvest), ["TC1||a|tap;go|"]);
}

#[test]
fn an_empty_column_clears_and_an_absent_one_keeps() {
    let cleared = Submission {
        title: Some("甲".into()),
        precondition: Some(String::new()),
        steps: Some(vec![]),
        ..Submission::default()
    };
    assert_eq!(*case(&read("标题,前置条件,步骤\n甲"), 0), cleared);
}

#[test]
fn a_row_per_step_makes_one_case() {
    for later in [",,", "1,,", "1,甲,"] {
        let harvest =
            read(&format!("ID,Title,Action,Data,Result\n1,甲,点,,\n{later}输入,5,好\n2,乙,按,无,"));
        assert_eq!(outline(&harvest), ["1||甲|点;输入\n5|;好", "2||乙|按|"], "{later}");
    }
}

#[test]
fn rows_with_whole_lists_are_cases_without_a_title_too() {
    let harvest = read("编号,标题,步骤\nA,甲,1.点 2.按\nA,,1.拖 2.放");
    assert_eq!(outline(&harvest), ["A||甲|点;按|", "2#A|||拖;放|"]);
    assert_eq!(outline(&read("步骤,预期\n点,好\n按,行")), ["|||点|好", "|||按|行"]);
}

#[test]
fn a_column_per_step_is_paired_by_number() {
    let harvest = read("标题,步骤1,步骤2,步骤3,预期结果2,预期结果1\n甲,点,按,,好,");
    assert_eq!(outline(&harvest), ["||甲|点;按|;好"]);
}

#[test]
fn module_levels_are_joined_and_carried_down() {
    let harvest = read("一级模块,二级模块,标题\n/我的(#3),头像,甲\n,,乙\n,昵称,丙\n首页,,丁");
    assert_eq!(
        outline(&harvest),
        ["|我的/头像|甲||", "|我的/头像|乙||", "|我的/昵称|丙||", "|首页|丁||"]
    );
}

#[test]
fn a_module_may_have_a_row_of_its_own() {
    let harvest = read("特性名称,用例名称\n迁移,\n,甲\n,乙");
    assert_eq!(outline(&harvest), ["|迁移|甲||", "|迁移|乙||"]);
}

#[test]
fn only_an_editors_markup_is_removed() {
    let harvest = read("标题,步骤\n输入<b>粗</b>,<p>1. a&lt;b</p><p>2. c</p>");
    assert_eq!(outline(&harvest), ["||输入<b>粗</b>|a<b;c|"]);
}

#[test]
fn other_tables_are_refused_with_the_reason() {
    for (text, reason) in [
        ("品名;单价\n茶;3", "among `品名`, `单价`: name the columns with `columns=`"),
        ("缺陷编号,标题,步骤,预期结果\n1,甲,点,好", "it lists bugs"),
        ("用例编号,T1,用例名称,甲\n前置条件,无\n步骤,点\n预期,好", "run down the side"),
        ("标题,步骤\n", "no case under it"),
    ] {
        let error = read_with(text, &Hints::default()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn hints_name_columns_by_header_or_letter() {
    let hints = columns(&[(Field::Title, "事项"), (Field::Steps, "C")]);
    for header in ["事项,x,做法", "事项,标题,做法"] {
        let harvest = read_with(&format!("清单\n{header}\n甲,乙,点"), &hints).unwrap();
        assert_eq!(outline(&harvest), ["||甲|点|"]);
    }
    let harvest = read_with("x,y\n甲,乙", &columns(&[(Field::Title, "B")])).unwrap();
    assert_eq!(outline(&harvest), ["||乙||"]);
    let error = read_with("标题,步骤\n甲,点", &hints).unwrap_err();
    assert!(
        matches!(error, Error::Hint(text) if text.contains("`事项`") && text.contains("`步骤`"))
    );
}

#[test]
fn dates_are_never_guessed_or_dropped() {
    let text = "标题,创建日期\n甲,01/02/2024\n乙,上周";
    let error = read_with(text, &Hints::default()).unwrap_err();
    assert!(matches!(error, Error::Ambiguous(text) if text.contains("row 2 has 01/02/2024")));
    let hints = Hints { dates: Some(DateOrder::DayFirst), ..Hints::default() };
    let harvest = read_with(text, &hints).unwrap();
    assert_eq!(case(&harvest, 0).created_at, "2024-02-01".parse().ok());
    assert_eq!(case(&harvest, 1).extra.get("创建日期").unwrap().get(), "\"上周\"");
    assert!(harvest.parts[0].notes.iter().any(|note| note.contains("row 3")));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_grid_gives_cases_in_the_order_of_its_rows(
        text in "(((编号|标题|步骤|步骤2|预期|模块|输入|创建日期|1|2\\.甲|1/2/24|合计|\"| |)[,;]){0,6}[\r\n]){0,8}"
    ) {
        let inputs = read_with(&text, &Hints::default()).unwrap_or_default().inputs;
        prop_assert!(inputs.is_sorted_by(|a, b| a.place.line < b.place.line));
    }
}
