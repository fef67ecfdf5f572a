use crate::import::{
    Content, read_json,
    systems::testing::{cases, extra, harvest, refusal},
};

#[test]
fn our_own_cases_are_read_as_posted_ones_are() {
    let a = r#"{"id":"a","title":" <b>甲 ","steps":["1. x\n2. y"],"module":"12","cluster":3,
        "revision":2,"updated_at":null,"extra":{"openedBy":12345678901234567890123}}"#;
    let b = r#"{"id":7,"title":"乙","data":[1],"suite_id":3}"#;
    let c = r#"{"id":8,"level":"P0"}"#;
    let posted = read_json(format!("[{a},{b},{c}]").as_bytes(), None).unwrap();
    for body in [format!("{a}\n{b}\n{c}"), format!(r#"{{"items":[{a},{b},{c}],"next":null}}"#)] {
        let inputs = harvest(body).unwrap().inputs;
        assert_eq!(inputs.len(), 3);
        for (input, posted) in inputs.iter().zip(&posted) {
            assert_eq!((&input.id, input.content.case()), (&posted.id, posted.content.case()));
        }
    }
}

#[test]
fn each_system_fills_our_fields() {
    for (json, case) in [
        (
            r#"{"testcases":[{"id":"case_3","title":"t","openedBy":{},"module":12,
                "steps":{"9":{"desc":"a&gt;1"},"10":{"desc":"b","expect":"c"}}}]}"#,
            r#"3|-|t|-|["a>1", "b"]|["", "c"]"#,
        ),
        (
            r#"{"success":true,"data":{"listObject":[{"id":"u","num":5,"customNum":"","name":"t",
                "nodePath":"/a/b","prerequisite":"<p>p</p>","steps":"[{\"desc\":\"<b>\",\"result\":\"r\"}]"}]}}"#,
            r#"5|a/b|t|p|["<b>"]|["r"]"#,
        ),
        (
            r#"{"num":6,"name":"t","caseEditType":"TEXT","steps":"[{\"desc\":\"old\"}]",
                "textDescription":"<p>new</p>","expectedResult":"r"}"#,
            r#"6|-|t|-|["new"]|["r"]"#,
        ),
        (
            r#"{"cases":[{"id":7,"title":"t","custom_steps":null,"custom_steps_separated":[{"content":"a"}]}]}"#,
            r#"C7|-|t|-|["a"]|[]"#,
        ),
        (
            r#"{"jsonrpc":"2.0","id":1,"result":[{"id":8,"summary":"t","category__name":"m",
                "text":"**Scenario**: s\n**Given** p\n*Actions*:\na\n**Expected result:**\nr"}]}"#,
            r#"8|m|t|p|["a"]|["r"]"#,
        ),
        (
            r#"{"result":{"entities":[{"id":9,"title":"t","suite_id":1,"preconditions":"p",
                "steps":[{"action":"a","data":"d","steps":[{"action":"b","expected_result":"r"}]}]}]}}"#,
            r#"9|-|t|p|["a\nd", "b"]|["", "r"]"#,
        ),
    ] {
        assert_eq!(cases(json), [case]);
    }
}

#[test]
fn a_list_item_blanks_nothing_and_keeps_its_module_id() {
    let json = r#"{"id":3,"title":"t","stepNumber":12345678901234567890123,"module":"12"}"#;
    assert_eq!(cases(json), ["3|-|t|-|-|-"]);
    assert_eq!(extra(json), r#"{"module_id":"12","stepNumber":12345678901234567890123}"#);
    assert_eq!(harvest(json).unwrap().parts[0].notes, ["read as ZenTao JSON"]);
}

#[test]
fn events_update_delete_or_are_skipped() {
    let events = r#"{"event_name":"case.updated","timestamp":1724155200,"payload":{"id":1}}
        {"event_name":"case.created","timestamp":1724155200,"payload":{"id":2,"title":"t"}}
        {"event_name":"case.deleted","timestamp":1724155200,"payload":{"id":3}}
        {"event_name":"case.deleted","payload":{}}
        {"event_name":"suite.created","payload":{"id":4,"title":"s"}}
        {"objectType":"case","objectID":5,"action":"edited","text":"甲编辑了 [#5::登录[新]](url)"}
        {"objectType":"bug","objectID":6,"title":"b"}
        {"id":7,"section_id":1,"is_deleted":1}"#;
    let read = ["1|-|-|-|-|-", "2|-|t|-|-|-", "3 deleted", "5|-|登录[新]|-|-|-", "C7 deleted"];
    assert_eq!(cases(events), read);
    let harvest = harvest(events).unwrap();
    let is_timed =
        |index: usize| harvest.inputs[index].content.case().unwrap().updated_at.is_some();
    assert_eq!((is_timed(0), is_timed(1)), (false, true));
    assert!(matches!(harvest.inputs[2].content, Content::Deletion(Some(_))));
    assert!(harvest.parts[0].skipped_rows.iter().map(|skip| skip.line).eq([4, 5, 7]));
}

#[test]
fn other_json_is_refused_with_its_keys() {
    for (json, said) in [
        (
            r#"{"code":401,"message":"请登录","data":null}"#,
            r#"`message`] and no case, and says "请登录""#,
        ),
        (r#"{"jsonrpc":"2.0","id":1,"error":{"code":-1}}"#, "[`error`, `id`, `jsonrpc`]"),
        (r#"{"title":"Not Found","status":404,"detail":"gone"}"#, r#"says "gone""#),
        (r#"[{"id":1,"name":"left-pad"}]"#, "[`id`, `name`]: send cases"),
        (r#"{"cases":[]}"#, "lists no case"),
        (&format!("{}1{}", r#"{"data":"#.repeat(10_000), "}".repeat(10_000)), "[`data`]"),
    ] {
        assert!(refusal(json).contains(said), "{}", refusal(json));
    }
}
