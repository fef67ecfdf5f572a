//! TestLink's XML export, read a case at a time.

use super::{
    module_path,
    script::Script,
    xml::{Element, Xml},
};
use crate::{
    case::{Extra, Submission},
    import::{Error, Format, Harvest},
    text::plain,
};

/// The ids that people see, fullest first.
const IDS: [&str; 2] = ["fullexternalid", "externalid"];
/// These are read into our own fields, but for `node_order`: a move in the tree is no edit.
const NOT_EXTRA: [&str; 4] = ["preconditions", "steps", "expectedresults", "node_order"];

pub(in crate::import) fn read_testlink(text: &str, harvest: &mut Harvest) -> Result<(), Error> {
    let mut xml = Xml::new(text, "TestLink XML");
    let root = xml.enter()?.unwrap_or_default();
    if let Some(what) = other_format(&root) {
        return Err(Error::UnknownFormat(what));
    }
    harvest.begin("", Some(Format::Testlink))?;
    // Exports that were joined into one file have a root each.
    let mut next = Some(root);
    while let Some(root) = next {
        read(root, &mut xml, &mut Vec::new(), harvest)?;
        next = xml.enter()?;
    }
    Ok(())
}

fn other_format(root: &Element) -> Option<&'static str> {
    match root.name.to_ascii_lowercase().as_str() {
        // JUnit names its elements as TestLink does.
        "testsuite" | "testsuites" if root.attribute("tests").is_some() => {
            Some("a JUnit report, which holds results and no case text")
        }
        "testsuite" | "testcases" | "testcase" => None,
        "html" | "head" | "meta" | "body" | "table" | "div" | "script" => {
            Some("an HTML page, such as a login page or a table that Excel can save as xlsx")
        }
        "workbook" => Some("an XML spreadsheet, which Excel can save as xlsx"),
        "map" => Some("a FreeMind map, which XMind can open and save"),
        _ => Some("XML whose root is not TestLink's `testsuite` or `testcases`"),
    }
}

/// Reads the element that was just entered, which lies in `suites`.
fn read(
    element: Element,
    xml: &mut Xml,
    suites: &mut Vec<String>,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    match element.name.as_str() {
        "testcase" => {
            let (line, element) = (xml.line(), xml.fill(element)?);
            harvest.add(line, id(&element), Ok(case(&element, suites)))
        }
        "testsuite" | "testcases" => {
            suites.push(element.attribute("name").unwrap_or_default().to_owned());
            while let Some(child) = xml.enter()? {
                read(child, xml, suites, harvest)?;
            }
            suites.pop();
            Ok(())
        }
        _ => xml.fill(element).map(drop),
    }
}

fn id(case: &Element) -> Option<String> {
    let ids = IDS.map(|name| case.text_of(name));
    let ids = ids.iter().map(|id| id.trim()).chain(case.attribute("internalid"));
    ids.map(str::to_owned).find(|id| !id.is_empty())
}

fn case(element: &Element, suites: &[String]) -> Submission {
    let title = element.attribute("name").unwrap_or_default().trim();
    let text = |parent: &Element, name| plain(&parent.text_of(name));
    let mut script = Script::default();
    script.require(&text(element, "preconditions"));
    if element.list("steps").iter().any(|step| step.name == "step") {
        for step in element.list("steps") {
            script.pair(&text(step, "actions"), &text(step, "expectedresults"));
        }
    } else {
        // Before version 1.9 the steps were one text.
        script.pair(&text(element, "steps"), &text(element, "expectedresults"));
        script.split_lone_step();
    }
    // Without steps the summary is all that tells two cases apart, so it must count as text.
    let summary = text(element, "summary");
    if !script.has_steps() && summary != title {
        script.require(&summary);
    }
    // An export of one suite's cases does not name it, and must not clear their module.
    let module = module_path(suites.iter().map(String::as_str));
    let module = Some(module).filter(|module| !module.is_empty());
    Submission { title: Some(title.to_owned()), module, extra: extra(element), ..script.finish() }
}

fn extra(case: &Element) -> Extra {
    let mut extra = Extra::default();
    for field in &case.children {
        let name = field.name.as_str();
        match name {
            _ if NOT_EXTRA.contains(&name) || IDS.contains(&name) => {}
            "custom_fields" => {
                for custom in &field.children {
                    extra
                        .insert_text(custom.text_of("name").trim(), custom.text_of("value").trim());
                }
            }
            "keywords" | "platforms" | "requirements" => {
                let items = field.children.iter().map(|item| {
                    item.attribute("name").map_or_else(|| item.text_of("doc_id"), str::to_owned)
                });
                extra.insert_text(name, &items.collect::<Vec<_>>().join(", "));
            }
            // Their files are inline, in base64.
            "attachments" => {}
            _ => extra.insert_text(name, &plain(&field.text())),
        }
    }
    extra
}

#[cfg(test)]
mod tests {
    use super::super::testing::{cases, extra, refusal};

    #[test]
    fn suites_give_the_module_and_html_becomes_text() {
        let xml = r#"<testsuite name=""><testsuite name="报销"><details>d</details>
            <testsuite name="R&amp;D"><testcase internalid="9" name="小额">
              <externalid>1</externalid><summary>免审批</summary>
              <preconditions><![CDATA[<p>金额&lt;100</p>]]></preconditions>
              <steps><step><actions><p>点<b>提交</b>按钮</p></actions></step>
                <step><actions>等</actions><expectedresults>a &amp; b</expectedresults></step></steps>
              <keywords><keyword name="冒烟"/><keyword name="回归"/></keywords>
              <custom_fields><custom_field><name>端</name><value>iOS</value></custom_field></custom_fields>
            </testcase></testsuite>
            <testcase name="大额"><summary>须审批</summary></testcase></testsuite></testsuite>"#;
        let read = cases(xml);
        assert_eq!(read[0], r#"1|报销/R&D|小额|金额<100|["点提交按钮", "等"]|["", "a & b"]"#);
        assert_eq!(read[1], "auto|报销|大额|须审批|[]|[]");
        assert_eq!(extra(xml), r#"{"keywords":"冒烟, 回归","summary":"免审批","端":"iOS"}"#);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (xml, cause) in [
            (r#"<!DOCTYPE a [<!ENTITY b "c">]><testcases/>"#, "declares entities"),
            (r#"<testcases><testcase name="a"/>"#, "cut short"),
            (&"<testsuite>".repeat(100_000), "nested more than"),
            (&format!("<testcase>{}", "<a>".repeat(100_000)), "nested more than"),
            ("<!doctype html><html lang=zh><br>", "an HTML page"),
            (r#"<testsuite tests="1"><testcase name="a"/></testsuite>"#, "a JUnit report"),
            ("<project/>", "XML whose root is not"),
        ] {
            assert!(refusal(xml).contains(cause), "{}", refusal(xml));
        }
    }
}
