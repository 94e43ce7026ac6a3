// Why a trial's answer is bad: its cause, the evidence and the replays.

const CAUSES = [...new Set(data.trials.flatMap(({ diagnosis }) => diagnosis?.cause ?? []))].sort();

function causeBadge({ diagnosis }) {
  const stage = diagnosis && t(`causes.stage.${diagnosis.cause}`);
  return diagnosis && el("span", { class: "badge" }, t("causes.badge", { stage }));
}

function replayLine([name, answer, outcome]) {
  return el(
    "div",
    { class: "verdict" },
    el("b", {}, t(`causes.replay.${name}`)),
    outcome && el("span", {}, t(`causes.symptom.${outcome}`)),
    el("p", { dir: "auto" }, shown(answer)),
  );
}

function diagnosisItem({ symptom, cause, confirmed, evidence, replays, failures }) {
  return el(
    "div",
    { class: "detection" },
    el("b", {}, t(`causes.stage.${cause}`)),
    el("span", { class: "badge" }, t(`causes.symptom.${symptom}`)),
    cause !== "unknown" && el("span", { class: "badge" }, t(`causes.confirmed.${confirmed}`)),
    el("ul", {}, evidence.map((sentence) => el("li", { dir: "auto" }, sentence))),
    replays.map(replayLine),
    failures.map((text) => el("p", { class: "quiet" }, t("causes.replay.failed"), shown(text))),
  );
}
