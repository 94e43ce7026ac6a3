// What the judges made of a claim, and the answer with its claims marked.

/** Worst first. Each has a sign and its own underline, so that colour is never needed. */
const SIGNS = { contradicted: "✕", unsupported: "?", disputed: "≠", unjudged: "–", supported: "✓" };
const KINDS = Object.keys(SIGNS);

/** The verdicts of one judge, or of all when `judge` is empty. */
function verdictsOf(claim, judge) {
  return claim.verdicts.filter((verdict) => !judge || verdict.judge === judge);
}

function kindOf(claim, judge) {
  const given = new Set(verdictsOf(claim, judge).map((verdict) => verdict.verdict));
  given.delete(null);
  if (given.size > 1) return given.has("supported") ? "disputed" : "unsupported";
  return KINDS.find((kind) => given.has(kind)) ?? "unjudged";
}

function badge(kind, count) {
  const name = t(`explorer.verdict.${kind}`);
  const sign = el("span", { "aria-hidden": true }, SIGNS[kind], " ");
  const text = count ? t("explorer.counted", { n: count, verdict: name }) : name;
  return el("span", { class: `badge ${kind}` }, sign, text);
}

/** Spans count code points and may overlap. A stretch shows the worst claim that covers it. */
function markedAnswer(answer, claims, flags, choose) {
  const points = Array.from(kept(answer));
  const ends = new Set([0, points.length, ...[...claims, ...flags].flatMap(({ span }) => span)]);
  const cuts = [...ends].filter((end) => end <= points.length).sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const covers = ({ span }) => span[0] <= start && end <= span[1];
    const [covering, doubts] = [claims.filter(covers), flags.filter(covers)];
    const words = points.slice(start, end).join("");
    const title = doubts.map(flagTitle).join("\n");
    const text = doubts.length ? el("span", { class: "flag", title }, words) : words;
    if (!covering.length) return text;
    const worst = covering.reduce((a, b) => (KINDS.indexOf(b.kind) < KINDS.indexOf(a.kind) ? b : a));
    const attributes = {
      class: worst.kind,
      title: t(`explorer.verdict.${worst.kind}`),
      "data-claims": covering.map((claim) => claim.number).join(" "),
      click: () => choose(worst),
    };
    const signs = covering
      .filter(({ span }) => Math.min(span[1], points.length) === end)
      .map(({ kind, number }) => el("sup", { class: kind }, number, SIGNS[kind]));
    return [el("mark", attributes, text), signs];
  });
  return el("p", { class: "answer", dir: "auto" }, pieces, shortening(answer));
}
