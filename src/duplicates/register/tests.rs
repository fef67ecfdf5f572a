use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::{
    duplicates::{
        Profile, judge,
        tests::{REFUND, REFUND_REWORDED, filed, text},
    },
    seeded,
};

const TEXTS: [&str; 7] = [
    REFUND,
    REFUND_REWORDED,
    "申请退款。| 订单已付款 | 1.打开订单详情 / 2.单击申请退款按钮 | 退款原路退回",
    "申请退款",
    "恢复数据库 || 执行恢复脚本",
    "订单列表按价格升序排列 || 点击价格表头",
    "订单列表按价格降序排列 || 点击价格表头",
];

/// A register, and what would be stored for it.
struct Project {
    register: Register,
    cases: BTreeMap<CaseNumber, Case>,
    links: Vec<Link>,
    decisions: Vec<Option<Decision>>,
    rows: Rows,
}

impl Project {
    fn with(cases: &[(&str, &str)]) -> Self {
        let register = Register::new(Analyzer::default());
        let mut project = Self {
            register,
            cases: BTreeMap::new(),
            links: vec![],
            decisions: vec![],
            rows: Rows::default(),
        };
        for (&(case, module), number) in cases.iter().zip(0..) {
            project.write(number, Some(filed(text(case), module)));
        }
        project
    }

    fn write(&mut self, number: u32, case: Option<Case>) {
        let number = CaseNumber(number);
        if let Some(case) = case {
            let rounds = self.register.admit(&[Entrant::new(number, &case)]);
            self.cases.insert(number, case.clone());
            for suspects in rounds {
                let wanted = self.register.to_fetch(&suspects, &[]);
                let fetched: Vec<_> =
                    wanted.iter().map(|case| self.cases[case].text.clone()).collect();
                self.register.judge(&suspects, &fetched);
            }
        } else {
            self.cases.remove(&number);
            self.register.remove(number);
        }
        self.save();
    }

    fn decide(&mut self, action: Action, cases: &[u32]) {
        let seen = |&case| Some((CaseNumber(case), self.register.text_of(CaseNumber(case))?));
        if let [keeper, others @ ..] = &cases.iter().filter_map(seen).collect::<Vec<_>>()[..] {
            let others = if action == Action::Keep { Vec::new() } else { others.to_vec() };
            let decision = Some(Decision { action, keeper: *keeper, others });
            self.register.decide(DecisionId(self.decisions.len() as u32), decision.clone());
            self.decisions.push(decision);
            self.save();
        }
    }

    fn undo(&mut self, id: usize) {
        if self.decisions.get_mut(id).and_then(Option::take).is_some() {
            self.register.decide(DecisionId(id as u32), None);
            self.save();
        }
    }

    fn save(&mut self) {
        let changes = self.register.take_changes();
        self.register.mark_saved(&changes);
        self.links.extend(changes.links);
        for (list, case, row) in changes.rows {
            self.rows.remove(&(list, case));
            self.rows.extend(row.map(|row| ((list, case), row)));
        }
    }

    fn rebuilt(&self) -> Rows {
        let mut register = Register::new(Analyzer::default());
        for &link in &self.links {
            register.restore_link(link);
        }
        for (decision, id) in self.decisions.iter().zip(0..) {
            register.decide(DecisionId(id), decision.clone());
        }
        for (&number, case) in &self.cases {
            register.restore(&Entrant::new(number, case));
        }
        register.take_changes();
        register.rows
    }

    /// Each group as its keeper followed by the others.
    fn groups(&self, list: List) -> Vec<Vec<u32>> {
        let groups: BTreeMap<_, _> = self.register.groups(list).into_iter().collect();
        let numbers = |(keeper, mut others): (_, Vec<_>)| {
            others.sort_unstable();
            std::iter::once(keeper).chain(others).map(|case: CaseNumber| case.0).collect()
        };
        groups.into_iter().map(numbers).collect()
    }
}

#[test]
fn the_fullest_case_keeps_its_duplicates_and_cautions_are_listed_apart() {
    let [refund, reworded, fuller, bare, fixture, up, down] = TEXTS.map(|text| (text, "订单"));
    let project = Project::with(&[
        refund,
        reworded,
        fuller,
        refund,
        (REFUND, "售后"),
        bare,
        fixture,
        fixture,
        up,
        down,
    ]);
    assert_eq!(project.groups(List::Safe), [[1, 0, 2, 3]]);
    assert_eq!(project.groups(List::NeedsALook), [[1, 4], [6, 7]]);

    let (partners, count) = project.register.partners(CaseNumber(0), 2);
    let cautions: BTreeSet<_> =
        partners.iter().map(|partner| (partner.number.0, partner.caution)).collect();
    assert_eq!((cautions, count), ([(3, None), (4, Some(Caution::OtherModule))].into(), 5));
}

#[test]
fn a_dismissal_lasts_until_a_text_changes_or_it_is_undone() {
    let mut project = Project::with(&[(REFUND, ""); 3]);
    project.decide(Action::Dismiss, &[0, 1, 2]);
    assert!(project.rows.is_empty());
    assert_eq!(project.register.partners(CaseNumber(0), 5).1, 0);
    project.write(1, Some(filed(text(REFUND), "订单")));
    assert!(project.rows.is_empty());

    project.write(1, Some(filed(text(TEXTS[2]), "")));
    assert_eq!(project.groups(List::Safe), [[1, 0, 2]]);
    project.write(1, None);
    project.undo(0);
    assert_eq!(project.groups(List::Safe), [[0, 2]]);
}

#[test]
fn a_confirmation_outranks_the_verdict_and_a_later_decision_outranks_it() {
    let mut project = Project::with(&[(TEXTS[5], ""), (TEXTS[6], ""), (TEXTS[6], "")]);
    project.decide(Action::Confirm, &[0, 1]);
    assert_eq!(project.groups(List::Safe), [[0, 1]]);
    project.decide(Action::Keep, &[1]);
    assert_eq!(project.groups(List::Safe), [[1, 2]]);
    project.decide(Action::Keep, &[2]);
    assert_eq!(project.groups(List::Safe), [[2, 1]]);
}

#[test]
fn one_more_copy_changes_one_row_without_grouping_again() {
    let mut project = Project::with(&[(REFUND, ""); 50]);
    project.register.admit(&[Entrant::new(CaseNumber(50), &filed(text(REFUND), ""))]);
    assert!(project.register.stale.is_empty());
    assert_eq!(project.register.take_changes().rows.len(), 1);
}

#[derive(Clone, Debug)]
enum Step {
    Write(u32, Option<(usize, bool, i64)>),
    Decide(Action, Vec<u32>),
    Undo(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let case = (prop_oneof![Just(0), 0..TEXTS.len()], prop::bool::weighted(0.2), 0..2_i64);
    let action = prop::sample::select(&[Action::Confirm, Action::Dismiss, Action::Keep]);
    let cases = prop::sample::subsequence((0..12).collect::<Vec<_>>(), 2..4).prop_shuffle();
    prop_oneof![
        10 => (0..12_u32, prop::option::weighted(0.85, case)).prop_map(|(number, case)| Step::Write(number, case)),
        2 => (action, cases).prop_map(|(action, cases)| Step::Decide(action, cases)),
        1 => (0..4_usize).prop_map(Step::Undo),
    ]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn groups_follow_from_what_is_stored_and_never_chain(steps in prop::collection::vec(step(), 40)) {
        let mut project = Project::with(&[]);
        for step in steps {
            match step {
                Step::Write(number, case) => project.write(number, case.map(|(case, is_filed, second)| Case {
                    created_at: Time::from_timestamp(second, 0).unwrap(),
                    ..filed(text(TEXTS[case]), if is_filed { "订单" } else { "" })
                })),
                Step::Decide(action, cases) => project.decide(action, &cases),
                Step::Undo(id) => project.undo(id),
            }
            prop_assert_eq!(&project.rows, &project.rebuilt());
        }
        let profile = |case| Profile::new(&project.cases[&case].text, &Analyzer::default());
        for (&(list, case), row) in &project.rows {
            prop_assert_eq!(project.rows[&(list, row.keeper)].keeper, row.keeper);
            prop_assert!(row.confirmed || judge(&profile(case), &profile(row.keeper)).verdict.is_redundant());
            prop_assert!(list == List::NeedsALook || row.caution.is_none());
        }
    }
}
