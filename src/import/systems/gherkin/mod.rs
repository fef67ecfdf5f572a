//! Gherkin features. A scenario is a case, and so is an outline with all its examples.

mod source;

use gherkin::{Background, Feature, GherkinEnv, Rule, Scenario, Step, StepType, Table};
pub(in crate::import) use source::is_gherkin;

use super::{
    module_path,
    script::{Script, add_line},
};
use crate::{
    case::Submission,
    import::{Error, Format, Harvest, lines::Lines},
};

const GIVEN: [&str; 5] = ["Given", "假如", "假设", "假設", "假定"];

pub(in crate::import) fn read_gherkin(text: &str, harvest: &mut Harvest) -> Result<(), Error> {
    let text = source::prepare(text)?;
    let keywords = GherkinEnv::new(source::language(&text)).expect("the language is built in");
    let feature = Feature::parse(&text, keywords).map_err(|error| {
        // The place is all that the error tells in a user's terms. It has no accessor, and is
        // late by as much as the parser looked ahead.
        let error = error.to_string();
        let line = error.split([' ', ':']).nth(2).unwrap_or_default();
        Error::unreadable("Gherkin", format!("its syntax breaks at line {line} or just before"))
    })?;
    harvest.begin("", Some(Format::Gherkin))?;

    let mut lines = Lines::new(&text);
    let rules = feature.rules.iter().map(|rule| (Some(rule), &rule.scenarios));
    for (rule, scenarios) in [(None, &feature.scenarios)].into_iter().chain(rules) {
        for scenario in scenarios {
            harvest.add(lines.at(scenario.span.start), None, Ok(case(&feature, rule, scenario)))?;
        }
    }
    Ok(())
}

fn case(feature: &Feature, rule: Option<&Rule>, scenario: &Scenario) -> Submission {
    let mut script = Script::default();
    let backgrounds =
        feature.background.iter().chain(rule.and_then(|rule| rule.background.as_ref()));
    for step in backgrounds.flat_map(|Background { steps, .. }| steps) {
        script.require(&step_text(step));
    }
    follow(&scenario.steps, &mut script);
    for table in scenario.examples.iter().filter_map(|examples| examples.table.as_ref()) {
        script.data(&table_text(table));
    }

    let mut case = script.finish();
    case.title = Some(scenario.name.clone());
    case.module = Some(module_path([&*feature.name, rule.map_or("", |rule| &rule.name)]));
    let tags = feature.tags.iter().chain(rule.iter().flat_map(|rule| &rule.tags));
    let tags: Vec<_> = tags.chain(&scenario.tags).map(String::as_str).collect();
    if !tags.is_empty() {
        case.extra.insert_text("tags", &tags.join(", "));
    }
    if let Some(description) = &scenario.description {
        case.extra.insert_text("description", description);
    }
    case
}

fn follow(steps: &[Step], script: &mut Script) {
    // Before any keyword, a bare `*` is something to do.
    let mut kind = StepType::When;
    for (index, step) in steps.iter().enumerate() {
        // The parser takes `*` for Given, and each And after it too, where they only continue.
        let keyword = step.keyword.trim();
        if step.ty != StepType::Given || GIVEN.contains(&keyword) || index == 0 && keyword != "*" {
            kind = step.ty;
        }
        let text = step_text(step);
        match kind {
            StepType::Given if !script.has_steps() => script.require(&text),
            StepType::Given | StepType::When => script.step(&text),
            StepType::Then => script.expect(&text),
        }
    }
}

fn step_text(step: &Step) -> String {
    let mut text = step.value.clone();
    for argument in step.docstring.clone().into_iter().chain(step.table.as_ref().map(table_text)) {
        add_line(&mut text, &argument);
    }
    text
}

fn table_text(table: &Table) -> String {
    let rows = table.rows.iter().map(|row| format!("| {} |", row.join(" | ")));
    rows.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::{
        super::testing::{cases, extra, refusal},
        is_gherkin,
    };

    #[test]
    fn given_when_and_then_fill_the_fields() {
        let feature = r#"@shop
Feature: Cart
  Background:
    Given a user
  Rule: Limits
    @slow
    Scenario Outline: Add
      Given a cart
      When I add <n>
      * I pay
      Then I see
        """
        Scenario： done
        """
      * no error
      And no delay
      Examples:
        | n  |
        | \d |"#;
        let steps = r#"["I add <n>", "I pay\n| n |\n| \\d |"]"#;
        let expected = r#"["", "I see\nScenario： done\nno error\nno delay"]"#;
        assert_eq!(
            cases(feature),
            [format!("auto|Cart/Limits|Add|a user\na cart|{steps}|{expected}")]
        );
        assert_eq!(extra(feature), r#"{"tags":"shop, slow"}"#);
    }

    #[test]
    fn chinese_needs_no_language_line_and_takes_either_colon() {
        for feature in [
            "功能：登录\r\n规则：密码\r\n场景：正确\r\n假如甲\r\n当乙\r\n那么 丙",
            "功能: 登录\n規則: 密码\n　場景: 正确\n假設甲\n當 乙\n那麼丙\n",
        ] {
            assert_eq!(cases(feature), [r#"auto|登录/密码|正确|甲|["乙"]|["丙"]"#]);
        }
    }

    #[test]
    fn a_table_with_such_title_rows_is_not_claimed() {
        assert!(!is_gherkin("功能：登录,,\n场景：密码,,\n标题,步骤,预期"));
        assert!(!is_gherkin("Feature: login\ntitle,steps\na,b"));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let start = "Feature: a\nScenario: b\nWhen c\n";
        for (rest, cause) in [
            ("this line has no keyword\nThen d\n".to_owned(), "breaks at line 4"),
            ("And c\n".repeat(10_000), "more than 10000 lines"),
            (" ".repeat(20_000), "runs of blanks"),
        ] {
            let refusal = refusal(format!("{start}{rest}"));
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
