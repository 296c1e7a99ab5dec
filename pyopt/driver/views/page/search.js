
// Looks for ops by name: the one that is typed in full, or else all whose names hold the text.

function searchFor(text, allNames, lines) {
  const query = text.trim();
  if (!query) return null;
  const names = allNames.includes(query) ? [query] : allNames.filter((name) => name.toLowerCase().includes(query.toLowerCase()));
  const spellings = new Set(names.flatMap((name) => [name, name.replace(/^(?:func|builtin)\./, "")]));
  return {
    query,
    names,
    countIn: (counts) => sum(names.map((name) => counts.get(name) ?? 0)),
    isIn: (line) => spellings.has(opIn(lines[line])),
  };
}

// The name of the op that a highlighted line starts, in the custom or the generic form.
function opIn(markup) {
  const escapes = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#x27;": "'"};
  const text = markup.replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, (escape) => escapes[escape]);
  const [, quoted, bare] = text.match(/^\s*(?:%[^=]*= )?(?:"([^"]*)"|([\w.$]*))/);
  return quoted ?? bare;
}

function describeSearch(search, steps) {
  if (!search) return "";
  if (!search.names.length) return `No step has an op like “${search.query}”.`;
  const has = steps.map((step) => search.countIn(step.counts) > 0);
  const first = steps[has.indexOf(true)], next = steps[has.lastIndexOf(true) + 1];
  const start = first.isInput ? "is in the input" : `appears with ${first.name}`;
  const end = next && !next.isInput ? `is gone after ${next.name}` : "stays to the end";
  const subject = search.names.length > 1 ? `“${search.query}” (${search.names.length} kinds of op)` : search.names[0];
  return `${subject} ${start}, and ${end}. Enter goes to the next step that changes it.`;
}
