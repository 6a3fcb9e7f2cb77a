// Hiding solvers, choosing a pair, and copying a command.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

document.documentElement.classList.add("has-scripts");

for (const bar of all("#switches")) {
  const boxes = /** @type {HTMLInputElement[]} */ (all("input", bar));
  const [button] = all("button", bar);
  const apply = () => {
    const hidden = new Set(boxes.filter((box) => !box.checked).map((box) => box.value));
    for (const mark of all("[data-solver]")) mark.classList.toggle("off", hidden.has(mark.dataset.solver ?? ""));
    button.textContent = hidden.size ? "Show all" : "Hide all";
    dispatchEvent(new Event("solverschange"));
  };
  bar.onchange = apply;
  button.onclick = () => {
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = checked;
    apply();
  };
  // A browser may restore the boxes when the page is loaded again.
  addEventListener("pageshow", apply);
  new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
}

for (const section of all("#pairs")) {
  const menus = /** @type {HTMLSelectElement[]} */ (all("select", section));
  const show = () => {
    const pair = menus.map((menu) => Number(menu.value)).sort((a, b) => a - b);
    const [verdicts] = all(`details [data-pair="${pair.join(" ")}"]`, section);
    all("#verdicts")[0].replaceChildren(verdicts?.cloneNode(true) ?? "Choose two different solvers.");
  };
  section.onchange = show;
  addEventListener("pageshow", show);
}

for (const button of all("code + button")) {
  const [command, label] = [/** @type {Element} */ (button.previousElementSibling), button.textContent];
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(command);
      button.textContent = "Selected: now copy it";
    }
  };
  button.onblur = () => (button.textContent = label);
}
