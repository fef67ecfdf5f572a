//! What the readers' tests share, and the property that they all have.

use std::io::{Cursor, Write};

use proptest::{prelude::*, sample::Index};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    import::{Content, Error, Harvest, Hints, Input, read_file},
    seeded,
};

pub(super) fn harvest(file: impl AsRef<[u8]>) -> Result<Harvest, Error> {
    read_file(file.as_ref(), &Hints::default(), None)
}

/// Each input as `id|module|title|precondition|steps|expected`, with `-` for what is absent.
pub(super) fn cases(file: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |Input { id, content, .. }| {
        let id = id.filter(|id| !id.starts_with("auto-")).unwrap_or("auto".into());
        let case = match content {
            Content::Case(case) => case,
            Content::Deletion(_) => return format!("{id} deleted"),
            other => return format!("{other:?}"),
        };
        let list = |list: Option<Vec<String>>| list.map(|list| format!("{list:?}"));
        let fields = [
            Some(id),
            case.module,
            case.title,
            case.precondition,
            list(case.steps),
            list(case.expected),
        ];
        fields.map(|field| field.unwrap_or("-".into())).join("|")
    };
    harvest(file).unwrap().inputs.into_iter().map(describe).collect()
}

/// The extra fields of the first case, as JSON.
pub(super) fn extra(file: impl AsRef<[u8]>) -> String {
    serde_json::to_string(&harvest(file).unwrap().inputs[0].content.case().unwrap().extra).unwrap()
}

pub(super) fn refusal(file: impl AsRef<[u8]>) -> String {
    harvest(file).unwrap_err().to_string()
}

pub(super) fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const FIXTURES: &[&str] = &[
    "gherkin-zh-cn.feature",
    "kiwi-api-filter.json",
    "metersphere-api-page.json",
    "metersphere-new-style.xmind",
    "qase-webhook.json",
    "testlink-testcases-root.xml",
    "testrail-api-list.json",
    "zentao-api-details.json",
];

fn damaged_fixture() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<Index>(), 0..128_u8), 0..4);
    (prop::sample::select(FIXTURES), edits, any::<Option<Index>>()).prop_map(
        |(name, edits, cut)| {
            let path = format!("{}/tests/imports/{name}", env!("CARGO_MANIFEST_DIR"));
            let mut bytes = std::fs::read(path).unwrap();
            for (place, byte) in edits {
                *place.get_mut(&mut bytes) = byte;
            }
            bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
            bytes
        },
    )
}

fn fragments() -> impl Strategy<Value = Vec<u8>> {
    const JSON: &str = r#"(\{("(id|title|data|steps|name|caseEditType|openedBy|deleted|summary|text|payload|event_name|objectType|objectID)":(null|1|true|""|"case.deleted"|"case"|"\*\*When\*\*"|"\[1\]"|\[\{\}\]|\{"1":\[\]\}|\{"id":1\}),){0,6}"x":0\}\n){1,3}"#;
    const XML: &str = r#"<testsuite>(</?(testsuite|testcase|steps|step)/?>|<testcase name="甲"|&#x?[0-9]{1,8};|[&<>乙]|<!\[CDATA\[|\]\]>){0,12}"#;
    const GHERKIN: &str =
        r#"功能:\n场景:(\n|\n| |场景：|背景:|规则:|例子:|当|那么|\* |甲|"""|\||\\|@|#){0,24}"#;
    const TITLE: &str = r"(tc|pc|id|步骤|预期|：|-P1|\[C:1\]|\[G\]|#|>| |甲){0,3}";
    let topic = TITLE.prop_map(|title| format!(r#"{{"title":"{title}"}}"#));
    let topic = topic.prop_recursive(4, 20, 3, |topic| {
        (TITLE, prop::collection::vec(topic, 0..3)).prop_map(|(title, children)| {
            format!(r#"{{"title":"{title}","children":{{"attached":[{}]}}}}"#, children.join(","))
        })
    });
    prop_oneof![
        3 => prop_oneof![JSON, XML, GHERKIN].prop_map(String::into_bytes),
        1 => topic.prop_map(|root| zip(&[("content.json", &format!(r#"[{{"rootTopic":{root}}}]"#))])),
    ]
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn any_file_is_refused_or_accounted_for(file in prop_oneof![damaged_fixture(), fragments()]) {
        let Harvest { inputs, parts, .. } = harvest(file).unwrap_or_default();
        prop_assert_eq!(parts.iter().map(|part| part.cases).sum::<usize>(), inputs.len());
        for input in inputs {
            prop_assert!(input.id.is_some() || matches!(input.content, Content::Rejected(_)));
        }
    }
}
