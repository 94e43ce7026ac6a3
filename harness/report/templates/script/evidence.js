// A trial's passages, with those that a chosen claim rests on highlighted.

/** Words; in Chinese, which has no spaces, single characters. */
function terms(text) {
  return new Set(text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu));
}

/** The text with the sentence marked that has most of the claim's terms, rare ones counting more. */
function withNearestSentence(text, claim) {
  const sentences = text.match(/[^]+?(?:[.!?]\s+|[。！？\n]+|$)/g) ?? [];
  const own = sentences.map(terms);
  const scores = sentences.map(() => 0);
  for (const term of terms(kept(claim.text))) {
    const having = own.flatMap((set, index) => (set.has(term) ? [index] : []));
    for (const index of having) scores[index] += 1 / having.length;
  }
  const best = scores.indexOf(Math.max(...scores));
  const isNearest = (index) => index === best && scores[best] > 0;
  return sentences.map((s, index) => (isNearest(index) ? el("mark", { class: "near" }, s) : s));
}

function passage(hit, claim) {
  const text = data.passages[hit.passage];
  const judges = (claim?.verdicts ?? []).filter((v) => v.evidence.includes(hit.id));
  const names = judges.map((verdict) => verdict.judge).join(t("format.separator"));
  const cited = claim?.cited.includes(hit.id);
  const named = judges.length > 0 || cited;
  const pill = (words) => el("span", { class: "badge" }, words);
  return el(
    "li",
    { class: named ? "passage named" : "passage" },
    el(
      "p",
      { class: "about" },
      el("b", {}, `[${hit.rank}]`),
      hit.id !== String(hit.rank) && el("span", { class: "quiet" }, hit.id),
      hit.relevant && pill(t("explorer.gold")),
      cited && pill(t("explorer.cited", { n: claim.number })),
      judges.length > 0 && pill(t("explorer.evidence_of", { judges: names })),
    ),
    el(
      "p",
      { class: "text", dir: "auto" },
      named ? withNearestSentence(kept(text), claim) : kept(text),
      shortening(text),
    ),
  );
}

function showEvidence(panel, trial, claim) {
  const passages = trial.hits.map((hit) => passage(hit, claim));
  const named = passages.some((item) => item.classList.contains("named"));
  const hint = named ? t("explorer.nearest") : t("explorer.none_named");
  const list = el("ol", { tabindex: 0, "aria-label": t("explorer.passages") }, passages);
  fill(
    panel,
    el("h4", {}, t("explorer.passages")),
    passages.length ? list : el("p", { class: "quiet" }, t("explorer.no_passages")),
    claim && passages.length > 0 && el("p", { class: "quiet" }, hint),
    trial.deeper > 0 && el("p", { class: "quiet" }, t("explorer.deeper", { n: trial.deeper })),
  );
  const first = list.querySelector(".named");
  if (!first) return;
  const near = first.querySelector(".near");
  const tooDeep = near && near.offsetTop - first.offsetTop > list.clientHeight / 2;
  list.scrollTop = tooDeep ? near.offsetTop - list.clientHeight / 3 : first.offsetTop;
}
