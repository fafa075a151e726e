const SCREENS = ["sign-in", "lobby", "waiting", "game"];
const KINDS = { person: "", bot: " remote bot", house: " bot", design: " design" };
const PEOPLE = ""; // the opponent that is no bot

let socket, me, offer, lastJoin, table;
let offers = [];
let boards = {};
let replaced = false;

// A tab remembers who it is, and the browser keeps each name's token.
const tokenKey = (name) => `evenhand-token:${name.trim().toLowerCase()}`;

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
  if (name !== "game") {
    clearTimeout(table?.timer);
    table = null;
    $("title").textContent = document.title = "Evenhand";
    $("subtitle").textContent = "";
  }
  if (name === "lobby") send("leaderboard");
}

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
    notify("The connection is lost. Trying again…");
    setTimeout(connect, 1000);
  };
}

// The lobby

function field(label, control, help) {
  return element("label", { className: "field" }, element("span", {}, label), control, help ? element("small", {}, help) : null);
}

function chooseGame(name) {
  for (const button of $("games").children) button.setAttribute("aria-pressed", button.value === name);
  $("design").replaceChildren(...offers.filter((each) => each.game === name).map((each) => option(each.design)));
  chooseDesign(name);
  showLeaderboard();
}

function chooseDesign(name) {
  offer = offers.find((each) => each.game === name && each.design === $("design").value);
  const words = (value) => (value === true ? "yes" : value === false ? "no" : String(value ?? "") || "default");
  $("options").replaceChildren(
    ...offer.options.map(({ name, help, value, choices }) => {
      const select = element("select", { name, onchange: showSeats }, ...choices.map((choice) => option(words(choice))));
      select.selectedIndex = choices.indexOf(value);
      return field(name.replaceAll("_", " "), select, help);
    }),
  );
  $("rules").hidden = !offer.options.length;
  $("rules").open = offer.players === 1;
  const bots = offer.bots.map((bot) => option(`The bot ${bot.name}${bot.peeks ? " (peeks)" : ""}`, bot.name));
  $("opponent").replaceChildren(...bots, option("Other people", PEOPLE));
  for (const id of ["deck", "bot-deck"]) $(id).replaceChildren(...offer.decks.map((deck) => option(deck.name)));
  showSeats();
}

function chosenOptions() {
  const selects = $("options").querySelectorAll("select");
  return Object.fromEntries(offer.options.map(({ name, choices }, index) => [name, choices[selects[index].selectedIndex]]));
}

function showSeats() {
  const players = chosenOptions().players ?? offer.players;
  const bot = offer.bots.find((each) => each.name === $("opponent").value);
  const before = $("clients").selectedIndex;
  $("opponent").parentElement.hidden = players === 1;
  $("about").textContent = bot?.about ?? "You get a free seat in a waiting game, or else open a new one.";
  $("clients").replaceChildren(
    ...Array.from({ length: players - 1 }, (_, n) => option(n ? `${n + 1} people, and bots` : "Only me, and bots", n + 1)),
  );
  $("clients").selectedIndex = Math.max(0, Math.min(before, players - 2));
  $("clients").parentElement.hidden = players < 3 || !bot;
  $("deck").parentElement.hidden = !offer.decks.length;
  $("bot-deck").parentElement.hidden = !offer.decks.length || !bot || players === 1;
  const cards = Object.entries(offer.decks[$("deck").selectedIndex]?.cards ?? {});
  $("deck-cards").textContent = cards.length > 1 ? cards.map(([name, copies]) => `${copies} ${name}`).join(", ") : "";
}

// For another's waiting game, the deck in the lobby counts only if it is of that game and design.
function chosenDeck({ game, design }) {
  return (game === offer.game && design === offer.design && $("deck").value) || null;
}

function join(fields) {
  lastJoin = fields;
  sessionStorage.setItem("evenhand-join", JSON.stringify(fields));
  notify("");
  send("join", fields);
}

function joinAsChosen() {
  const bot = $("opponent").value || null;
  const clients = bot ? Number($("clients").value) || 1 : null;
  join({ game: offer.game, design: offer.design, options: chosenOptions(), bot, clients, deck: $("deck").value || null, bot_deck: $("bot-deck").value || null });
}

const titleOf = (game) => offers.find((each) => each.game === game)?.title ?? game;
const freeSeats = (count) => `${count} free seat${count === 1 ? "" : "s"}`;

function showOpenGames(waiting) {
  const rows = waiting.map((game) => {
    const about = element("small", {}, `${game.design}; ${game.names.join(", ")}; ${freeSeats(game.free)}`);
    const words = element("span", {}, titleOf(game.join.game), element("br"), about);
    return element("div", { className: "row" }, words, element("button", { className: "push", onclick: () => join({ ...game.join, deck: chosenDeck(game.join) }) }, "Join"));
  });
  $("open-games").replaceChildren(...(rows.length ? rows : [element("p", { className: "soft" }, "Nobody is waiting.")]));
}

function showLeaderboard() {
  const rows = (boards[offer.game] ?? []).map((row, index) => {
    const name = element("td", {}, `${index + 1}. `, element("b", {}, row.name), element("small", {}, KINDS[row.kind]));
    const figures = [Math.round(row.rating), row.games, row.wins].map((value) => element("td", {}, String(value)));
    return element("tr", { className: row.kind === "person" && row.name === me ? "me" : "" }, name, ...figures);
  });
  $("board-title").textContent = `${offer.title} leaderboard`;
  $("ratings").replaceChildren(...rows);
  $("ratings").parentElement.hidden = !rows.length;
  $("no-ratings").hidden = rows.length > 0;
}

// A game. Views queue up, so that there is time to see each move of the others.

function enqueue(message) {
  table?.queue.push(message);
  if (table && !table.timer) advance();
}

function advance() {
  table.timer = null;
  const message = table.queue.shift();
  if (!message) return;
  if (message.type === "over") showResult(message);
  else showView(message);
  const linger = message.heard?.length && message.turn !== null && !message.moves.length;
  const pause = linger ? Number($("pace").value) / Math.max(1, table.queue.length / 4) : 0;
  if (pause) table.timer = setTimeout(advance, pause);
  else advance();
}

function choose({ action, pick }) {
  if (!table.live) return;
  setLive(false);
  notify("");
  if (action != null) send("act", { step: table.view.step, action });
  else send("pick", { step: table.view.step, pick });
}

function setLive(live) {
  table.live = live;
  $("board").classList.toggle("live", live);
}

function clickShape(target) {
  const shape = target.closest("[data-action], [data-pick]");
  if (shape) choose({ action: shape.dataset.action, pick: shape.dataset.pick?.split(",").filter(Boolean).map(Number) });
  else if (table.view.picked?.length && target === $("board").firstChild) choose({ pick: [] });
}

function showView(view) {
  const { heard, moves, picture } = view;
  const hadFocus = $("board").contains(document.activeElement) || $("buttons").contains(document.activeElement);
  table.view = view;
  showBoard(picture, view.text);
  const button = (label, choice) => element("button", { onclick: () => choose(choice) }, label);
  const moveButtons = moves.map((move) => button(move.say, move));
  const buttons = picture ? view.buttons.map((each) => button(each.label, each)) : moveButtons;
  const goesBack = view.buttons?.some((each) => each.pick?.length === 0 || each.label === "Cancel");
  if (view.picked?.length && !goesBack) buttons.push(button("Cancel", { pick: [] }));
  $("buttons").replaceChildren(...buttons);
  $("moves").replaceChildren(...(picture ? moveButtons : []));
  $("all-moves").hidden = !picture || !moves.length;
  const shapes = $("board").querySelectorAll("[data-action], [data-pick]");
  for (const shape of shapes) {
    shape.setAttribute("tabindex", 0);
    shape.setAttribute("role", "button");
  }
  if (hadFocus && table.byKeyboard) (shapes[0] ?? buttons[0])?.focus();
  for (const { seat, said } of heard) $("log").append(logRow(seat, table.players[seat].colour, said));
  $("log").scrollTop = $("log").scrollHeight;
  setLive(moves.length > 0);
  showPlayers();
}

function showPlayers() {
  const { players, view, seat: mine, over } = table;
  const rows = players.map((player, seat) => {
    const away = player.stand_in ? `; ${player.stand_in} stands in` : player.connected ? "" : "; not connected";
    const name = { text: player.name, note: (seat === mine ? " you" : KINDS[player.kind]) + away };
    return playerRow(seat, player.colour, name, view?.scores?.[seat], seat === view?.turn);
  });
  $("players").replaceChildren(...rows);
  $("resume").hidden = over || !players[mine].stand_in;
  if (over || !view) return;
  const yours = view.turn === mine && !players[mine].stand_in;
  const mover = players[view.turn];
  $("stage").textContent = stage(view.when) || "Players";
  $("status").className = yours ? "yours" : "";
  $("status").textContent = yours ? "Your turn" : mover ? `Waiting for ${mover.name} (Player ${view.turn + 1})…` : "Game over";
  document.title = `${yours ? "Your turn · " : ""}Evenhand`;
  clearTimeout(table.hint);
  $("slow").hidden = true;
  if (mover?.kind === "house") table.hint = setTimeout(() => ($("slow").hidden = table?.view !== view), 4000);
}

function showResult({ winners, points, result, rating, replay }) {
  table.over = true;
  setLive(false);
  showPlayers();
  const change = rating && Math.round(rating.after) - Math.round(rating.before);
  $("status").className = "";
  $("status").textContent = winners?.includes(table.seat) && points[table.seat] === 1 ? "You win!" : result;
  $("stage").textContent = "Game over";
  $("rating").textContent = rating
    ? `Your rating is ${Math.round(rating.after)} (${change < 0 ? "" : "+"}${change}).`
    : `This game was not ${replay ? "rated" : "saved"}.`;
  $("watch").hidden = !replay;
  $("watch").href = replay ?? "";
  $("again").hidden = !lastJoin;
  $("result").hidden = false;
  $("result").scrollIntoView({ block: "nearest" });
  $("leave").hidden = true;
  document.title = "Evenhand";
}

const handlers = {
  welcome(message) {
    me = message.name;
    offers = message.offers;
    localStorage.setItem(tokenKey(me), message.token);
    localStorage.setItem("evenhand-name", me);
    sessionStorage.setItem("evenhand-name", me);
    lastJoin = JSON.parse(sessionStorage.getItem("evenhand-join"));
    $("me").textContent = me;
    const games = new Map(offers.map((each) => [each.game, each]));
    $("games").replaceChildren(
      ...[...games.values()].map(({ game, title, about }) =>
        element("button", { value: game, onclick: () => chooseGame(game) }, element("b", {}, title), element("small", {}, about)),
      ),
    );
    chooseGame([offer?.game, lastJoin?.game, offers[0].game].find((game) => games.has(game)));
    showOpenGames(message.waiting);
    if (message.playing || table?.over) return;
    const [wasWaiting, wasPlaying] = [!$("waiting").hidden, Boolean(table)];
    showScreen("lobby");
    notify(wasPlaying ? "Your game ended while you were away." : "");
    if (wasWaiting) join(lastJoin);
  },
  lobby: ({ waiting }) => showOpenGames(waiting),
  leaderboard(message) {
    boards = message.games;
    showLeaderboard();
  },
  waiting({ join, design, names, free }) {
    showScreen("waiting");
    $("waiting-title").textContent = `${titleOf(join.game)}: ${design}`;
    $("waiting-for").textContent = `${names.join(", ")} at the table, with ${freeSeats(free)}.`;
  },
  seated({ game, design, seat, players }) {
    clearTimeout(table?.timer);
    table = { seat, players, queue: [] };
    showScreen("game");
    $("title").textContent = titleOf(game);
    $("subtitle").textContent = design;
    $("log").replaceChildren();
    $("result").hidden = true;
    $("leave").hidden = false;
    window.scrollTo(0, 0);
  },
  players({ players }) {
    if (!table) return;
    table.players = players;
    showPlayers();
  },
  view: enqueue,
  over: enqueue,
  left: () => showScreen("lobby"),
  notice: ({ message }) => notify(message),
  error({ code, message }) {
    replaced = code === "replaced";
    notify(replaced ? `${message} Reload to play here.` : message);
    if (!me || code === "token") {
      sessionStorage.removeItem("evenhand-name");
      showScreen("sign-in");
    }
    if (table) setLive(!replaced && table.view?.moves.length > 0);
  },
};

$("name").value = localStorage.getItem("evenhand-name") ?? "";
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  hello($("name").value);
};
$("sign-out").onclick = () => {
  sessionStorage.removeItem("evenhand-name");
  location.reload();
};
$("design").onchange = () => chooseDesign(offer.game);
$("opponent").onchange = $("deck").onchange = showSeats;
$("join").onclick = joinAsChosen;
$("fill").onclick = () => send("start");
$("cancel").onclick = () => send("cancel");
$("leave").onclick = () => confirm("Leave? A bot finishes the game, and it counts as your loss.") && send("leave");
$("resume").onclick = () => send("resume");
$("again").onclick = () => join(lastJoin);
$("back").onclick = () => showScreen("lobby");
$("board").onclick = (event) => {
  table.byKeyboard = false;
  clickShape(event.target);
};
$("board").onkeydown = (event) => {
  if (event.key === "Escape" && table.view.picked?.length) choose({ pick: [] });
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  table.byKeyboard = true;
  clickShape(event.target);
};
$("pace").value = localStorage.getItem("evenhand-pace") ?? $("pace").value;
$("pace").onchange = () => localStorage.setItem("evenhand-pace", $("pace").value);
connect();
