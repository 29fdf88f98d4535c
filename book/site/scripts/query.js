// Make out what a query asks for.
import SearchableMap from "minisearch/SearchableMap";
import { isChinese, stem, wordsOf } from "./words.js";

const KINDS = {
  section: "section|sec|chapter|chap|ch|第|",
  Theorem: "theorem|thm|定理",
  Definition: "definition|def|定义",
  Figure: "figure|fig|图",
  Explorer: "explorer|交互图",
  Exercise: "exercise|ex|练习|习题",
  Example: "example|例|例题",
  Question: "question|q|问题",
};
const CHINESE_DIGITS = "一二三四五六七八九";
const ENGLISH_FILLER = new Set(
  "a an and are can do does for from how i in is of on the to versus vs what when why with".split(" "),
);
const CHINESE_FILLER = /为什么|什么是|是什么|什么叫|怎么样?|怎样|如何|[的和与吗]/g;

// "Thm. 2.3", "定理2.3", "§9.4" or "第九章", as a kind and a number.
export function referenceIn(query) {
  const digit = (character) => (character ? CHINESE_DIGITS.indexOf(character) + 1 : 0);
  const text = query
    .normalize("NFKC")
    .toLowerCase()
    .replace(/第(十?)([一二三四五六七八九]?)章/, (_, ten, unit) => (ten ? 10 : 0) + digit(unit))
    .replace(/(?<=\d)[。-](?=\d)/, ".");
  const [, name, number] = text.match(/^[\s§]*(\p{L}*?)[\s.]*(\d+(?:\.\d+)?)(.*)/u) ?? [];
  const kind = Object.keys(KINDS).find((kind) => KINDS[kind].split("|").includes(name));
  // The 1 of "1 vs 1" is no chapter.
  const bare = name === "" && !number.includes(".") && !/^\s*\d+\s*$/.test(text);
  return kind && !bare ? { kind, number } : undefined;
}

// The words that carry a query's meaning, in runs that no filler interrupts.
export function phrasesOf(query) {
  const phrases = query
    .split(CHINESE_FILLER)
    .flatMap((part) => part.split(/(?<=\p{sc=Han})[\s\p{P}]+(?=\p{sc=Han})/u))
    .map(wordsOf)
    .filter((words) => words.length);
  return phrases.length ? phrases : [wordsOf(query)];
}

export const isFiller = (word) => ENGLISH_FILLER.has(word);

const ALIKE = new Map([["versus", "vs"], ["against", "vs"], ["1", "one"]]);
const GENERAL_WORD = /(?<=..)(algorithms?|methods?|[算方]?法|矩阵|估计|损失函数|损失)$/;

// One key for the ways to write a name: "the least-squares", "leastsquares".
// A second key lacks a general last word, such as "method" or 法.
export function keysOf(words) {
  const name = words
    .slice(Math.max(0, words.findIndex((word) => !isFiller(word))))
    .map((word) => ALIKE.get(word) ?? word)
    .join("");
  // Without s and z, neither a plural nor a spelling inside the name matters.
  return [name, name.replace(GENERAL_WORD, "")].map((form) => stem(form).replace(/(?<=...)[sz](?=.)/g, ""));
}

// Mend a word that the book never uses: complete it, or undo a slip.
export function speller(words) {
  const counts = new SearchableMap();
  for (const word of words) {
    if (!isChinese(word)) counts.update(word, (count = 0) => count + 1);
  }
  return (word) => {
    if (!/^[a-z]{3,30}$/.test(word)) return word;
    const slips = word.length < 6 ? 0 : word.length < 9 ? 1 : 2;
    const swaps = [...word].map((letter, i) => word.slice(0, i) + word[i + 1] + letter + word.slice(i + 2));
    const candidates = [
      [...counts.atPrefix(word).keys()],
      word.length > 4 ? swaps.filter((swap) => counts.has(swap)) : [],
      [...counts.fuzzyGet(word, Math.min(slips, 1)).keys()],
      [...counts.fuzzyGet(word, slips).keys()],
    ].find((found) => found.length);
    return candidates?.sort((a, b) => counts.get(b) - counts.get(a))[0] ?? word;
  };
}
