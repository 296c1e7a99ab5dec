
// Lists the steps, and shows the one that the address names after its "#".

const CONTEXT = 3;  // unchanged lines around a change
const ROWS_AT_ONCE = 2000;
const ROW_CLASSES = {" ": "row", "+": "row added", "-": "row removed"};

const report = JSON.parse(document.getElementById("data").textContent);
const views = [];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const isChanged = (section) => /[+-]/.test(section.signs);
const duration = (seconds) => seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;

function signed(number) {
  return number ? element("span", number > 0 ? "more" : "fewer", `${number > 0 ? "+" : "−"}${Math.abs(number)}`) : "";
}

function rowOf(section, at, number) {
  const sign = section.signs[at];
  const text = element("span", "");
  text.innerHTML = report.lines[section.lines[at]];  // the highlighter has escaped it
  return element("div", ROW_CLASSES[sign], element("span", "", sign === "-" ? "" : number), element("span", "", sign), text);
}

// The rows from `start` to `stop`. Those that are not wanted, or too many, wait behind buttons.
function rowsOf(section, numbers, start, stop, isWanted) {
  const rows = document.createDocumentFragment();
  for (let at = start, room = ROWS_AT_ONCE; at < stop; room--) {
    if (room > 0 && isWanted(at)) {
      rows.append(rowOf(section, at, numbers[at++]));
      continue;
    }
    const from = at, isOverflow = room <= 0;
    while (at < stop && (isOverflow || !isWanted(at))) at++;
    const to = at;
    const fold = element("button", "fold", `Show ${to - from} ${isOverflow ? "more" : "unchanged"} line${to - from > 1 ? "s" : ""}`);
    fold.onclick = () => fold.replaceWith(rowsOf(section, numbers, from, to, isOverflow ? isWanted : () => true));
    rows.append(fold);
  }
  return rows;
}

function codeSection(section, isWhole) {
  let number = 0;
  const numbers = Array.from(section.signs, (sign) => sign === "-" ? number : ++number);
  const isNearChange = (at) => /[+-]/.test(section.signs.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1));
  const rows = rowsOf(section, numbers, 0, numbers.length, isWhole ? () => true : isNearChange);
  return element("section", "", element("h3", "", section.title), element("div", "code", rows));
}

function countList(entries, show) {
  entries.sort(([, first], [, second]) => Math.abs(second) - Math.abs(first));
  return holding("div", "counts", entries.map(([name, count]) => element("span", "", `${name} `, show(count))));
}

function stepView(step, counts) {
  const changed = step.sections.filter(isChanged);
  const outcome = step.isInput ? "" : step.failed ? " It failed." : changed.length ? "" : " It changed nothing.";
  const present = [...counts].filter(([, count]) => count > 0);
  const growth = step.isInput ? [] : Object.entries(step.growth).filter(([, count]) => count);
  return [
    element("h2", step.failed ? "failed" : "", step.name),
    element("p", "summary", step.summary, element("b", "", outcome)),
    countList(growth, signed),
    element("details", "", element("summary", "", `All ${sum([...counts.values()])} ops`), countList(present, String)),
    holding("div", "", (changed.length ? changed : step.sections).map((section) => codeSection(section, !changed.length))),
  ];
}

function kernelView({pictures, note}) {
  return [element("h2", "", "Invocations and elements"), element("p", "summary", note), ...pictures.map(pictureSection)];
}

function addView(className, cells, render) {
  const button = element("button", className, ...cells);
  const position = views.push({button, render}) - 1;
  button.title = cells[0].textContent;
  button.onclick = () => go(position);
  document.getElementById("steps").append(button);
}

function listSteps() {
  const slowest = report.steps.reduce((most, step) => Math.max(most, step.seconds), 1e-9);
  let counts, kernels;
  report.steps.forEach((step, at) => {
    const own = counts = new Map(step.isInput ? [] : counts);
    for (const [name, count] of Object.entries(step.growth)) own.set(name, (own.get(name) ?? 0) + count);
    const time = element("span", "time", step.isInput ? "" : duration(step.seconds));
    time.style.setProperty("--share", `${90 * step.seconds / slowest}%`);
    const ops = element("span", "", step.isInput ? "" : signed(sum(Object.values(step.growth))), ` ${sum([...own.values()])}`);
    const state = step.failed ? "failed" : step.isInput || step.sections.some(isChanged) ? "" : "unchanged";
    addView(state, [element("span", "", step.name), ops, time], () => stepView(step, own));

    const drawn = kernels = step.isInput ? step.kernels : kernels;
    if (drawn && (report.steps[at + 1]?.isInput ?? true)) {
      addView("kernels", [element("span", "", "Invocations and elements")], () => kernelView(drawn));
    }
  });
}

let current = 0;

function show(position) {
  if (!views[position]) return;
  views[current].button.removeAttribute("aria-current");
  const {button, render} = views[current = position];
  button.setAttribute("aria-current", "step");
  button.scrollIntoView({block: "nearest"});
  document.getElementById("view").replaceChildren(...render());
  document.querySelector("main").scrollTop = 0;
}

function go(position) {
  show(position);
  location.hash = current;
}

function showAddressed() {
  const position = Number(location.hash.slice(1));
  if (location.hash && position !== current) show(position);
}

document.title = `${report.title}: pyopt report`;
document.getElementById("file").textContent = report.title;
for (const message of report.messages) document.getElementById("messages").append(element("pre", "", message));
listSteps();
show(Math.max(views.findIndex(({button}) => button.className === "failed"), 0));
showAddressed();
addEventListener("hashchange", showAddressed);
addEventListener("keydown", (event) => {
  const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (move && !(event.altKey || event.ctrlKey || event.metaKey)) go(current + move);
});
