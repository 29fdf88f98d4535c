// Reduce text and queries to the same tokens, however they were spelt.
import { stemmer } from "stemmer";

// Splitting on it leaves formulas and code at the odd positions.
export const FORMULA_OR_CODE = /(\\\(.*?\\\)|`.*?`)/;
// A Chinese character, a number, or a word in an alphabet.
export const WORD = /\p{sc=Han}|\d+(?:\.\d+)*|[\p{Ll}\p{Lu}][\p{Ll}\p{Lu}\d]*(?:['’]s\b)?/gu;
// Of a formula only its words count: "sign", and the "E in" of E_{\text{in}}.
const FORMULA_WORD = /\b([A-Za-z]_)?\{?\\(?:text|mathrm|operatorname)\{(.*?)\}/g;

export const isChinese = (word) => /^\p{sc=Han}/u.test(word);

export function withoutTex(text) {
  // Dollars mark the formulas of a figure's labels, in code.
  return text.replace(/\\\(.*?\\\)|\$[^$\n]*\$/g, (tex) =>
    Array.from(tex.matchAll(FORMULA_WORD), ([, letter = "", word]) => ` ${letter}${word} `).join(""),
  );
}

export function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(WORD) ?? []).map((word) => word.replace(/['’]s$/, ""));
}

// The stemmer knows American endings only.
const american = (word) =>
  word
    .replace(/(?<=...[iy])s(?=(e|ed|es|ers?|ing|ations?)$)/, "z")
    .replace(/(?<=...)our/, "or")
    .replace(/tre(?=s?$)/, "ter");

// Begun with the forms that the stemmer gets wrong.
const stems = new Map([
  ["ties", "tie"],
  ["tied", "tie"],
  ["matrices", "matrix"],
  ["hypotheses", "hypothesi"],
  ["criteria", "criterion"],
]);

export function stem(word) {
  if (isChinese(word)) return word;
  if (!stems.has(word)) stems.set(word, stemmer(american(word)));
  return stems.get(word);
}

// Each word with the next, run together. Pairs find Chinese terms, which no
// space sets apart, rank a phrase above its scattered words, and make
// "crossentropy" meet "cross-entropy".
export const pairsOf = (words) => words.slice(1).map((word, i) => stem(words[i] + word));

export const tokensOf = (words) => [...words.map(stem), ...pairsOf(words)];
