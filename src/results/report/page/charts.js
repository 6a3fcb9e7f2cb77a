// Reading a value off a chart, and saving one. `canvas/mod.rs` says what the SVG holds.

/** How many pixels the pointer may be from a value. */
const REACH = 30;
const readout = document.body.appendChild(Object.assign(document.createElement("div"), { id: "readout", role: "status" }));
const ring = document.body.appendChild(Object.assign(document.createElement("div"), { id: "ring" }));
/** @type {Element | undefined} */
let reading;

/** Shows a value's words beside it, or nothing. @type {(value?: Element) => void} */
function read(value) {
  reading = value;
  readout.textContent = value?.firstElementChild?.textContent ?? "";
  ring.hidden = !value;
  if (!value) return;
  const { left, top, bottom, width, height } = value.getBoundingClientRect();
  const place = (/** @type {HTMLElement} */ box, /** @type {number} */ x, /** @type {number} */ y) => {
    box.style.translate = `${x + scrollX}px ${y + scrollY}px`;
  };
  Object.assign(ring.style, { width: `${width + 8}px`, height: `${height + 8}px` });
  place(ring, left - 4, top - 4);
  const [centred, furthest] = [left + (width - readout.offsetWidth) / 2, document.documentElement.clientWidth - readout.offsetWidth - 4];
  const above = top - readout.offsetHeight - 10;
  place(readout, Math.max(4, Math.min(centred, furthest)), above > 0 ? above : bottom + 10);
}

/** Those of the layout in use, less those of hidden solvers. @type {(picture: HTMLElement) => Element[]} */
const valuesOf = (picture) => all(":scope > div", picture).flatMap((layout) => (layout.offsetParent ? all(".value:not(.off *)", layout) : []));

/** @type {(picture: HTMLElement, event: PointerEvent) => Element | undefined} */
function nearest(picture, { clientX: x, clientY: y }) {
  let [best, least] = [/** @type {Element | undefined} */ (undefined), REACH];
  for (const value of valuesOf(picture)) {
    const { left, right, top, bottom } = value.getBoundingClientRect();
    const toEdge = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    // Of marks that overlap, the one whose centre is nearer wins.
    const distance = toEdge + Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y) / 100;
    if (distance < least) [best, least] = [value, distance];
  }
  return best;
}

/** Left and right go through the values. Up and down then go to another solver's. @type {(picture: HTMLElement, event: KeyboardEvent) => void} */
function readByKey(picture, event) {
  if (event.key === "Escape") return read();
  const values = valuesOf(picture);
  const at = reading ? values.indexOf(reading) : -1;
  const sign = { ArrowLeft: -1, ArrowRight: 1, ...(at >= 0 && { ArrowUp: -1, ArrowDown: 1 }) }[event.key];
  if (!sign || event.altKey || event.metaKey) return;
  event.preventDefault();
  const solverOf = (/** @type {Element | undefined} */ value) => value?.closest("[data-solver]:not([data-solver] *)")?.getAttribute("data-solver");
  const onward = sign > 0 ? values.slice(at + 1) : values.slice(0, at < 0 ? values.length : at).reverse();
  const next = event.key === "ArrowUp" || event.key === "ArrowDown" ? onward.find((value) => solverOf(value) !== solverOf(reading)) : onward[0];
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
  read(next ?? values[at]);
}

/** The wide layout as one picture, with its title and the run's conditions and without the hidden solvers. @type {(figure: HTMLElement) => SVGSVGElement} */
function standalone(figure) {
  const parts = all(".wide > svg", figure).map((part) => /** @type {SVGSVGElement} */ (part.cloneNode(true)));
  /** @type {(name: string, attributes: Object<string, string | number>) => Element} */
  const make = (name, attributes) => {
    const element = document.createElementNS(parts[0].namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
    return element;
  };
  let height = 40;
  for (const part of parts) {
    part.setAttribute("y", `${height}`);
    height += part.height.baseVal.value;
    for (const hidden of all(".off", part)) hidden.remove();
  }
  height += 24;
  const width = parts[0].width.baseVal.value;
  const whole = /** @type {SVGSVGElement} */ (make("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "sans-serif" }));
  const [title, conditions] = [all("h3", figure)[0], all("#conditions")[0]].map((source) => source?.textContent ?? "");
  whole.append(make("rect", { width, height, fill: "white" }), ...parts);
  whole.appendChild(make("text", { x: 16, y: 28, "font-size": 17, "font-weight": "bold" })).textContent = title;
  // A letter is at most about 0.6 of its size wide.
  const size = Math.min(10, (width - 32) / (0.6 * conditions.length));
  whole.appendChild(make("text", { x: 16, y: height - 10, "font-size": size, fill: "#626A73" })).textContent = conditions;
  return whole;
}

/** The picture as the address of a file. @type {(svg: SVGSVGElement, asPng: boolean) => Promise<string>} */
async function fileOf(svg, asPng) {
  const address = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  if (!asPng) return address;
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  const zoom = image.height < 4000 ? 2 : 1;
  const canvas = Object.assign(document.createElement("canvas"), { width: zoom * image.width, height: zoom * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

for (const figure of all("figure")) {
  const [picture] = all(".picture", figure);
  Object.assign(picture, { tabIndex: 0, role: "group", ariaLabel: "The chart's values, by the left and right arrow keys" });
  picture.onpointermove = picture.onpointerdown = (event) => read(nearest(picture, event));
  // A finger leaves as it lifts, and the value must outlast it.
  picture.onpointerleave = (event) => event.pointerType === "touch" || read();
  picture.onblur = () => picture.contains(reading ?? null) && read();
  picture.onkeydown = (event) => readByKey(picture, event);
  // The links lead to the run's files, which a page that was sent on alone has lost.
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("a[download]", figure))) {
    link.onclick = async (event) => {
      event.preventDefault();
      const href = await fileOf(standalone(figure), link.download.endsWith(".png"));
      Object.assign(document.createElement("a"), { href, download: link.download }).click();
    };
  }
}
for (const change of ["resize", "solverschange"]) addEventListener(change, () => read());
read();
