//! XML as a stream of elements, of which the caller reads whole only those that it wants.

use std::fmt::Display;

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use crate::import::{Error, lines::Lines};

/// Keeps every recursion over elements, dropping included, far from the end of the stack.
const MAX_DEPTH: usize = 150;
/// Bounds the memory of what is read whole.
pub(super) const MAX_NODES: usize = 2_000_000;

#[derive(Debug, Default)]
pub(super) struct Element {
    /// Without its namespace.
    pub name: String,
    attributes: Vec<(String, String)>,
    /// The text before the first child.
    text: String,
    pub children: Vec<Self>,
    /// The text between this element and the next.
    tail: String,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The children of the child with this name.
    pub fn list(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |child| &child.children)
    }

    /// The content, with any elements in it as bare tags: some tools write HTML without CDATA.
    pub fn text(&self) -> String {
        let children = self.children.iter().map(|child @ Self { name, tail, .. }| {
            format!("<{name}>{}</{name}>{tail}", child.text())
        });
        [self.text.clone()].into_iter().chain(children).collect()
    }

    /// Empty if there is no such child.
    pub fn text_of(&self, name: &str) -> String {
        self.child(name).map(Self::text).unwrap_or_default()
    }
}

pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    lines: Lines<'a>,
    /// For errors.
    format: &'static str,
    depth: usize,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str, format: &'static str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { reader, lines: Lines::new(text), format, depth: 0 }
    }

    pub fn line(&mut self) -> usize {
        self.lines.at(self.reader.buffer_position() as usize)
    }

    /// Enters the next child of the open element, or leaves that element if it has no more.
    pub fn enter(&mut self) -> Result<Option<Element>, Error> {
        self.enter_after(&mut String::new())
    }

    /// Reads the content of the element that was just entered, and leaves it.
    pub fn fill(&mut self, element: Element) -> Result<Element, Error> {
        self.fill_counting(element, &mut 0)
    }

    fn fill_counting(&mut self, mut element: Element, nodes: &mut usize) -> Result<Element, Error> {
        *nodes += 1 + element.attributes.len();
        if *nodes > MAX_NODES {
            return Err(Error::TooLarge(format!("an XML element of more than {MAX_NODES} parts")));
        }
        loop {
            let text = element.children.last_mut().map_or(&mut element.text, |last| &mut last.tail);
            let Some(child) = self.enter_after(text)? else { return Ok(element) };
            element.children.push(self.fill_counting(child, nodes)?);
        }
    }

    /// As `enter`, adding the text on the way to `text`.
    fn enter_after(&mut self, text: &mut String) -> Result<Option<Element>, Error> {
        loop {
            match self.reader.read_event().map_err(|error| self.damaged(error))? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(self.refuse(format!("it is nested more than {MAX_DEPTH} deep")));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    return self.element(&tag).map(Some);
                }
                Event::End(_) => {
                    self.depth -= 1;
                    return Ok(None);
                }
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => return Err(self.damaged("an element is never closed")),
                Event::Text(more) => text.push_str(&more.xml10_content()),
                Event::CData(more) => text.push_str(&more.xml10_content()),
                // HTML's names include XML's, and editors let `&nbsp;` through.
                Event::GeneralRef(name) => {
                    text.push_str(&htmlize::unescape(format!("&{};", &*name)));
                }
                Event::DocType(dtd) if dtd.contains("<!ENTITY") => {
                    return Err(self.refuse("its DTD declares entities, which are never expanded"));
                }
                _ => {}
            }
        }
    }

    fn element(&mut self, tag: &BytesStart) -> Result<Element, Error> {
        let mut element =
            Element { name: tag.local_name().into_inner().to_owned(), ..Element::default() };
        // Lenient, so that an HTML page gets as far as being told that it is one.
        for attribute in tag.html_attributes().with_checks(false).take(MAX_NODES) {
            let attribute = attribute.map_err(|error| self.damaged(error))?;
            let value = htmlize::unescape_attribute(attribute.value).into_owned();
            element.attributes.push((attribute.key.0.to_owned(), value));
        }
        Ok(element)
    }

    fn damaged(&mut self, cause: impl Display) -> Error {
        self.refuse(format!("it is cut short or damaged: {:.200}", cause.to_string()))
    }

    fn refuse(&mut self, cause: impl Display) -> Error {
        Error::unreadable(self.format, format!("{cause} (line {})", self.line()))
    }
}
