//! Cuts a large message into pieces, each of which JavaScript can parse without a stall.
//!
//! A small message goes whole. A large one goes as `[path, value]` pieces and then an empty string.
//! A piece sets the value at its path, or adds to the array or string that is there.

use serde_json::{Value, json};

const PIECE_BYTES: usize = 64 << 10;

pub(crate) fn split(message: String) -> Vec<String> {
    let large = (message.len() > PIECE_BYTES).then(|| serde_json::from_str(&message).ok()).flatten();
    let Some(value) = large else { return vec![message] };
    let mut pieces = Pieces::default();
    pieces.value(&value);
    pieces.done.push(String::new());
    pieces.done
}

#[derive(Default)]
struct Pieces {
    path: Vec<Value>,
    done: Vec<String>,
}

impl Pieces {
    fn add(&mut self, value: impl std::fmt::Display) {
        self.done.push(format!("[{},{value}]", json!(self.path)));
    }

    fn inside(&mut self, key: Value, value: &Value) {
        self.path.push(key);
        self.value(value);
        self.path.pop();
    }

    /// The parser has limited the depth.
    fn value(&mut self, value: &Value) {
        match value {
            Value::Object(fields) if size(value) > PIECE_BYTES => {
                self.add("{}");
                fields.iter().for_each(|(name, field)| self.inside(json!(name), field));
            }
            Value::Array(items) if size(value) > PIECE_BYTES => self.array(items),
            Value::String(text) if text.len() > PIECE_BYTES => {
                let mut rest = text.as_str();
                while !rest.is_empty() {
                    let (first, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
                    self.add(json!(first));
                    rest = later;
                }
            }
            _ => self.add(value),
        }
    }

    fn array(&mut self, items: &[Value]) {
        let (mut start, mut bytes) = (0, 0);
        for (index, item) in items.iter().enumerate() {
            let item_bytes = size(item);
            if bytes + item_bytes > PIECE_BYTES {
                self.add(json!(items[start..index]));
                (start, bytes) = (index, 0);
            }
            if item_bytes > PIECE_BYTES {
                self.inside(json!(index), item);
                start = index + 1;
            } else {
                bytes += item_bytes;
            }
        }
        self.add(json!(items[start..]));
    }
}

/// Roughly the length of its JSON.
fn size(value: &Value) -> usize {
    match value {
        Value::Object(fields) => 2 + fields.iter().map(|(name, field)| name.len() + 3 + size(field)).sum::<usize>(),
        Value::Array(items) => 2 + items.iter().map(size).sum::<usize>(),
        Value::String(text) => text.len() + 3,
        _ => 5,
    }
}
