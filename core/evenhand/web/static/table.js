// A game. Views queue up, so that there is time to see each move of the others.

const COUNTDOWN = 60; // seconds before a bot stands in

let table;

function sitDown({ game, design, seat, players, guide }) {
  standUp();
  table = { game, design, seat, players, guide, queue: [], heard: [] };
  showScreen("game");
  if (offer.game !== game && offers.some((each) => each.game === game)) chooseGame(game);
  $("title").textContent = titleOf(game);
  $("subtitle").textContent = designTitle(design);
  $("guide").hidden = $("to-guide").hidden = !guide.rules.length && !guide.keywords.length;
  $("goal").textContent = guide.goal;
  $("goal").previousElementSibling.hidden = !guide.goal;
  $("guide-rules").replaceChildren(...guide.rules.map((rule) => element("li", {}, rule)));
  $("keywords").replaceChildren(...guide.keywords.flatMap(([word, meaning]) => [element("dt", {}, word), element("dd", {}, meaning)]));
  for (const id of ["log", "latest", "still", "orders"]) $(id).replaceChildren();
  $("result").hidden = true;
  $("leave").hidden = false;
  window.scrollTo(0, 0);
}

function standUp() {
  clearTimeout(table?.timer);
  showClock({});
  showFrames([]);
  table = null;
}

function enqueue(message) {
  if (!table) return;
  if (message.type === "over" || message.step > table.clockStep) showClock({});
  table.queue.push(message);
  if (!table.busy) advance();
}

function advance() {
  const message = table.queue.shift();
  table.busy = Boolean(message);
  if (!message) return;
  if (message.type === "over") {
    showResult(message);
    return advance();
  }
  const pace = Number($("pace").value) / Math.max(1, table.queue.length / 4);
  const frames = message.heard.at(-1)?.frames ?? [];
  showView(message);
  const lingers = message.heard.length && message.turn !== null && !message.moves.length && !isEcho();
  const goOn = () => {
    offerMoves();
    if (lingers && pace) table.timer = setTimeout(advance, message.heard.at(-1).outcome ? pace : 0.6 * pace);
    else advance();
  };
  showFrames(pace ? frames : [], frames.length > 1 ? pace * 0.6 : pace * 1.5, goOn);
}

// The same words again, with nothing come of them, as when everyone refuses an offer. Only the log has them.
function isEcho() {
  const [before, latest] = table.heard.slice(-2);
  return Boolean(latest) && !latest.outcome && latest.said === before.said;
}

function showView(view) {
  table.view = view;
  setLive(false);
  showBoard(view.picture, view.text);
  for (const id of ["buttons", "moves"]) $(id).replaceChildren();
  for (const entry of view.heard) hear(entry);
  for (const id of ["log", "latest"]) $(id).scrollTop = $(id).scrollHeight;
  showPlayers();
}

// What came of a move stays in sight until the player's next. So does its last frame, once another's move has changed the board.
function hear({ frames, ...entry }) {
  const { seat, said, outcome, round } = entry;
  const row = () => logRow(seat, table.players[seat].colour, said, outcome);
  table.heard.push(entry);
  if (round) $("log").append(element("li", { className: "round" }, round));
  $("log").append(row());
  if (seat === table.seat && !table.unasked) {
    for (const id of ["latest", "still"]) $(id).replaceChildren();
  } else if (table.lastFrame) {
    $("still").innerHTML = table.lastFrame;
  }
  if (!isEcho() || !$("latest").firstChild) $("latest").append(row());
  table.lastFrame = frames?.at(-1);
  table.unasked = false;
}

function showPlayers() {
  const { players, view, seat: mine, over } = table;
  const rows = players.map((player, seat) => {
    const away = player.stand_in ? "; a bot stands in" : player.connected ? "" : "; not connected";
    const name = { text: player.title, note: (seat === mine ? " you" : KINDS[player.kind]) + away };
    return playerRow(seat, player.colour, name, view?.scores?.[seat], seat === view?.turn);
  });
  $("players").replaceChildren(...rows);
  $("resume").hidden = over || !players[mine].stand_in;
  if (over || !view) return;
  const yours = view.turn === mine && !players[mine].stand_in;
  const mover = players[view.turn];
  const you = players.length > 1 ? `Your turn, Player ${mine + 1}` : "Your turn";
  const waiting = players[mine].stand_in ? "A bot is playing for you. Take your seat back, or you forfeit." : `Waiting for ${mover?.title} (Player ${view.turn + 1})…`;
  $("stage").textContent = stage(view.when) || "Players";
  $("status").className = yours ? "yours" : "";
  $("status").textContent = yours ? you : mover ? waiting : "Game over";
  document.title = `${yours ? "Your turn · " : ""}Evenhand`;
  clearTimeout(table.hint);
  $("slow").hidden = true;
  if (mover?.kind === "house") table.hint = setTimeout(() => ($("slow").hidden = table?.view !== view), 4000);
}

function showClock({ step, seat, seconds }) {
  clearInterval(table?.clock);
  $("clock").hidden = true;
  if (!table || seconds == null) return;
  const end = performance.now() + 1000 * seconds;
  const show = () => {
    const left = Math.max(0, Math.ceil((end - performance.now()) / 1000));
    const time = `${left} second${left === 1 ? "" : "s"}`;
    $("clock").hidden = left > COUNTDOWN || !left;
    $("clock").textContent =
      seat === table.seat
        ? `Move within ${time}, or a bot takes your seat. If it finishes the game, you forfeit.`
        : `In ${time}, a bot takes the seat of ${table.players[seat].title}.`;
  };
  table.clockStep = step;
  table.clock = setInterval(show, 250);
  show();
}

function verdict({ credited, forfeits, points, result }) {
  const names = (seats) => new Intl.ListFormat("en").format(seats.map((seat) => `${table.players[seat].title} (Player ${seat + 1})`));
  if (forfeits?.includes(table.seat)) return "You forfeited, as a bot played for you. It counts as your loss.";
  const note = forfeits?.length ? ` ${names(forfeits)} forfeited.` : "";
  if (credited?.includes(table.seat) && (note || points[table.seat] === 1)) return `You win!${note}`;
  if (result === "Lost") return "You lost: the goal was not reached.";
  if (!credited?.length || credited.includes(table.seat)) return result;
  return `${names(credited)} win${credited.length > 1 ? "" : "s"}.${note}`;
}

function showResult(ending) {
  const { rating, replay } = ending;
  const { game, design, seat, players, guide, heard, view } = table;
  table.over = true;
  remember("result", { seated: { game, design, seat, players, guide }, view: { ...view, heard }, ending });
  setLive(false);
  showPlayers();
  const change = rating && Math.round(rating.after) - Math.round(rating.before);
  $("status").className = "";
  $("status").textContent = verdict(ending);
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
  $("orders").replaceChildren();
  document.title = "Evenhand";
  if (usedKeyboard) (lastJoin ? $("again") : $("back")).focus();
}

$("to-guide").onclick = () => {
  $("guide").open = true;
  $("guide").scrollIntoView({ block: "nearest" });
};
$("pace").value = localStorage.getItem("evenhand-pace") ?? $("pace").value;
$("pace").onchange = () => localStorage.setItem("evenhand-pace", $("pace").value);
