use proptest::prelude::*;

use super::{DifferenceKind::*, *};
use crate::{
    case::{Case, Extra, Text, Time},
    seeded,
    text::Analyzer,
};

/// Reads `title | precondition | steps | expected`, with ` / ` between the lines of a list.
pub(super) fn text(case: &str) -> Text {
    let mut fields = case.split('|').map(str::trim);
    let mut next = || fields.next().unwrap_or_default();
    let list = |field: &str| field.split_terminator(" / ").map(String::from).collect();
    Text {
        title: next().into(),
        precondition: next().into(),
        steps: list(next()),
        expected: list(next()),
    }
}

pub(super) fn filed(text: Text, module: &str) -> Case {
    let (created_at, extra) = (Time::default(), Extra::default());
    Case { text, module: module.into(), created_at, updated_at: None, extra }
}

fn profile(text: &Text) -> Profile {
    Profile::new(text, &Analyzer::default())
}

fn compared(a: &str, b: &str) -> Comparison {
    compare(&profile(&text(a)), &profile(&text(b)))
}

#[track_caller]
fn assert_verdicts(verdict: Verdict, pairs: &[(&str, &str)]) {
    for (a, b) in pairs {
        let comparison = compared(a, b);
        assert_eq!(comparison.verdict, verdict, "{a}\n{b}\n{comparison:?}");
    }
}

pub(super) const REFUND: &str =
    "申请退款 | 订单已付款 | 打开订单详情 / 点击申请退款 | 退款原路退回";
pub(super) const REFUND_REWORDED: &str =
    "订单退款功能验证 | 买家完成付款以后 | 在订单详情里申请退款 | 成功退款，原路退回";

#[test]
fn the_same_text_is_exact() {
    let expected = Comparison {
        verdict: Verdict::Exact,
        score: 1.0,
        differences: Vec::new(),
        difference_count: 0,
    };
    assert_eq!(compared(REFUND, REFUND), expected);
}

#[test]
fn layout_and_words_that_say_nothing_leave_a_duplicate() {
    assert_verdicts(
        Verdict::Duplicate,
        &[
            ("导出账单 || 1. 选择月份 / 2. 导出", "导出账单 || ①选择月份；②导出。"),
            ("导出账单 || <p>选择<b>月份</b></p>", "导 出 账 单 || 选择月份&nbsp;"),
            ("导出账单 || 点击导出 | 导出成功", "導出賬單測試 || 单击【导出】按钮 | 成功导出"),
            ("Export a bill || Step 1: Click export.", "export the  bill || tap export button"),
        ],
    );
}

#[test]
fn one_test_in_two_peoples_words_is_a_duplicate() {
    assert_verdicts(
        Verdict::Duplicate,
        &[
            (REFUND, REFUND_REWORDED),
            (
                "Refund an order | The order is paid | Open the order / Request a refund | The money is returned",
                "Order refund works | Buyer has paid | Request refund from the order page | Money returns to the buyer",
            ),
        ],
    );
}

#[test]
fn a_bare_title_duplicates_the_case_that_it_heads() {
    assert_verdicts(Verdict::Duplicate, &[("申请退款", REFUND)]);
    assert_verdicts(Verdict::Variant, &[("申请退款", "申请退款 | 订单已过期")]);
}

#[test]
fn any_field_alone_makes_a_variant() {
    for (from, to) in [
        ("申请退款 |", "申请部分退款 |"),
        ("已付款", "已发货"),
        ("详情", "列表"),
        ("原路退回", "退到余额"),
    ] {
        assert_verdicts(Verdict::Variant, &[(REFUND, &REFUND.replacen(from, to, 1))]);
    }
}

#[test]
fn other_words_do_not_hide_a_conflict() {
    let denied = REFUND_REWORDED.replace("完成付款以后", "未付款");
    let refused = REFUND_REWORDED.replace("成功退款", "退款失败");
    let amounts = (REFUND.replace("退款原路", "10元原路"), REFUND_REWORDED.replace("，", "20元，"));
    assert_verdicts(
        Verdict::Variant,
        &[(REFUND, &denied), (REFUND, &refused), (&amounts.0, &amounts.1)],
    );
}

#[test]
fn a_condition_that_only_one_case_denies_makes_a_variant() {
    let unverified = REFUND_REWORDED.replace("以后", "，未实名");
    assert_verdicts(Verdict::Variant, &[(REFUND, &unverified)]);
}

#[test]
fn order_matters() {
    assert_verdicts(
        Verdict::Variant,
        &[
            ("从相册复制到桌面", "从桌面复制到相册"),
            ("Sync || Save / Restart", "Sync || Restart / Save"),
        ],
    );
}

#[test]
fn different_tests_are_distinct() {
    assert_verdicts(
        Verdict::Distinct,
        &[
            (REFUND, "修改头像 | 相册里有照片 | 上传新头像 | 头像更新"),
            ("Print a receipt || Press print", "Change the avatar || Upload a photo"),
        ],
    );
}

#[test]
fn a_reworded_duplicate_outscores_a_closer_variant() {
    let variant = compared(REFUND, &REFUND.replace("已付款", "已发货"));
    assert!(compared(REFUND, REFUND_REWORDED).score > variant.score);
}

#[test]
fn each_change_to_a_copy_has_its_kind() {
    for (template, a, b, kind) in [
        ("昵称输入_个字符", "20", "21", Number),
        ("连续输错_后锁定", "三次", "五次", Number),
        ("Retry the upload _ times", "two", "three", Number),
        ("打开_存在的订单", "", "不", Negation),
        ("The owner can_ edit the order", "", "'t", Negation),
        ("Save the draft _ a title", "with", "without", Negation),
        ("按价格_排列", "升序", "降序", Opposite),
        ("_ the alarm at night", "Enable", "Disable", Opposite),
        ("昵称包含_字符", "@", "#", Symbol),
        ("昵称包含“_”字符", "，", "。", Symbol),
        ("数量输入_1", "", "-", Symbol),
        ("Filter by price _ 10", ">", ">=", Symbol),
        ("昵称输入_", "ABC", "abc", OtherObject),
        ("昵称输入_", "ＡＢＣ", "ABC", OtherObject),
        ("用_支付订单", "余额", "银行卡", OtherObject),
        ("检查支付_的颜色", "按钮", "页面", OtherObject),
        ("Type _ in the search box", "ABC", "abc", OtherObject),
        ("Export the report as _", "pdf", "csv", OtherObject),
    ] {
        let comparison = compared(&template.replace('_', a), &template.replace('_', b));
        let kinds: Vec<_> = comparison.differences.iter().map(|found| found.kind).collect();
        assert_eq!((comparison.verdict, kinds), (Verdict::Variant, vec![kind]), "{template} {b}");
    }
}

#[test]
fn duplicates_differ_by_rewording() {
    let differences = compared(REFUND, REFUND_REWORDED).differences;
    assert!(!differences.is_empty());
    assert!(differences.iter().all(|difference| difference.kind == Rewording));
}

#[test]
fn spans_count_characters_of_the_text_as_written() {
    let comparison =
        compared("排序 || 打开列表 / <b>２、按價格升序</b>", "排序 || 打开列表，按价格降序 | 无");
    let span = |field, index, start, end, text: &str| {
        Some(Span { field, index, start, end, text: text.into() })
    };
    let expected = [
        Difference {
            kind: Opposite,
            a: span(Field::Steps, 1, 8, 10, "升序"),
            b: span(Field::Steps, 0, 8, 10, "降序"),
        },
        Difference { kind: Negation, a: None, b: span(Field::Expected, 0, 0, 1, "无") },
    ];
    assert_eq!(comparison.differences, expected);
}

#[test]
fn differences_beyond_the_limit_are_only_counted() {
    let case = |value| {
        let steps = (0..80).map(|row| format!("row{row} holds {value}")).collect();
        profile(&Text { steps, ..Text::default() })
    };
    let comparison = compare(&case("tea"), &case("milk"));
    assert_eq!((comparison.differences.len(), comparison.difference_count), (MAX_DIFFERENCES, 80));
}

#[test]
fn long_texts_stay_aligned_after_an_insertion() {
    let words: Vec<_> = (0..5000).map(|word| format!("w{word}")).collect();
    let long = words.join(" ");
    let edited = long.replace(" w500 ", " w500 x y z ").replace(" w4000 ", " other ");
    assert_eq!(compared(&long, &edited).difference_count, 2);
}

#[test]
fn cautions_mark_what_only_needs_a_look() {
    for (case, modules, expected) in [
        (REFUND, ["订单", "订单"], None),
        (REFUND, ["订单", ""], Some(Caution::OtherModule)),
        (REFUND, ["订单", "售后"], Some(Caution::OtherModule)),
        ("申请退款", ["", ""], Some(Caution::ShortTitle)),
        ("Request a refund", ["", ""], Some(Caution::ShortTitle)),
        ("订单发货以后买家申请部分退款", ["", ""], None),
        ("清理测试数据 || 删除所有订单", ["", ""], Some(Caution::SetUpOrCleanUp)),
        ("Set up the shop || Add a product", ["", ""], Some(Caution::SetUpOrCleanUp)),
        ("断电以后从备份文件恢复订单 || 断电 / 恢复", ["", ""], None),
    ] {
        let cases = modules.map(|module| filed(text(case), module));
        let caution = |verdict| caution(verdict, [&cases[0], &cases[1]], &Analyzer::default());
        assert_eq!(caution(Verdict::Exact), expected, "{case}");
        assert_eq!(caution(Verdict::Variant), None);
    }
}

fn any_text() -> impl Strategy<Value = Text> {
    let line =
        || "(升序|降序|不|订单|按钮|Save |save |<b>|&amp;|[-1-3.、，“”@ \n㍿℃İ長Ａ]|\\PC){0,8}";
    let lines = || prop::collection::vec(line(), 0..3);
    (line(), line(), lines(), lines()).prop_map(|(title, precondition, steps, expected)| Text {
        title,
        precondition,
        steps,
        expected,
    })
}

fn stands_in(span: &Span, text: &Text) -> bool {
    let line = span.field.lines(text)[span.index].chars();
    span.start < span.end && line.take(span.end).skip(span.start).eq(span.text.chars())
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn comparing_is_symmetric_and_spans_are_true(a in any_text(), b in any_text()) {
        let (read_a, read_b) = (profile(&a), profile(&b));
        let (forth, mut back) = (compare(&read_a, &read_b), compare(&read_b, &read_a));
        for difference in &mut back.differences {
            std::mem::swap(&mut difference.a, &mut difference.b);
        }
        prop_assert_eq!(&forth, &back);
        prop_assert!((0.0..=1.0).contains(&forth.score));
        for difference in &forth.differences {
            prop_assert!(difference.a.is_some() || difference.b.is_some());
            prop_assert!(difference.a.iter().all(|span| stands_in(span, &a)));
            prop_assert!(difference.b.iter().all(|span| stands_in(span, &b)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn texts_with_the_same_words_meet_through_their_signatures(
        words in prop::collection::vec(("订单|升序|点击|Save|7|@", "(|的|按钮|，| |<b>|\n)"), 1..8),
    ) {
        let plain: Vec<_> = words.iter().map(|(word, _)| word.as_str()).collect();
        let padded: Vec<_> = words.iter().map(|(word, padding)| format!("{word} {padding}")).collect();
        let [a, b] = [plain.join(" "), padded.join(" ").replace("点击", "單擊")]
            .map(|line| Text { title: "登录".into(), steps: vec![line], ..Text::default() });
        prop_assume!(judge(&profile(&a), &profile(&b)).score >= 0.99);
        prop_assert_eq!(Signature::new(&a).traits.words, Signature::new(&b).traits.words);
    }
}
