//! A claim's evidence, indexed for exact checks and for choosing what the model reads.

use std::cmp::Reverse;
use std::collections::HashSet;

use ragtrial_core::text::{self, Amount};

use super::fields::Field;
use super::words::{self, Word};
use crate::case::{Case, Content, Sentence};
use crate::premises::{self, Premise};

/// The sizes of premises, in words. The limit in tokens binds only where words are very long.
const NARROW: usize = 45;
const WINDOW: usize = 100;
const WIDE: usize = 220;
const MOST_TOKENS: usize = 360;
const NEARBY: usize = 40;
/// What is left of a word's worth each time that a chosen sentence has it.
const WORTH_KEPT: f64 = 0.25;
const PRONOUNS: [&str; 10] = [
    "he", "she", "it", "they", "this", "these", "his", "her", "its", "their",
];
const PRONOUN_CHARACTERS: [char; 7] = ['他', '她', '它', '该', '这', '其', '此'];

pub struct Evidence<'a> {
    pub case: &'a Case<'a>,
    /// In order, each wording once.
    pub sentences: Vec<&'a Sentence>,
    /// All that the sentences and the question hold.
    pub content: Content,
    /// The yes-or-no and unknown fields, under the names that no other sentence uses.
    pub fields: Vec<Field>,
    spellings: Vec<Vec<String>>,
    roots: HashSet<String>,
    /// Each token, and each two neighbours as one, so that "Wi-Fi" and "wifi" match.
    compounds: HashSet<String>,
    /// The words and the tokens of each sentence.
    sizes: Vec<(usize, usize)>,
}

impl<'a> Evidence<'a> {
    pub fn new(case: &'a Case<'a>, passages: &[usize]) -> Self {
        let mut seen = HashSet::new();
        let mut sentences = case.sentences(passages);
        sentences.retain(|s| seen.insert((&case.hits[s.passage].passage.title, case.text(s))));
        let field = |sentence: &&Sentence| Field::read(case.text(sentence));
        let cells = sentences.iter().flat_map(|s| case.text(s).split(", "));
        let mut fields: Vec<Field> = cells.filter_map(Field::read).collect();
        if !fields.is_empty() {
            // An unknown field is no evidence, and does not make its words known.
            sentences.retain(|sentence| field(sentence).is_none_or(|field| field.value.is_some()));
        }
        for field in &mut fields {
            field.names.retain(|name| {
                let holders = sentences.iter().filter(|s| s.content.terms.contains(name));
                holders.count() <= usize::from(field.value.is_some())
            });
        }
        let texts = sentences.iter().map(|sentence| case.text(sentence));
        let spellings: Vec<_> = texts.clone().map(words::spelling).collect();
        let mut content = Content::of(case.question);
        for sentence in &sentences {
            content.terms.extend(sentence.content.terms.iter().cloned());
            content.amounts.extend(&sentence.content.amounts);
        }
        let roots = content.terms.iter().filter_map(|term| words::root(term));
        let pairs = spellings.iter().flat_map(|tokens| tokens.windows(2));
        let single = spellings.iter().flatten().cloned();
        Self {
            roots: roots.map(str::to_owned).collect(),
            compounds: pairs.map(<[String]>::concat).chain(single).collect(),
            sizes: Vec::from_iter(texts.map(|t| (text::word_count(t), text::estimate_tokens(t)))),
            case,
            sentences,
            content,
            fields,
            spellings,
        }
    }

    /// Whether the evidence has this word of the claim, alone or as a part of a compound.
    pub fn has(&self, claim: &str, word: &Word) -> bool {
        if word.is_in(&self.content.terms) {
            return true;
        }
        let own = claim[word.span.clone()].to_lowercase();
        let before = words::spelling(&claim[..word.span.start]).pop();
        let after = words::spelling(&claim[word.span.end..]).into_iter().next();
        let joined = [before.map(|b| b + &own), after.map(|a| own.clone() + &a)];
        let mut forms = joined.into_iter().flatten().chain([own.clone()]);
        own.is_ascii() && forms.any(|form| self.compounds.contains(&form))
    }

    pub fn has_form_of(&self, word: &Word) -> bool {
        let mut roots = word.terms.iter().filter_map(|term| words::root(term));
        roots.any(|root| self.roots.contains(root))
    }

    /// The sentence that the claim repeats letter for letter, if any.
    pub fn repeated_by(&self, claim: &str) -> Option<Premise> {
        let bare = |text: &str| text.trim_end_matches(['.', '。']).to_lowercase();
        let claim = bare(claim);
        let mut sentences = self.sentences.iter();
        let same = sentences.position(|sentence| bare(self.case.text(sentence)) == claim)?;
        Some(self.join(&[same]))
    }

    /// What to read, in turn: the closest sentences, which settle most claims cheaply, and then
    /// many more. Short evidence is read whole. Each group starts with the best match.
    pub fn choices(&self, claim: &str) -> Vec<Vec<usize>> {
        let (narrow, mut wide) = (self.choose(claim, NARROW), self.choose(claim, WIDE));
        let all = Vec::from_iter(0..self.sentences.len());
        if self.fits(all.iter(), WINDOW) {
            let rest: Vec<usize> = all.into_iter().filter(|at| !wide.contains(at)).collect();
            wide.extend(rest);
            return vec![wide];
        }
        let mut choices = vec![narrow, wide];
        choices.dedup();
        choices
    }

    /// The sentences that add most of the claim's rarer words, and then their neighbours.
    fn choose(&self, claim: &str, room: usize) -> Vec<usize> {
        let wanted = Content::of(claim);
        let mut terms = Vec::from_iter(&wanted.terms);
        terms.sort_unstable();
        let holders = |has: &dyn Fn(&Content) -> bool| -> Vec<usize> {
            let all = 0..self.sentences.len();
            all.filter(|&at| has(&self.sentences[at].content)).collect()
        };
        let of_term = |term: &&String| holders(&|content| content.terms.contains(*term));
        let of_amount = |amount: &Amount| holders(&|content| content.states(amount));
        let held = terms.iter().map(of_term);
        let held: Vec<_> = held.chain(wanted.amounts.iter().map(of_amount)).collect();

        let mut chosen: Vec<usize> = Vec::new();
        loop {
            let mut gains = vec![0.0; self.sentences.len()];
            for holders in &held {
                let rarity = (self.sentences.len() as f64 / holders.len() as f64).ln_1p();
                let had = chosen.iter().filter(|at| holders.contains(at)).count();
                for &at in holders {
                    gains[at] += rarity * WORTH_KEPT.powi(had as i32);
                }
            }
            let open = (0..gains.len()).filter(|&at| chosen.is_empty() || gains[at] > 0.0);
            let open = open.filter(|&at| self.has_room(&chosen, at, room));
            // Gains are not negative, so their bits are in their order.
            let Some(best) = open.max_by_key(|&at| (gains[at].to_bits(), Reverse(at))) else {
                break;
            };
            chosen.push(best);
            if chosen.len() == 1 && self.opens_with_pronoun(best) {
                self.add_neighbour(&mut chosen, best, best.wrapping_sub(1), room);
            }
        }
        let mut next = 0;
        while let Some(&at) = chosen.get(next) {
            self.add_neighbour(&mut chosen, at, at.wrapping_sub(1), room);
            self.add_neighbour(&mut chosen, at, at + 1, room);
            next += 1;
        }
        chosen
    }

    /// The most of these words that any one place has: whole sentences, until they are `NEARBY`
    /// words long.
    pub fn most_together(&self, words: &[Word]) -> f64 {
        let place = |from: usize| {
            let (mut to, mut length) = (from, 0);
            while to < self.sentences.len() && length < NEARBY {
                (to, length) = (to + 1, length + self.sizes[to].0);
            }
            let place = &self.sentences[from..to];
            let is_there = |word: &&Word| place.iter().any(|s| word.is_in(&s.content.terms));
            words::size(words.iter().filter(is_there))
        };
        (0..self.sentences.len()).map(place).fold(0.0, f64::max)
    }

    /// All of the evidence, in overlapping premises.
    pub fn windows(&self) -> Vec<Premise> {
        let windows = premises::windows(self.sentences.len(), &|group| {
            self.fits(group.iter(), WINDOW)
        });
        windows.iter().map(|window| self.join(window)).collect()
    }

    pub fn join(&self, chosen: &[usize]) -> Premise {
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        premises::join(self.case, chosen.into_iter().map(|at| self.sentences[at]))
    }

    fn fits<'b>(&self, group: impl Iterator<Item = &'b usize>, room: usize) -> bool {
        let sizes = group.map(|&at| self.sizes[at]);
        let (words, tokens) = sizes.fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1));
        words <= room && tokens <= MOST_TOKENS
    }

    fn has_room(&self, chosen: &[usize], at: usize, room: usize) -> bool {
        chosen.is_empty() || !chosen.contains(&at) && self.fits(chosen.iter().chain([&at]), room)
    }

    fn add_neighbour(&self, chosen: &mut Vec<usize>, of: usize, at: usize, room: usize) {
        let passage = self.sentences.get(at).map(|sentence| sentence.passage);
        if passage == Some(self.sentences[of].passage) && self.has_room(chosen, at, room) {
            chosen.push(at);
        }
    }

    fn opens_with_pronoun(&self, at: usize) -> bool {
        self.spellings[at].first().is_some_and(|first| {
            PRONOUNS.contains(&first.as_str()) || first.starts_with(PRONOUN_CHARACTERS)
        })
    }
}
