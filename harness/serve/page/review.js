// The review page. Text reaches the page only as text nodes, never as markup.

import { WORDS } from "./words.js";

const $ = (id) => document.getElementById(id);
const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
const language = asked.startsWith("zh") ? "zh" : "en";
const words = WORDS[language];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const interval = (counts) => `[${counts.interval.map(percent).join(", ")}]`;
const when = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}
const make = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const draw = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const text = (content) => make("p", { class: "text" }, content);

// The key is in a header and never in a cookie, so no other site can send it.
async function call(route, body) {
  const key = sessionStorage.getItem("key");
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const reply = await fetch(route, { headers, ...sending }).catch(() => {
    throw new Error(words.unreachable);
  });
  if (reply.ok) return reply;
  if (reply.status === 401) $("sign-in").hidden = false;
  const problem = await reply.json().catch(() => null);
  const isFirstVisit = reply.status === 401 && !key;
  throw new Error(isFirstVisit ? "" : (problem?.error?.message ?? `HTTP ${reply.status}`));
}
const read = async (route) => (await call(route)).json();

async function attempt(work) {
  let trouble = "";
  await work().catch((error) => (trouble = error.message));
  $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

function chart(stats, days) {
  const [end, length] = [Date.now(), days * 86400e3];
  const x = (time) => 50 + 740 * Math.min(1, Math.max(0, 1 - (end - time) / length));
  const y = (share) => 125 - 115 * share;
  const parts = [0, 0.5, 1].flatMap((share) => [
    draw("line", { class: "grid", x1: 45, x2: 795, y1: y(share), y2: y(share) }),
    draw("text", { x: 40, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
  ]);
  parts.push(draw("text", { x: 45, y: 145 }, when(end - length)));
  parts.push(draw("text", { x: 795, y: 145, "text-anchor": "end" }, when(end)));
  for (const period of stats.periods.filter((period) => period.interval)) {
    const [at, [low, high]] = [x(Date.parse(period.from) + stats.period_hours * 1800e3), period.interval];
    const hint = `${when(period.from)}: ${percent(period.flagged_rate)} ${interval(period)}`;
    parts.push(draw("line", { class: "interval", x1: at, x2: at, y1: y(low), y2: y(high) }));
    parts.push(draw("circle", { cx: at, cy: y(period.flagged_rate), r: 3 }, draw("title", {}, hint)));
  }
  return parts;
}

function drift(found) {
  if (found.component === null) return words.noCalibration;
  if (found.has_drifted === null) return words.tooFew(found.answers);
  const figures = ["distance", "limit", "median", "calibration_median"];
  return words.drift({ ...found, ...Object.fromEntries(figures.map((name) => [name, found[name].toFixed(2)])) });
}

async function showStats() {
  const days = $("days").value;
  const stats = await read(`stats?days=${days}`);
  const { total, detector } = stats;
  const counted = { detector, flagged: total.flagged, scored: total.flagged + total.acceptable };
  $("rate").textContent = total.interval
    ? words.rate({ ...counted, rate: percent(total.flagged_rate), interval: interval(total) })
    : words.noRate;
  $("chart").replaceChildren(...chart(stats, days));
  $("uncounted").textContent = words.uncounted({ ...total, others: stats.by_other_detectors });
  $("drift").textContent = drift(stats.drift);
  $("drift").className = stats.drift.has_drifted ? "alarm" : "";
}

function passages(context) {
  const passage = (given, place) => {
    const { id, title, text: body } = typeof given === "string" ? { text: given } : given;
    return text(`[${id ?? place + 1}] ${title ? `${title}: ` : ""}${body}`);
  };
  const all = [context ?? []].flat().map(passage);
  return make("div", { class: "passages", tabindex: 0 }, ...(all.length ? all : [words.noContext]));
}

function claim({ text: said, verdict, reason, evidence }, index) {
  const choice = (value, word) => make("label", {}, make("input", { type: "radio", name: index, value }), " ", word);
  const found = [words[verdict], reason, ...evidence.map(({ id, text }) => `[${id}] ${text ?? ""}`)];
  const body = make("div", {}, text(said), make("p", { class: "verdict" }, found.filter(Boolean).join(" · ")));
  const choices = [choice(true, words.supported), choice(false, words.unsupported)];
  return make("div", { class: "claim", role: "radiogroup", "aria-label": said }, body, ...choices);
}

function feedback({ rating, hallucinated, correction, comment }) {
  const label = hallucinated === null ? null : hallucinated ? words.saidHallucinated : words.saidSound;
  return text([rating && words.rating(rating), label, correction, comment].filter(Boolean).join(" · "));
}

function card({ request_id, received_at, request, result, feedback: said }) {
  const part = (title, ...body) => (body.length ? make("div", {}, make("h3", {}, title), ...body) : null);
  const risk = result.hallucination_probability?.toFixed(2);
  const comment = make("input", { placeholder: words.comment, "aria-label": words.comment });
  const sound = make("button", { type: "button" }, words.saveSound);
  const hallucinated = make("button", { type: "button" }, words.saveHallucinated);
  const form = make(
    "form",
    { class: "card", id: request_id },
    make("p", { class: "muted" }, `${when(received_at)} · ${request_id}`),
    request.prompt ? part(words.question, text(request.prompt)) : null,
    part(words.context, passages(request.context)),
    part(words.answer, text(request.response)),
    risk ? make("p", { class: "verdict" }, `${words.risk(risk)} ${result.explanation ?? ""}`) : null,
    part(words.feedback, ...said.map(feedback)),
    part(words.claims, ...(result.detected_claims ?? []).map(claim)),
    make("div", { class: "actions" }, comment, sound, hallucinated),
  );
  const marks = () => [...new FormData(form)].map(([index, mark]) => ({ index: +index, supported: mark === "true" }));
  const save = (label) => async () => {
    const by = { reviewer: $("reviewer").value || null, comment: comment.value || null };
    await call("reviews", { request_id, hallucinated: label, claims: marks(), ...by });
    await showQueue();
  };
  form.onchange = () => (sound.disabled = marks().some((mark) => !mark.supported));
  form.onsubmit = (event) => event.preventDefault();
  sound.onclick = () => attempt(save(false));
  hallucinated.onclick = () => attempt(save(true));
  return form;
}

// A card that stays is left in place, with its marks.
async function showQueue() {
  const { waiting, records } = await read("queue");
  const ids = new Set(records.map((record) => record.request_id));
  [...$("queue").children].filter((old) => !ids.has(old.id)).forEach((old) => old.remove());
  $("queue").append(...records.filter((record) => !$(record.request_id)).map(card));
  $("waiting").textContent = words.waiting(waiting);
}

async function showAll() {
  await showQueue();
  await showStats();
  $("sign-in").hidden = true;
  document.querySelector("main").hidden = false;
}

async function download() {
  const href = URL.createObjectURL(await (await call("export?labels=any")).blob());
  make("a", { href, download: "labels.jsonl" }).click();
  URL.revokeObjectURL(href);
}

document.documentElement.lang = language;
document.title = `${words.title} · ragtrial`;
for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
$("language").onclick = () => (location.search = `lang=${language === "en" ? "zh" : "en"}`);
$("reviewer").value = localStorage.getItem("reviewer") ?? "";
$("reviewer").oninput = () => localStorage.setItem("reviewer", $("reviewer").value);
$("days").onchange = () => attempt(showStats);
$("refresh").onclick = () => attempt(showAll);
$("export").onclick = () => attempt(download);
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("key", $("key").value.trim());
  attempt(showAll);
};
attempt(showAll);
