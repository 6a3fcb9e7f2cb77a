// The controls. Position 0 is the puzzle, 1 to n are the steps, and n + 1 is the ending.
// The address ends in `#story.position`, so that a step can be linked to.

/** A replay may have 100,000 steps, so the list holds this many at a time. */
const LISTED = 200;
/** At the highest speed, the longest replay takes this many seconds. */
const BRIEFEST = 3;
/** What the chart above the slider measures, and the power of 2 of the steps a second at which playing starts. */
const KINDS = {
  hand: { measure: "Rating of each step", speed: -1 },
  search: { measure: "Digits on the board", speed: 3 },
  evolution: { measure: "Conflicts in the best grid, by generation", speed: 5 },
};
/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [slider, speedSlider, candidatesBox] = ["slider", "speed", "candidates"].map((id) => /** @type {HTMLInputElement} */ (element(id)));
/** Where each story was left, and at what speed. */
const places = new Map(data.stories.map((each) => [each, { position: 0, speed: KINDS[each.kind].speed }]));
let [story, position, frame, listed] = [data.stories[0], 0, 0, ""];

/** @type {() => number} */
const ending = () => story.steps.length + 1;

/** @type {() => void} */
function showList() {
  const list = /** @type {HTMLOListElement} */ (element("steps"));
  const first = Math.floor(Math.max(0, Math.min(position, story.steps.length) - 1) / LISTED) * LISTED;
  const wanted = `${data.stories.indexOf(story)}.${first}`;
  if (listed !== wanted) {
    listed = wanted;
    list.start = first + 1;
    list.replaceChildren(...story.steps.slice(first, first + LISTED).map((step, offset) => {
      const className = step.notable ? "notable" : "";
      return Object.assign(document.createElement("li"), { textContent: step.text, className, onclick: () => seek(first + offset + 1) });
    }));
  }
  [...list.children].forEach((item, offset) => item.setAttribute("aria-current", first + offset + 1 === position ? "step" : "false"));
  const current = list.querySelectorAll("li")[Math.min(position, story.steps.length) - first - 1];
  list.scrollTop = current ? current.offsetTop - (list.clientHeight - current.offsetHeight) / 2 : 0;
}

/** What to say under the sentence when no step is shown. @type {() => string} */
function noteOnStory() {
  if (story.kind === "hand") return "";
  if (position > 0) return story.solved ? "The board shows its solution." : "The board shows where it stopped, which is not a solution.";
  return story.kind === "search"
    ? "It fills one cell at a time, guesses when it must, and takes digits back at a dead end."
    : "It breeds full grids whose boxes are right. Each digit missing from a row or column is a conflict, and a grid with none is a solution.";
}

/** @type {() => void} */
function show() {
  const step = story.steps[position - 1] ?? null;
  const last = position === ending() && story.ending;
  if (last) drawEnding(story, last, story.visits ?? []);
  else drawStep(story, position, candidatesBox.checked);
  const view = !last || story.kind === "evolution" ? story.kind : board.querySelector(".heat") ? "effort" : "";
  for (const key of element("legend").querySelectorAll("[data-for]")) key.toggleAttribute("hidden", !key.matches(`[data-for~="${view}"]`));
  const [place, total] = [position, story.steps.length].map((number) => number.toLocaleString("en"));
  const clues = data.givens.filter(Boolean).length;
  element("count").textContent = step ? `Step ${place} of ${total}` : position ? "The end" : `The puzzle, with ${clues} clues`;
  element("tag").textContent = step?.tag ?? "";
  element("sentence").textContent = step?.text ?? story.summary;
  element("note").textContent = step?.note ?? noteOnStory();
  element("current").classList.toggle("dead-end", Boolean(step?.undo.length));
  slider.value = `${position}`;
  showList();
}

/** @type {(target: number) => void} */
function moveTo(target) {
  position = Math.max(0, Math.min(target, ending()));
  show();
}

/** Browsers limit how often the address may change, so playing and dragging do not. @type {() => void} */
function remember() {
  history.replaceState(null, "", `#${data.stories.indexOf(story) + 1}.${position}`);
}

/** @type {() => void} */
function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  element("current").setAttribute("aria-live", "polite");
  element("play").textContent = "Play";
}

/** @type {(target: number) => void} */
function seek(target) {
  pause();
  moveTo(target);
  remember();
}

/** @type {() => number} */
const stepsPerSecond = () => 2 ** Number(speedSlider.value);

/** @type {(speed: number) => void} */
function setSpeed(speed) {
  speedSlider.value = `${speed}`;
  const rate = stepsPerSecond().toLocaleString("en", { maximumSignificantDigits: 2 });
  element("rate").textContent = `${rate} ${rate === "1" ? "step" : "steps"} a second`;
  speedSlider.setAttribute("aria-valuetext", element("rate").textContent);
}

/** Follows the clock, passing over the steps that there is no time to draw. @type {() => void} */
function playOrPause() {
  if (frame) return seek(position);
  if (position === ending()) moveTo(0);
  element("play").textContent = "Pause";
  element("current").setAttribute("aria-live", "off");
  let [then, due] = [performance.now(), 1];
  const advance = () => {
    // A hidden tab gets no frames, and must not make up for them.
    const now = performance.now();
    [then, due] = [now, due + Math.min((now - then) / 1000, 0.5) * stepsPerSecond()];
    if (position + due >= ending()) return seek(ending());
    if (due >= 1) moveTo(position + Math.floor(due));
    due %= 1;
    frame = requestAnimationFrame(advance);
  };
  advance();
}

/** @type {() => void} */
function skip() {
  const height = story.steps[position - 1]?.height ?? Infinity;
  const isWorthSeeing = (/** @type {Step} */ step) => (story.kind === "evolution" ? step.height < height : step.notable);
  seek(story.steps.findIndex((step, index) => index >= position && isWorthSeeing(step)) + 1 || ending());
}

/** @type {(index: number) => void} */
function switchTo(index) {
  places.set(story, { position, speed: Number(speedSlider.value) });
  choose(index);
}

/** Shows a story at `target`, or where it was left. @type {(index: number, target?: number) => void} */
function choose(index, target) {
  story = data.stories[index] ?? data.stories[0];
  const place = places.get(story) ?? { position: 0, speed: 0 };
  speedSlider.max = `${Math.max(5, Math.ceil(Math.log2(ending() / BRIEFEST)))}`;
  setSpeed(place.speed);
  [...element("stories").children].forEach((button, own) => button.setAttribute("aria-pressed", `${data.stories[own] === story}`));
  const tallest = story.steps.reduce((most, step) => Math.max(most, step.height), 1);
  element("profile").setAttribute("viewBox", `0 ${-tallest} ${ending()} ${tallest}`);
  element("profile").children[0].setAttribute("d", `M0.5 0${story.steps.map((step) => `V${-step.height}h1`).join("")}V0z`);
  element("measure").textContent = KINDS[story.kind].measure + (story.kind === "evolution" ? ` (the highest is ${tallest})` : "");
  slider.max = `${ending()}`;
  seek(target ?? place.position);
}

/** Without a place in the address, starts on the solver's replay, if there is one. @type {() => void} */
function followAddress() {
  const [, number = data.stories.length, target = 0] = /^#(\d+)\.(\d+)$/.exec(location.hash) ?? [];
  choose(Number(number) - 1, Number(target));
}

/** @type {Object<string, () => void>} */
const actions = {
  first: () => seek(0),
  back: () => seek(position - 1),
  play: playOrPause,
  next: () => seek(position + 1),
  skip,
  last: () => seek(ending()),
};
/** @type {Object<string, string>} */
const KEYS = { home: "first", arrowleft: "back", p: "play", arrowright: "next", s: "skip", end: "last", c: "candidates" };

for (const [id, action] of Object.entries(actions)) element(id).onclick = action;
candidatesBox.onchange = show;
slider.oninput = () => {
  pause();
  moveTo(Number(slider.value));
};
slider.onchange = remember;
speedSlider.oninput = () => setSpeed(Number(speedSlider.value));
element("stories").append(...data.stories.map(({ title }, index) =>
  Object.assign(document.createElement("button"), { textContent: title, onclick: () => switchTo(index) }),
));
addEventListener("keydown", (event) => {
  const [id, change] = [KEYS[event.key.toLowerCase()], { "-": -1, "+": 1, "=": 1 }[event.key]];
  const movesSpeedSlider = event.target === speedSlider && event.key.length > 1;
  if (!(id || change) || movesSpeedSlider || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (change) setSpeed(Number(speedSlider.value) + change);
  else element(id).click();
});
addEventListener("hashchange", followAddress);
followAddress();
