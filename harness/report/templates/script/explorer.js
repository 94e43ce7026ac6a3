// The explorer's list, one page at a time.

const PAGE_SIZE = 10;
const form = el("form", { class: "controls", role: "search" }, controls());
const count = el("p", { id: "count", role: "status", tabindex: -1 });
const list = el("div", { id: "trials", class: "card" });
const pager = el("div", { class: "pager" });

function showPage(trials, page) {
  const [start, pages] = [page * PAGE_SIZE, Math.ceil(trials.length / PAGE_SIZE)];
  const some = trials.slice(start, start + PAGE_SIZE);
  const range = { first: start + 1, last: start + some.length, n: trials.length };
  fill(count, trials.length ? t("explorer.showing", range) : t("explorer.nothing"));
  fill(list, some.map((trial) => trialItem(trial, chosen("by-judge"), RUNS.length > 1)));
  if (some.length) list.firstChild.open = true;

  const turn = (id, to) => {
    const click = () => {
      showPage(trials, to);
      count.focus();
    };
    const disabled = to < 0 || to >= pages ? "" : null;
    return el("button", { id, type: "button", click, disabled }, t(`explorer.${id}`));
  };
  const place = el("span", {}, t("explorer.page", { n: page + 1, all: pages }));
  fill(pager, pages > 1 && [turn("previous", page - 1), place, turn("next", page + 1)]);
}

/** Clears the filters, then sets those given by their menu's id. */
function explore(filters = {}) {
  form.reset();
  for (const [id, value] of Object.entries(filters)) document.getElementById(id).value = value;
  showPage(selectedTrials(), 0);
}

form.append(el("button", { id: "unfilter", type: "button", click: () => explore() }, t("explorer.clear")));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => showPage(selectedTrials(), 0));
fill(document.getElementById("explorer-app"), form, count, list, pager);
explore();
