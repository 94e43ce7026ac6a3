// The page's data and words, and how elements are made. Text only ever enters as a text node.

const data = JSON.parse(document.getElementById("data").textContent);

/** A message of the catalogue, with each {name} filled in. */
function t(key, values = {}) {
  return (data.words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** Spells out what could reorder or hide the text around it. */
function printable(text) {
  const hidden = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
  return text.replace(hidden, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
}

/** An element. Children are nodes, text or lists of them; null and false are skipped. */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((c) => (c instanceof Node ? c : printable(String(c)))));
  return element;
}

/** A stored text is a string, or its beginning and the number of characters left out. */
function kept(text) {
  return Array.isArray(text) ? text[0] : (text ?? "");
}

function shortening(text) {
  return Array.isArray(text) && el("span", { class: "cut" }, t("explorer.cut", { n: text[1] }));
}

function shown(text) {
  return [kept(text), shortening(text)];
}

/** An arm's marker and letter, where there are several arms. */
function armTag(arm) {
  const tags = document.getElementById("arm-tags").content.children;
  return tags.length > 1 && tags[arm].cloneNode(true);
}

/** A labelled menu of [value, text] options, and of {label, options} groups. */
function menu(id, label, options) {
  const option = (o) =>
    o.options
      ? el("optgroup", { label: printable(o.label) }, o.options.map(option))
      : el("option", { value: o[0] }, o[1]);
  const select = el("select", { id }, options.map(option));
  return el("div", { class: "control" }, el("label", { for: id }, label), select);
}

function chosen(id) {
  return document.getElementById(id)?.value ?? "";
}
