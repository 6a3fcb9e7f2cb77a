// The controls. Position 0 is the puzzle, 1 to n are the steps, and n + 1 is the ending.
// The address ends in `#story.position`, so that a step can be linked to.

/** A replay may have 100,000 steps, so the list holds this many at a time. */
const LISTED = 200;
/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const slider = /** @type {HTMLInputElement} */ (element("slider"));
const candidatesBox = /** @type {HTMLInputElement} */ (element("candidates"));
let [story, position, timer, listed] = [data.stories[0], 0, 0, ""];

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

/** @type {() => void} */
function show() {
  const step = story.steps[position - 1] ?? null;
  const heatMap = position === ending() && story.visits?.some((count) => count > 1);
  if (heatMap) drawVisits(story.visits ?? []);
  else drawStep(story.steps.slice(0, Math.max(0, position - 1)), step, candidatesBox.checked);
  const [place, total] = [position, story.steps.length].map((number) => number.toLocaleString("en"));
  const clues = data.givens.filter(Boolean).length;
  element("count").textContent = step ? `Step ${place} of ${total}` : position ? "The end" : `The puzzle, with ${clues} clues`;
  element("tag").textContent = step?.tag ?? "";
  element("sentence").textContent = step?.text ?? story.summary + (heatMap ? " The board shows how often it filled each cell." : "");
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
  clearInterval(timer);
  timer = 0;
  element("play").textContent = "Play";
}

/** @type {(target: number) => void} */
function seek(target) {
  pause();
  moveTo(target);
  remember();
}

/** @type {() => void} */
function playOrPause() {
  if (timer) return seek(position);
  if (position === ending()) moveTo(0);
  element("play").textContent = "Pause";
  timer = setInterval(() => (position + 1 < ending() ? moveTo(position + 1) : seek(ending())), story.visits ? 70 : 1100);
}

/** @type {() => void} */
function skip() {
  seek(story.steps.findIndex((step, index) => index >= position && step.notable) + 1 || ending());
}

/** @type {(index: number, target: number) => void} */
function choose(index, target) {
  story = data.stories[index] ?? data.stories[0];
  document.body.classList.toggle("solver", Boolean(story.visits));
  [...element("stories").children].forEach((button, own) => button.setAttribute("aria-pressed", `${data.stories[own] === story}`));
  const tallest = story.steps.reduce((most, step) => Math.max(most, step.height), 1);
  element("profile").setAttribute("viewBox", `0 ${-tallest} ${ending()} ${tallest}`);
  element("profile").children[0].setAttribute("d", `M0.5 0${story.steps.map((step) => `V${-step.height}h1`).join("")}V0z`);
  element("measure").textContent = story.measure;
  slider.max = `${ending()}`;
  seek(target);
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
element("stories").append(...data.stories.map(({ title }, index) =>
  Object.assign(document.createElement("button"), { textContent: title, onclick: () => choose(index, 0) }),
));
addEventListener("keydown", (event) => {
  const id = KEYS[event.key.toLowerCase()];
  if (!id || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  element(id).click();
});
addEventListener("hashchange", followAddress);
followAddress();
