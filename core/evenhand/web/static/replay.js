const CHART = { width: 320, height: 130, left: 34, edge: 8 };
const QUICKEST_WITH_FRAMES = 250; // milliseconds a step
const KEYS = {
  ArrowLeft: () => go(step - 1),
  ArrowRight() {
    setPlaying(false);
    stepOn();
  },
  PageUp: () => go(game.rounds.findLast(([, start]) => start < step)?.[1] ?? 0),
  PageDown: () => go(game.rounds.find(([, start]) => start > step)?.[1] ?? last),
  Home: () => go(0),
  End: () => go(last),
  " ": () => setPlaying(!timer),
  v: () => setView(($("view").selectedIndex + 1) % game.views.length),
};

let game, view, last, rows, cursor;
let step = 0;
let timer = null;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function svgOf(number) {
  const [tag, opening, ...children] = game.shapes[number];
  return `${opening}${children.map(svgOf).join("")}</${tag}>`;
}

const colourOf = (seat) => game.colours[seat % game.colours.length];
const across = (at) => CHART.left + ((CHART.width - CHART.left - CHART.edge) * at) / Math.max(last, 1);

function addToChart(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return $("chart").appendChild(node);
}

function drawChart() {
  const { width, height, left, edge } = CHART;
  const all = game.scores.flat();
  const [low, high] = [all.reduce((a, b) => Math.min(a, b)), all.reduce((a, b) => Math.max(a, b))];
  const down = (score) => height - edge - ((height - 2 * edge) * (score - low)) / (high - low || 1);
  $("chart").setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const score of new Set([low, high])) {
    addToChart("path", { d: `M${left} ${down(score)}H${width - edge}`, stroke: "#d9dee4" });
    addToChart("text", { x: left - 5, y: down(score) + 4, "text-anchor": "end", fill: "#57606a" }, figure(score));
  }
  game.names.forEach((_, seat) => {
    const steps = game.scores.map((scores, at) => `H${across(at)}V${down(scores[seat])}`).join("");
    const d = `M${left} ${down(game.scores[0][seat])}${steps}`;
    addToChart("path", { d, fill: "none", stroke: colourOf(seat), "stroke-width": 2, opacity: 0.85 });
  });
  cursor = addToChart("path", { stroke: "#22272e", "stroke-dasharray": "3 2" });
  $("chart").onpointerdown = $("chart").onpointermove = (event) => {
    const box = $("chart").getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * width;
    if (event.buttons) go(Math.round(((x - left) / (width - left - edge)) * last));
  };
}

function setView(index) {
  $("view").selectedIndex = index;
  view = game.views[index];
  const starts = new Map(game.rounds.map(([label, start]) => [start, label]));
  const log = document.createDocumentFragment();
  rows = view.log.map((said, at) => {
    if (starts.has(at)) log.append(element("li", { className: "round", onclick: () => go(at) }, starts.get(at)));
    const row = logRow(game.seats[at], colourOf(game.seats[at]), said, view.outcomes[at]);
    row.onclick = () => go(at + 1);
    return log.appendChild(row);
  });
  $("log").replaceChildren(log);
  go(step);
}

function show(wanted) {
  step = Math.max(0, Math.min(last, wanted));
  const position = view.positions[step];
  showFrames([]);
  showBoard(typeof position === "number" && svgOf(position), position);
  $("outcome").textContent = view.outcomes[step - 1] ?? "";
  const latest = step ? `Player ${game.seats[step - 1] + 1}: ${view.log[step - 1]}` : "The start";
  $("status").textContent = $("status").title = step === last ? game.result : latest;
  $("stage").textContent = step === last ? "Game over" : stage(game.when[step]) || "Score";
  $("scrub").value = step;
  $("counter").textContent = `${step} / ${last}`;
  $("round").selectedIndex = game.rounds.findLastIndex(([, start]) => start <= step);
  $("players").replaceChildren(
    ...game.names.map((text, seat) => playerRow(seat, colourOf(seat), { text }, game.scores[step][seat], seat === game.seats[step])),
  );
  cursor.setAttribute("d", `M${across(step)} 0V${CHART.height}`);
  $("log").querySelector(".now")?.classList.remove("now");
  rows[step - 1]?.classList.add("now");
  $("log").scrollTop = step ? rows[step - 1].offsetTop - $("log").clientHeight / 2 : 0;
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

// Only a step on shows its frames. The rest of the page is there at once.
function stepOn(done) {
  const pause = Number($("speed").value);
  const frames = pause < QUICKEST_WITH_FRAMES ? [] : (view.frames[step] ?? []);
  show(step + 1);
  showFrames(frames.map(svgOf), pause / 2, done);
}

function tick() {
  stepOn(() => setPlaying(Boolean(timer) && step < last));
}

function followAddress() {
  go(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0));
}

function setPlaying(playing) {
  clearTimeout(timer);
  if (playing && step === last) show(0);
  timer = playing ? setTimeout(tick, Number($("speed").value)) : null;
  $("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  $("play").querySelector("path").setAttribute("d", playing ? "M3 2h4v12H3zm6 0h4v12H9z" : "M3 1l11 7-11 7z");
}

function onKey(event) {
  const key = event.key === "V" ? "v" : event.key;
  const typing = event.target.tagName === "SELECT" && key !== "v";
  if (typing || event.altKey || event.ctrlKey || event.metaKey || !(key in KEYS)) return;
  event.preventDefault();
  KEYS[key]();
}

async function start() {
  game = await unpack($("data").textContent);
  last = game.seats.length;
  $("scrub").max = last;
  $("view").append(...game.views.map(({ seat }) => option(seat < 0 ? "Everything" : `What Player ${seat + 1} sees`)));
  $("round").append(...game.rounds.map(([label, first]) => option(label, first)));
  $("view").hidden = game.views.length < 2;
  $("round").hidden = game.rounds.length < 2;
  for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", play: " ", next: "ArrowRight", end: "End" })) {
    $(id).onclick = () => KEYS[key]();
  }
  $("scrub").oninput = () => go(Number($("scrub").value));
  $("round").onchange = () => go(Number($("round").value));
  $("view").onchange = () => setView($("view").selectedIndex);
  $("speed").onchange = () => setPlaying(Boolean(timer));
  document.onkeydown = onKey;
  drawChart();
  setView(0);
  followAddress();
  window.onhashchange = followAddress;
}

start().catch(() => {
  $("status").textContent = "This page is damaged, or the browser is too old. Make it again with evenhand replay.";
});
