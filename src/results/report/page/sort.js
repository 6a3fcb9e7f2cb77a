// A heading sorts the table up, then down, then back into the order of rank.
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("#results tbody"));
const headings = [...document.querySelectorAll("#results thead th")];
const ranked = [...body.rows];

/** @param {HTMLTableCellElement} cell @returns {number | string | null} null where there is no figure */
function keyOf(cell) {
  const key = cell.dataset.key;
  if (key === undefined) return cell.textContent || null;
  return key === "" ? null : Number(key);
}

/** @param {number} column @param {number} sign @returns {HTMLTableRowElement[]} */
function sorted(column, sign) {
  return [...ranked].sort((first, second) => {
    const [a, b] = [keyOf(first.cells[column]), keyOf(second.cells[column])];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === "number" && typeof b === "number") return sign * (a - b);
    return sign * String(a).localeCompare(String(b), "en", { numeric: true });
  });
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const order = { null: "ascending", ascending: "descending" }[heading.ariaSort] ?? null;
  headings.forEach((other) => { other.ariaSort = other === heading ? order : null; });
  body.classList.toggle("sorted", order !== null);
  body.append(...(order === null ? ranked : sorted(column, order === "ascending" ? 1 : -1)));
}));
