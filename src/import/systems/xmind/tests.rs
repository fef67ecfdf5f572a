use serde_json::{Value, json};

use crate::import::{
    Hints, read_file,
    systems::testing::{cases, extra, harvest, refusal, zip},
};

/// A topic from an outline that is indented by one space a level. `^` is a priority marker.
fn topic(lines: &[&str]) -> Value {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let branches = lines[1..].chunk_by(|_, next| indent(next) > indent(lines[0]) + 1);
    let markers = lines[0].ends_with('^').then(|| json!([{"markerId": "priority-1"}]));
    json!({
        "title": lines[0].trim_end_matches('^'),
        "markers": markers,
        "children": {"attached": branches.map(topic).collect::<Vec<_>>()},
    })
}

fn map(outline: &str) -> Vec<u8> {
    let root = topic(&outline.split('|').collect::<Vec<_>>());
    zip(&[("content.json", &json!([{"title": "画布", "rootTopic": root}]).to_string())])
}

#[test]
fn priority_markers_and_leaves_end_a_title() {
    let map = map("商城>| 用户^|  登录|   密码^|    输入|     成功|     跳转|    #旧|  注销| 空");
    let login = r#"auto|商城/用户|登录 > 密码||["输入"]|["成功\n跳转"]"#;
    assert_eq!(cases(&map), [login, "auto|商城/用户|注销||[]|[]"]);
    assert!(harvest(&map).unwrap().parts[0].skipped_rows.iter().map(|skip| skip.line).eq([8, 10]));
}

#[test]
fn labels_give_a_plain_map_its_steps() {
    let map = map(
        "商城| 订单|  前置条件：已登录|  取消|   操作步骤|    点开|    确认|   预期：关闭|  备注：200字",
    );
    let cancel = r#"auto|商城/订单|取消|已登录|["点开", "确认"]|["", "关闭"]"#;
    assert_eq!(cases(map), [cancel, "auto|商城/订单|备注：200字|已登录|[]|[]"]);
}

#[test]
fn metersphere_and_zentao_mark_their_cases() {
    for outline in [
        "根| 甲|  乙|   tc-P1：题|    id:7|    pc:前|    做|     果|  草稿",
        "根| 甲|  乙|   case-P1:题|    ID：7|    前置条件：前|    步骤描述|     步骤：做|      预期结果：果",
        "根| /甲[M:1]|  乙[S:2]|   题[C:7,P:1]|    前[pre]|    做|     果",
    ] {
        assert_eq!(cases(map(outline)), [r#"7|甲/乙|题|前|["做"]|["果"]"#], "{outline}");
    }
    assert_eq!(cases(map("根| 题[P:2]|  组[G]|   做")), [r#"auto|根|题||["组", "做"]|[]"#]);
    assert_eq!(extra(map("根| tc-P0:题|  备注：慢")), r#"{"priority":"P0","备注":"慢"}"#);
}

#[test]
fn the_old_format_is_read_sheet_by_sheet() {
    let sheet = |name| {
        format!(
            r#"<sheet><topic><title>根</title><children><topics type="attached"><topic id="{name}1">
            <title>A&amp;B</title><notes><plain>前</plain></notes></topic></topics>
            <topics type="detached"><topic><title>说明</title></topic></topics></children></topic>
            <title>{name}</title></sheet>"#
        )
    };
    let map = zip(&[(
        "content.xml",
        &format!("<xmap-content>{}{}</xmap-content>", sheet("a"), sheet("b")),
    )]);
    assert_eq!(cases(&map), ["a1|根|A&B|前|[]|[]", "b1|根|A&B|前|[]|[]"]);
    let hints = Hints { sheets: vec!["b".into()], ..Hints::default() };
    let parts = read_file(&map, &hints, None).unwrap().parts;
    assert!(parts[0].skipped.is_some());
    assert_eq!((parts[0].cases, parts[1].cases, parts[1].skipped_row_count), (0, 1, 1));
}

#[test]
fn a_refusal_names_its_cause() {
    let json = format!(r#"[{{"rootTopic":{}"#, r#"{"children":{"attached":["#.repeat(50_000));
    let xml = format!("<xmap-content><sheet>{}", "<topic><children><topics>".repeat(50_000));
    let manifest = ("manifest.json", r#"{"file-entries":{"content.json":{"encryption-data":{}}}}"#);
    assert!(refusal(zip(&[("content.json", &json)])).contains("nested"));
    assert!(refusal(zip(&[("content.xml", &xml)])).contains("nested"));
    assert!(refusal(zip(&[("content.json", "x"), manifest])).contains("password"));
}
