// Searching the text that was read from the screen. It finds what `vidannot find --text` does.
"use strict";

const LONG_WORD = 5;
const CONFUSED = { 0: "o", 1: "l", i: "l", ı: "l", ø: "o", ł: "l", đ: "d", ß: "ss", ς: "σ" };

function plainWords(text) {
  const words = plain(text.normalize("NFKD")).replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const same = (word) => word.replace(/./gu, (letter) => CONFUSED[letter] ?? letter).replaceAll("rn", "m");
  return words.map((word) => (/^\d+$/.test(word) ? word : same(word)));
}

function wordPattern(word) {
  const letters = [...word];
  const exact = letters.join(" ?");
  if (/^\d+$/.test(word)) return `(?<!\\d)${word}(?!\\d)`;
  if (letters.length < LONG_WORD) return /^\w+$/.test(word) ? `\\b${word}` : exact;
  const slips = letters.map((_, n) => {
    const [before, after] = [letters.slice(0, n).join(""), letters.slice(n + 1).join("")];
    return `${before}.?${after}|${before}.${letters[n]}${after}`;
  });
  return `${exact}|(?<![a-z])(?:${slips.join("|")})(?![a-z])`;
}

const plainTexts = new Map();

/** A function that gives those of a picture's lines that hold the words, or none if any is absent. */
function wordFinder(query) {
  const patterns = plainWords(query).map((word) => new RegExp(wordPattern(word), "u"));
  return (lines) => {
    for (const line of lines) if (!plainTexts.has(line)) plainTexts.set(line, plainWords(line).join(" "));
    const holding = patterns.map((pattern) => lines.filter((line) => pattern.test(plainTexts.get(line))));
    return holding.every(({ length }) => length) ? lines.filter((line) => holding.flat().includes(line)) : [];
  };
}
