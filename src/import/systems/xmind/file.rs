//! Both generations of the file as one tree: XMind 8 has `content.xml`, later ones `content.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::import::{
    Error,
    archive::{Archive, Budget},
    decode,
    systems::xml::{Element, MAX_NODES, Xml},
};

const FORMAT: &str = "XMind";
const MANIFESTS: [&str; 2] = ["manifest.json", "META-INF/manifest.xml"];
/// The kind of child that hangs on a branch. Others float, or are callouts and summaries.
pub(super) const ATTACHED: &str = "attached";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sheet {
    pub title: Option<String>,
    pub root_topic: Topic,
}

/// Both parsers limit its depth, so recursion over it is safe.
#[derive(Default, Deserialize)]
pub(super) struct Topic {
    pub id: Option<String>,
    pub title: Option<String>,
    notes: Option<Notes>,
    markers: Option<Vec<Marker>>,
    pub labels: Option<Vec<String>>,
    /// By kind.
    pub children: Option<BTreeMap<String, Vec<Self>>>,
}

#[derive(Deserialize)]
struct Notes {
    plain: Option<Note>,
}

#[derive(Deserialize)]
struct Note {
    content: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Marker {
    marker_id: Option<String>,
}

impl Topic {
    pub fn note(&self) -> Option<&str> {
        self.notes.as_ref()?.plain.as_ref()?.content.as_deref()
    }

    pub fn priority(&self) -> Option<&str> {
        let mut markers = self.markers.iter().flatten();
        markers.find_map(|marker| marker.marker_id.as_ref()?.strip_prefix("priority-"))
    }

    fn from_xml(topic: &Element) -> Self {
        let mut children = BTreeMap::<_, Vec<_>>::new();
        for group in topic.list("children") {
            let kind = group.attribute("type").unwrap_or(ATTACHED).to_owned();
            children.entry(kind).or_default().extend(group.children.iter().map(Self::from_xml));
        }
        let note = |notes: &Element| Note { content: Some(notes.text_of("plain")) };
        let marker =
            |marker: &Element| Marker { marker_id: marker.attribute("marker-id").map(Into::into) };
        Self {
            id: topic.attribute("id").map(Into::into),
            title: Some(topic.text_of("title")),
            notes: Some(Notes { plain: topic.child("notes").map(note) }),
            markers: Some(topic.list("marker-refs").iter().map(marker).collect()),
            labels: Some(topic.list("labels").iter().map(Element::text).collect()),
            children: Some(children),
        }
    }
}

pub(super) fn sheets(archive: &mut Archive, budget: &mut Budget) -> Result<Vec<Sheet>, Error> {
    for manifest in MANIFESTS {
        if archive.has(manifest)
            && String::from_utf8_lossy(&archive.read_named(manifest, budget)?)
                .contains("encryption-data")
        {
            return Err(Error::Encrypted);
        }
    }
    // Beside the JSON, the XML holds only a warning for old versions.
    let is_json = archive.has("content.json");
    let content =
        archive.read_named(if is_json { "content.json" } else { "content.xml" }, budget)?;
    let content = decode(&content).map_err(|_| Error::unreadable(FORMAT, "it is not UTF-8"))?;
    if is_json { from_json(&content) } else { from_xml(&content) }
}

fn from_json(json: &str) -> Result<Vec<Sheet>, Error> {
    if json.matches('{').count() > MAX_NODES {
        return Err(Error::TooLarge(format!("a map of more than {MAX_NODES} parts")));
    }
    serde_json::from_str(json).map_err(|error| match error.to_string() {
        cause if cause.starts_with("recursion limit") => {
            Error::unreadable(FORMAT, "its topics are nested more than 40 deep")
        }
        cause => Error::unreadable(FORMAT, format!("{cause:.200}")),
    })
}

fn from_xml(text: &str) -> Result<Vec<Sheet>, Error> {
    let mut xml = Xml::new(text, FORMAT);
    let root = xml.enter()?.filter(|root| root.name == "xmap-content");
    let root = xml.fill(root.ok_or(Error::UnknownFormat("a document that is not a mind map"))?)?;
    let sheets = root.children.iter().filter_map(|sheet| {
        let root_topic = Topic::from_xml(sheet.child("topic")?);
        Some(Sheet { title: Some(sheet.text_of("title")), root_topic })
    });
    Ok(sheets.collect())
}
