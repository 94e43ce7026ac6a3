// What each detector made of a trial, and the spans that it flagged.

/** The highest risk first. In a run without detectors, only the judges that marked a span. */
function detectionsOf(trial, judge) {
  const risks = scoresOf(trial, judge).filter(({ metric }) => metric === "risk");
  const rank = ({ risk }) => (typeof risk === "number" ? risk : -1);
  return risks
    .map(({ by, value }) => ({
      name: by,
      risk: value,
      said: trial.detections?.find(({ name }) => name === by),
      flags: trial.flags?.filter((flag) => flag.by === by) ?? [],
    }))
    .filter(({ flags }) => trial.detections || flags.length)
    .sort((a, b) => rank(b) - rank(a));
}

function flagTitle({ by, risk, reason }) {
  return printable(`${by} ${risk.toFixed(3)}: ${kept(reason)}`);
}

function detectionItem({ name, risk, said, flags }, trial, highlight) {
  const points = Array.from(kept(trial.answer));
  const flagItem = ({ span, reason }) =>
    el("li", { dir: "auto" }, el("span", { class: "flag" }, points.slice(...span).join("")), " ", shown(reason));
  const button = { type: "button", "data-flagger": name, click: () => highlight(name) };
  return el(
    "li",
    { class: "detection" },
    el("b", {}, name),
    el("span", {}, typeof risk === "number" ? risk.toFixed(3) : t(`explorer.score.${risk}`)),
    said?.level && el("span", { class: `badge ${said.level}` }, t(`explorer.level.${said.level}`)),
    said?.tier && el("span", { class: "badge" }, said.tier === "needs review" ? t("explorer.needs_review") : t("explorer.tier", { tier: said.tier })),
    flags.length > 0 && el("button", button, t("explorer.flags", { n: flags.length })),
    [said?.explanation, said?.reason].map((text) => text && el("p", { dir: "auto" }, shown(text))),
    flags.length > 0 && el("ul", {}, flags.map(flagItem)),
  );
}
