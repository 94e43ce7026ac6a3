// The table of slices, for the column and the metric that the reader picks.

function intervalBar(mean, ends) {
  const bar = el("span", { class: "bar", "aria-hidden": true });
  const [low, high] = ends ?? [mean, mean];
  for (const [name, value] of Object.entries({ mean, low, high })) {
    bar.style.setProperty(`--${name}`, value);
  }
  return bar;
}

const COUNTS = ["slices.questions", "column.scored", "column.not_applicable", "column.failed"];

function sliceRow([, arm, mean, ends, counts], heading) {
  const tag = armTag(arm);
  const bar = mean != null && intervalBar(mean, ends);
  if (tag && bar) bar.style.color = tag.querySelector("polygon").style.fill;
  const interval = ends
    ? el("td", { class: "number interval" }, t("format.interval", { low: ends[0], high: ends[1] }))
    : el("td", { class: "reason" }, mean == null ? t("slices.no_value") : t("slices.no_interval"));
  const counted = COUNTS.map((key, index) => {
    const failed = key === "column.failed" && counts[index] > 0;
    return el("td", { class: failed ? "number failed" : "number", "data-label": t(key) }, counts[index]);
  });
  return el(
    "tr",
    {},
    heading,
    tag && el("td", { class: "arm" }, tag),
    el("td", { class: "number main" }, mean ?? t("format.missing")),
    interval,
    el("td", { class: "drawn" }, bar),
    counted,
  );
}

function showSlices(place) {
  const index = Number(chosen("slice-column"));
  const [column, metric] = [data.slices.columns[index], data.slices.metrics[chosen("slice-metric")]];
  const bodies = column.slices.map((value, slice) => {
    const rows = metric.tables[index].filter((row) => row[0] === slice);
    const click = () => explore({ "by-slice": `${index} ${slice}` });
    const link = el("a", { href: "#explorer", title: t("slices.explore"), click }, value);
    const heading = el("th", { class: "subject", scope: "rowgroup", rowspan: rows.length }, link);
    return rows.length > 0 && el("tbody", {}, rows.map((row, n) => sliceRow(row, n === 0 && heading)));
  });
  const head = el(
    "tr",
    {},
    el("th", { class: "subject" }, column.name),
    data.arms.length > 1 && el("th", {}, t("column.arm")),
    el("th", { class: "number" }, t("column.mean")),
    el("th", { class: "number" }, t("column.interval")),
    el("th", { class: "drawn" }, el("span", { class: "scale" }, [0, 0.5, 1].map((n) => el("span", {}, n)))),
    COUNTS.map((key) => el("th", { class: "number" }, t(key))),
  );
  fill(
    place,
    el("p", { class: "caption" }, metric.meaning, el("span", { class: "direction" }, metric.direction)),
    el("div", { class: "card" }, el("table", {}, el("thead", {}, head), bodies)),
    column.note && el("p", { class: "quiet" }, column.note),
  );
}

if (data.slices) {
  const { columns, metrics, first } = data.slices;
  const options = (items) => items.map(({ name }, index) => [index, name]);
  const place = el("div", {});
  const menus = el(
    "div",
    { class: "controls", input: () => showSlices(place) },
    menu("slice-column", t("slices.column"), options(columns)),
    menu("slice-metric", t("column.metric"), options(metrics)),
  );
  fill(document.getElementById("slices-app"), menus, place);
  menus.querySelectorAll("select").forEach((select, index) => (select.value = first[index]));
  showSlices(place);
}
