// The page's state, and what each control does. The server keeps the work; this tab keeps the key to it.

import { $, button, element, paragraph, save } from "./elements.js";
import { Grid } from "./grid.js";
import { Expired, Refusal, call, notify } from "./server.js";
import { turnElement, waitingElement } from "./turns.js";
import { learn, say, switchLanguage } from "./words.js";

let workspace = { files: [], tables: [], turns: [], warnings: [] };
let unanswered = JSON.parse(sessionStorage.getItem("unanswered") ?? "[]");
let reading = 0; // uploads that are under way
let work = Promise.resolve();

function failed(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error instanceof Expired) forget();
  notify(error.message);
}

const attempt = (task) => task().catch(failed);

// Changes reach the server in the order in which they were made, so a question waits for its file.
const inTurn = (task) => (work = work.then(() => attempt(task)).catch(console.error));

const grid = new Grid((row, is_total) => correct("role", { row, is_total }), failed);
const actions = { ask, revise, choose, attempt, show: (turn) => attempt(() => showSource(turn, "tables")), grown };

function forget() {
  sessionStorage.removeItem("workspace");
  workspace = { files: [], tables: [], turns: [], warnings: [] };
  grid.clear();
  draw();
}

function draw() {
  document.body.dataset.view = workspace.files.length || reading ? "work" : "start";
  $("#files").textContent = workspace.files.join(", ");
  $("#table").replaceChildren(...workspace.tables.map((name, place) => element("option", { value: place }, name)));
  const hint = workspace.files.length && !workspace.turns.length && say("Ask a question, or press one of those below.");
  $("#turns").replaceChildren(
    ...workspace.warnings.map((text) => paragraph("warning", text)),
    ...(hint ? [paragraph("divider hint", hint)] : []),
    ...workspace.turns.map((turn) => turnElement(turn, actions)),
  );
  drawWaiting();
}

function drawWaiting() {
  sessionStorage.setItem("unanswered", JSON.stringify(unanswered));
  const status = say(reading ? "Reading the file…" : "Working it out…");
  const questions = unanswered.length || !reading ? unanswered.map((one) => one.question) : [""];
  $("#waiting").replaceChildren(...questions.map((question) => waitingElement(question, status)));
  $("#download").hidden = !workspace.turns.length;
  $("#log").scrollTop = $("#log").scrollHeight;
}

function grown(turn) {
  if (turn.number === workspace.turns.length - 1) $(`#turn-${turn.number}`)?.scrollIntoView();
}

async function refresh(place, options) {
  workspace = await call("GET", "workspace");
  draw();
  if (!workspace.tables.length) return;
  await grid.mark([]);
  await showTable(place, options);
}

async function showTable(place, options) {
  await grid.show(place, options);
  $("#suggestions").replaceChildren();
  attempt(async () => {
    const { questions } = await call("GET", `tables/${place}/suggestions`);
    const askAlone = (question) => (startAfresh(), ask(question));
    $("#suggestions").replaceChildren(...questions.map((question) => button(question, () => askAlone(question))));
  });
}

async function showSource(turn, pane) {
  if (pane) showPane(pane);
  for (const one of document.querySelectorAll("#turns article")) one.classList.toggle("shown", one.id === `turn-${turn.number}` && !!turn.marks?.length);
  await grid.mark(turn.marks ?? []);
}

function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const one of $("#panes").children) one.ariaPressed = one.dataset.pane === pane;
  grid.reveal();
}

function open(path, body) {
  notify();
  reading++;
  draw();
  $("#question").focus();
  inTurn(async () => {
    const isAdded = body instanceof FormData && body.get("adds") === "true";
    const place = isAdded ? workspace.tables.length : 0;
    try {
      if (!sessionStorage.getItem("workspace")) sessionStorage.setItem("workspace", (await call("POST", "workspace")).secret);
      await call("POST", path, body);
    } catch (error) {
      // What was asked of this file must not be answered from the one before.
      $("#question").value ||= unanswered.at(-1)?.question ?? "";
      unanswered = [];
      throw error;
    } finally {
      reading--;
      draw();
    }
    await refresh(0);
    if (place && place < workspace.tables.length) await showTable(place);
  });
}

function upload(files, adds = false) {
  const form = new FormData();
  for (const file of files) form.append("file", file, file.webkitRelativePath || file.name);
  form.append("adds", adds);
  if (files.length) open("files", form);
}

function correct(what, body) {
  const place = grid.place;
  inTurn(async () => {
    notify();
    try {
      await call("POST", `tables/${place}/${what}`, body);
    } finally {
      await refresh(place, { keepsPosition: true });
    }
  });
}

function ask(question) {
  const asked = { key: crypto.getRandomValues(new Uint32Array(2)).join("-"), question };
  notify();
  unanswered.push(asked);
  drawWaiting();
  send(asked);
}

function send(asked) {
  inTurn(async () => {
    if (!unanswered.includes(asked)) return;
    try {
      await add(await call("POST", "turns", asked), asked);
    } catch (error) {
      $("#question").value ||= asked.question;
      settle(asked);
      throw error;
    }
  });
}

function settle(asked) {
  unanswered = unanswered.filter((one) => one !== asked);
  drawWaiting();
}

async function add(turn, asked) {
  if (turn.number === workspace.turns.length) {
    workspace.turns.push(turn);
    $("#turns .hint")?.remove();
    $("#turns").append(turnElement(turn, actions));
  }
  settle(asked);
  await showSource(turn);
}

function revise(turn, chip, value) {
  notify();
  inTurn(async () => add(await call("POST", `turns/${turn.number}/chips/${chip}`, { value })));
}

function choose(turn, reading) {
  inTurn(async () => add(await call("POST", `turns/${turn.number}/readings/${reading}`)));
}

function startAfresh() {
  inTurn(() => call("POST", "afresh"));
}

async function restore() {
  if (!sessionStorage.getItem("workspace")) return draw();
  await refresh(grid.place, { keepsPosition: true });
  if (workspace.turns.length) await showSource(workspace.turns.at(-1));
}

function listenForQuestions() {
  const box = $("#question");
  box.value = sessionStorage.getItem("draft") ?? "";
  box.oninput = () => sessionStorage.setItem("draft", box.value);
  // The Enter that ends a Hangul syllable only ends it. Safari sends it after the composition, as key 229.
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
  };
  $("#asking").onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim()) ask(box.value.trim());
    box.value = "";
    box.oninput();
    box.focus();
  };
  $("#afresh").onclick = () => {
    startAfresh();
    $("#waiting").replaceChildren(element("div", { className: "divider" }, `— ${say("New topic")} —`));
    $("#log").scrollTop = $("#log").scrollHeight;
    box.focus();
  };
}

function listenForFiles() {
  let adds = false;
  const browse = (input, isAdded) => () => {
    adds = isAdded;
    $(input).click();
  };
  $("#choose").onclick = $("#open").onclick = browse("#file", false);
  $("#add").onclick = browse("#file", true);
  $("#choose-folder").onclick = browse("#folder", false);
  $("#file").onchange = $("#folder").onchange = ({ target }) => {
    upload([...target.files], adds);
    [target.value, adds] = ["", false];
  };
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.body.addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind === "drop") upload([...event.dataTransfer.files]);
    });
  }
}

function listenForTheRest() {
  $("#table").onchange = ({ target }) => attempt(() => showTable(Number(target.value)).then(() => grid.reveal()));
  $("#header-rows").onchange = ({ target }) => correct("header", { count: target.value === "" ? null : Number(target.value) });
  $("#language").onclick = () => (switchLanguage(), notify(), inTurn(restore));
  $("#clear").onclick = () => {
    if (confirm(say("Delete the files and the conversation?"))) inTurn(() => call("DELETE", "workspace").then(forget));
  };
  for (const one of $("#panes").children) one.onclick = () => showPane(one.dataset.pane);
  for (const one of document.querySelectorAll("[data-format]")) {
    one.onclick = () => {
      $("#download").open = false;
      inTurn(async () => save(await call("GET", `export.${one.dataset.format}`), `${say("answers")}.${one.dataset.format}`));
    };
  }
}

listenForQuestions();
listenForFiles();
listenForTheRest();
showPane("talk");
inTurn(async () => {
  const { korean, examples } = await call("GET", "words");
  learn(korean);
  $("#examples").replaceChildren(...examples.map((name) => button(name, () => open("example", { name }))));
  await restore();
});
unanswered.forEach(send);
