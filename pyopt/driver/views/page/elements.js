"use strict";

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function holding(tag, className, children) {
  const made = element(tag, className);
  for (const child of children) made.append(child);
  return made;
}
