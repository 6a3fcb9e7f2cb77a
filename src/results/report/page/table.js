// A heading sorts its table up, then down, then back into the order of rank.

/** Null where there is no figure. @type {(cell: HTMLElement) => number | string | null} */
function keyOf(cell) {
  const key = cell.dataset.key;
  if (key === undefined) return cell.textContent || null;
  return key === "" ? null : Number(key);
}

/** @type {(rows: HTMLTableRowElement[], column: number, sign: number) => HTMLTableRowElement[]} */
function sorted(rows, column, sign) {
  return [...rows].sort((first, second) => {
    const [a, b] = [keyOf(first.cells[column]), keyOf(second.cells[column])];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === "number" && typeof b === "number") return sign * (a - b);
    return sign * String(a).localeCompare(String(b), "en", { numeric: true });
  });
}

for (const table of document.querySelectorAll("table")) {
  const [body, headings, scroller] = [table.tBodies[0], all("thead th", table), /** @type {HTMLElement} */ (table.parentElement)];
  const ranked = [...body.rows];
  const ruleOffGroups = () => {
    const shown = all("tr:not(.off)", body);
    const group = (/** @type {number} */ index) => shown[index]?.children[1].getAttribute("data-key");
    const isRanked = headings.every((heading) => !heading.ariaSort);
    shown.forEach((row, index) => row.classList.toggle("first", isRanked && group(index) !== group(index - 1)));
  };
  headings.forEach((heading, column) => {
    // A real button would stop browsers from repeating the headings on each printed page.
    const label = /** @type {HTMLElement} */ (Object.assign(heading.firstElementChild ?? {}, { role: "button", tabIndex: 0 }));
    label.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      heading.click();
    };
    heading.onclick = () => {
      const order = { null: "ascending", ascending: "descending" }[heading.ariaSort] ?? null;
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      body.append(...(order === null ? ranked : sorted(ranked, column, order === "ascending" ? 1 : -1)));
      ruleOffGroups();
    };
  });
  addEventListener("solverschange", ruleOffGroups);
  // A table that needs no scrolling sideways can scroll with the page.
  const observer = new ResizeObserver(() => scroller.classList.toggle("fits", table.offsetWidth <= scroller.offsetWidth));
  for (const box of [table, document.documentElement]) observer.observe(box);
}
