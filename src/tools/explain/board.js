// The board: its state after some steps, and its drawing.

/** @typedef {[cell: number, digit: number]} Mark */
/** @typedef {{cells: number[], units: number[][], on: Mark[], off: Mark[], links: [Mark, Mark, boolean][]}} Pattern */
/** @typedef {{text: string, tag: string, note: string, height: number, notable: boolean, place: ?Mark, changes: Mark[], remove: Mark[], undo: number[], blocked: number[], pattern: ?Pattern}} Step */
/** @typedef {{title: string, kind: 'hand' | 'search' | 'evolution', steps: Step[], summary: string, visits: ?number[], ending: ?number[], solved: boolean}} Story */
/** @typedef {{digits: number[], guessed: boolean[], allowed: number[]}} State */

/** @type {{boxHeight: number, boxWidth: number, givens: number[], marks: ?number[], solution: ?number[], stories: Story[]}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const SIDE = data.boxHeight * data.boxWidth;
const CELL = 60;
const MARGIN = SIDE * 2.2;
const SYMBOLS = ".123456789ABCDEFGHIJKLMNOP";
/** The distance between neighbouring candidates of a cell. */
const PITCH = (CELL - 4) / data.boxWidth;
const board = /** @type {Element} */ (document.getElementById("board"));

/** @type {(cell: number) => number[]} */
const unitsOf = (cell) => {
  const [row, column] = [Math.floor(cell / SIDE), cell % SIDE];
  const box = row - (row % data.boxHeight) + Math.floor(column / data.boxWidth);
  return [row, SIDE + column, 2 * SIDE + box];
};

/** @type {(cell: number) => number[]} */
const centreOf = (cell) => [((cell % SIDE) + 0.5) * CELL, (Math.floor(cell / SIDE) + 0.5) * CELL];

/** @type {(mark: Mark) => number[]} */
const spotOf = ([cell, digit]) => {
  const [x, y] = centreOf(cell);
  const [column, row] = [(digit - 1) % data.boxWidth, Math.floor((digit - 1) / data.boxWidth)];
  return [x + (column - (data.boxWidth - 1) / 2) * PITCH, y + (row - (data.boxHeight - 1) / 2) * PITCH];
};

/** @type {(steps: Step[]) => State} */
function stateAfter(steps) {
  const digits = [...data.givens];
  const guessed = digits.map(() => false);
  const allowed = digits.map((_, cell) => (data.marks ? data.marks[cell] : 2 ** SIDE - 1));
  for (const { place, changes, notable, pattern, remove, undo } of steps) {
    for (const [cell, digit] of changes) digits[cell] = digit;
    if (place) [digits[place[0]], guessed[place[0]]] = [place[1], notable && !pattern];
    for (const [cell, digit] of remove) allowed[cell] &= ~(1 << (digit - 1));
    for (const cell of undo) [digits[cell], guessed[cell]] = [0, false];
  }
  return { digits, guessed, allowed };
}

/** @type {(state: State) => Mark[]} */
function candidatesOf({ digits, allowed }) {
  const used = Array.from({ length: 3 * SIDE }, () => 0);
  digits.forEach((digit, cell) => unitsOf(cell).forEach((unit) => (used[unit] |= (1 << digit) >> 1)));
  return digits.flatMap((filled, cell) => {
    const left = filled ? 0 : unitsOf(cell).reduce((mask, unit) => mask & ~used[unit], allowed[cell]);
    return Array.from({ length: SIDE }, (_, bit) => /** @type {Mark} */ ([cell, bit + 1])).filter((_, bit) => (left >> bit) & 1);
  });
}

/** Whether a cell's digit is also elsewhere in its row or column. @type {(digits: number[], cell: number) => boolean} */
function isRepeated(digits, cell) {
  const [row, column] = [Math.floor(cell / SIDE), cell % SIDE];
  const others = Array.from({ length: SIDE }, (_, along) => [row * SIDE + along, along * SIDE + column]).flat();
  return others.some((other) => other !== cell && digits[other] === digits[cell]);
}

/** @type {(name: string, attributes: Object<string, string | number>, text?: string, parent?: Element) => Element} */
function draw(name, attributes, text = "", parent = board) {
  const element = document.createElementNS(board.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(style: string, first: number, last?: number, inset?: number) => Element} */
function shade(style, first, last = first, inset = 0) {
  const [[left, top], [right, bottom]] = [centreOf(first), centreOf(last)];
  const size = CELL - 2 * inset;
  return draw("rect", { class: style, x: left - size / 2, y: top - size / 2, width: right - left + size, height: bottom - top + size });
}

/** @type {(centre: number[], radius: number) => void} */
function strike([x, y], radius) {
  draw("line", { class: "strike", x1: x - radius, y1: y + radius, x2: x + radius, y2: y - radius });
}

/** @type {(style: string, cell: number, text: string) => void} */
function write(style, cell, text) {
  const [x, y] = centreOf(cell);
  draw("text", { class: style, x, y, "data-cell": cell }, text);
}

/** @type {() => void} */
function clearBoard() {
  const size = SIDE * CELL;
  board.replaceChildren();
  board.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${size + MARGIN + 2} ${size + MARGIN + 2}`);
  const arrow = draw("marker", { id: "arrow", refX: 4, refY: 2.5, markerWidth: 5, markerHeight: 5, orient: "auto" });
  draw("path", { d: "M0 0L5 2.5L0 5z" }, "", arrow);
  shade("paper", 0, SIDE * SIDE - 1);
}

/** @type {() => void} */
function drawLines() {
  const lines = (/** @type {number} */ rowStep, /** @type {number} */ columnStep) =>
    Array.from({ length: SIDE + 1 }, (_, line) =>
      (line % rowStep ? "" : `M0 ${line * CELL}h${SIDE * CELL}`) + (line % columnStep ? "" : `M${line * CELL} 0v${SIDE * CELL}`),
    ).join("");
  draw("path", { class: "thin", d: lines(1, 1) });
  draw("path", { class: "thick", d: lines(data.boxHeight, data.boxWidth) });
  for (let line = 0; line < SIDE; line++) {
    const [along, across, style] = [(line + 0.5) * CELL, -MARGIN * 0.54, { class: "axis", "font-size": Math.min(MARGIN * 0.56, 26) }];
    draw("text", { ...style, x: along, y: across }, `c${line + 1}`);
    draw("text", { ...style, x: across, y: along }, `r${line + 1}`);
  }
}

/** Curved, so that links along one line stay apart and one within a cell shows. @type {(link: [Mark, Mark, boolean]) => void} */
function drawLink([from, to, strong]) {
  const [[x1, y1], [x2, y2]] = [spotOf(from), spotOf(to)];
  const length = Math.hypot(x2 - x1, y2 - y1);
  const bend = (length < 1.5 * PITCH ? 1.3 * PITCH : Math.min(length * 0.2, 26)) / length;
  const [x, y] = [(x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend];
  // The curve stops at the rim of each candidate.
  const gap = PITCH / 2 / Math.hypot(x - x1, y - y1);
  const d = `M${x1 + (x - x1) * gap} ${y1 + (y - y1) * gap}Q${x} ${y} ${x2 + (x - x2) * gap} ${y2 + (y - y2) * gap}`;
  draw("path", { class: strong ? "link strong" : "link", d });
}

/** The candidates that `step` speaks of are drawn even when the rest are hidden. @type {(state: State, step: ?Step, all: boolean) => void} */
function drawCandidates(state, step, all) {
  const setOf = (/** @type {Mark[]} */ marks = []) => new Set(marks.map(String));
  const [on, off, removed] = [step?.pattern?.on, step?.pattern?.off, step?.remove].map((marks) => setOf(marks));
  const radius = PITCH * 0.47;
  for (const mark of candidatesOf(state)) {
    const [key, [x, y]] = [String(mark), spotOf(mark)];
    if (off.has(key) && !removed.has(key)) draw("rect", { class: "off", x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, rx: 2 });
    if (on.has(key)) draw("circle", { class: "on", cx: x, cy: y, r: radius });
    if (String(step?.place) === key) draw("circle", { class: "target", cx: x, cy: y, r: radius });
    const style = removed.has(key) ? "struck" : on.has(key) || off.has(key) ? "marked" : "candidate";
    if (all || style !== "candidate") draw("text", { class: style, x, y, "font-size": PITCH * 0.78 }, SYMBOLS[mark[1]]);
    if (removed.has(key)) strike([x, y], radius * 0.8);
  }
}

/** Shades the digits that cannot stay. @type {(story: Story, digits: number[]) => void} */
function shadeFaults({ kind }, digits) {
  digits.forEach((digit, cell) => {
    if (digit && (kind === "evolution" ? isRepeated(digits, cell) : data.solution && digit !== data.solution[cell])) shade("wrong", cell);
  });
}

/** @type {(digits: number[], step: ?Step) => void} */
function writeDigits(digits, step) {
  const isNew = (/** @type {number} */ cell) => step && [step.place, ...step.changes].some((mark) => mark?.[0] === cell);
  digits.forEach((digit, cell) => {
    const style = data.givens[cell] ? "given" : step?.undo.includes(cell) ? "undone" : isNew(cell) ? "placed" : "filled";
    if (digit) write(style, cell, SYMBOLS[digit]);
  });
}

/** Draws the step at `position`, from 1, on the board that the earlier ones leave. @type {(story: Story, position: number, candidates: boolean) => void} */
function drawStep(story, position, candidates) {
  const step = story.steps[position - 1] ?? null;
  const before = stateAfter(story.steps.slice(0, Math.max(0, position - 1)));
  // A removal, a dead end or a chain is shown on the candidates that it starts from.
  const pending = !step || step.remove.length + step.undo.length > 0 || Boolean(step.pattern?.links.length);
  const state = pending ? before : stateAfter(story.steps.slice(0, position));
  clearBoard();
  step?.pattern?.units.forEach(([first, last]) => shade("unit", first, last));
  step?.pattern?.cells.forEach((cell) => shade("cell", cell));
  shadeFaults(story, state.digits);
  drawLines();
  step?.pattern?.links.forEach(drawLink);
  // A placement by hand is justified by the candidates as they were; a solver's is followed by them.
  const marked = step?.pattern ? { ...before, allowed: before.allowed.map((mask, cell) => (state.digits[cell] ? 0 : mask)) } : state;
  drawCandidates(marked, step, candidates && story.kind !== "evolution");
  writeDigits(state.digits, step);
  state.guessed.forEach((guessed, cell) => {
    const [cx, cy] = centreOf(cell);
    if (guessed) draw("circle", { class: "guessed", cx, cy, r: CELL * 0.39 });
  });
  step?.undo.forEach((cell) => strike(centreOf(cell), CELL * 0.28));
  step?.blocked.forEach((cell) => shade("blocked", cell, cell, 4));
  if (step?.place) shade("target", step.place[0], step.place[0], 3);
}

/** Draws a solver's last board, with how often it filled each cell that it came back to. @type {(story: Story, digits: number[], visits: number[]) => void} */
function drawEnding(story, digits, visits) {
  const most = Math.max(10, ...visits);
  const brief = new Intl.NumberFormat("en", { notation: "compact" });
  clearBoard();
  visits.forEach((count, cell) => {
    if (count < 2) return;
    const [x, y] = centreOf(cell);
    shade("heat", cell).setAttribute("opacity", `${0.45 * Math.sqrt(count / most)}`);
    draw("text", { class: "visits", x, y: y + CELL * 0.37 }, `×${brief.format(count)}`);
  });
  if (story.kind === "evolution") shadeFaults(story, digits);
  drawLines();
  writeDigits(digits, null);
}
