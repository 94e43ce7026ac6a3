//! What a shard says of itself, and what the whole says of the shards.

use ragtrial_core::Shard;
use ragtrial_core::manifest::ArmFacts;

use super::family::Family;

/// Notes with these words count a shard's own trials, so their numbers add up.
const ADDING_UP: &str = "the system's replies";
/// This count takes in the corpus, which each shard indexes, so it is true of one shard only.
const OF_ONE_SHARD: &str = "Texts cut to that length";

pub fn of_shard(shard: Shard) -> String {
    format!(
        "This is shard {shard}: its figures cover only its own examples, and no gate is tested. \
         `ragtrial merge` joins the shards."
    )
}

/// The facts of each arm, with the notes of every shard.
pub fn joined(family: &Family, disputed: u64) -> Vec<ArmFacts> {
    let mut arms = family.members[0].manifest.arms.clone();
    for (index, arm) in arms.iter_mut().enumerate() {
        arm.notes.clear();
        for member in &family.members {
            let (own, shard) = (&member.manifest.arms[index], member.facts.shard);
            for note in own.notes.iter().filter(|note| **note != of_shard(shard)) {
                add(&mut arm.notes, note, shard);
            }
            // One reply without the temperature is enough to put it in doubt.
            if let Some((all, own)) = arm.generator.as_mut().zip(own.generator.as_ref()) {
                all.temperature = all.temperature.and(own.temperature);
            }
        }
        arm.notes.extend((disputed > 0).then(|| {
            format!(
                "Calls that got different replies in two shards, of which a replay takes the \
                 first: {disputed}."
            )
        }));
    }
    arms
}

fn add(notes: &mut Vec<String>, note: &str, shard: Shard) {
    if note.contains(OF_ONE_SHARD) {
        return notes.push(format!("In shard {shard}: {note}"));
    }
    for known in notes.iter_mut() {
        match count_in(known).zip(count_in(note)) {
            Some(((before, so_far, after), (start, more, end)))
                if (before, after) == (start, end) =>
            {
                *known = format!("{before}{}{after}", so_far + more);
                return;
            }
            _ if known == note => return,
            _ => {}
        }
    }
    notes.push(note.to_owned());
}

/// The count with which a note begins or ends, and the words around it.
fn count_in(note: &str) -> Option<(&str, u64, &str)> {
    let (first, last) = (note.find(' ')?, note.rfind(' ')? + 1);
    let at_start = note[..first].parse().ok().map(|n| ("", n, &note[first..]));
    let at_end = note[last..].parse().ok().map(|n| (&note[..last], n, ""));
    at_start.or(at_end).filter(|_| note.contains(ADDING_UP))
}
