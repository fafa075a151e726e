"use strict";

const $ = (id) => document.getElementById(id);

// Strings become text nodes, so a name is never read as markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

function option(label, value = label) {
  return element("option", { value }, label);
}

function dot(colour) {
  const node = element("span", { className: "dot" });
  node.style.background = colour;
  return node;
}

function figure(value) {
  return String(Math.round(value * 100) / 100);
}

function stage(when) {
  const parts = Object.entries(when).map(([key, value]) => (typeof value === "number" ? `${key} ${value}` : value));
  const text = parts.join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// A picture is SVG whose text was escaped when it was drawn.
function showBoard(picture, text) {
  if (picture) $("board").innerHTML = picture;
  else $("board").replaceChildren(element("pre", {}, text));
}

function playerRow(seat, colour, name, score, moving) {
  const label = element("span", {}, `Player ${seat + 1}: `, element("b", {}, name.text), element("small", {}, name.note ?? ""));
  const points = score == null ? null : element("span", { className: "score" }, figure(score));
  return element("li", { className: moving ? "moving" : "" }, dot(colour), label, points);
}

function logRow(seat, colour, said) {
  return element("li", {}, dot(colour), element("b", {}, `Player ${seat + 1}: `), said);
}
