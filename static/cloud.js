// Per-point and per-pixel loops: drawing and hit testing.
const MAX_MARKERS = 3000;
let pixels = new Float32Array(0);
let grid = { width: 0, height: 0 };

// Fills `pixels` with the x, y and index of each visible point, relative to the frame's corner. Returns their count.
function projectPoints(xsProxy, ysProxy, frame, margin, [from, to, outside] = [-Infinity, Infinity, false]) {
  const [xLow, xSpan, xLog, yLow, ySpan, yLog, , , width, height] = frame;
  const buffers = [xsProxy.getBuffer("f64"), ysProxy.getBuffer("f64")];
  const [xs, ys] = buffers.map((buffer) => buffer.data);
  if (pixels.length < 3 * xs.length) pixels = new Float32Array(3 * xs.length);
  const xScale = width / xSpan, yScale = height / ySpan, out = pixels;
  let count = 0;
  for (let i = 0; i < xs.length; i++) {
    if ((xs[i] >= from && xs[i] <= to) === outside) continue;
    const x = ((xLog ? Math.log10(xs[i]) : xs[i]) - xLow) * xScale;
    const y = height - ((yLog ? Math.log10(ys[i]) : ys[i]) - yLow) * yScale;
    if (x > -margin && x < width + margin && y > -margin && y < height + margin) {
      out[3 * count] = x;
      out[3 * count + 1] = y;
      out[3 * count++ + 2] = i;
    }
  }
  buffers.forEach((buffer) => buffer.release());
  return count;
}

// Returns 256 RGBA colours, from `sparseColour` for a single point to `denseColour`.
function buildColourRamp(sparseColour, denseColour) {
  const getChannel = (hex, i) => parseInt(hex.slice(1 + 2 * i, 3 + 2 * i), 16);
  const bytes = new Uint8ClampedArray(4 * 256);
  for (let level = 0; level < 256; level++) {
    const depth = Math.max(0, (level - 64) / 191);
    for (let i = 0; i < 3; i++) bytes[4 * level + i] = getChannel(sparseColour, i) * (1 - depth) + getChannel(denseColour, i) * depth;
    bytes[4 * level + 3] = 165 + 1.4 * level;
  }
  return new Uint32Array(bytes.buffer);
}

// Each long loop is a separate function, so that the JIT compiler optimises it independently.
function countPoints(counts, positions, count, width) {
  counts.fill(0);
  for (let i = 0; i < count; i++) counts[((positions[3 * i + 1] + 8) | 0) * width + ((positions[3 * i] + 8) | 0)]++;
}

// Writes to `sums` each value plus its two neighbours at distance `stride`. Returns the maximum.
function sumNeighbours(values, sums, stride) {
  let maxCount = 0;
  for (let i = stride; i < values.length - stride; i++) {
    maxCount = Math.max(maxCount, (sums[i] = values[i - stride] + values[i] + values[i + stride]));
  }
  return maxCount;
}

function paintCounts(counts, out, shades) {
  for (let i = 0; i < counts.length; i++) out[i] = shades[counts[i]];
}

// Each point counts in the 3 × 3 pixels around it, so that an outlier stays visible.
function drawDensity(context, count, frame, sparseColour, denseColour) {
  const [left, top] = frame.slice(6), width = frame[8] + 16, height = frame[9] + 16;
  if (grid.width !== width || grid.height !== height) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const [counts, sums] = [0, 1].map(() => new Int32Array(width * height));
    grid = { width, height, canvas, counts, sums, image: new ImageData(width, height) };
  }
  const { counts, sums, image, canvas } = grid;
  countPoints(counts, pixels, count, width);
  sumNeighbours(counts, sums, 1);
  const maxCount = Math.max(16, sumNeighbours(sums, counts, width));
  // Level n begins at the count maxCount^(n/255).
  const shades = new Int32Array(maxCount + 1);
  buildColourRamp(sparseColour, denseColour).forEach((colour, level) =>
    shades.fill(colour, Math.ceil(maxCount ** (level / 255)), Math.ceil(maxCount ** ((level + 1) / 255))),
  );
  paintCounts(counts, new Int32Array(image.data.buffer), shades);
  canvas.getContext("2d").putImageData(image, 0, 0);
  context.drawImage(canvas, left - 8, top - 8);
}

// With `from` and `to`, solid points are drawn only between them, and hollow ones only beyond.
export function drawPoints(context, xs, ys, frame, radius, fill, stroke, denseColour, corners, from, to) {
  const count = projectPoints(xs, ys, frame, 6, from === undefined ? undefined : [from, to, Boolean(stroke)]);
  if (count > MAX_MARKERS) return drawDensity(context, count, frame, stroke || fill, denseColour);
  context.fillStyle = fill;
  context.strokeStyle = stroke;
  context.lineWidth = 1.5;
  context.globalAlpha = count > 200 ? 0.75 : 1;
  for (let i = 0; i < count; i++) {
    context.beginPath();
    const x = frame[6] + pixels[3 * i], y = frame[7] + pixels[3 * i + 1];
    if (!corners.length) context.arc(x, y, radius, 0, 2 * Math.PI);
    for (let k = 0; k < corners.length; k += 2) context.lineTo(x + radius * corners[k], y + radius * corners[k + 1]);
    context.closePath();
    context.fill();
    if (stroke) context.stroke();
  }
  context.globalAlpha = 1;
}

// Returns [index, distance] of the point nearest to the pixel (x, y). The index is -1 if no point is visible.
export function findNearestPoint(xs, ys, frame, x, y) {
  const count = projectPoints(xs, ys, frame, 6);
  let nearestIndex = -1, minSquaredDistance = Infinity;
  for (let i = 0; i < count; i++) {
    const squaredDistance = (pixels[3 * i] + frame[6] - x) ** 2 + (pixels[3 * i + 1] + frame[7] - y) ** 2;
    if (squaredDistance < minSquaredDistance) [nearestIndex, minSquaredDistance] = [pixels[3 * i + 2], squaredDistance];
  }
  return [nearestIndex, Math.sqrt(minSquaredDistance)];
}
