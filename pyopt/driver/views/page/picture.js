
// Draws a buffer with each element in the colour of the invocation that writes it. Leading axes are stacked as rows.

const PICTURE_SIZE = 768;  // pixels along a side, at most
const LARGEST_CELL = 28, SMALLEST_PARTED_CELL = 4;
const CLOSE_UP = {rows: 32, columns: 64};
const LINE = 64;  // the elements in each row of a buffer that has just one axis
const HUES = [[40, 115, 220], [235, 140, 25], [25, 160, 100], [150, 85, 210]];
const TINTS = [.55, .2, .4, .05];  // how much white is mixed in, for warps in turn
const UNWRITTEN = [136, 136, 136, 50], MARKED = [229, 23, 63, 255], POINTED_AT = [0, 0, 0, 255];
const LEGEND = "A hue is a workgroup, a shade is a warp, and lines part the writers. Grey elements have no known writer.";

function pictureSection(picture) {
  const section = element("section", "picture", element("h3", "", picture.title));
  section.append(...picture.notes.map((note) => element("p", "note", note)));
  if (picture.shape) unpacked(picture).then((ready) => section.append(...pictureParts(ready)));
  return section;
}

// A buffer that is too large to part its invocations gets a close-up too, which follows clicks and the typed index.
function pictureParts(picture) {
  const length = picture.workgroups.length;
  const columns = picture.shape.length > 1 ? picture.shape.at(-1) : Math.min(length, LINE);
  const whole = {top: 0, left: 0, rows: Math.ceil(length / columns), columns};
  const isCrowded = PICTURE_SIZE / Math.max(whole.rows, columns) < SMALLEST_PARTED_CELL;
  const needsCloseUp = isCrowded && picture.cast.some(([kind]) => kind === "invocation");
  const overview = element("canvas", "whole"), closeUp = element("canvas", "close"), caption = element("p", "summary");
  const tip = element("div", "tip"), reading = element("output", "reading");
  const field = Object.assign(element("input", ""), {placeholder: picture.shape.map(() => 0).join(", ")});
  const parts = new Map([[overview, whole]]);
  let chosen = NOBODY;

  const mark = (number) => parts.forEach((part, canvas) => paint(canvas, picture, part, columns, number));

  function choose(number, movesCloseUp) {
    if (needsCloseUp && movesCloseUp) {
      const part = parts.set(closeUp, partAround(Math.max(number, 0), whole)).get(closeUp);
      const last = Math.min((part.top + part.rows - 1) * columns + part.left + part.columns, length) - 1;
      const [from, to] = [part.top * columns + part.left, last].map((it) => indicesOf(it, picture.shape).join(", "));
      caption.textContent = `A close-up of [${from}] to [${to}]. A click in the whole buffer below moves it.`;
    }
    reading.textContent = number === NOBODY ? "Point at an element, or type its index." : describeElement(picture, number);
    mark(chosen = number);
  }

  field.oninput = () => {
    const {number, problem} = field.value.trim() ? readIndex(field.value, picture.shape) : {};
    choose(number ?? NOBODY, number !== undefined);
    if (problem) reading.textContent = problem;
  };
  for (const canvas of [overview, closeUp]) {
    const under = (event) => elementUnder(event, canvas, parts.get(canvas), columns);
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", `The writers of the elements of ${picture.title}`);
    canvas.onpointermove = (event) => {
      showTip(tip, event, describeElement(picture, under(event)));
      mark(under(event));
    };
    canvas.onpointerleave = () => {
      tip.hidden = true;
      mark(chosen);
    };
    canvas.onclick = (event) => {
      const number = Math.min(under(event), length - 1);
      field.value = indicesOf(number, picture.shape).join(", ");
      choose(number, canvas === overview);
    };
  }
  tip.hidden = true;
  choose(NOBODY, true);
  const question = element("p", "question", element("label", "", "Element ", field), reading);
  const canvases = needsCloseUp ? [caption, closeUp, overview] : [overview];
  return [element("p", "launch", describeLaunch(picture)), element("p", "summary", LEGEND), question, ...canvases, tip];
}

function partAround(number, whole) {
  const rows = Math.min(CLOSE_UP.rows, whole.rows), columns = Math.min(CLOSE_UP.columns, whole.columns);
  const top = clamp(Math.floor(number / whole.columns) - (rows >> 1), 0, whole.rows - rows);
  const left = clamp(number % whole.columns - (columns >> 1), 0, whole.columns - columns);
  return {top, left, rows, columns};
}

function elementUnder(event, canvas, part, width) {
  const box = canvas.getBoundingClientRect();
  const row = clamp(Math.floor((event.clientY - box.top) / box.height * part.rows), 0, part.rows - 1);
  const column = clamp(Math.floor((event.clientX - box.left) / box.width * part.columns), 0, part.columns - 1);
  return (part.top + row) * width + part.left + column;
}

// Below and right of the pointer, unless the window ends there.
function showTip(tip, {clientX, clientY}, text) {
  const gap = 14, {clientWidth, clientHeight} = document.documentElement;
  Object.assign(tip, {textContent: text, hidden: false});
  tip.style.left = `${clamp(clientX + gap, 0, clientWidth - tip.offsetWidth)}px`;
  const fitsBelow = clientY + gap + tip.offsetHeight <= clientHeight;
  tip.style.top = `${fitsBelow ? clientY + gap : clientY - gap - tip.offsetHeight}px`;
}

function colourOf(picture, workgroup, writer) {
  if (!(workgroup >= 0)) return UNWRITTEN;
  const [x, y, z] = pointAt(workgroup, picture.count), [kind, rank] = picture.cast[writer];
  const isAlone = kind === "invocation";
  const chequer = isAlone ? sum(pointAt(rank, picture.size)) % 2 : 0;
  const tint = TINTS[(isAlone ? Math.floor(rank / WARP_SIZE) : rank) % TINTS.length] + .1 * chequer;
  const hue = HUES[picture.count[1] * picture.count[2] > 1 ? x % 2 + 2 * ((y + z) % 2) : x % HUES.length];
  return [...hue.map((level) => level + (255 - level) * tint), 255];
}

// Marks the element `chosen`, and all that its writer writes. An axis with more elements than pixels skips some.
function paint(canvas, picture, part, width, chosen) {
  const {workgroups, writers} = picture;
  const cell = clamp(Math.floor(PICTURE_SIZE / Math.max(part.rows, part.columns)), 1, LARGEST_CELL);
  const pixels = (extent) => clamp(extent * cell, Math.min(extent * SMALLEST_PARTED_CELL, LINE), PICTURE_SIZE);
  const image = new ImageData(canvas.width = pixels(part.columns), canvas.height = pixels(part.rows));
  const isAlike = (one, other) => workgroups[one] === workgroups[other] && writers[one] === writers[other];
  const hasLines = cell >= SMALLEST_PARTED_CELL;
  let latest = NOBODY, colour;
  for (let y = 0; y < image.height; y++) {
    const start = (part.top + Math.floor(y * part.rows / image.height)) * width + part.left;
    for (let x = 0; x < image.width; x++) {
      const number = start + Math.floor(x * part.columns / image.width);
      const startsRow = y > 0 && y % cell === 0, startsColumn = x > 0 && x % cell === 0;
      if (hasLines && ((startsRow && !isAlike(number, number - width)) || (startsColumn && !isAlike(number, number - 1)))) continue;
      if (latest === NOBODY || !isAlike(number, latest)) {
        const isMarked = workgroups[number] >= 0 && isAlike(number, chosen);
        colour = isMarked ? MARKED : colourOf(picture, workgroups[number], writers[number]);
        latest = number;
      }
      const at = 4 * (y * image.width + x), shown = number === chosen ? POINTED_AT : colour;
      if (number < workgroups.length) for (let channel = 0; channel < 4; channel++) image.data[at + channel] = shown[channel];
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
