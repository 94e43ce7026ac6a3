// One trial: a line in the list, which opens to its answer, claims, scores and passages.

/** The claims that the chosen judge was given, numbered from 1. */
function claimsOf(trial, judge) {
  return trial.claims
    .map((claim) => ({ ...claim, kind: kindOf(claim, judge), verdicts: verdictsOf(claim, judge) }))
    .filter((claim) => claim.verdicts.length)
    .map((claim, index) => ({ ...claim, number: index + 1 }));
}

function scoresOf(trial, judge) {
  return data.scores[trial.arm]
    .map(([metric, by], index) => ({ metric, by, value: trial.scores[index] }))
    .filter(({ by }) => !judge || !by || by === judge);
}

function verdictLine({ judge, verdict, support, reason }) {
  return el(
    "div",
    { class: "verdict" },
    el("b", {}, judge),
    el("span", {}, t(`explorer.verdict.${verdict ?? "unjudged"}`)),
    support != null && el("span", {}, t("explorer.support", { p: support.toFixed(3) })),
    reason && el("p", { dir: "auto" }, shown(reason)),
  );
}

function claimItem(claim, choose) {
  const button = el(
    "button",
    { type: "button", "data-claims": claim.number, click: () => choose(claim) },
    el("b", {}, claim.number),
    el("span", { dir: "auto" }, shown(claim.text)),
    badge(claim.kind),
  );
  const statements = new Map(claim.verdicts.map(({ statement }) => [kept(statement), statement]));
  const checked = [...statements.values()].map(
    (text) => text && el("p", { class: "verdict" }, t("explorer.statement"), shown(text)),
  );
  const classes = claim.classes?.map((name) => el("span", {}, t(`explorer.class.${name}`)));
  const typed = classes && el("p", { class: "verdict classes" }, classes);
  return el("li", { class: "claim" }, button, typed, checked, claim.verdicts.map(verdictLine));
}

function scorePair({ metric, by, value }) {
  const name = by ? t("format.judged", { metric, judge: by }) : metric;
  return [name, typeof value === "number" ? value.toFixed(3) : t(`explorer.score.${value}`)];
}

function titled(title, content) {
  return [el("h4", {}, title), content];
}

function pairs(title, entries) {
  const pair = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, shown(value)));
  return entries.length > 0 && titled(title, el("dl", { class: "pairs" }, entries.map(pair)));
}

function openTrial(details, trial, claims, judge) {
  const evidence = el("div", { class: "evidence" });
  const answer = el("div", {}, el("p", { class: "quiet" }, t("explorer.no_answer")));
  const detections = detectionsOf(trial, judge);
  let current = KINDS.map((kind) => claims.find((claim) => claim.kind === kind)).find(Boolean);
  const choose = (claim) => {
    current = claim;
    for (const part of details.querySelectorAll("[data-claims]")) {
      const isChosen = part.dataset.claims.split(" ").includes(String(claim?.number));
      part.classList.toggle("chosen", isChosen);
      if (part.tagName === "BUTTON") part.setAttribute("aria-pressed", isChosen);
    }
    showEvidence(evidence, trial, claim);
  };
  // One detector's spans at a time: those of many would cover the whole answer.
  const highlight = (name) => {
    const flags = detections.find((detection) => detection.name === name)?.flags ?? [];
    if (kept(trial.answer).trim()) {
      const caption = flags.length > 0 && el("p", { class: "quiet" }, t("explorer.flagged_by", { name }));
      fill(answer, markedAnswer(trial.answer, claims, flags, choose), caption);
    }
    for (const button of details.querySelectorAll("[data-flagger]")) {
      button.setAttribute("aria-pressed", button.dataset.flagger === name);
    }
    choose(current);
  };
  const found = detections.map((detection) => detectionItem(detection, trial, highlight));
  const items = claims.map((claim) => claimItem(claim, choose));
  const references = trial.references.map((text) => el("li", { dir: "auto" }, shown(text)));
  const reading = el(
    "div",
    {},
    trial.cause && el("p", { class: "notice alarm lines" }, shown(trial.cause)),
    titled(t("explorer.answer"), answer),
    trial.diagnosis && titled(t("causes.cause"), diagnosisItem(trial.diagnosis)),
    items.length > 0 && titled(t("explorer.claims"), el("ol", { class: "claims" }, items)),
    found.length > 0 && titled(t("explorer.detectors"), el("ol", {}, found)),
    trial.steps && titled(t("steps.title"), el("ol", {}, trial.steps.map(stepItem))),
    references.length > 0 && titled(t("explorer.references"), el("ul", {}, references)),
  );
  const isElsewhere = ({ metric, by }) => metric === "risk" && detections.some(({ name }) => name === by);
  const scores = scoresOf(trial, judge).filter((score) => !isElsewhere(score));
  const figures = el(
    "div",
    {},
    pairs(t("explorer.scores"), scores.map(scorePair)),
    pairs(t("explorer.cells"), trial.cells),
  );
  details.append(el("div", { class: "sides" }, reading, evidence, figures));
  highlight(detections.find(({ flags }) => flags.length)?.name);
}

function trialItem(trial, judge, severalRuns) {
  const claims = claimsOf(trial, judge);
  const counts = KINDS.map((kind) => [kind, claims.filter((c) => c.kind === kind).length]);
  const question = kept(trial.question) ? shown(trial.question) : trial.id;
  const summary = el(
    "summary",
    {},
    el("span", { class: "question", dir: "auto" }, question),
    el("span", { class: "preview", dir: "auto" }, kept(trial.answer)),
    el(
      "span",
      { class: "about" },
      armTag(trial.arm),
      trial.failed && el("span", { class: "badge contradicted" }, t("explorer.status.failed")),
      trial.refused && el("span", { class: "badge" }, t("explorer.status.refused")),
      causeBadge(trial),
      counts.map(([kind, count]) => count > 0 && badge(kind, count)),
      trial.label != null && el("span", { class: "badge" }, t(`explorer.label.${trial.label}`)),
      el("span", { class: "quiet id" }, trial.id),
      severalRuns && el("span", { class: "quiet" }, t("explorer.run_number", { n: trial.run })),
    ),
  );
  const details = el("details", { class: "trial" }, summary);
  details.addEventListener("toggle", () => openTrial(details, trial, claims, judge), { once: true });
  return details;
}
