// Sorting, filtering, paging and saving for each .table. Only the visible page is in the DOM.

const NOT_ASSESSED = "not assessed";
const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const three = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
const decimal = new Intl.NumberFormat("en-US", three);
const scientific = new Intl.NumberFormat("en-US", { ...three, notation: "scientific" });
const collator = new Intl.Collator("en", { numeric: true });

// digits, number and text follow words.py, which writes the first page.
function digits(size) {
  if (size === Infinity) return "∞";
  if (size < 1e15 && (size >= 100 || Number.isInteger(size))) return whole.format(size);
  if (size >= 0.001 && size < 100) return decimal.format(size);
  return scientific.format(size).replace("E-", "e−").replace("E", "e+");
}

function number(value, style) {
  if (style === "plain") return String(value);
  const sign = value < 0 ? "−" : value > 0 && style === "change" ? "+" : "";
  if (style === "percent" || style === "change") return `${sign}${digits(Math.abs(value) * 100)}%`;
  return `${style === "factor" ? "×" : ""}${sign}${digits(Math.abs(value))}`;
}

function text(value, style) {
  if (value === null) return NOT_ASSESSED;
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return number(value, style);
  if (Array.isArray(value)) return value.map((item) => text(item, style)).join(", ") || "none";
  return String(value);
}

function categories(value) {
  if (Array.isArray(value) && value.length) return value.map((item) => text(item));
  return text(value).split(", ").filter(Boolean);
}

// Cells as the command line writes them. A leading quote stops a spreadsheet from running a formula.
function csvField(value) {
  if (value === null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value).replace("Infinity", "inf");
  const field = (Array.isArray(value) ? value.filter((item) => item !== null).join(",") : `${value}`)
    .replace(/^(?=\s*[=+\-@].|[\t\r])/s, "'");
  return /[",;\t\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

class Table {
  constructor(root, [settings, values] = JSON.parse(root.querySelector("script").textContent)) {
    this.find = (selector) => root.querySelector(selector);
    Object.assign(this, settings, { values, page: 0 });
    this.all = Array.from(values[0] ?? [], (_, row) => row);
    this.order = this.all;
    this.search = this.find("input");
    this.select = this.find("select");
    this.headers = [...root.querySelectorAll("th")];
    if (this.select) this.listCategories();
    this.listen();
    this.find(".tools").hidden = !this.all.length;
    this.search.hidden = this.all.length <= 10;
    this.filter();
  }

  listCategories() {
    const column = this.columns.findIndex(({ name }) => name === this.category);
    this.categories = this.values[column].map(categories);
    const counts = new Map();
    for (const names of this.categories) {
      for (const name of new Set(names)) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    for (const name of [...counts.keys()].sort(collator.compare)) {
      this.select.add(new Option(`${name} (${number(counts.get(name))})`, name));
    }
  }

  listen() {
    this.search.oninput = () => this.filter();
    if (this.select) this.select.onchange = () => this.filter();
    this.find(".save").onclick = () => this.save();
    this.find(".previous").onclick = () => this.show(this.page - 1);
    this.find(".next").onclick = () => this.show(this.page + 1);
    this.headers.forEach((header, column) => {
      const onclick = () => this.sort(column);
      header.replaceChildren(element("button", { textContent: header.textContent, onclick }));
    });
  }

  open(category) {
    if (![...this.select.options].some(({ value }) => value === category)) {
      this.select.add(new Option(`${category} (0)`, category));
    }
    this.select.value = category;
    this.search.value = "";
    this.filter();
  }

  // Ascending, descending, then the report's own order. Missing values always come last.
  sort(column) {
    const next = { none: "ascending", ascending: "descending" }[this.headers[column].ariaSort ?? "none"];
    this.headers.forEach((header, index) => (header.ariaSort = (index === column && next) || null));
    const values = this.values[column];
    const keys = values.map((value) => (typeof value === "number" ? value : text(value)));
    const sign = next === "descending" ? -1 : 1;
    const compare = (a, b) =>
      typeof a === "number" && typeof b === "number" ? (a > b) - (a < b) : collator.compare(a, b);
    const byValue = (a, b) =>
      (values[a] === null) - (values[b] === null) || sign * compare(keys[a], keys[b]);
    this.order = next ? [...this.all].sort(byValue) : this.all;
    this.filter();
  }

  // Every word must occur in the row. Measurements are left out: "53" should find TP53.
  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const category = this.select?.value;
    if (words.length) this.texts ??= this.searchableTexts();
    this.rows = this.order.filter(
      (row) =>
        (!category || this.categories[row].includes(category)) &&
        words.every((word) => this.texts[row].includes(word)),
    );
    this.show(0);
  }

  searchableTexts() {
    const named = this.values.filter(
      (_, index) => !this.columns[index].is_numeric || this.columns[index].style === "plain",
    );
    return this.all.map((row) =>
      named.map((column) => text(column[row], "plain")).join("\n").toLowerCase(),
    );
  }

  show(page) {
    this.page = page;
    const start = page * this.pageRows;
    const rows = this.rows.slice(start, start + this.pageRows);
    this.find("tbody").replaceChildren(...rows.map((row) => this.line(row)));
    this.find("[role=status]").textContent = this.status(start, start + rows.length);
    const [previous, next] = [this.find(".previous"), this.find(".next")];
    previous.hidden = next.hidden = this.rows.length <= this.pageRows;
    previous.disabled = page === 0;
    next.disabled = start + rows.length >= this.rows.length;
  }

  status(start, end) {
    const [kept, total] = [this.rows.length, this.all.length];
    if (!kept) return total ? "No rows match" : "No rows";
    const filtered = kept < total ? ` (filtered from ${number(total)})` : "";
    return `Rows ${number(start + 1)}–${number(end)} of ${number(kept)}${filtered}`;
  }

  line(row) {
    const line = element("tr");
    this.columns.forEach(({ name, style, is_numeric }, column) => {
      const value = this.values[column][row];
      const href = Object.hasOwn(this.links, name) && this.links[name][row];
      const cell = element("div");
      line.appendChild(element("td", is_numeric ? { className: "num" } : {})).append(cell);
      if (value === null) cell.append(element("span", { className: "na", textContent: NOT_ASSESSED }));
      else if (href) cell.append(element("a", { href, textContent: text(value, style) }));
      else cell.append(text(value, style));
    });
    return line;
  }

  // Saves every row that passes the filters, in the order shown. The BOM is for Excel.
  save() {
    const names = this.columns.map(({ name }) => name);
    const rows = this.rows.map((row) => this.values.map((column) => column[row]));
    const lines = [names, ...rows].map((row) => `${row.map(csvField).join(",") || '""'}\r\n`);
    const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
    element("a", { href, download: `${this.name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

for (const root of document.querySelectorAll(".table")) {
  const table = new Table(root);
  for (const link of document.querySelectorAll(`a[data-category][href="#${root.id}"]`)) {
    link.onclick = () => table.open(link.dataset.category);
  }
}
