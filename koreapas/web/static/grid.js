// A table as it was read. Only the rows in sight are fetched and drawn.

import { $, button, element, paragraph } from "./elements.js";
import { call } from "./server.js";
import { say } from "./words.js";

const ROW_HEIGHT = 28; // pixels, as in the style sheet
const PAGE = 200; // rows in a call
const SPARE = 15; // rows that are drawn beyond each edge
const KINDS = { text: "text", number: "number", date: "date", period: "period", code: "code", "yes/no": "yes or no" };
const ROLES = { total: "total", subtotal: "subtotal", part: "part", note: "note" };

export class Grid {
  #shown = null; // its place, its description, and the pages of rows that have been asked for
  #marks = [];
  #drawn = "";

  constructor(onRole, onFailure) {
    Object.assign(this, { onRole, onFailure });
    $("#grid").onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe($("#grid"));
  }

  get place() {
    return this.#shown?.place ?? 0;
  }

  clear() {
    this.#shown = null;
    for (const part of ["#head", "#rows", "#table-warnings", "#size"]) $(part).replaceChildren();
  }

  async show(place, { keepsPosition = false } = {}) {
    const table = await call("GET", `tables/${place}`);
    this.#shown = { place, table, pages: new Map() };
    $("#table").value = place;
    $("#header-rows").value = table.header_rows ?? "";
    $("#size").textContent = say("{} rows, {} columns", table.row_count, table.columns.length);
    $("#table-warnings").replaceChildren(...table.warnings.map((text) => paragraph("warning", text)));
    $("#grid").style.setProperty("--columns", ["4.6rem", ...table.columns.map(widthOf)].join(" "));
    $("#grid").ariaRowCount = table.row_count;
    $("#head").replaceChildren(element("div", { className: "number" }), ...table.columns.map(heading));
    $("#rows").style.height = `${table.row_count * ROW_HEIGHT}px`;
    if (!keepsPosition) $("#grid").scrollTo(0, 0);
    await this.#draw(true);
  }

  // Each of `marks` has a table's place and its runs of cells. The first is scrolled into view.
  async mark(marks) {
    this.#marks = marks;
    if (marks.length && (!this.#shown || marks[0].table !== this.place)) await this.show(marks[0].table);
    this.reveal();
    await this.#draw(true);
  }

  reveal() {
    const [run] = this.#runs();
    if (!run || !this.#shown) return;
    const [grid, column] = [$("#grid"), $("#head").children[run[0] + 1]];
    const overflow = column.offsetLeft + column.offsetWidth - grid.clientWidth;
    grid.scrollTo(Math.max(0, overflow + 40), run[1] * ROW_HEIGHT - grid.clientHeight / 3);
  }

  #runs() {
    return this.#marks.find((one) => one.table === this.place)?.runs ?? [];
  }

  async #draw(isForced = false) {
    const [grid, shown] = [$("#grid"), this.#shown];
    if (!shown) return;
    const first = Math.max(0, SPARE * Math.floor(grid.scrollTop / ROW_HEIGHT / SPARE) - SPARE);
    const end = Math.min(shown.table.row_count, first + Math.ceil(grid.clientHeight / ROW_HEIGHT) + 3 * SPARE);
    const range = `${first}-${end}`;
    if (range === this.#drawn && !isForced) return;
    this.#drawn = range;
    const places = Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at);
    try {
      const rows = await Promise.all(places.map((row) => this.#fetched(shown, row)));
      if (shown !== this.#shown || range !== this.#drawn) return;
      const runs = this.#runs().filter((run) => run[1] < end && run[2] >= first);
      const focused = document.activeElement.dataset.row;
      $("#rows").replaceChildren(...rows.map((row, at) => this.#row(row, first + at, runs)));
      $(`#rows [data-row="${focused}"]`)?.focus({ preventScroll: true });
    } catch (error) {
      this.onFailure(error);
    }
  }

  async #fetched({ place, pages }, row) {
    const start = row - (row % PAGE);
    if (!pages.has(start)) pages.set(start, call("GET", `tables/${place}/rows?start=${start}&count=${PAGE}`));
    return (await pages.get(start)).rows[row - start];
  }

  #row({ number, role, cells }, row, runs) {
    const isData = role === "data";
    const label = button(isData ? `${number}` : `${say(ROLES[role])} ${number}`, () => this.onRole(row, isData), "number");
    label.title = say(isData ? "Make row {} a total" : "Make row {} data", `${number}`);
    label.dataset.row = row;
    const line = element("div", { role: "row", className: isData ? "" : "total" }, label);
    cells.forEach((text, column) => {
      const cell = element("div", { role: "gridcell", title: text }, text);
      cell.classList.toggle("figure", this.#shown.table.columns[column].kind === "number");
      cell.classList.toggle("marked", runs.some((run) => run[0] === column && run[1] <= row && row <= run[2]));
      line.append(cell);
    });
    line.style.top = `${row * ROW_HEIGHT}px`;
    return line;
  }
}

function widthOf({ name, length, kind, unit }) {
  const cells = length * (kind === "text" ? 0.82 : 0.55);
  return `${Math.min(18, Math.max(unit ? 4.4 : 3.2, cells, name.length * 0.8) + 1.1)}rem`;
}

function heading({ letter, name, kind, unit }) {
  const facts = [letter, say(KINDS[kind]), unit].filter(Boolean).join(" · ");
  return element("div", { role: "columnheader", title: name }, element("small", {}, facts), element("b", {}, name));
}
