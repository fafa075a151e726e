// Making a move: by mouse, finger, keyboard or standing order.

const CLICKABLE = "[data-action], [data-pick]";
const DOUBLE_TAP = { milliseconds: 350, pixels: 20 };
const LEAST_SWIPE = 0.4; // of the shape that it starts on

let usedKeyboard = false;
let lastTap = { time: -Infinity };
let isSecondTap = false;
let swipe;

function setLive(live) {
  table.live = live;
  $("board").classList.toggle("live", live);
}

function choose({ action, pick }) {
  if (!table.live) return;
  setLive(false);
  notify("");
  table.lastWasPick = action == null;
  if (action != null) send("act", { step: table.view.step, action });
  else send("pick", { step: table.view.step, pick });
}

function choiceOf(shape) {
  return { action: shape.dataset.action, pick: shape.dataset.pick?.split(",").filter(Boolean).map(Number) };
}

// The second half of a double click lands on whatever took the first one's place. Only picks may be repeated that quickly.
function clicked(event, choice) {
  const isSecond = event.detail > 1 || (event.detail > 0 && isSecondTap);
  if (!isSecond || (table.lastWasPick && choice.action == null && $("board").contains(event.target))) choose(choice);
}

function followOrders() {
  const ticked = ({ label, ticked }) => JSON.parse(localStorage.getItem(`evenhand-order:${label}`)) ?? ticked;
  const orders = table.view.orders ?? [];
  const box = (order) => {
    const onchange = (event) => {
      localStorage.setItem(`evenhand-order:${order.label}`, event.target.checked);
      followOrders();
    };
    return element("label", {}, element("input", { type: "checkbox", checked: ticked(order), onchange }), order.label);
  };
  if ($("orders").textContent !== orders.map(({ label }) => label).join("")) $("orders").replaceChildren(...orders.map(box));
  const due = table.live && orders.find((order) => order.action != null && ticked(order));
  if (!due) return;
  table.unasked = true;
  $("buttons").replaceChildren();
  choose(due);
}

function offerMoves() {
  const { moves, picture, buttons: drawn, picked } = table.view;
  const button = (label, choice) => element("button", { onclick: (event) => clicked(event, choice) }, label);
  const moveButtons = moves.map((move) => button(capitalised(move.say), move));
  const buttons = picture ? drawn.map((each) => button(each.label, each)) : moveButtons;
  const goesBack = drawn?.some((each) => each.pick?.length === 0 || each.label === "Cancel");
  if (picked?.length && !goesBack) buttons.push(button("Cancel", { pick: [] }));
  $("buttons").replaceChildren(...buttons);
  $("moves").replaceChildren(...(picture ? moveButtons : []));
  $("all-moves").hidden = !picture || !moves.length;
  const shapes = [...$("board").querySelectorAll(CLICKABLE)];
  for (const shape of shapes) {
    shape.setAttribute("tabindex", 0);
    shape.setAttribute("role", "button");
  }
  setLive(moves.length > 0);
  followOrders();
  if (!table.live) return;
  const focusIsLost = document.activeElement === document.body || document.activeElement.closest("[hidden]");
  if (usedKeyboard && focusIsLost) {
    const first = picked?.length && shapes.find((shape) => shape.dataset.action);
    (first || buttons.find((each) => each.textContent === table.lastButton) || shapes[0] || buttons[0])?.focus();
  }
  const target = table.swipedTo && picked?.length && document.elementFromPoint(...table.swipedTo)?.closest(CLICKABLE);
  table.swipedTo = null;
  if (target) choose(choiceOf(target));
}

$("board").onclick = (event) => {
  if (swipe?.done) return;
  const shape = event.target.closest(CLICKABLE);
  if (shape) clicked(event, choiceOf(shape));
  else if (table.view.picked?.length && event.target === $("board").firstChild) choose({ pick: [] });
};

$("board").onpointerdown = (event) => {
  const shape = table.live && event.target.closest("[data-swipe][data-pick]");
  swipe = shape && { choice: choiceOf(shape), box: shape.getBoundingClientRect(), x: event.clientX, y: event.clientY };
};

$("board").onpointermove = (event) => {
  if (!swipe || swipe.done || !event.buttons) return;
  const { box, choice } = swipe;
  const [across, down] = [(event.clientX - swipe.x) / box.width, (event.clientY - swipe.y) / box.height];
  if (Math.max(Math.abs(across), Math.abs(down)) < LEAST_SWIPE) return;
  const [x, y] = Math.abs(across) > Math.abs(down) ? [Math.sign(across), 0] : [0, Math.sign(down)];
  swipe.done = true;
  table.swipedTo = [box.x + (0.5 + x) * box.width, box.y + (0.5 + y) * box.height];
  choose(choice);
};

// A finger on a piece must not scroll the page. The piece is drawn anew in mid-swipe, so it keeps the listener itself.
$("board").addEventListener("touchstart", ({ target }) => {
  if (target.closest("[data-swipe]")) target.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
});

$("game").onkeydown = (event) => {
  if (event.key === "Escape" && table.view.picked?.length) choose({ pick: [] });
  if (event.key !== "Enter" && event.key !== " ") return;
  const shape = event.target.closest(CLICKABLE);
  table.lastButton = event.target.matches("#buttons button") ? event.target.textContent : null;
  if (shape || event.repeat) event.preventDefault(); // a key that is held down makes one move
  if (shape && !event.repeat) choose(choiceOf(shape));
};

function noteDevice(event) {
  usedKeyboard = event.type === "keydown";
  if (usedKeyboard) return;
  const { timeStamp: time, clientX: x, clientY: y } = event;
  const isQuick = time - lastTap.time < DOUBLE_TAP.milliseconds;
  isSecondTap = event.pointerType === "touch" && isQuick && Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP.pixels;
  lastTap = { time, x, y };
}

document.addEventListener("keydown", noteDevice, true);
document.addEventListener("pointerdown", noteDevice, true);
