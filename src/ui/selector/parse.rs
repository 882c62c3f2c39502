//! Reads a selector.

use std::str::FromStr;

use regex::RegexBuilder;
use strum::VariantNames;

use super::{Attribute, Compound, Fact, Pattern, Relation, Selector, Test};
use crate::ui::{Role, Traits, did_you_mean};

const DEEPEST_NESTING: usize = 16;
const FACTS: [(&str, Fact); 29] = [
    ("enabled", Fact::Without(Traits::DISABLED)),
    ("disabled", Fact::With(Traits::DISABLED)),
    ("focus", Fact::With(Traits::FOCUSED)),
    ("checked", Fact::With(Traits::CHECKED)),
    ("selected", Fact::With(Traits::SELECTED)),
    ("expanded", Fact::With(Traits::EXPANDED)),
    ("expandable", Fact::With(Traits::EXPANDABLE)),
    ("editable", Fact::With(Traits::EDITABLE)),
    ("multiline", Fact::With(Traits::MULTILINE)),
    ("password", Fact::With(Traits::PASSWORD)),
    ("modal", Fact::With(Traits::MODAL)),
    ("blocked", Fact::With(Traits::BLOCKED)),
    ("front", Fact::With(Traits::FRONT)),
    ("main", Fact::With(Traits::MAIN)),
    ("page", Fact::With(Traits::PAGE)),
    ("passive", Fact::With(Traits::PASSIVE)),
    ("external", Fact::With(Traits::EXTERNAL)),
    ("required", Fact::With(Traits::REQUIRED)),
    ("invalid", Fact::With(Traits::INVALID)),
    ("submit", Fact::With(Traits::SUBMIT)),
    ("hoverable", Fact::With(Traits::HOVERABLE)),
    ("draggable", Fact::With(Traits::DRAGGABLE)),
    ("droppable", Fact::With(Traits::DROPPABLE)),
    ("double-clickable", Fact::With(Traits::DOUBLE_CLICKABLE)),
    ("right-clickable", Fact::With(Traits::RIGHT_CLICKABLE)),
    ("visible", Fact::Visible),
    ("usable", Fact::Usable),
    ("control", Fact::Control),
    ("root", Fact::Root),
];
const STRUCTURAL: [&str; 8] = ["first-child", "last-child", "nth-child", "empty", "is", "not", "has", "dom"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad selector, at character {column}: {problem}")]
pub struct SelectorError {
    /// Counts from 1.
    pub column: usize,
    pub problem: String,
}

type Parsed<T> = Result<T, SelectorError>;

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(source: &str) -> Parsed<Self> {
        let mut parser = Parser { source, rest: source, depth: 0 };
        let selector = parser.selector(false)?;
        match parser.rest.chars().next() {
            Some(extra) => parser.fail(format!("unexpected `{extra}`")),
            None => Ok(selector),
        }
    }
}

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// A relative selector, as in `:has`, may open with a combinator.
    fn selector(&mut self, relative: bool) -> Parsed<Selector> {
        let mut alternatives = vec![self.chain(relative)?];
        while self.eat(",") {
            alternatives.push(self.chain(relative)?);
        }
        Ok(Selector { alternatives, has_matched: Default::default() })
    }

    fn chain(&mut self, relative: bool) -> Parsed<Vec<Compound>> {
        let mut chain = Vec::new();
        loop {
            self.skip_space();
            if !chain.is_empty() && (self.rest.is_empty() || self.rest.starts_with([',', ')'])) {
                return Ok(chain);
            }
            let combinators =
                [(">", Relation::Child), ("+", Relation::NextSibling), ("~", Relation::LaterSibling)];
            let may_combine = relative || !chain.is_empty();
            let combinator = combinators.into_iter().find(|(sign, _)| may_combine && self.eat(sign));
            self.skip_space();
            let relation = combinator.map_or(Relation::Descendant, |(_, relation)| relation);
            chain.push(Compound { relation, tests: self.tests()? });
        }
    }

    fn tests(&mut self) -> Parsed<Vec<Test>> {
        let before = self.rest.len();
        let mut tests = Vec::new();
        if !self.eat("*") && self.rest.starts_with(char::is_alphabetic) {
            tests.push(Test::Role(self.known_word("role", Role::VARIANTS)?));
        }
        loop {
            tests.push(if self.eat("#") {
                Test::Attribute(Attribute::Id, Pattern::Equals(self.word().to_owned()))
            } else if self.eat("[") {
                self.attribute()?
            } else if self.eat(":") {
                self.pseudo_class()?
            } else if self.rest.len() < before {
                return Ok(tests);
            } else {
                return self.fail("expected a role, `*`, `#id`, `[attribute]` or `:class`".to_owned());
            });
        }
    }

    fn attribute(&mut self) -> Parsed<Test> {
        self.skip_space();
        let attribute = self.known_word("attribute", Attribute::VARIANTS)?;
        self.skip_space();
        let Some(operator) = ["=", "^=", "$=", "*=", "~="].into_iter().find(|operator| self.eat(operator))
        else {
            self.expect("]")?;
            return Ok(Test::Attribute(attribute, Pattern::Present));
        };
        self.skip_space();
        let is_regex = operator == "=" && self.rest.starts_with('/');
        let value = match self.rest.chars().next() {
            Some(quote @ ('"' | '\'' | '/')) => self.quoted(quote)?,
            _ => self.word().to_owned(),
        };
        self.skip_space();
        let any_case = self.eat("i");
        self.skip_space();
        let literal = regex::escape(&value);
        let source = match operator {
            _ if is_regex => value,
            "=" if !any_case => {
                self.expect("]")?;
                return Ok(Test::Attribute(attribute, Pattern::Equals(value)));
            }
            "=" => format!("^{literal}$"),
            "^=" => format!("^{literal}"),
            "$=" => format!("{literal}$"),
            "~=" => format!(r"(?:^|\s){literal}(?:\s|$)"),
            _ => literal,
        };
        let regex = RegexBuilder::new(&source).case_insensitive(any_case).build();
        let regex = regex.or_else(|error| self.fail(error.to_string()))?;
        self.expect("]")?;
        Ok(Test::Attribute(attribute, Pattern::Regex(regex)))
    }

    fn pseudo_class(&mut self) -> Parsed<Test> {
        let start = self.rest;
        Ok(match self.word() {
            "first-child" => Test::NthChild(1),
            "last-child" => Test::LastChild,
            "empty" => Test::Empty,
            "nth-child" => {
                self.expect("(")?;
                let place = self.word().parse().or_else(|_| self.fail("expected a number".to_owned()))?;
                self.expect(")")?;
                Test::NthChild(place)
            }
            "dom" => {
                self.expect("(")?;
                let Some(quote @ ('"' | '\'')) = self.rest.chars().next() else {
                    return self.fail("expected the page's own selector, in quotes".to_owned());
                };
                let probe = self.quoted(quote)?;
                self.expect(")")?;
                Test::Dom(probe)
            }
            "is" => Test::Is(self.nested(false)?),
            "not" => Test::Not(self.nested(false)?),
            "has" => Test::Has(self.nested(true)?),
            word => match FACTS.iter().find(|(name, _)| *name == word) {
                Some(&(_, fact)) => Test::Fact(fact),
                None => {
                    self.rest = start;
                    let hint = did_you_mean(word, FACTS.map(|(name, _)| name).iter().chain(&STRUCTURAL));
                    return self.fail(format!("unknown class `:{word}`{hint}"));
                }
            },
        })
    }

    fn nested(&mut self, relative: bool) -> Parsed<Selector> {
        self.expect("(")?;
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return self.fail(format!("nested more than {DEEPEST_NESTING} deep"));
        }
        let selector = self.selector(relative)?;
        self.depth -= 1;
        self.expect(")")?;
        Ok(selector)
    }

    /// In a regular expression a backslash stays, unless it guards the closing slash.
    fn quoted(&mut self, quote: char) -> Parsed<String> {
        let mut value = String::new();
        let mut characters = self.rest[1..].chars();
        while let Some(character) = characters.next() {
            if character == quote {
                self.rest = characters.as_str();
                return Ok(value);
            }
            let escaped = (character == '\\').then(|| characters.next()).flatten();
            if escaped.is_none_or(|escaped| quote == '/' && escaped != '/') {
                value.push(character);
            }
            value.extend(escaped);
        }
        self.fail(format!("the closing {quote} is missing"))
    }

    fn known_word<T: FromStr>(&mut self, kind: &str, known: &[&str]) -> Parsed<T> {
        let start = self.rest;
        let word = self.word();
        word.parse().or_else(|_| {
            self.rest = start;
            self.fail(format!("unknown {kind} `{word}`{}", did_you_mean(word, known)))
        })
    }

    fn word(&mut self) -> &'a str {
        let end =
            self.rest.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("expected `{token}`")) }
    }

    fn fail<T>(&self, problem: String) -> Parsed<T> {
        let column = self.source[..self.source.len() - self.rest.len()].chars().count() + 1;
        Err(SelectorError { column, problem })
    }
}
