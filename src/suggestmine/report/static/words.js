// Each domain's distinctive words and its attention cloud, among the findings that are shown.
import { addressOf } from "./address.js";
import { data } from "./data.js";
import { el } from "./dom.js";
import { counted, label } from "./format.js";
import { nothingFound } from "./group-list.js";
import { cutter } from "./quotes.js";
import { selection } from "./selection.js";
import {
  attentionByWord,
  distinctiveWords,
  isContentWord,
  wordCounts,
  wordsOf,
} from "./vocabulary.js";

const [KEYWORDS, CLOUD_WORDS] = [12, 40];

/** A finding stands once in each of its groups. */
const eachOnce = (findings) => [...new Map(findings.map((each) => [each.id, each])).values()];

export function wordsView() {
  const shown = eachOnce(selection().needs.flatMap(({ members }) => members));
  if (!shown.length) return nothingFound();
  const background = wordCounts(eachOnce(data.findings));
  const domains = [...Map.groupBy(shown, ({ domain }) => domain)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  return el(
    "div",
    el(
      "p.intro",
      "In each cloud, a word's size is the attention that the model gave it in a sample of the findings. " +
        "The words beneath set these findings apart from all the others. Choose a word to read them.",
    ),
    el(
      "div.word-cards",
      domains.map(([domain, findings]) => wordCard(domain, findings, background)),
    ),
  );
}

function attentionCloud(findings) {
  const totals = new Map();
  for (const { text, attention } of findings.filter((finding) => finding.attention)) {
    const cut = cutter(text);
    for (const [start, end, weight] of attentionByWord(text, attention)) {
      for (const word of wordsOf(cut(start, end)).filter(isContentWord)) {
        totals.set(word, (totals.get(word) ?? 0) + weight);
      }
    }
  }
  return [...totals].sort((a, b) => b[1] - a[1]).slice(0, CLOUD_WORDS);
}

function wordCard(domain, findings, background) {
  const cloud = attentionCloud(findings);
  const keywords = distinctiveWords(wordCounts(findings), background).slice(0, KEYWORDS);
  const wordLink = (name, word, attributes) =>
    el(
      name,
      { href: addressOf("findings", "", { q: word, domain }), dir: "auto", ...attributes },
      word,
    );
  // The largest words go in the middle, and the smaller ones to either side in turn.
  const arranged = [];
  cloud.forEach(([word, weight], index) => {
    const link = wordLink("a", word, { "--size": (weight / cloud[0][1]) ** 0.7 });
    if (index % 2) arranged.push(link);
    else arranged.unshift(link);
  });
  return el(
    "section.card",
    el("header", el("h2", label(domain)), el("span.quiet", counted(findings.length, "finding"))),
    data.areas?.[domain] && el("p.area-note", data.areas[domain]),
    cloud.length > 0 && el("p.cloud", arranged),
    keywords.length > 0 &&
      el(
        "p.keywords",
        el("span.quiet", "Distinctive"),
        keywords.map((word) => wordLink("a.badge", word)),
      ),
    !cloud.length && !keywords.length && el("p.footnote", "No word stands out."),
  );
}
