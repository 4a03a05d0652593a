// One question with its answer, or with why there is none.

import { button, element, paragraph, save } from "./elements.js";
import { call } from "./server.js";
import { say } from "./words.js";

const LONG_HEADLINE = 40; // characters

// `actions` has ask(question), revise(turn, chip, value), choose(turn, reading), show(turn), grown(turn) and attempt(task).
export function turnElement(turn, actions) {
  const asked = turn.question ? underlined(turn.question, turn.unread ?? []) : [say("With the reading changed")];
  return element(
    "article",
    { id: `turn-${turn.number}`, className: turn.refusal ? "refused" : "answered" },
    turn.is_first && turn.number > 0 && element("div", { className: "divider" }, `— ${say("New topic")} —`),
    paragraph("question", asked),
    element("div", { className: "card" }, (turn.refusal ? refusal : answer)(turn, actions)),
  );
}

export function waitingElement(question, status) {
  return element("article", {}, question && paragraph("question", question), element("div", { className: "card source" }, status));
}

// Any case and any spacing, as the parser reads it.
function pattern(word) {
  return [...word.replaceAll(" ", "")].map((letter) => letter.replace(/[^\p{L}\p{N}]/u, "\\$&")).join("\\s*");
}

function underlined(question, unread) {
  if (!unread.length) return [question];
  const words = new RegExp(`(${unread.map((one) => pattern(one.word)).join("|")})`, "i");
  return question.split(words).map((part, place) => (place % 2 ? element("u", {}, part) : part));
}

const warnings = (turn) => turn.warnings.map((text) => paragraph("warning", `※ ${text}`));

function refusal(turn, actions) {
  const offers = turn.unread.flatMap(({ word, cells, columns }) => {
    const instead = (other) => turn.question.replace(new RegExp(pattern(word), "i"), () => other);
    const offer = (other) => button(other, () => actions.ask(instead(other)));
    const without = button(say("Ask without it"), () => actions.ask(instead("").replace(/\s+/g, " ").trim()));
    return [
      paragraph("explanation", say("Did you mean one of these by “{}”?", word)),
      element("div", { className: "pills offers" }, [...cells, ...columns].map(offer), without),
    ];
  });
  const readings = turn.readings.map((text, number) => button(text, () => actions.choose(turn, number)));
  return [
    paragraph("refusal", say("No answer: {}", turn.refusal)),
    !offers.length && !readings.length && paragraph("explanation", turn.explanation),
    readings.length > 0 && element("div", { className: "readings" }, paragraph("explanation", say("If one of these is what you meant, press it.")), readings),
    ...warnings(turn),
    ...offers,
    chips(turn, actions),
  ];
}

function answer(turn, actions) {
  const source = turn.marks.length ? button(turn.source, () => actions.show(turn), "link") : turn.source;
  const confidence = turn.confidence !== null && say("confidence {}", `${Math.floor(100 * turn.confidence)}%`);
  return [
    turn.headline && paragraph(turn.headline.length > LONG_HEADLINE ? "headline long" : "headline", turn.headline),
    turn.has_chart && chart(turn, actions),
    turn.table && result(turn.table),
    paragraph("explanation", turn.explanation),
    ...warnings(turn),
    chips(turn, actions),
    paragraph("source", source, " ", confidence && element("span", {}, confidence)),
  ];
}

function result({ header, rows, is_figure, row_count }) {
  const line = (tag, texts) =>
    element("tr", {}, texts.map((text, at) => element(tag, { className: is_figure[at] ? "figure" : "" }, text)));
  const table = element("table", {}, line("th", header), rows.map((row) => line("td", row)));
  const cut = row_count > rows.length && say("The first {} of {} rows. The Excel download has them all.", rows.length, row_count);
  return element("div", {}, element("div", { className: "result", tabIndex: 0 }, table), cut && paragraph("warning", cut));
}

function chart(turn, actions) {
  const picture = element("img", { className: "chart", alt: say("Chart: {}", turn.explanation) });
  const fetched = (format) => call("GET", `turns/${turn.number}/chart.${format}`);
  picture.onload = () => actions.grown(turn);
  actions.attempt(async () => (picture.src = URL.createObjectURL(await fetched("svg"))));
  const download = () => actions.attempt(async () => save(await fetched("png"), "chart.png"));
  return element("div", {}, picture, button(say("Save the chart"), download, "link source"));
}

function chips(turn, actions) {
  const made = turn.chips.map((chip, number) => {
    const revise = (value) => actions.revise(turn, number, value);
    const remove = chip.is_removable && Object.assign(button("×", () => revise(null)), { ariaLabel: say("Remove {}", chip.label) });
    const label = element("span", {}, chip.is_free && chip.label !== "how many" ? chip.label : say(chip.label));
    return element("span", { className: "chip" }, label, control(chip, `options-${turn.number}-${number}`, revise), remove);
  });
  return made.length > 0 && element("div", { className: "pills chips", role: "group", ariaLabel: say("How it was read") }, made);
}

function control({ label, value, options, is_fixed, is_free }, id, revise) {
  if (is_fixed) return element("b", {}, value);
  const isListed = !is_free || options.includes(value);
  const made = element(isListed ? "select" : "input", { ariaLabel: label });
  const list = options.map((one) => element("option", { value: one }, one));
  if (isListed) made.append(...list);
  else made.setAttribute("list", id);
  made.value = value;
  // The answer above it stays, so it goes on showing its own reading.
  made.onchange = () => {
    const changed = made.value.trim();
    made.value = value;
    if (changed && changed !== value) revise(changed);
  };
  return isListed ? made : [made, element("datalist", { id }, list)];
}
