
// Says who writes an element. Elements are numbered row by row, and workgroups and invocations with x fastest.

const WARP_SIZE = 32;
const NOBODY = -1;

// The page holds the differences between neighbouring numbers, compressed.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const numbers = new Int32Array(await new Response(stream).arrayBuffer());
  for (let at = 1; at < numbers.length; at++) numbers[at] += numbers[at - 1];
  return numbers;
}

async function unpacked(picture) {
  const [workgroups, writers] = await Promise.all([picture.workgroups, picture.writers].map(unpack));
  return {...picture, workgroups, writers, ran: new Set(picture.ran)};
}

const pointAt = (rank, [x, y]) => [rank % x, Math.floor(rank / x) % y, Math.floor(rank / (x * y))];
const spellPoint = (rank, extents) => `(${pointAt(rank, extents).join(", ")})`;
const times = (extents) => extents.join("×") || "1";
const isWhollyRun = (picture) => picture.ran.size === product(picture.count);

function indicesOf(number, shape) {
  return shape.map((extent, axis) => Math.floor(number / product(shape.slice(axis + 1))) % extent);
}

// The number of the element that a reader has typed, or what is wrong with the text.
function readIndex(text, shape) {
  const words = text.split(/[\s,()[\]]+/).filter(Boolean);
  if (words.length !== shape.length || !words.every((word) => /^\d+$/.test(word))) {
    return {problem: `Type ${plural(shape.length, "whole number")}, as in ${shape.map((it) => it - 1).join(", ")}.`};
  }
  const indices = words.map(Number);
  if (indices.some((index, axis) => index >= shape[axis])) {
    return {problem: `[${indices.join(", ")}] is outside the ${times(shape)} elements.`};
  }
  return {number: indices.reduce((total, index, axis) => total * shape[axis] + index, 0)};
}

function describeLaunch(picture) {
  const {kernel, count, size, ran, shape} = picture;
  const launch = `${kernel} ${picture.isAssumed ? "would then run" : "runs"} as ${times(count)} workgroups of ${times(size)} invocations`;
  const rest = picture.isExtended ? "They all follow one pattern, from which the others are drawn" : "The others are not drawn";
  const sample = isWhollyRun(picture) ? "" : ` Of ${plural(product(count), "workgroup")}, ${ran.size} were run. ${rest}.`;
  return `${launch}. The buffer has ${times(shape)} elements.${sample}`;
}

function describeWriter([kind, rank], size) {
  if (kind === "invocation") return `invocation ${spellPoint(rank, size)} of`;
  if (kind === "workgroup") return "all invocations together of";
  const [first, last] = [rank * WARP_SIZE, Math.min((rank + 1) * WARP_SIZE, product(size)) - 1];
  return `the invocations ${spellPoint(first, size)} to ${spellPoint(last, size)} together, as warp ${rank} of`;
}

function describeElement(picture, number) {
  if (number >= picture.workgroups.length) return "This is past the end of the buffer.";
  const name = `[${indicesOf(number, picture.shape).join(", ")}]`;
  const workgroup = picture.workgroups[number];
  const condition = picture.isAssumed ? ", if the assumptions hold" : "";
  const basis = picture.isExtended && !picture.ran.has(workgroup) ? ", going by the pattern" : "";
  if (workgroup !== NOBODY) {
    const writer = describeWriter(picture.cast[picture.writers[number]], picture.size);
    return `${name} is written by ${writer} workgroup ${spellPoint(workgroup, picture.count)}${condition}${basis}.`;
  }
  if (isWhollyRun(picture) || picture.isExtended) return `No invocation stores to ${name}${condition}${basis}.`;
  return `Who writes ${name} is unknown: not all workgroups were run.`;
}
