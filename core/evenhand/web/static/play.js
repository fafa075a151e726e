// The connection, the screens, and what a reload or the Back button does to them.

const SCREENS = ["sign-in", "lobby", "waiting", "game"];

let socket, me;
let replaced = false;

// A tab remembers who and where it is, and the browser keeps each name's token.
const tokenKey = (name) => `evenhand-token:${name.trim().toLowerCase()}`;
const remember = (key, value) => sessionStorage.setItem(`evenhand-${key}`, JSON.stringify(value));
const recalled = (key) => JSON.parse(sessionStorage.getItem(`evenhand-${key}`));

function send(type, fields = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
}

function notify(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
}

function showScreen(name) {
  for (const screen of SCREENS) $(screen).hidden = screen !== name;
  $("who").hidden = !me || name === "game";
  remember("screen", name);
  remember("result", null);
  if (name !== "game") {
    standUp();
    $("title").textContent = document.title = "Evenhand";
    $("subtitle").textContent = "";
  }
  // A step of the browser's history, so that Back leads to the lobby and not off the page.
  const seated = name === "game" || name === "waiting";
  if (seated && !history.state) history.pushState("seated", "");
  if (!seated && history.state) history.back();
  if (name !== "lobby") return;
  send("leaderboard");
  send("history");
}

const mayLeave = () => confirm("Leave? A bot finishes the game, and it counts as your loss.");

window.onpopstate = () => {
  if (history.state) return;
  if (!$("waiting").hidden) send("cancel");
  else if (table?.over) showScreen("lobby");
  else if (table && mayLeave()) send("leave");
  else if (table) history.pushState("seated", "");
};

function hello(name) {
  send("hello", { protocol: 1, name, kind: "person", token: localStorage.getItem(tokenKey(name)) });
}

function connect() {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onopen = () => {
    notify("");
    const name = sessionStorage.getItem("evenhand-name");
    if (name) hello(name);
    else showScreen("sign-in");
  };
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    handlers[message.type]?.(message);
  };
  socket.onclose = () => {
    if (replaced) return;
    showClock({});
    notify("The connection is lost. Trying again…");
    setTimeout(connect, 1000);
  };
}

function returnToScreen() {
  const [screen, result] = [recalled("screen"), recalled("result")];
  if (result) {
    sitDown(result.seated);
    showView(result.view);
    showResult(result.ending);
  } else if (screen === "waiting" && offers.some((each) => each.game === lastJoin.game)) {
    join(lastJoin);
  } else {
    showScreen("lobby");
    notify(screen === "game" ? "Your game ended while you were away. See your past games." : "");
  }
}

const handlers = {
  welcome(message) {
    me = message.name;
    offers = message.offers;
    localStorage.setItem(tokenKey(me), message.token);
    localStorage.setItem("evenhand-name", me);
    sessionStorage.setItem("evenhand-name", me);
    lastJoin = recalled("join");
    $("me").textContent = me;
    showOffers();
    showOpenGames(message.waiting);
    if (!message.playing) returnToScreen();
  },
  lobby: ({ waiting }) => showOpenGames(waiting),
  leaderboard(message) {
    boards = message.games;
    showLeaderboard();
  },
  history: ({ games }) => showPastGames(games),
  waiting({ join, design, names, free }) {
    showScreen("waiting");
    $("waiting-title").textContent = `${titleOf(join.game)}: ${designTitle(design)}`;
    $("waiting-for").textContent = `${names.join(", ")} at the table, with ${freeSeats(free)}.`;
  },
  seated: sitDown,
  players({ players }) {
    if (!table) return;
    table.players = players;
    showPlayers();
  },
  clock: showClock,
  view: enqueue,
  over: enqueue,
  left: () => showScreen("lobby"),
  notice: ({ message }) => notify(message),
  error({ code, message }) {
    replaced = code === "replaced";
    if (!me || code === "token") {
      sessionStorage.removeItem("evenhand-name");
      showScreen("sign-in");
    } else if (code === "unknown" && !table) showScreen("lobby");
    notify(replaced ? `${message} Reload to play here.` : message);
    if (table) setLive(!replaced && table.view?.moves.length > 0);
  },
};

$("name").value = localStorage.getItem("evenhand-name") ?? "";
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  hello($("name").value);
};
$("sign-out").onclick = () => {
  sessionStorage.clear();
  location.reload();
};
$("fill").onclick = () => send("start");
$("cancel").onclick = () => send("cancel");
$("leave").onclick = () => mayLeave() && send("leave");
$("resume").onclick = () => send("resume");
$("again").onclick = () => join(lastJoin);
$("back").onclick = () => showScreen("lobby");
connect();
