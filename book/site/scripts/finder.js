// Rank the entries of book/site/search.py: first what a query names, then
// what holds its words.
import MiniSearch from "minisearch";
import { isFiller, keysOf, phrasesOf, referenceIn, speller } from "./query.js";
import { isChinese, pairsOf, stem, tokensOf, withoutTex, wordsOf } from "./words.js";

const FIELDS = { title: 3, teaches: 1.5, chapter: 0.5, text: 1 };
// The longest name of a term, in words or Chinese characters.
const LONGEST_NAME = 10;
// An entry that lacks some words must score this share of the best one.
const NEAR_MISS = 0.3;
const BOX_NUMBER = /^\S+ \d+\.\d+/;

// What teaches comes before what announces, repeats, practises or implements.
function weight({ page, kind, id, title, chapter }) {
  if (!/^\d/.test(page)) return 0.35;
  if (title === chapter || ["summary", "exercises", "further-reading"].includes(id)) return 0.4;
  return ["section", "Theorem", "Definition"].includes(kind) ? 1 : 0.5;
}

// The tokens that vouch for each word of a phrase. A Chinese character, or
// a word of a term, means little without one of its neighbours.
function witnesses(words, isTerm) {
  const pairs = pairsOf(words);
  return words.flatMap((word, i) => {
    if (isFiller(word) && !words.every(isFiller)) return [];
    const inPair = [pairs[i - 1], pairs[i]].filter(Boolean);
    const amongChinese = [words[i - 1], words[i + 1]].some((next) => next && isChinese(next));
    const bound = (isChinese(word) && amongChinese) || (isTerm && words.filter((w) => !isFiller(w)).length > 1);
    return [bound ? inPair : [stem(word), ...inPair]];
  });
}

const keysOfName = (name) => keysOf(phrasesOf(name).flat());

export class Finder {
  constructor({ pages, terms }) {
    this.entries = Object.entries(pages).flatMap(([page, entries]) =>
      entries.map((entry) => ({ ...entry, page, chapter: entries[0].title, teaches: [] })),
    );
    this.titled = Map.groupBy(
      this.entries.filter((entry) => weight(entry) === 1 || entry.title === entry.chapter),
      ({ title }) => keysOfName(title.replace(BOX_NUMBER, ""))[0],
    );
    const at = (page, id) => this.entries.find((e) => e.page === page && e.id === id);
    this.terms = new Map();
    for (const [row, { names, page, label }] of Object.entries(terms)) {
      const term = { name: wordsOf(names[0]), lesson: at(page, label), row: at("glossary", row) };
      term.lesson.teaches.push(...names);
      const [[key, shortKey], ...others] = names.map(keysOfName);
      this.terms.set(key, term);
      for (const other of [shortKey, ...others.map(([full]) => full)]) {
        if (!this.terms.has(other)) this.terms.set(other, term);
      }
    }

    const vocabulary = [];
    this.index = new MiniSearch({
      fields: Object.keys(FIELDS),
      extractField: (n, field) => (field === "id" ? n : [this.entries[n][field]].flat().join("\n")),
      tokenize: (text) =>
        withoutTex(text)
          .split("\n")
          .flatMap((passage) => {
            const words = wordsOf(passage);
            vocabulary.push(...words);
            return tokensOf(words);
          }),
      processTerm: (token) => token,
      searchOptions: {
        boost: FIELDS,
        tokenize: (token) => [token],
        // A long section is no worse an answer than a short caption.
        bm25: { k: 1.2, b: 0.3, d: 0.5 },
      },
    });
    this.index.addAll([...this.entries.keys()]);
    this.respell = speller(vocabulary);
  }

  // Return the entries found, the tokens to mark in them, and whether any
  // of them answers the whole query.
  find(query) {
    const typed = phrasesOf(query);
    const isKnown = (word) => this.termOf([word]) || this.index.search(stem(word)).length;
    const phrases = typed.map((words) => words.map((word) => (isKnown(word) ? word : this.respell(word))));
    const term = this.termOf(phrases.flat());
    const readings = [phrases, term ? [term.name] : phrases.map((words) => this.inOurTerms(words))];

    const named = [...this.numbered(query), ...this.named(query, phrases.flat(), term)];
    const wanted = readings.map((reading) => reading.flatMap((words) => witnesses(words, term)));
    const hits = wanted.flatMap((tokens) => this.holding(tokens)).sort((a, b) => b.score - a.score);
    const isNear = (score) => !named.length && score >= NEAR_MISS * hits[0].score;
    const kept = hits.filter(({ whole, score }) => whole || isNear(score));
    return {
      found: [...new Set([...named, ...kept.map(({ entry }) => entry)])],
      tokens: new Set(wanted.flat(2)),
      whole: named.length > 0 || hits.some(({ whole }) => whole),
    };
  }

  termOf(words) {
    return keysOf(words).map((key) => this.terms.get(key)).find(Boolean);
  }

  numbered(query) {
    const { kind, number } = referenceIn(query) ?? {};
    const all = this.entries.filter((entry) => entry.number === number);
    const asked = all.filter((entry) => entry.kind === kind);
    // A bare "2.3" may mean a box as well.
    return kind === "section" ? [...asked, ...all] : asked;
  }

  // A term's lesson and row, and the objects of that name. They change
  // places if the query is written as code: FisherDiscriminant, softmax().
  named(query, words, term) {
    const code = query.normalize("NFKC").trim();
    const path = `.${code.replace(/`|\(.*/g, "").toLowerCase()}`;
    const objects = this.entries.filter(
      ({ kind, id }) => kind === "object" && `.${id.toLowerCase()}`.endsWith(path),
    );
    const titled = (words.length && this.titled.get(keysOf(words)[0])) || [];
    const lessons = term ? [term.lesson, ...titled, term.row] : titled;
    if (/[a-z][A-Z]|[._(`]/.test(code)) return [...objects, ...lessons];
    return term ? [...lessons, ...objects] : lessons;
  }

  // Put the book's own name in place of each synonym or translation.
  inOurTerms(words) {
    const ours = [];
    for (let start = 0; start < words.length; ) {
      const termOf = (length) => this.termOf(words.slice(start, start + length));
      let length = Math.min(LONGEST_NAME, words.length - start);
      while (length > 1 && !termOf(length)) length--;
      ours.push(...(termOf(length)?.name ?? [words[start]]));
      start += length;
    }
    return ours;
  }

  // Score the entries that hold at least half of the words.
  holding(wanted) {
    return this.index.search({ queries: [...new Set(wanted.flat())] }).flatMap(({ id, score, terms }) => {
      const held = wanted.filter((tokens) => tokens.some((token) => terms.includes(token)));
      const [entry, share] = [this.entries[id], held.length / wanted.length];
      // MiniSearch multiplies by the tokens matched, which favours long names.
      const merit = (score / terms.length) * share ** 3 * weight(entry);
      return share < 0.5 ? [] : { entry, whole: share === 1, score: merit };
    });
  }
}
