
// Draws a buffer with each element in the colour of the invocation that wrote it.

const PICTURE_SIZE = 768;  // pixels along the longer side, at most
const LARGEST_CELL = 28;
const WARP_SIZE = 32;

const product = (numbers) => numbers.reduce((total, number) => total * number, 1);

function pictureSection(picture) {
  const section = element("section", "picture", element("h3", "", picture.title));
  if (picture.note) section.append(element("p", "note", picture.note));
  if (!picture.cells) return section;

  const canvas = element("canvas", "");
  const reading = element("p", "reading", "Point at an element to see all that its invocation writes.");
  paint(canvas, picture, -1);
  let chosen = -1;
  canvas.onmousemove = (event) => {
    const box = canvas.getBoundingClientRect();
    const row = Math.floor((event.clientY - box.top) / box.height * picture.cells.length);
    const column = Math.floor((event.clientX - box.left) / box.width * picture.cells[0].length);
    const owner = picture.cells[row]?.[column] ?? -1;
    reading.textContent = describeCell(picture, row, column, owner);
    if (owner !== chosen) paint(canvas, picture, chosen = owner);
  };
  canvas.onmouseleave = () => paint(canvas, picture, chosen = -1);
  section.append(element("p", "summary", describeLaunch(picture)), reading, canvas);
  return section;
}

function describeLaunch({kernel, workgroups, size, corner, shape, cells}) {
  const part = product(corner) < product(workgroups) ? `, of which the first ${corner.join("×")} were run` : "";
  const shown = cells.length * cells[0].length < product(shape) ? `, and ${cells.length}×${cells[0].length} are shown` : "";
  return `${kernel} runs as ${workgroups.join("×")} workgroups of ${size.join("×")} invocations${part}. ` +
    `The buffer has ${shape.join("×") || 1} elements${shown}. A hue is a workgroup, a shade is a warp, ` +
    "and lines part the invocations. Grey elements were not written.";
}

function describeCell(picture, row, column, owner) {
  let rest = (picture.top + row) * picture.width + picture.left + column;
  if (rest >= product(picture.shape)) return "This is past the end of the buffer.";
  const indices = [];
  for (const extent of [...picture.shape].reverse()) {
    indices.unshift(rest % extent);
    rest = Math.floor(rest / extent);
  }
  if (owner < 0) return `[${indices.join(", ")}] was not written.`;
  const [workgroup, invocation] = picture.owners[owner];
  return `[${indices.join(", ")}] is written by invocation (${invocation.join(", ")}) ` +
    `of workgroup (${workgroup.join(", ")}).`;
}

function colourOf(picture, owner) {
  if (owner < 0) return "#8883";
  const [workgroup, invocation] = picture.owners[owner];
  const rankIn = (extents, [x, y, z]) => x + extents[0] * (y + extents[1] * z);
  const hue = [212, 32, 150, 290][rankIn(picture.corner, workgroup) % 4];
  const warp = Math.floor(rankIn(picture.size, invocation) / WARP_SIZE);
  const chequer = (invocation[0] + invocation[1] + invocation[2]) % 2;
  return `hsl(${hue} 68% ${[76, 58, 68, 50][warp % 4] + 5 * chequer}%)`;
}

function paint(canvas, picture, chosen) {
  const {cells} = picture;
  const cell = Math.min(LARGEST_CELL, Math.floor(PICTURE_SIZE / Math.max(cells.length, cells[0].length)));
  canvas.width = cell * cells[0].length;
  canvas.height = cell * cells.length;
  const pen = canvas.getContext("2d");
  cells.forEach((owners, row) => owners.forEach((owner, column) => {
    const left = column > 0 && owners[column - 1] !== owner ? 1 : 0;
    const top = row > 0 && cells[row - 1][column] !== owner ? 1 : 0;
    pen.fillStyle = owner >= 0 && owner === chosen ? "#e5173f" : colourOf(picture, owner);
    pen.fillRect(column * cell + left, row * cell + top, cell - left, cell - top);
  }));
}
