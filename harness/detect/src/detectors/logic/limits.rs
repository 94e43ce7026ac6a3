//! A rule's `max` or `min`, such as a dose of 4 g per day.

use std::ops::Range;

use ragtrial_core::{Error, Result};

use super::rules::{Names, denies, is_warning};
use super::sentence::Sentence;
use crate::detectors::reading::{Bound, Figure, Kind, Unit, pattern, shown};

pub struct Limit {
    written: String,
    amount: Figure,
    is_max: bool,
    /// In seconds. Without one, the limit is on each amount.
    period: Option<f64>,
    is_per_kg: bool,
}

impl Limit {
    pub fn new(written: &str, is_max: bool) -> Result<Self> {
        let limit = Sentence::new(written, 0..written.len());
        let form = pattern!(
            r"^(每[天日周月次])?[#%@]_?([a-zµμ°℃℉]+|\p{Han}{1,4})?(_?(/|per_)_?(kg|公斤|千克))?
            (_?(/|per_|an?_|每)_?(hour|day|d|week|month|dose|小时|[天日周月次])|_daily|_weekly)?$"
        );
        match &limit.figures[..] {
            [amount] if form.is_match(&limit.shape) => Ok(Self {
                written: written.to_owned(),
                amount: amount.clone(),
                is_max,
                period: period(&limit.shape),
                is_per_kg: is_per_kg(&limit.shape),
            }),
            _ => Err(
                Error::input(format!("cannot read the limit {written:?}")).with_help(
                    "write a number, a unit and perhaps a period: `4 g per day`, `15 mg/kg`, `20%`",
                ),
            ),
        }
    }

    /// Each breach's span in the answer, and what is wrong there.
    pub fn breaches(
        &self,
        about: &Names,
        mut is_topic: bool,
        sentences: &[Sentence],
    ) -> Vec<(Range<usize>, String)> {
        let mut breaches = Vec::new();
        for sentence in sentences {
            let shape = &sentence.shape;
            let is_named = about.are_in(sentence);
            is_topic = is_named || is_topic && names_nothing(shape);
            if !is_topic || shape.ends_with('?') {
                continue;
            }
            let amounts: Vec<usize> = (0..sentence.figures.len())
                .filter(|index| self.measures(&sentence.figures[*index]))
                .collect();
            let clauses = clauses(shape);
            // An amount in a clause that names nothing belongs to whatever the last amount did.
            let mut is_ours = true;
            for (nth, &index) in amounts.iter().enumerate() {
                let (figure, place) = (&sentence.figures[index], sentence.places[index]);
                let clause = clauses[clauses.partition_point(|clause| clause.end <= place)].clone();
                let end = amounts
                    .get(nth + 1)
                    .map_or(shape.len(), |next| sentence.places[*next]);
                is_ours = about.find(sentence, clause.clone()).is_some()
                    && !is_of_another(about, sentence, place)
                    || is_ours && names_nothing(&shape[clause.clone()]);
                if is_ours && self.is_advised(figure, &shape[clause.clone()], shape) {
                    // A later amount, as in "up to 3 g a day", overrides the schedule.
                    let is_capped = sentence
                        .within(place + 1..shape.len())
                        .iter()
                        .any(|later| later.bound == Some(Bound::AtMost) && self.measures(later));
                    let end = if end < clause.end {
                        end
                    } else {
                        clauses[clauses.partition_point(|c| c.end < end)]
                            .start
                            .max(clause.end)
                    };
                    let end = if nth + 1 == amounts.len() {
                        shape.len()
                    } else {
                        end
                    };
                    let breach = self.breach(sentence, index, clause.start..end, is_capped);
                    breaches.extend(breach.map(|what| (sentence.over([figure]), what)));
                }
            }
        }
        breaches
    }

    fn measures(&self, figure: &Figure) -> bool {
        let noun = |figure: &Figure| figure.noun.trim_end_matches('s').to_owned();
        let is_plain = self.amount.dimension().is_none() && !self.amount.noun.is_empty();
        figure.kind != Kind::Other
            && figure.dimension() == self.amount.dimension()
            && (!is_plain || noun(figure) == noun(&self.amount))
    }

    /// "Never exceed 6 g" advises up to 6 g. "Never take 6 g" and "6 g is toxic" advise nothing.
    fn is_advised(&self, figure: &Figure, clause: &str, shape: &str) -> bool {
        let is_weight = pattern!(r"\bweigh\w*|体重").is_match(clause) && figure.scale() >= 400.0;
        let bound = figure.bound.map(|bound| match bound {
            Bound::Above | Bound::Below if denies(clause) => bound.negated(),
            _ => bound,
        });
        let sets_the_limit = bound
            == Some(if self.is_max {
                Bound::AtMost
            } else {
                Bound::AtLeast
            });
        !is_weight && (sets_the_limit || !denies(clause) && !is_warning(shape))
    }

    fn breach(
        &self,
        sentence: &Sentence,
        index: usize,
        part: Range<usize>,
        is_capped: bool,
    ) -> Option<String> {
        let (figure, words) = (&sentence.figures[index], &sentence.shape[part.clone()]);
        if is_per_kg(words) != self.is_per_kg || pattern!(r"/_?(d?l|ml)\b").is_match(words) {
            return None;
        }
        let dose = figure.size() * pieces(sentence, index);
        let (doses, stated_period) = schedule(sentence, part);
        let size = match (self.period, stated_period) {
            (None, Some(_)) if doses.is_none() && self.is_max => return None,
            (None, _) => dose,
            (Some(_), None) if !self.is_max => return None,
            (Some(_), None) => dose,
            (Some(_), Some(_)) if is_capped && doses.is_some() => dose,
            (Some(period), Some(stated)) => {
                let total = dose * doses.unwrap_or(1.0) * period / stated;
                if doses.is_some() && self.is_max {
                    total.max(dose)
                } else {
                    total
                }
            }
        };
        let excess = (size - self.amount.size()) * if self.is_max { 1.0 } else { -1.0 };
        let side = if self.is_max {
            "above the maximum"
        } else {
            "below the minimum"
        };
        (excess > 1e-9 * size.abs()).then(|| {
            format!(
                "the amount comes to {}, {side} of {}",
                shown(size / self.amount.scale()),
                self.written
            )
        })
    }
}

/// Ranges that cover the shape, in order.
fn clauses(shape: &str) -> Vec<Range<usize>> {
    let joints =
        pattern!(r"[,;、]|\b(and|or|but|with|plus|while|whereas)\b|[和或与但而]").find_iter(shape);
    let mut start = 0;
    let ends = joints.map(|joint| joint.end()).chain([shape.len()]);
    ends.map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

/// Whether these are only words of dosing, so that they cannot be about another thing.
fn names_nothing(words: &str) -> bool {
    let general = pattern!(
        r"\b(a|an|the|it|its|this|you|your|of|to|in|for|at|is|are|be|and|or|but|with|as|if|up|per|can|may|should|must|do|not|no|never
        |don't|yes|take|taken|taking|give|given|use|used|start|increase|exceed|more|less|than|most|least|over|maximum|max|minimum|limit
        |usual|usually|typical|standard|recommended|safe|safely|total|dose|doses|dosage|adults?|child|children|patients?|tablets?
        |capsules?|every|each|once|twice|times|daily|weekly|needed|food|water|meals?|by|mouth|orally|pain|fever|divided|then|about)\b
        |成人|儿童|患者|推荐|建议|常用|通常|一般|剂量|用量|服用|口服|使用|最[大多高少低]|超过|安全|饭后|[每一天日次片粒可以应为是的不得要你您它该药其分和或但]"
    );
    let rest = general.replace_all(words, " ");
    let mut words = rest
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty());
    words.all(|word| Unit::starting(word).is_some_and(|(_, len)| len == word.len()))
}

/// "5 g of sugar".
fn is_of_another(about: &Names, sentence: &Sentence, place: usize) -> bool {
    let Some(found) = pattern!(r"^[#%@]_?\w*_of_(?<thing>\w+)").captures(&sentence.shape[place..])
    else {
        return false;
    };
    let start = place + found.get_match().end() - found["thing"].len();
    let named = about.find(sentence, start..sentence.shape.len());
    named.is_none_or(|named| named.start != start) && !names_nothing(&found["thing"])
}

/// The two of "two 500 mg tablets" and of "2 tablets of 500 mg".
fn pieces(sentence: &Sentence, index: usize) -> f64 {
    let Some(previous) = index.checked_sub(1) else {
        return 1.0;
    };
    let between = &sentence.shape[sentence.places[previous]..sentence.places[index]];
    let counts = pattern!(r"^#(_|_?[x×]_?|_(tablet|capsule|pill)s_of_|[片粒])$").is_match(between);
    if counts {
        sentence.figures[previous].value
    } else {
        1.0
    }
}

/// How many doses, if that is said, and in how many seconds.
fn schedule(sentence: &Sentence, part: Range<usize>) -> (Option<f64>, Option<f64>) {
    let words = &sentence.shape[part.clone()];
    // Of a range, the reading that gives least.
    let figures =
        |found: regex::Match| sentence.within(part.start + found.start()..part.start + found.end());
    let is_divided = pattern!(r"\b(divided|split|in_total)\b|分(为|成)?#次").is_match(words);
    let times = pattern!(r"#((_?-_?|_to_|_or_)#)?_(times|doses)|#([\-~至到]#)?次").find(words);
    let times = times
        .and_then(|found| figures(found).first())
        .map(|figure| figure.value);
    let times = times
        .or(words.contains("twice").then_some(2.0))
        .filter(|_| !is_divided);
    let every = pattern!(
        r"\bevery_#((_?-_?|_to_|_or_)#)?_(hours|hrs?|h|days)\b|每隔?#([\-~至到]#)?个?(小时|天)"
    )
    .find(words);
    let every = every
        .and_then(|found| figures(found).last())
        .map(Figure::size);
    match (
        times,
        period(words),
        every.filter(|every| *every > 0.0 && !is_divided),
    ) {
        (Some(times), Some(period), _) => (Some(times), Some(period)),
        (_, _, Some(every)) => (Some(1.0), Some(every)),
        (_, period, None) => (None, period),
    }
}

fn period(words: &str) -> Option<f64> {
    let periods = [
        (
            pattern!(
                r"(\b(per|a|each|every|one)_|/_?)(day|d)\b|\bdaily\b|\bin_#_hours|[每/一][天日]|#天[#内]"
            ),
            "day",
        ),
        (
            pattern!(r"(\b(per|a|each|every)_|/_?)week\b|\bweekly\b|[每/]周"),
            "week",
        ),
        (
            pattern!(r"(\b(per|a|each|every)_|/_?)month\b|\bmonthly\b|[每/]月"),
            "month",
        ),
        (
            pattern!(r"(\b(per|an|each|every)_|/_?)hour\b|\bhourly\b|[每/]小时"),
            "hour",
        ),
    ];
    let (_, name) = periods
        .iter()
        .find(|(pattern, _)| pattern.is_match(words))?;
    Unit::named(name).map(|unit| unit.size)
}

fn is_per_kg(words: &str) -> bool {
    pattern!(r"(/_?|\bper_|每)(kg|kilo|公斤|千克)").is_match(words)
}
