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

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), {type: "button", onclick});
}

const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const product = (numbers) => numbers.reduce((total, number) => total * number, 1);
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
