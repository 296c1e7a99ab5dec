
// Lists the steps, and shows the one that the address names after its "#".

const SIDES = ["before", "diff", "after"];
const VERDICTS = {failed: "It failed.", rejected: "The semantics check rejected it."};
const MOST_FUNCTIONS_LISTED = 8;

const report = JSON.parse(byId("data").textContent);
const entries = [];  // of the list; each has a button, a way to render it, and its step unless it is the pictures
let current = 0, side = "diff", search = null;

const duration = (seconds) => seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;

function signed(number) {
  return number ? element("span", number > 0 ? "more" : "fewer", `${number > 0 ? "+" : "−"}${Math.abs(number)}`) : "";
}

// The views.

function countList(counts, show) {
  const listed = [...counts].filter(([, count]) => count).sort(([, first], [, second]) => Math.abs(second) - Math.abs(first));
  return holding("div", "counts", listed.map(([name, count]) => element("span", "", `${name} `, show(count))));
}

function sideSwitch(onChange) {
  const buttons = SIDES.map((name) => button("", () => press(name), name));
  function press(name) {
    side = name;
    buttons.forEach((it, at) => it.setAttribute("aria-pressed", SIDES[at] === side));
    onChange();
  }
  press(side);
  return element("div", "switch", ...buttons);
}

function stepView(step) {
  const outcome = VERDICTS[step.verdict] ?? (step.isInput || step.sections.some(isChanged) ? "" : "It changed nothing.");
  const code = element("div", "");
  const fill = () => code.replaceChildren(holding("div", "", codeSections(step, side, report.lines, search)));
  if (step.isInput) fill();
  return [
    element("header", "", element("h2", step.verdict ? "failed" : "", step.name), step.isInput ? "" : sideSwitch(fill)),
    element("p", "summary", `${step.summary} `, element("b", "", outcome)),
    step.isInput ? "" : countList(step.growth, signed),
    element("details", "", element("summary", "", `All ${plural(sum([...step.counts.values()]), "op")}`), countList(step.counts, String)),
    code,
  ];
}

function kernelView({pictures, note}) {
  return [element("h2", "", "Invocations and elements"), element("p", "summary", note), ...pictures.map(pictureSection)];
}

// The list.

function addEntry(className, name, cells, render, step) {
  const position = entries.length;
  const made = button(className, () => go(position), element("span", "name", name), ...cells);
  entries.push({button: Object.assign(made, {title: name, tabIndex: -1}), render, step});
  byId("steps").append(made);
}

// The functions that a step changed. If there are none, those that it was run on by themselves.
function functionsOf(step) {
  const sections = step.sections.some(isChanged) ? step.sections.filter(isChanged) : step.sections;
  const names = [...new Set(sections.flatMap((section) => section.functions))];
  const rest = names.splice(MOST_FUNCTIONS_LISTED).length;
  return names.join(", ") + (rest ? ` and ${rest} more` : "");
}

function addStep(step, slowest) {
  const time = element("span", "time", step.isInput ? "" : duration(step.seconds));
  time.style.setProperty("--share", `${90 * step.seconds / slowest}%`);
  const functions = functionsOf(step);
  const detail = element("span", "detail", step.verdict ? element("b", "", `${step.verdict} `) : "", functions);
  detail.title = functions;
  const state = step.verdict ? "failed" : step.isInput || step.sections.some(isChanged) ? "" : "unchanged";
  addEntry(state, step.name, [element("span", "ops"), time, detail], () => stepView(step), step);
}

function listSteps() {
  const slowest = report.steps.reduce((most, step) => Math.max(most, step.seconds), 1e-9);
  let input;
  report.steps.forEach((step, at) => {
    step.growth = new Map(Object.entries(step.growth));
    step.counts = new Map(step.isInput ? [] : report.steps[at - 1].counts);
    step.growth.forEach((count, name) => step.counts.set(name, (step.counts.get(name) ?? 0) + count));
    addStep(step, slowest);
    const {kernels} = input = step.isInput ? step : input;
    if (kernels && (report.steps[at + 1]?.isInput ?? true)) addEntry("kernels", "Invocations and elements", [], () => kernelView(kernels));
  });
}

// During a search, only the ops that it finds are counted.
function countOps() {
  const count = (counts) => search ? search.countIn(counts) : sum([...counts.values()]);
  for (const {button, step} of entries.filter((entry) => entry.step)) {
    button.querySelector(".ops").replaceChildren(step.isInput ? "" : signed(count(step.growth)), ` ${count(step.counts)}`);
    button.classList.toggle("found", Boolean(search && count(step.counts)));
  }
  byId("counted").textContent = search ? "found" : "ops";
}

// Moving about.

function show(position) {
  if (!entries[position]) return;
  const hasFocus = byId("steps").contains(document.activeElement);
  entries[current].button.removeAttribute("aria-current");
  entries[current].button.tabIndex = -1;
  const {button, render} = entries[current = position];
  button.setAttribute("aria-current", "step");
  button.tabIndex = 0;
  if (hasFocus) button.focus({preventScroll: true});
  button.scrollIntoView({block: "nearest"});
  byId("view").replaceChildren(...render());
  document.querySelector("main").scrollTop = 0;
}

function go(position) {
  if (!entries[position] || position === current) return;
  show(position);
  location.hash = position;
}

// An address that names no entry, like the first one in the history, stands for the step that went wrong.
function addressed() {
  const named = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : -1;
  return entries[named] ? named : Math.max(entries.findIndex(({step}) => step?.verdict), 0);
}

function changesFound({step}) {
  const isTouched = ({signs, lines}) => lines.some((line, at) => (step.isInput || signs[at] !== " ") && search.isIn(line));
  return step && (search.countIn(step.growth) !== 0 || step.sections.some(isTouched));
}

function goToNextFound(direction) {
  const found = entries.flatMap((entry, position) => changesFound(entry) ? position : []);
  if (direction < 0) found.reverse();
  go(found.find((position) => (position - current) * direction > 0) ?? found[0]);
  const rows = byId("view");
  (rows.querySelector(".found.added, .found.removed") ?? rows.querySelector(".found"))?.scrollIntoView({block: "nearest"});
}

function setUpSearch() {
  const field = byId("search");
  const names = [...new Set(report.steps.flatMap((step) => [...step.growth.keys()]))].sort();
  for (const name of names) byId("names").append(new Option(name));
  field.oninput = () => {
    search = searchFor(field.value, names, report.lines);
    byId("findings").textContent = describeSearch(search, report.steps);
    countOps();
    if (entries[current]?.step) byId("view").replaceChildren(...entries[current].render());
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter" && search) goToNextFound(event.shiftKey ? -1 : 1);
  };
}

// Up and down step only in the list, since elsewhere they scroll.
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  const inList = byId("steps").contains(event.target) ? {ArrowUp: -1, ArrowDown: 1} : {};
  const move = {ArrowLeft: -1, ArrowRight: 1, ...inList}[event.key];
  if (move) {
    go(current + move);
    entries[current]?.button.focus({preventScroll: true});
  } else if (event.key === "/") {
    byId("search").focus();
  } else {
    return;
  }
  event.preventDefault();
}

document.title = `${report.title}: pyopt report`;
byId("file").textContent = report.title;
for (const message of report.messages) byId("messages").append(element("pre", "", message));
listSteps();
countOps();
setUpSearch();
show(addressed());
addEventListener("hashchange", () => addressed() === current || show(addressed()));
addEventListener("keydown", onKey);
