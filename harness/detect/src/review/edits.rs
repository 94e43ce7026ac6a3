//! Changes to an answer's text, claim by claim.

use std::ops::Range;

use ragtrial_core::{Citation, Claim, Hit, Verdict, text};

/// An answer, with a verdict on each of its sentences' claims.
pub struct Checked<'a> {
    pub answer: &'a str,
    pub claims: &'a [Claim],
    pub verdicts: &'a [Verdict],
    pub hits: &'a [Hit],
}

/// Bytes of the answer, and what takes their place.
type Edit = (Range<usize>, String);

impl Checked<'_> {
    pub fn unsupported(&self) -> impl Iterator<Item = (&Claim, &Verdict)> {
        let all = self.claims.iter().zip(self.verdicts);
        all.filter(|(_, verdict)| !verdict.is_supported())
    }

    /// With citations, and with the nth of `labels`, if any, after the nth claim.
    pub fn cited(&self, labels: &[&str]) -> String {
        let all = self.claims.iter().zip(self.verdicts).enumerate();
        let edits = all.map(|(at, (claim, verdict))| {
            let (span, mut added) = self.citation(claim, verdict);
            added.push_str(labels.get(at).unwrap_or(&""));
            (span, added)
        });
        self.apply(edits.collect())
    }

    /// With citations, and without any sentence that holds an unsupported claim.
    pub fn pruned(&self) -> String {
        let doubted = Vec::from_iter(self.unsupported().map(|(claim, _)| self.bytes(claim)));
        let mut cuts: Vec<Range<usize>> = Vec::new();
        let mut follows_cut = false;
        for sentence in text::sentences(self.answer) {
            let overlaps = |claim: &Range<usize>| overlap(claim, &sentence);
            // Marks on a line of their own would come to cite an earlier sentence.
            let bare = text::strip_citations(&self.answer[sentence.clone()], &[]);
            follows_cut = doubted.iter().any(overlaps) || follows_cut && bare.trim().is_empty();
            if follows_cut {
                let rest = &self.answer[sentence.end..];
                let end = self.answer.len() - rest.trim_start_matches(' ').len();
                match cuts.last_mut() {
                    Some(last) if last.end >= sentence.start => last.end = end,
                    _ => cuts.push(sentence.start..end),
                }
            }
        }
        let kept = self.claims.iter().zip(self.verdicts);
        let kept = kept.filter(|(claim, _)| !cuts.iter().any(|c| overlap(c, &self.bytes(claim))));
        let mut edits = Vec::from_iter(kept.map(|(claim, verdict)| self.citation(claim, verdict)));
        edits.extend(cuts.into_iter().map(|cut| (self.widen(cut), String::new())));
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        self.apply(edits).trim().to_owned()
    }

    /// A cut that ends its line takes the spaces before it, and a whole line its line break.
    fn widen(&self, cut: Range<usize>) -> Range<usize> {
        let (before, after) = (&self.answer[..cut.start], &self.answer[cut.end..]);
        let Some(next) = after.strip_prefix("\r\n").or(after.strip_prefix('\n')) else {
            return cut;
        };
        let before = before.trim_end_matches(' ');
        match before.ends_with('\n') {
            true => before.len()..self.answer.len() - next.len(),
            false => before.len()..cut.end,
        }
    }

    /// Marks for a supported claim's evidence, unless it cites some of that already.
    fn citation(&self, claim: &Claim, verdict: &Verdict) -> Edit {
        let is_evidence = |at: &usize| verdict.evidence_ids.contains(&self.hits[*at].passage.id);
        let evidence = Vec::from_iter((0..self.hits.len()).filter(is_evidence));
        let cites = |at: &usize| claim.citations.contains(&Citation::Passage(*at));
        let mut marks = String::new();
        if verdict.is_supported() && !evidence.is_empty() && !evidence.iter().any(cites) {
            marks.push(' ');
            marks.extend(evidence.iter().map(|at| format!("[{}]", at + 1)));
        }
        let end = self.bytes(claim).end;
        (end..end, marks)
    }

    fn bytes(&self, claim: &Claim) -> Range<usize> {
        let byte = |point| self.answer.char_indices().nth(point);
        let byte = |point| byte(point).map_or(self.answer.len(), |(at, _)| at);
        byte(claim.span.start)..byte(claim.span.end)
    }

    /// The edits are in order.
    fn apply(&self, edits: Vec<Edit>) -> String {
        let (mut edited, mut at) = (String::new(), 0);
        for (span, new) in edits {
            edited.push_str(&self.answer[at..span.start.max(at)]);
            edited.push_str(&new);
            at = span.end.max(at);
        }
        edited + &self.answer[at..]
    }
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
