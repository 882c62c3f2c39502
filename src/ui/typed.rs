//! What has been typed in a sequence, so that its echoes are not taken for the application's own words.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::stable_text::{pattern, without_typed};
use super::{Scene, Screen, Text};

/// Addresses, paths, escapes, and whatever is not a word of plain letters.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b0x[0-9a-f]+|(?:\B[~.]*/|\b[a-z]:\\)[^\s'\x22]+|\\(?:x..|u....|.)|&#?\w+;|\b[0-9a-f]*\d[0-9a-f]*\b|\d+|[^\w.]|_",
    )
});
/// The words of generated text. They are dropped whether typed or not, or a gist would depend on its past.
const GENERATED: [&str; 17] = [
    "marmot",
    "quince",
    "walrus",
    "tusk",
    "juniper",
    "lark",
    "otter",
    "elk",
    "txt",
    "amp",
    "zoë",
    "ñandú",
    "nan",
    "inf",
    "漢字かな",
    "مرموط",
    "сурок",
];

/// Keys may have cut such a word short since, and a paste may have joined it to another.
fn is_generated(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_joined =
        |known: &str| word.contains(known) && (known.len() > 3 || word.matches(known).count() > 1);
    word.chars().count() < 2 || GENERATED.iter().any(|known| known.starts_with(&word) || is_joined(known))
}

#[derive(Clone, Debug, Default)]
pub struct Typed {
    all: Vec<String>,
    /// Those that no widget was named after before they were typed.
    novel: Vec<String>,
}

impl Typed {
    /// Notes a text that is typed on the screen `before`.
    pub fn note(&mut self, text: &Text, before: &Screen) {
        // A file in the home is typed with the home's path in front.
        let value = text.value.strip_prefix("~/").unwrap_or(&text.value);
        if text.secret || self.all.iter().any(|known| known == value) {
            return;
        }
        let is_known =
            || before.widgets.iter().any(|widget| !widget.role.is_item() && widget.name.contains(value));
        if value.contains(char::is_alphabetic) && (text.class.is_some() || !is_known()) {
            self.novel.push(value.to_owned());
        }
        self.all.push(value.to_owned());
        // An echo of a longer text may hold a shorter one.
        self.all.sort_by_key(|value| std::cmp::Reverse(value.len()));
    }

    pub fn texts(&self) -> &[String] {
        &self.all
    }

    pub fn scene(&self, screen: Arc<Screen>) -> Scene {
        Scene::new(screen, &self.novel)
    }

    pub fn without_echoes<'a>(&self, text: &'a str) -> Cow<'a, str> {
        without_typed(text, &self.all)
    }

    /// The words of a message that stay the same whenever the same thing goes wrong.
    pub fn gist(&self, message: &str) -> String {
        let own = without_typed(message, &self.novel);
        let words = NOISE.replace_all(&own, " ");
        let words = words.split(' ').map(|word| word.trim_matches('.'));
        words.filter(|word| !is_generated(word)).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use strum::VariantArray;

    use super::*;
    use crate::ui::TextClass;

    #[test]
    fn no_generated_text_changes_a_gist_however_it_is_shown() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for class in TextClass::VARIANTS.iter().cycle().take(400) {
            let (text, mut typed) = (class.sample(&mut rng), Typed::default());
            typed.note(&text, &Screen::default());
            let value = text.value.replace('~', "/home/someone");
            let backspaced = &value[..value.floor_char_boundary(value.len().saturating_sub(1))];
            for shown in [
                format!("{value:?}"),
                format!("'{value}'"),
                format!("'{backspaced}'"),
                crate::ui::shorten(&value, 20).into_owned(),
            ] {
                assert_eq!(
                    typed.gist(&format!("Cannot parse {shown} as a price")),
                    "Cannot parse as price",
                    "{shown}"
                );
            }
        }
    }

    #[test]
    fn addresses_times_and_ids_do_not_change_a_gist() {
        let gist = |message| Typed::default().gist(message);
        assert_eq!(gist("12:01:07 pid 77: bad Node at 0x7f3a, job 9c1e44d2"), "pid bad Node at job");
        assert_ne!(gist("no such table: orders"), gist("no such column: price"));
    }
}
