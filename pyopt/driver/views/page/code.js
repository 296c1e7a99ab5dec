
// Shows the text of an op before a step, after it, or as a diff.

const CONTEXT = 3;  // unchanged lines around a change
const ROWS_AT_ONCE = 2000;
const ROW_CLASSES = {" ": "row", "+": "row added", "-": "row removed"};
const HIDDEN_SIGN = {before: "+", after: "-"};

const isChanged = (section) => /[+-]/.test(section.signs);

// A diff has the line numbers of the text after the step.
function rowsOf(section, side, lines, search) {
  let number = 0;
  const rows = section.lines.map((line, at) => ({sign: section.signs[at], line})).filter(({sign}) => sign !== HIDDEN_SIGN[side]);
  return rows.map(({sign, line}) => ({
    sign,
    number: side === "diff" && sign === "-" ? "" : ++number,
    markup: lines[line],
    isFound: Boolean(search?.isIn(line)),
  }));
}

function drawRow({sign, number, markup, isFound}) {
  const text = element("span", "");
  text.innerHTML = markup;  // the highlighter has escaped it
  return element("div", ROW_CLASSES[sign] + (isFound ? " found" : ""), element("span", "", number), element("span", "", sign), text);
}

// The rows from `start` to `stop`. Those that are not wanted, or too many, wait behind buttons.
function drawRows(rows, start, stop, isWanted) {
  const drawn = document.createDocumentFragment();
  for (let at = start, room = ROWS_AT_ONCE; at < stop; room--) {
    if (room > 0 && isWanted(at)) {
      drawn.append(drawRow(rows[at++]));
      continue;
    }
    const from = at, isOverflow = room <= 0;
    while (at < stop && (isOverflow || !isWanted(at))) at++;
    const to = at;
    const unfold = () => fold.replaceWith(drawRows(rows, from, to, isOverflow ? isWanted : () => true));
    const fold = button("fold", unfold, `Show ${plural(to - from, isOverflow ? "more line" : "unchanged line")}`);
    drawn.append(fold);
  }
  return drawn;
}

function codeSections(step, side, lines, search) {
  const isFolded = side === "diff" && step.sections.some(isChanged);
  const isOfNote = (row) => row.sign !== " " || row.isFound;
  return step.sections.flatMap((section) => {
    const rows = rowsOf(section, side, lines, search);
    if (isFolded && !rows.some(isOfNote)) return [];
    const isWanted = (at) => !isFolded || rows.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(isOfNote);
    return element("section", "", element("h3", "", section.title), element("div", "code", drawRows(rows, 0, rows.length, isWanted)));
  });
}
