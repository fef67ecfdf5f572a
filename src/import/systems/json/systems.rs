//! What each system calls the fields of a case. Of several names, the first with a value counts.

use crate::import::json_object::Object;

type Names = &'static [&'static str];

pub(super) struct System {
    pub name: &'static str,
    /// A record is this system's if it has all the fields of one of these sets.
    pub signs: &'static [Names],
    pub id: Names,
    /// What stands before a numeric id in the system's files, which must be keyed alike.
    pub id_prefix: &'static str,
    /// Its name for each field that differs from ours only in name.
    pub renamed: &'static [(&'static str, &'static str)],
    pub step_list: &'static str,
    /// Steps and results as one text each.
    pub step_text: Names,
    pub expected_text: Names,
    /// The whole case as Markdown.
    pub prose: Names,
    /// True for a case in the recycle bin.
    pub deleted: Names,
    /// Those of `precondition`, `step_list` and `step_text` that hold HTML.
    pub html: &'static [Html],
}

#[derive(PartialEq, Eq)]
pub(super) enum Html {
    Precondition,
    StepList,
    StepText,
}

/// A case keeps the text of both modes, and these fields say `TEXT` if the list is not the one.
pub(super) const MODE: Names = &["caseEditType", "stepModel"];
pub(super) const ACTION: Names = &["desc", "content", "action", "step"];
pub(super) const RESULT: Names = &["expect", "result", "expected", "expected_result"];
pub(super) const SUBSTEPS: Names = &["steps", "children"];

const PLAIN: System = System {
    name: "",
    signs: &[],
    id: &["id"],
    id_prefix: "",
    renamed: &[],
    step_list: "steps",
    step_text: &[],
    expected_text: &[],
    prose: &[],
    deleted: &[],
    html: &[],
};

pub(super) const ZENTAO: System = System {
    name: "ZenTao",
    signs: &[&["title", "openedBy"], &["title", "stepNumber"], &["title", "pri", "product"]],
    renamed: &[
        ("moduleTitle", "module"),
        ("openedDate", "created_at"),
        ("lastEditedDate", "updated_at"),
    ],
    deleted: &["deleted"],
    html: &[Html::Precondition, Html::StepList],
    ..PLAIN
};

const METERSPHERE: System = System {
    name: "MeterSphere",
    signs: &[
        &["name", "caseEditType"],
        &["name", "stepModel"],
        &["name", "prerequisite"],
        &["name", "num", "nodePath"],
        &["name", "num", "moduleId"],
    ],
    id: &["customNum", "num", "id"],
    renamed: &[
        ("name", "title"),
        ("prerequisite", "precondition"),
        ("nodePath", "module"),
        ("moduleName", "module"),
        ("createTime", "created_at"),
        ("updateTime", "updated_at"),
    ],
    step_text: &["textDescription", "stepDescription"],
    expected_text: &["expectedResult"],
    deleted: &["deleted"],
    html: &[Html::Precondition, Html::StepText],
    ..PLAIN
};

const TESTRAIL: System = System {
    name: "TestRail",
    signs: &[
        &["section_id", "template_id"],
        &["section_id", "created_on"],
        &["section_id", "is_deleted"],
        &["custom_preconds"],
        &["custom_steps"],
        &["custom_steps_separated"],
    ],
    // A test in a run has an id of its own.
    id: &["case_id", "id"],
    id_prefix: "C",
    renamed: &[
        ("custom_preconds", "precondition"),
        ("created_on", "created_at"),
        ("updated_on", "updated_at"),
    ],
    step_list: "custom_steps_separated",
    step_text: &["custom_steps"],
    expected_text: &["custom_expected"],
    deleted: &["is_deleted"],
    html: &[Html::Precondition, Html::StepList, Html::StepText],
    ..PLAIN
};

const KIWI: System = System {
    name: "Kiwi TCMS",
    signs: &[&["summary", "case_status"], &["summary", "category__name"], &["summary", "text"]],
    renamed: &[
        ("summary", "title"),
        ("category__name", "module"),
        ("create_date", "created_at"),
        ("history_date", "updated_at"),
    ],
    prose: &["text"],
    ..PLAIN
};

pub(super) const QASE: System = System {
    name: "Qase",
    signs: &[&["suite_id", "preconditions"], &["suite_id", "steps_type"]],
    renamed: &[("preconditions", "precondition")],
    ..PLAIN
};

pub(super) const SYSTEMS: [&System; 5] = [&ZENTAO, &METERSPHERE, &TESTRAIL, &KIWI, &QASE];

pub(super) fn recognise(record: &Object) -> Option<&'static System> {
    SYSTEMS.into_iter().find(|system| system.signs.iter().any(|sign| record.has_all(sign)))
}
