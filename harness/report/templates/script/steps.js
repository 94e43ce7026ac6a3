// What the pipeline's methods did in a trial, in order.

function stepItem({ method, action, subject, value }) {
  return el(
    "li",
    { class: "step" },
    el("b", {}, data.words[`steps.action.${action}`] ?? action),
    el("span", { class: "quiet" }, method),
    value != null && el("span", {}, Number.isInteger(value) ? value : value.toFixed(3)),
    subject && el("p", { dir: "auto" }, shown(subject)),
  );
}
