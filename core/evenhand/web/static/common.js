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

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function stage(when) {
  if (Object.values(when)[0] === 0) return "Set-up";
  const parts = Object.entries(when).map(([key, value]) => (typeof value === "number" ? `${key} ${value}` : value));
  return capitalised(parts.join(", "));
}

// A picture is SVG whose text was escaped when it was drawn.
function showBoard(picture, text) {
  if (!picture) return $("board").replaceChildren(element("pre", {}, text));
  $("board").innerHTML = picture;
  const { width, height } = $("board").firstElementChild.viewBox.baseVal;
  $("board").style.setProperty("--shape", width / height);
  $("board").style.setProperty("--least", `${Math.min(0.72 * width, 500)}px`);
}

function playerRow(seat, colour, name, score, moving) {
  const label = element("span", {}, `Player ${seat + 1}: `, element("b", {}, name.text), element("small", {}, name.note ?? ""));
  const points = score == null ? null : element("span", { className: "score" }, figure(score));
  return element("li", { className: moving ? "moving" : "" }, dot(colour), label, points);
}

function logRow(seat, colour, said, outcome) {
  const result = outcome ? element("span", { className: "outcome" }, outcome) : null;
  return element("li", {}, dot(colour), element("b", {}, `Player ${seat + 1}: `), said, result);
}

// An action's frames lie over the top of the board, one after another.
let frameTimer;

function showFrames([frame, ...rest], each, done = () => {}) {
  clearTimeout(frameTimer);
  $("frame").innerHTML = frame ?? "";
  if (!frame) return done();
  $("frame").style.width = `${$("board").firstElementChild.getBoundingClientRect().width}px`;
  frameTimer = setTimeout(showFrames, each, rest, each, done);
}
