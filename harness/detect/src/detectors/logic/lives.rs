//! What happens to one person or thing, in order: nobody dies before being born.

use regex::Captures;

use super::dates::{dated, is_ancient, is_before, true_length};
use super::sentence::Sentence;
use super::{Check, Fault, Tolerance};
use crate::detectors::reading::{Figure, pattern};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Start,
    /// Something that only the living do.
    Deed,
    End,
}

#[derive(Clone, Copy)]
struct Event<'a> {
    stage: Stage,
    is_personal: bool,
    verb: &'a str,
    date: &'a Figure,
    written: &'a str,
    /// Where it starts and ends in the sentence's shape.
    from: usize,
    to: usize,
}

/// The subject that the text is following.
struct Life<'a> {
    /// The words before its first event.
    name: &'a str,
    events: Vec<Event<'a>>,
}

impl<'a> Life<'a> {
    fn first(&self, stage: Stage) -> Option<Event<'a>> {
        self.events
            .iter()
            .copied()
            .find(|event| event.stage == stage)
    }

    /// A second start is that of something else, and a thing that ended may start again.
    fn goes_on_with(&self, event: Event, lead: &str) -> bool {
        let may_start = event.is_personal && self.first(Stage::Start).is_none();
        self.events[0].is_personal == event.is_personal
            && (event.stage != Stage::Start || may_start)
            && continues(lead, self.name)
    }
}

pub fn check(sentences: &[Sentence], tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let mut life: Option<Life> = None;
    for sentence in sentences {
        let shape = &sentence.shape;
        if !sentence.is_asserted || is_ancient(sentence) || brings_in_another(shape) {
            life = None;
            continue;
        }
        life = life.filter(|life| is_about(shape, life.name));
        faults.extend(
            life.as_ref()
                .and_then(|life| wrong_length(sentence, life, tolerance)),
        );
        let mut clause_from = 0;
        for event in events(sentence) {
            let lead = &shape[clause_from.min(event.from)..event.from];
            clause_from = event.to;
            if let Some(life) = &mut life
                && life.goes_on_with(event, lead)
            {
                faults.extend(disorder(sentence, life, event));
                let start = life.first(Stage::Start);
                faults.extend(start.and_then(|start| wrong_age(sentence, start, event, tolerance)));
                if life.first(event.stage).is_none() {
                    life.events.push(event);
                }
            } else if event.stage == Stage::Start || event.is_personal && life.is_none() {
                life = Some(Life {
                    name: lead,
                    events: vec![event],
                });
            }
        }
        let start = life.as_ref().and_then(|life| life.first(Stage::Start));
        faults.extend(start.and_then(|start| wrong_age_in_a_year(sentence, start, tolerance)));
        faults.extend(wrong_age_in_brackets(sentence, tolerance));
    }
}

fn events<'a>(sentence: &'a Sentence) -> Vec<Event<'a>> {
    if !sentence.shape.contains('@') {
        return Vec::new();
    }
    let event = pattern!(
        r"\b(?<verb>born|died|passed_away|graduated|married|retired|joined|won|moved|founded|established
          |built|began|started|opened|dissolved|closed|demolished|ended|finished|completed
          |went_bankrupt|went_public|shut_down)
          (_(at_the_age_of|at_age|aged)_#)?
          (_(in|at|from|to|the)(_\w+,?){1,4}?)??_((in|on)_)?(?<date>@)
        | \b(in|on)_(?<date4>@),?_s?he_(?<verb4>died|graduated|married|retired|joined|won|moved)\b
        | (?<verb2>出生|生|逝世|去世|卒|病逝|毕业|成立|创立|始建|建|始|解散|倒闭|结束)于(?<date2>@)
        | (?<date3>@)(在\p{Han}{2,6}?|正式|因病|大学|高中|宣[布告])?
          (?<verb3>出生|逝世|去世|病逝|毕业|结婚|退休|获得|成立|创立|开工|动工|开始|爆发|解散|倒闭|结束|竣工|完工|通车|破产|上市)"
    );
    let read = |found: Captures<'a>| {
        let verb = ["verb", "verb2", "verb3", "verb4"]
            .iter()
            .find_map(|group| found.name(group))?
            .as_str();
        let date = ["date", "date2", "date3", "date4"]
            .iter()
            .find_map(|group| sentence.figure(&found, group))?;
        let (stage, is_personal) = match verb {
            "born" | "出生" | "生" => (Stage::Start, true),
            "died" | "passed away" | "逝世" | "去世" | "卒" | "病逝" => (Stage::End, true),
            "graduated" | "married" | "retired" | "joined" | "won" | "moved" | "毕业" | "结婚"
            | "退休" | "获得" => (Stage::Deed, true),
            "went public" | "上市" => (Stage::Deed, false),
            "went bankrupt" | "shut down" | "破产" | "dissolved" | "closed" | "demolished"
            | "ended" | "finished" | "completed" | "解散" | "倒闭" | "结束" | "竣工" | "完工"
            | "通车" => (Stage::End, false),
            _ => (Stage::Start, false),
        };
        let whole = found.get(0)?;
        dated(date).map(|_| Event {
            stage,
            is_personal,
            verb,
            date,
            written: sentence.written(date),
            from: whole.start(),
            to: whole.end(),
        })
    };
    event
        .captures_iter(&sentence.shape)
        .filter_map(read)
        .collect()
}

fn brings_in_another(shape: &str) -> bool {
    pattern!(
        r"\b(father|mother|son|daughter|wife|husband|brother|sister|parents|child|children|who|whose
        |predecessor|successor|original|previous|former|replac\w+)\b
        |父|母|儿子|女儿|之子|之女|妻|丈夫|兄|弟|姐|妹|前身|原"
    )
    .is_match(shape)
}

/// Whether a sentence opens with a pronoun, or with a word of the subject's name.
fn is_about(shape: &str, name: &str) -> bool {
    let pronoun = pattern!(r"^((in|on)_@,?_)?(he|she|it)\b|^[他她它该于@]");
    pronoun.is_match(shape)
        || pattern!(r"^(the_)?(\w+|\p{Han}{2})")
            .find(shape)
            .is_some_and(|word| names(name, word.as_str()))
}

/// Whether the words before a verb leave the subject as it was.
fn continues(lead: &str, name: &str) -> bool {
    let clause = pattern!(r"[,;(]|\b(and|but)\b")
        .split(lead)
        .last()
        .unwrap_or(lead);
    let idle =
        pattern!(r"\b(he|she|it|was|got|then|later|finally|eventually)\b|[他她它于在并却又但后]");
    let rest = idle.replace_all(clause, "");
    rest.trim().is_empty() || names(name, rest.trim())
}

fn names(name: &str, words: &str) -> bool {
    let mut found = name.match_indices(words);
    let is_letter = |c: char| c.is_ascii_alphabetic();
    words.len() > 2
        && words != "the"
        && found.any(|(at, _)| {
            !name[..at].ends_with(is_letter) && !name[at + words.len()..].starts_with(is_letter)
        })
}

fn disorder(sentence: &Sentence, life: &Life, event: Event) -> Option<Fault> {
    let is_backward = |first: &Event, second: &Event| {
        // A prize may come after death, a body may be moved, and a house opens after it is finished.
        let may_follow_the_end =
            matches!(first.verb, "won" | "moved" | "获得") || !first.is_personal;
        let is_excused = first.stage == Stage::Deed && may_follow_the_end
            || first.verb == "opened" && matches!(second.verb, "finished" | "completed");
        first.stage < second.stage && is_before(second.date, first.date) && !is_excused
    };
    let other = life
        .events
        .iter()
        .find(|other| is_backward(other, &event) || is_backward(&event, other))?;
    let way = if other.stage < event.stage {
        "before"
    } else {
        "after"
    };
    let reason = format!(
        "\"{}\" ({}) comes {way} \"{}\" ({})",
        event.verb, event.written, other.verb, other.written
    );
    Some(Fault::new(
        Check::Order,
        sentence.over([event.date]),
        reason,
    ))
}

/// "It lasted ten years", after a start and an end.
fn wrong_length(sentence: &Sentence, life: &Life, tolerance: Tolerance) -> Option<Fault> {
    let (start, end) = (life.first(Stage::Start)?, life.first(Stage::End)?);
    let lasted = pattern!(
        r"^(it|he|she|the_\w+)_(lasted|took|lived)_(for_|to_be_)?#_(year|month|day)s\.?$
        |^\p{Han}{1,4}(历时|持续了|活了|享年)#(年|岁|个月|天)。?$"
    );
    let length = sentence
        .figures
        .first()
        .filter(|_| lasted.is_match(&sentence.shape))?;
    let actual = true_length(start.date, end.date, length, tolerance)?;
    let written = [start.written, end.written, sentence.written(length)];
    Some(Fault::length(sentence.over([length]), written, actual))
}

fn wrong_age(
    sentence: &Sentence,
    start: Event,
    event: Event,
    tolerance: Tolerance,
) -> Option<Fault> {
    let age = match event.is_personal {
        true => pattern!(
            r"^(_(in|at)_\w+)?,?_\(?(at_the_age_of|at_age|aged|when_s?he_was)_#|^,?(享年|终年|时年)#"
        ),
        false => pattern!(
            r"^,?_(lasting|after|taking|a_total_of|so_it_lasted)_#_(year|month|day)s(\.|$)|^,(历时|共|持续)了?#(年|个月|天)"
        ),
    };
    let length = match sentence.within(event.from..event.to) {
        [age, _] => age,
        _ => {
            let found = age.find(&sentence.shape[event.to..])?;
            sentence.within(event.to..event.to + found.end()).last()?
        }
    };
    let actual = true_length(start.date, event.date, length, tolerance)?;
    let written = [start.written, event.written, sentence.written(length)];
    Some(Fault::length(
        sentence.over([event.date, length]),
        written,
        actual,
    ))
}

/// "She was 40 in 2020", and "its 30th anniversary in 2018".
fn wrong_age_in_a_year(sentence: &Sentence, start: Event, tolerance: Tolerance) -> Option<Fault> {
    let form = match (start.is_personal, start.verb) {
        (true, _) => pattern!(
            r"\b(s?he|and)_(was|turned)_(?<age>#)(_years_old)?_in_(?<year>@)|,(?<year2>@)时?(?<age2>#)岁"
        ),
        (false, "founded" | "established" | "成立" | "创立") => {
            pattern!(
                r"\bits_(?<age>¶)_anniversary_in_(?<year>@)|,(?<year2>@)迎来了?(成立)?(?<age2>#)周年"
            )
        }
        _ => return None,
    };
    let found = form.captures(&sentence.shape)?;
    let figure = |groups: [&str; 2]| {
        groups
            .iter()
            .find_map(|group| sentence.figure(&found, group))
    };
    let (age, year) = (figure(["age", "age2"])?, figure(["year", "year2"])?);
    let actual = true_length(start.date, year, age, tolerance)?;
    let written = [start.written, sentence.written(year), sentence.written(age)];
    Some(Fault::length(sentence.over([age, year]), written, actual))
}

/// "Ada Quill (1900–1950) died aged 80".
fn wrong_age_in_brackets(sentence: &Sentence, tolerance: Tolerance) -> Option<Fault> {
    let life = pattern!(
        r"\((?<a>@)_?-_?(?<b>@)\),?(_(died_at_the_age_of|died_aged|died_at_age|lived_to_be|lived_for)_|享年|终年)(?<c>#)"
    );
    let [from, to, age] = *sentence.triples(life).first()?;
    let actual = true_length(from, to, age, tolerance)?;
    let written = [from, to, age].map(|figure| sentence.written(figure));
    Some(Fault::length(sentence.over([from, age]), written, actual))
}
