//! A case on its way in, where every field may be absent.

use chrono_tz::Tz;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Case, Error, Extra, MAX_CASE_BYTES, Moment, Text, Time};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Submission {
    pub title: Option<String>,
    pub precondition: Option<String>,
    pub steps: Option<Vec<String>>,
    pub expected: Option<Vec<String>>,
    pub module: Option<String>,
    pub created_at: Option<Moment>,
    pub updated_at: Option<Moment>,
    pub extra: Extra,
}

impl From<Case> for Submission {
    /// Without its `updated_at`, so that it counts as a write of today.
    fn from(Case { text, module, created_at, extra, .. }: Case) -> Self {
        Self {
            title: Some(text.title),
            precondition: Some(text.precondition),
            steps: Some(text.steps),
            expected: Some(text.expected),
            module: Some(module),
            created_at: Some(Moment::Instant(created_at)),
            updated_at: None,
            extra,
        }
    }
}

impl Submission {
    /// The case that results from laying this over `stored`: an absent field keeps its value.
    pub fn into_case(self, stored: Option<&Case>, zone: Tz, arrival: Time) -> Result<Case, Error> {
        fn or_stored<T: Clone + Default>(sent: Option<T>, stored: Option<&T>) -> T {
            sent.or_else(|| stored.cloned()).unwrap_or_default()
        }
        let text = stored.map(|case| &case.text);
        let created_at = self.created_at.map(|moment| moment.in_zone(zone));
        let updated_at = self.updated_at.map(|moment| moment.in_zone(zone));
        let case = Case {
            text: Text {
                title: or_stored(self.title, text.map(|text| &text.title)),
                precondition: or_stored(self.precondition, text.map(|text| &text.precondition)),
                steps: or_stored(self.steps, text.map(|text| &text.steps)),
                expected: or_stored(self.expected, text.map(|text| &text.expected)),
            },
            module: or_stored(self.module, stored.map(|case| &case.module)),
            created_at: created_at.or(stored.map(|case| case.created_at)).unwrap_or(arrival),
            updated_at: updated_at.or(stored.and_then(|case| case.updated_at)),
            extra: match stored {
                Some(stored) => self.extra.over(&stored.extra),
                None => self.extra,
            },
        };
        if case.text.parts().all(|part| part.trim().is_empty()) {
            return Err(Error::NoText);
        }
        match case.bytes() {
            0..=MAX_CASE_BYTES => Ok(case),
            bytes => Err(Error::TooLarge(bytes)),
        }
    }

    /// The text that this gives a new case.
    pub fn text(&self) -> Text {
        Text {
            title: self.title.clone().unwrap_or_default(),
            precondition: self.precondition.clone().unwrap_or_default(),
            steps: self.steps.clone().unwrap_or_default(),
            expected: self.expected.clone().unwrap_or_default(),
        }
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.texts().map(|(_, text)| size_of::<String>() + text.len()).sum::<usize>()
            + self.extra.bytes()
    }

    /// PostgreSQL cannot hold a NUL in text.
    pub fn without_nul(self) -> Result<Self, Error> {
        let field = self.texts().find(|(_, text)| text.contains('\0')).map(|(field, _)| field);
        field.map_or(Ok(self), |field| Err(Error::field(field, "holds a NUL character: remove it")))
    }

    fn texts(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let fields = [
            ("title", self.title.as_slice()),
            ("precondition", self.precondition.as_slice()),
            ("steps", self.steps.as_deref().unwrap_or_default()),
            ("expected", self.expected.as_deref().unwrap_or_default()),
            ("module", self.module.as_slice()),
        ];
        fields.into_iter().flat_map(|(field, texts)| texts.iter().map(move |text| (field, text)))
    }

    /// An id for a case that came without one. All that the case says goes into it, so sending the
    /// case again finds it and no other case can overwrite it.
    ///
    /// These ids are stored: the bytes that are hashed must never change.
    pub fn derived_id(&self) -> String {
        self.hashed_id(&self.extra, self.created_at)
    }

    /// As `derived_id`, from the text and the module alone.
    pub fn id_from_text(&self) -> String {
        self.hashed_id(&Extra::default(), None)
    }

    fn hashed_id(&self, extra: &Extra, created_at: Option<Moment>) -> String {
        let mut hash = Xxh3Default::new();
        let mut add = |label: u8, part: &str| {
            hash.update(&[0, label]);
            hash.update(part.as_bytes());
        };
        for (label, text) in [(1, &self.title), (2, &self.precondition), (3, &self.module)] {
            add(label, text.as_deref().unwrap_or_default());
        }
        for (label, list) in [(4, &self.steps), (5, &self.expected)] {
            list.iter().flatten().for_each(|part| add(label, part));
        }
        for (name, value) in extra.fields() {
            add(6, name);
            add(7, value);
        }
        if let Some(created_at) = created_at {
            add(8, &created_at.in_zone(Tz::UTC).timestamp_micros().to_string());
        }
        format!("auto-{:020x}", hash.digest128() >> 48)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::now;

    fn login() -> Submission {
        Submission {
            title: Some("登录".into()),
            steps: Some(vec!["输入密码".into()]),
            ..Submission::default()
        }
    }

    #[test]
    fn an_absent_field_is_kept_and_an_empty_one_is_cleared() {
        let stored = login().into_case(None, Tz::UTC, now()).unwrap();
        let cleared = Submission { steps: Some(vec![]), ..Submission::default() };
        let case = cleared.into_case(Some(&stored), Tz::UTC, now()).unwrap();
        assert_eq!((case.text.title.as_str(), case.text.steps.len()), ("登录", 0));
        assert_eq!(case.created_at, stored.created_at);
    }

    #[test]
    fn derived_ids_are_stable_and_tell_fields_apart() {
        assert_eq!(login().derived_id(), "auto-81e036bcf8f3c0689e9a");
        let moved = Submission { steps: None, expected: login().steps, ..login() };
        assert_ne!(moved.derived_id(), login().derived_id());
    }
}
