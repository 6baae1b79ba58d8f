// Paints the preview that Python encoded in a link or stored before a reload: see docs/link-format.md.
// A link is untrusted input, so its strings become only text nodes and its numbers are bounded.
const PALETTES = {palettes};
const MAX_JSON_LENGTH = 20_000;
const MAX_LINK_LENGTH = 32_000;
const MAX_DECOMPRESSED_BYTES = 4_000_000;
const MAX_TICKS = 40;
const MAX_SUPERSCRIPT_DEPTH = 20;
const MAX_RESERVED_HEIGHT = 400; // pixels
const MAX_PLACEHOLDERS = 12; // per element
const MAX_POSITION = 999; // the far edge of the frame
const DEFAULT_NAMES = { quantities: ["slope", "intercept"], statistics: ["n", "r", "R²"] };
const FILLER_TEXT = "lorem ipsum dolor sit amet ".repeat(12);
const getElement = (id) => document.getElementById(id);
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

// Reads the whole stream, so that a corrupt link fails its checksum and shows nothing.
async function readLinkPreview() {
  const [, body] = location.hash.length <= MAX_LINK_LENGTH && /^#v2\.([\w-]+)Z$/.exec(location.hash);
  const bytes = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));
  const reader = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder();
  let [text, byteCount] = ["", 0];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if (text.length <= MAX_JSON_LENGTH) text += decoder.decode(chunk.value, { stream: true });
    if ((byteCount += chunk.value.length) > MAX_DECOMPRESSED_BYTES) return "";
  }
  return text.split("\n", 1)[0];
}

function readStoredPreview() {
  const siteKey = `leastline ${location.pathname.replace(/\/[^/]*$/, "")}`;
  const [recordName, text] = localStorage.getItem(`${siteKey} preview`).split("\n");
  return recordName === (history.state?.record ?? sessionStorage.getItem(siteKey)) && text;
}

function createElement(selector, ...children) {
  const [tag, className] = selector.split(".");
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const wrapSigns = (text) => text.split(/([+−] )/).map((token, i) => (i % 2 ? createElement("span.sign", token) : token));

// Backticks delimit italics. Braces delimit superscripts, which may nest.
function renderEquation(markup) {
  const stack = [new DocumentFragment()];
  for (const token of markup.split(/([{}])/)) {
    if (token === "}") stack.shift();
    else if (token === "{" && stack.length < MAX_SUPERSCRIPT_DEPTH) stack.unshift(stack[0].appendChild(createElement("sup")));
    else stack[0].append(...token.split("`").flatMap((text, i) => (i % 2 ? createElement("i", text) : wrapSigns(text))));
  }
  return stack[0];
}

const unescapeSeparators = (text = "") => text.replace(/%([0-9A-F]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));

function parsePairs(text, defaultNames) {
  const parsePair = (pair, i) => [defaultNames[i], ...pair.replace("~", " ± ").split("=")].slice(-2).map(unescapeSeparators);
  return text.split(",").filter(Boolean).map(parsePair);
}

// Changes only properties that Python sets again, since any other change would outlast the preview.
function renderHeadline(headline, [lengthClass = 0, model = "", conditions = "", isSketched = 0, isEditable = 0, caveats = ""]) {
  const [equation, quantities = "", statistics = "", note, seriesName] = headline.split("|");
  getElement("equation").replaceChildren();
  if (equation) getElement("equation").append(createElement("i", "y"), " = ", renderEquation(unescapeSeparators(equation)));
  if (equation && note) getElement("equation").append(createElement("small", unescapeSeparators(note)));
  getElement("equation").className = ["", "long", "longer"][lengthClass] ?? "";
  getElement("current-series").textContent = unescapeSeparators(seriesName);
  Object.assign(getElement("fit-status"), { textContent: equation ? "" : unescapeSeparators(note), className: "" });
  const items = parsePairs(quantities, DEFAULT_NAMES.quantities).map(([name, value]) => createElement("li", createElement("span", `${name} =`), ` ${value}`));
  getElement("result").replaceChildren(...items, getElement("result").lastElementChild);
  getElement("result-row").className = isSketched ? "sketched" : "";
  getElement("copy-equation").hidden = !equation;
  getElement("copy-result").hidden = !equation || Boolean(isSketched);
  const [pointCount, ...measures] = parsePairs(statistics, DEFAULT_NAMES.statistics);
  getElement("fit-statistics").className = pointCount ? "" : "empty";
  getElement("count").textContent = pointCount?.[1] ?? "";
  for (const i of [0, 1]) {
    getElement(`quality-${i}-figure`).hidden = !measures[i];
    if (measures[i]) [getElement(`quality-${i}-name`).textContent, getElement(`quality-${i}`).textContent] = measures[i];
  }
  getElement("conditions").textContent = conditions;
  getElement("caveats").textContent = caveats;
  getElement("editing").checked = Boolean(isEditable);
  if (model) getElement("model").value = model;
}

const createFiller = (length) => createElement("span", FILLER_TEXT.slice(0, length));
const repeatElement = (count, create) => Array.from({ length: Math.min(count, MAX_PLACEHOLDERS) }, create);

// One for each element that Python fills, in the order of RESERVED_ELEMENT_IDS in views/preview/placeholders.py.
// A builder maps element ids to their invisible children, or to 0 for an element that stays hidden.
const PLACEHOLDER_BUILDERS = {
  pickers: null,
  "plot-options": (hasRange, hasWeighting, hasSlopeBounds, hasReplicates) => ({
    "plot-options": [],
    range: hasRange && [],
    "weigh-field": hasWeighting && [],
    "extremes-field": hasSlopeBounds && [],
    "readings-field": hasReplicates && [],
  }),
  messages: (noteLength, hasButton) => ({
    "extremes-note": [],
    "extremes-reason": [createFiller(noteLength)],
    "end-bars": hasButton && [createFiller(27)],
  }),
  series: (verdictLength, ...entryLengths) => ({
    series: [],
    legend: repeatElement(entryLengths.length, (_, i) =>
      createElement("li", createElement("button", createFiller(entryLengths[i])), createElement("button.icon")),
    ),
    verdict: verdictLength && [createFiller(verdictLength)],
  }),
  "model-fields": (fieldCount, checkboxCount) => ({
    "model-fields": [
      ...repeatElement(fieldCount, () => createElement("label", createFiller(5), createElement("select"))),
      ...repeatElement(checkboxCount, () => createElement("label.check", createFiller(20))),
    ],
  }),
  curve: (rowCount, isCustom) => ({
    curve: [],
    "formula-field": isCustom && [],
    "curve-preview": repeatElement(rowCount, () => Object.assign(createElement("div", createFiller(5)), { style: "line-height: normal" })),
    "parameters-summary": [createFiller(23)],
  }),
  scores: (scoreCount) => ({
    scores: repeatElement(scoreCount, () => createElement("div", createElement("dt", createFiller(6)), createElement("dd", createFiller(4)))),
  }),
};

function showPlaceholder(id, children, signal) {
  const element = getElement(id);
  const wasHidden = element.hidden;
  signal.addEventListener("abort", () => {
    element.hidden = wasHidden;
    element.style.removeProperty("visibility");
    for (const child of children || []) child.remove();
  });
  element.hidden = !children;
  element.style.visibility = "hidden";
  if (children) element.append(...children);
}

// Gives the elements around the plot their final heights until `signal` aborts, so that the plot does not shift.
// A reservation is a height that the page measured, or an array of arguments for a placeholder builder.
function reserveSpace(reservations, signal) {
  for (const [i, [id, buildPlaceholders]] of Object.entries(PLACEHOLDER_BUILDERS).entries()) {
    if (Array.isArray(reservations[i])) {
      for (const entry of Object.entries(buildPlaceholders(...reservations[i]))) showPlaceholder(...entry, signal);
    } else if (reservations[i] > 0) {
      getElement(id).style.setProperty("--reserved", `${Math.min(reservations[i], MAX_RESERVED_HEIGHT)}px`);
      signal.addEventListener("abort", () => getElement(id).style.removeProperty("--reserved"));
    }
  }
}

function drawPath(context, palette, path, [stroke = "fit", width = 2.25, dash = [], fill = "", opacity = 1] = []) {
  [context.fillStyle, context.globalAlpha] = [palette[fill], opacity];
  if (fill) context.fill(path);
  [context.strokeStyle, context.lineWidth, context.globalAlpha] = [palette[stroke], Math.min(width, 4), 1];
  context.setLineDash(dash.map((length) => Math.max(length, 1)));
  if (stroke) context.stroke(path);
}

export const traceCircle = (x, y, radius) => new Path2D(`M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`);

const traceMarker = (x, y, radius, vertices) =>
  vertices.length ? new Path2D(`M${vertices.map((offset, i) => (i % 2 ? y : x) + offset * radius).join(" ")}z`) : traceCircle(x, y, radius);

// Clears `canvas`, sizes it for the device, and returns a context that works in CSS pixels.
export function resetCanvas(canvas) {
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

// Returns an axis's layout for a canvas of `size` pixels. Each breakpoint lists only the fields that it changes.
function selectLayout(size, [low, high, baseLayout, ...breakpoints]) {
  const changes = breakpoints.filter(([minSize]) => minSize <= size).map(([, ...fields]) => fields);
  const [ticks, ...otherFields] = Object.assign([], baseLayout, ...changes);
  if (Array.isArray(ticks)) {
    const [labels, ...positions] = ticks;
    return [positions.map((position, i) => [position, labels.split(",")[i]]), ...otherFields];
  }
  // A number is the tick step.
  const [first, last] = [Math.ceil(low / ticks), Math.floor(high / ticks)];
  const values = Array.from({ length: Math.min(last - first + 1, MAX_TICKS) }, (_, i) => (first + i) * ticks);
  return [values.map((value) => [(MAX_POSITION * (value - low)) / (high - low), `${+value.toPrecision(6)}`.replace("-", "−")]), ...otherFields];
}

function paintFigure(canvas, xAxis, yAxis, marks) {
  const [context, palette] = [resetCanvas(canvas), PALETTES[+darkScheme.matches]];
  const { clientWidth: width, clientHeight: height } = canvas;
  const [xTicks, xLabel = "x", top = 10, header = []] = selectLayout(width, xAxis);
  const [yTicks, yLabel = "y", left = 54, bottomMargin = 46] = selectLayout(height, yAxis);
  const [right, bottom, fontFamily] = [width - 14, height - bottomMargin, getComputedStyle(canvas).fontFamily];
  const toPixelX = (position) => left + (position / MAX_POSITION) * (right - left);
  const toPixelY = (position) => bottom - (position / MAX_POSITION) * (bottom - top);
  const snapToPixel = (pixel) => Math.round(pixel - 0.5) + 0.5;
  const traceVertical = (position) => `M${snapToPixel(toPixelX(position))} ${top}V${bottom}`;
  const traceHorizontal = (position) => `M${left} ${Math.min(snapToPixel(toPixelY(position)), bottom - 0.5)}H${right}`;
  function drawText(x, y, text, colour = "muted", size = 12, isBold = false, align = "center") {
    [context.font, context.fillStyle, context.textAlign] = [`${isBold ? 600 : 400} ${Math.min(size, 20)}px ${fontFamily}`, palette[colour], align];
    context.fillText(text, x, y);
  }

  const grid = [...xTicks.map(([position]) => traceVertical(position)), ...yTicks.map(([position]) => traceHorizontal(position))];
  const findZero = (ticks) => ticks.find(([, label]) => label === "0")?.[0] ?? 0;
  drawPath(context, palette, new Path2D(grid.join("")), ["grid", 1]);
  drawPath(context, palette, new Path2D(traceVertical(findZero(xTicks)) + traceHorizontal(findZero(yTicks))), ["axis", 1]);
  const xLines = xLabel.split("\n");
  const xLabelTop = height - 8 - 16 * xLines.length;
  for (const [position, label] of xTicks) drawText(snapToPixel(toPixelX(position)), xLabelTop - 5, label);
  for (const [position, label] of yTicks) drawText(left - 7, snapToPixel(toPixelY(position)) + 4, label, "muted", 12, false, "right");
  xLines.forEach((line, i) => drawText(toPixelX(MAX_POSITION / 2), xLabelTop + 16 * (i + 1), line, "ink", 13));
  yLabel.split("\n").forEach((line, i, [firstLine]) => {
    context.save();
    context.translate(16 * (i + 1), toPixelY(MAX_POSITION / 2));
    if (firstLine.length >= 3) context.rotate(-Math.PI / 2);
    drawText(0, 0, line, "ink", 13);
    context.restore();
  });
  for (const mark of header) {
    if (typeof mark[0] === "string") drawPath(context, palette, new Path2D(mark[0]), mark[1]);
    else drawText(...mark.slice(0, 6), "left");
  }

  context.save();
  context.clip(new Path2D(`M${left} ${top}H${right}V${bottom}H${left}z`));
  for (const [geometry, style, radius = 5.5, vertices = []] of marks) {
    if (typeof geometry === "string") {
      let x = 0;
      for (const [, dx = 99, y] of geometry.matchAll(/99|(\d\d)(\d{3})/g)) {
        x += Number(dx);
        if (y) drawPath(context, palette, traceMarker(toPixelX(x), toPixelY(y), Math.min(radius, 8), vertices), style ?? ["", 1, [], "point"]);
      }
    } else {
      const subpaths = geometry.map((polyline) => `M${polyline.map((position, i) => (i % 2 ? toPixelY : toPixelX)(position)).join(" ")}`);
      drawPath(context, palette, new Path2D(subpaths.join("")), style);
    }
  }
  context.restore();
}

function setLoadingText(text) {
  if (!document.documentElement.hasAttribute("data-failed")) getElement("loading-text").textContent = text;
}

// Acknowledges a tap with a ring until `signal` aborts. Python handles the tap once it has started.
export function markTap(x, y, signal) {
  const ring = createElement("span.tap");
  Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  getElement("plot").after(ring);
  signal.addEventListener("abort", () => ring.remove());
}

export function erasePreview() {
  renderHeadline("", [0, "line", "", 1, 1]);
  resetCanvas(getElement("plot"));
  setLoadingText("Python is starting…");
}

// Resolves to whether a preview is shown. It follows the window's size and colour scheme until `signal` aborts.
export async function showPreview(signal, useStorage) {
  const [canvas, headline] = [getElement("plot"), document.querySelector(".headline")];
  const blankHeadline = headline.cloneNode(true);
  try {
    const json = location.hash ? await readLinkPreview() : useStorage && readStoredPreview();
    const [headlineText, xAxis, yAxis, marks, isPartial, ...pageState] = json.length <= MAX_JSON_LENGTH && JSON.parse(json);
    const reservations = pageState.splice(6);
    renderHeadline(headlineText, pageState);
    reserveSpace(reservations, signal);
    const repaint = () => signal.aborted || paintFigure(canvas, xAxis, yAxis, marks);
    repaint();
    new ResizeObserver(repaint).observe(canvas);
    darkScheme.addEventListener("change", repaint, { signal });
    setLoadingText(`${isPartial ? "A partial preview" : "A preview"}. Python is starting…`);
    return true;
  } catch {
    // The preview is absent or malformed. Python reports an invalid link.
    if (!headline.isEqualNode(blankHeadline)) headline.replaceWith(blankHeadline);
    resetCanvas(canvas);
    return false;
  }
}
