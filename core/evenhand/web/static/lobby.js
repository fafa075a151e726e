// The lobby: choosing a game, and the lists beside it.

const KINDS = { person: "", bot: " remote bot", house: "", design: " design" };
const PEOPLE = ""; // the opponent that is no bot
const PAST_GAMES_SHOWN = 5;

let offer, lastJoin;
let offers = [];
let boards = {};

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
      return field(capitalised(name.replaceAll("_", " ")), select, help);
    }),
  );
  $("rules").hidden = !offer.options.length;
  $("rules").open = offer.players === 1;
  const botOption = (bot) => option(`${bot.title}${bot.peeks ? ", which sees hidden cards" : ""}`, bot.name);
  const [first, ...others] = offer.bots;
  const rest = others.filter((bot) => !bot.main).map(botOption);
  const main = [first, ...others.filter((bot) => bot.main)].map(botOption);
  $("opponent").replaceChildren(...main, option("Other people", PEOPLE));
  if (rest.length) $("opponent").append(element("optgroup", { label: "More bots" }, ...rest));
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
  remember("join", fields);
  notify("");
  send("join", fields);
}

function joinAsChosen() {
  const bot = $("opponent").value || null;
  const clients = bot ? Number($("clients").value) || 1 : null;
  join({ game: offer.game, design: offer.design, options: chosenOptions(), bot, clients, deck: $("deck").value || null, bot_deck: $("bot-deck").value || null });
}

const titleOf = (game) => offers.find((each) => each.game === game)?.title ?? game;
const botsOf = (game) => offers.find((each) => each.game === game)?.bots ?? [];
const botTitle = (game, name) => botsOf(game).find((bot) => bot.name === name)?.title ?? name;
const designTitle = (design) => design.replace(/\(.*\)$/, (options) => options.replaceAll("_", " ").replace(/\bTrue\b/g, "on").replace(/\bFalse\b/g, "off"));
const freeSeats = (count) => `${count} free seat${count === 1 ? "" : "s"}`;

function showOpenGames(waiting) {
  const rows = waiting.map((game) => {
    const about = element("small", {}, `${designTitle(game.design)}; ${game.names.join(", ")}; ${freeSeats(game.free)}`);
    const words = element("span", {}, titleOf(game.join.game), element("br"), about);
    return element("div", { className: "row" }, words, element("button", { className: "push", onclick: () => join({ ...game.join, deck: chosenDeck(game.join) }) }, "Join"));
  });
  $("open-games").replaceChildren(...(rows.length ? rows : [element("p", { className: "soft" }, "Nobody is waiting.")]));
}

function showLeaderboard() {
  const rows = (boards[offer.game] ?? []).map((row, index) => {
    const title = row.kind === "house" ? botTitle(offer.game, row.name) : row.name;
    const name = element("td", {}, `${index + 1}. `, element("b", {}, title), element("small", {}, KINDS[row.kind]));
    const figures = [Math.round(row.rating), row.games, row.wins].map((value) => element("td", {}, String(value)));
    return element("tr", { className: row.kind === "person" && row.name === me ? "me" : "" }, name, ...figures);
  });
  $("board-title").textContent = `${offer.title} leaderboard`;
  $("ratings").replaceChildren(...rows);
  $("ratings").parentElement.hidden = !rows.length;
  $("no-ratings").hidden = rows.length > 0;
}

function showPastGames(games, most = PAST_GAMES_SHOWN) {
  const rows = games.slice(0, most).map(({ game, ended, verdict, others, replay }) => {
    const day = new Date(ended).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = element("small", {}, [day, ...others.map((name) => botTitle(game, name))].join(", "));
    const words = element("span", {}, `${titleOf(game)}: ${verdict}`, element("br"), about);
    return element("div", { className: "row" }, words, element("a", { className: "button push", href: replay, target: "_blank" }, "Replay"));
  });
  if (games.length > most) rows.push(element("button", { className: "link", onclick: () => showPastGames(games, Infinity) }, "Show more"));
  $("past-games").replaceChildren(...(rows.length ? rows : [element("p", { className: "soft" }, "None yet.")]));
}

function showOffers() {
  const games = new Map(offers.map((each) => [each.game, each]));
  $("games").replaceChildren(
    ...[...games.values()].map(({ game, title, about }) =>
      element("button", { value: game, onclick: () => chooseGame(game) }, element("b", {}, title), element("small", {}, about)),
    ),
  );
  chooseGame([offer?.game, lastJoin?.game, offers[0].game].find((game) => games.has(game)));
}

$("design").onchange = () => chooseDesign(offer.game);
$("opponent").onchange = $("deck").onchange = showSeats;
$("join").onclick = joinAsChosen;
