//! Line numbers for places in a text, in one pass over it.

/// Places are asked for in order.
pub(super) struct Lines<'a> {
    text: &'a str,
    counted: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, counted: 0, line: 1 }
    }

    /// The line of the byte at `offset`.
    pub fn at(&mut self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset).max(self.counted);
        self.line += self.text[self.counted..offset].matches('\n').count();
        self.counted = offset;
        self.line
    }

    /// The line on which a slice of the text starts.
    pub fn of(&mut self, slice: &str) -> usize {
        self.at(slice.as_ptr().addr() - self.text.as_ptr().addr())
    }
}
