// The explorer's controls, and which trials they select in what order.

const distinct = (values) => [...new Set(values)];
const RUNS = distinct(data.trials.map((trial) => trial.run)).sort((a, b) => a - b);
const JUDGES = distinct(data.scores.flat().flatMap(([, judge]) => judge ?? []));

const STATUSES = {
  ok: (trial) => !trial.failed,
  failed: (trial) => trial.failed,
  refused: (trial) => trial.refused === true,
  answered: (trial) => trial.refused === false,
  random: (trial) => trial.random,
};

/** The judges disagree whichever one is chosen; any other verdict is some chosen judge's own. */
function hasVerdict(trial, kind, judge) {
  if (kind === "disputed") return trial.claims.some((claim) => kindOf(claim, "") === kind);
  const verdicts = trial.claims.flatMap((claim) => verdictsOf(claim, judge));
  return verdicts.some(({ verdict }) => (verdict ?? "unjudged") === kind);
}

/** Case and full-width forms do not matter. */
const folded = (text) => kept(text).normalize("NFKC").toLowerCase();
const foldedPassages = [];

function mentions(trial, term) {
  trial.folded ??= [trial.id, trial.question, trial.answer, trial.cause, ...trial.references]
    .concat(trial.claims.flatMap((claim) => claim.verdicts.map((verdict) => verdict.reason)))
    .concat(trial.detections?.map(({ explanation }) => explanation) ?? [])
    .concat(trial.cells.map(([, cell]) => cell))
    .map(folded)
    .join("\n");
  const inPassage = ({ passage }) =>
    (foldedPassages[passage] ??= folded(data.passages[passage])).includes(term);
  return trial.folded.includes(term) || trial.hits.some(inPassage);
}

function unfaithfulness(trial, judge) {
  if (!judge) return trial.unfaithful;
  const scores = scoresOf(trial, judge);
  // A detector has only a risk.
  const score = ["faithfulness", "risk"].map((name) => scores.find((s) => s.metric === name)).find(Boolean);
  if (typeof score?.value !== "number") return 0;
  return score.metric === "risk" ? score.value : 1 - score.value;
}

function selectedTrials() {
  const [arm, run, judge, verdict, status, slice, order] =
    ["arm", "run", "judge", "verdict", "status", "slice", "order"].map((name) => chosen(`by-${name}`));
  const [column, value] = slice.split(" ").map(Number);
  const wanted = folded(chosen("search")).split(/\s+/).filter(Boolean);
  const trials = data.trials.filter(
    (trial) =>
      (!arm || trial.arm === Number(arm)) &&
      (!run || trial.run === Number(run)) &&
      (!judge || data.scores[trial.arm].some(([, by]) => by === judge)) &&
      (!verdict || hasVerdict(trial, verdict, judge)) &&
      (!status || STATUSES[status](trial)) &&
      (!chosen("by-cause") || trial.diagnosis?.cause === chosen("by-cause")) &&
      (!slice || trial.slices[column] === value) &&
      wanted.every((term) => mentions(trial, term)),
  );
  if (order === "dataset") return trials;
  const bad = new Map(trials.map((trial) => [trial, unfaithfulness(trial, judge)]));
  return trials.sort((a, b) => bad.get(b) - bad.get(a) || b.shortfall - a.shortfall);
}

function controls() {
  // A menu is left out where it would have fewer choices than `least`.
  const filter = (name, options, least = 2) =>
    options.length >= least &&
    menu(`by-${name}`, t(`explorer.by.${name}`), [["", t("explorer.all")], ...options]);
  const named = (group) => (key) => [key, t(`explorer.${group}.${key}`)];
  const isSample = data.trials.length < data.all.trials;
  const statuses = Object.keys(STATUSES).filter((key) => key !== "random" || isSample);
  const judging = distinct(data.trials.flatMap(({ claims }) => claims[0]?.verdicts.map((v) => v.judge) ?? []));
  const kinds = KINDS.filter((kind) => kind !== "disputed" || judging.length > 1);
  const slices = (data.slices?.columns ?? []).map(({ name, slices }, column) => ({
    label: name,
    options: slices.flatMap((value, slice) =>
      value == null ? [] : [[`${column} ${slice}`, t("explorer.slice", { column: name, value })]],
    ),
  }));
  return [
    el(
      "div",
      { class: "control wide" },
      el("label", { for: "search" }, t("explorer.search")),
      el("input", { id: "search", type: "search", placeholder: t("explorer.search_hint") }),
    ),
    filter("arm", data.arms.map((name, arm) => [arm, name])),
    filter("run", RUNS.map((run) => [run, run])),
    filter("judge", JUDGES.map((judge) => [judge, judge])),
    judging.length > 0 && filter("verdict", kinds.map(named("verdict"))),
    filter("status", statuses.map(named("status"))),
    filter("cause", CAUSES.map((cause) => [cause, t(`causes.stage.${cause}`)]), 1),
    filter("slice", slices, 1),
    menu("by-order", t("explorer.by.order"), ["worst", "dataset"].map(named("order"))),
  ];
}
