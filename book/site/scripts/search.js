// The search page: show what the finder finds, as the reader types.
import { Finder } from "./finder.js";
import { FORMULA_OR_CODE, WORD, pairsOf, stem, tokensOf, withoutTex, wordsOf } from "./words.js";

const input = document.querySelector("input[name=q]");
const status = document.querySelector("#search-results [role=status]");
const list = document.querySelector("#search-results ul");
const finder = new Finder(window.book);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function marked(text, tokens) {
  const matches = [...text.matchAll(WORD)];
  const words = matches.map(([word]) => wordsOf(word).join(""));
  const pairs = pairsOf(words);
  const pieces = [];
  let end = 0;
  for (const [i, { 0: word, index }] of matches.entries()) {
    if (![stem(words[i]), pairs[i - 1], pairs[i]].some((token) => tokens.has(token))) continue;
    const between = text.slice(end, index);
    if (pieces.length && between.length < 2) pieces.at(-1).append(between + word);
    else pieces.push(between, element("mark", {}, word));
    end = index + word.length;
  }
  return [...pieces, text.slice(end)];
}

function shown(passage, tokens) {
  return passage.split(FORMULA_OR_CODE).flatMap((piece, i) => {
    if (i % 2 === 0) return marked(piece, tokens);
    return piece.startsWith("`")
      ? element("code", {}, ...marked(piece.slice(1, -1), tokens))
      : element("span", { className: "math" }, piece);
  });
}

// The first passage that holds most of the query; prose before code. An
// object found by its name shows its summary.
function excerpt({ kind, title, text }, tokens) {
  if (kind === "term") return text.filter(Boolean).join(" · ");
  const merit = (passage) => {
    const held = new Set(tokensOf(wordsOf(withoutTex(passage))).filter((token) => tokens.has(token)));
    return held.size - (/^`[^`]*`$/.test(passage) ? 0.5 : 0);
  };
  if (kind === "object" && merit(title)) return text[0] ?? "";
  const merits = text.map(merit);
  return text[merits.indexOf(Math.max(...merits))] ?? "";
}

// Excerpts and their formulas are the slow part, so each waits until the
// reader scrolls near it.
const completions = new WeakMap();
const nearView = new IntersectionObserver(
  async (sightings) => {
    const items = sightings.filter((s) => s.isIntersecting).map((s) => s.target);
    for (const item of items) {
      nearView.unobserve(item);
      item.append(completions.get(item)());
    }
    await MathJax.startup.promise;
    MathJax.typesetClear();
    MathJax.typeset(items.flatMap((item) => [...item.querySelectorAll(".math")]));
  },
  { rootMargin: "50%" },
);

function result(entry, tokens) {
  const { kind, page, chapter, id, number, title } = entry;
  const heading = kind === "section" ? `${number} ${title}`.trim() : title;
  const item = element(
    "li",
    {},
    element("small", {}, ...shown(chapter, tokens)),
    element("a", { href: `${page}.html#${id}` }, ...shown(heading, tokens)),
  );
  completions.set(item, () => element("p", {}, ...shown(excerpt(entry, tokens), tokens)));
  nearView.observe(item);
  return item;
}

function search() {
  const { found, tokens, whole } = finder.find(input.value);
  const message = status.dataset[whole ? "found" : found.length ? "near" : "none"];
  status.textContent = input.value.trim() ? message.replace("{n}", found.length) : "";
  nearView.disconnect();
  list.replaceChildren(...found.map((entry) => result(entry, tokens)));
}

let pause;
input.oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(() => input.form.requestSubmit(), 200);
};
input.form.onsubmit = (event) => {
  event.preventDefault();
  clearTimeout(pause);
  history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  search();
};
// Keep what was typed while the index was loading.
input.value ||= new URLSearchParams(location.search).get("q") ?? "";
search();
