// Attaches a boardgame.io game to Evenhand, as it is. Keep it beside evenhand.js, where
// boardgame.io is installed. It is MIT-licensed.
//
//   command: node evenhand-boardgame.js Game.js [EXPORT]
//   offers: [steps, copies]        # and views, if the game has a playerView
//
// The game's setup gets {design, rules, decks, gifts} as its setupData. Its moves are those of
// ai.enumerate. To supply that, or other scores, call serveGame from a file of your own.
"use strict";
const { resolve } = require("path");
const { pathToFileURL } = require("url");
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = require("boardgame.io/internal");
const { serve } = require("./evenhand.js");

/** From the usual forms of ctx.gameover: {scores}, {score}, {winner}, {winners} and {draw}. */
function usualScores(gameover, seats) {
  if (gameover.scores) return seats.map((seat) => gameover.scores[seat]);
  if (seats.length === 1 && "score" in Object(gameover)) return [gameover.score];
  const winners = gameover.winners ?? gameover.winner ?? (gameover.draw ? [] : undefined);
  if (winners === undefined) {
    throw new Error(`gameover is ${JSON.stringify(gameover)}; give serveGame a scores(state)`);
  }
  return seats.map((seat) => Number([winners].flat().map(String).includes(String(seat))));
}

/** `own` may have enumerate(G, ctx, playerID), and scores and metrics of a {G, ctx} at the end. */
function adapt(source, own = {}) {
  const enumerate = own.enumerate ?? source.ai?.enumerate;
  if (!enumerate) throw new Error("the game has no ai.enumerate; give serveGame an enumerate");
  const game = ProcessGameConfig({ ...source, disableUndo: true });
  const reduce = CreateGameReducer({ game });

  function seat({ now: { ctx } }) {
    if (ctx.gameover !== undefined) return null;
    return Number(ctx.activePlayers ? Object.keys(ctx.activePlayers)[0] : ctx.currentPlayer);
  }

  /** By their words, such as "clickCell 4". */
  function actions(state) {
    const playerID = String(seat(state));
    return (state.actions ??= new Map(
      enumerate(state.now.G, state.now.ctx, playerID).map((each) => {
        const { type: name, args } = each.payload ?? { type: each.move ?? each.event, args: each.args };
        const type = each.payload ? each.type : each.event ? "GAME_EVENT" : "MAKE_MOVE";
        const words = [args ?? []].flat().map((arg) => JSON.stringify(arg));
        return [[name, ...words].join(" "), { type, payload: { type: name, args, playerID } }];
      }),
    ));
  }

  return {
    seat,
    start({ players, design, rules, decks }, random, gifts) {
      const setupData = { design, rules, decks, gifts };
      const seeded = { ...game, seed: random.seed + 1 };
      return { now: InitializeGame({ game: seeded, numPlayers: players, setupData }) };
    },
    moves: (state) => [...actions(state).keys()],
    apply(state, move, random) {
      // Each move has a seed of its own, so a bot that tries one cannot foresee the dice.
      const plugins = { ...state.now.plugins, random: { data: { seed: random.below(2 ** 31) + 1 } } };
      const { transients, ...next } = reduce({ ...state.now, plugins }, actions(state).get(move));
      if (transients?.error) throw new Error(`'${move}' is listed, but is refused: ${transients.error.type}`);
      [state.now, state.actions] = [next, undefined];
    },
    scores({ now }) {
      const seats = [...Array(now.ctx.numPlayers).keys()];
      if (now.ctx.gameover === undefined) return seats.map(() => 0);
      return own.scores ? own.scores(now) : usualScores(now.ctx.gameover, seats);
    },
    metrics: ({ now }) => ({ turns: now.ctx.turn, ...own.metrics?.(now) }),
    copy: (state) => ({ ...state }),
    view: ({ now: { G, ctx } }, seat) => (seat === null ? G : game.playerView({ G, ctx, playerID: String(seat) })),
  };
}

function serveGame(source, own) {
  return serve(adapt(source, own), []);
}

async function serveFile(file, name) {
  console.log = console.error;
  const loaded = await import(pathToFileURL(resolve(file)));
  const exported = { default: loaded.default, ...loaded.default, ...loaded };
  const isGame = (each) => each?.setup || each?.moves || each?.phases;
  const source = name ? exported[name] : Object.values(exported).find(isGame);
  if (!isGame(source)) throw new Error(`${file} exports no game${name ? ` named ${name}` : ""}`);
  return serveGame(source);
}

if (require.main === module) serveFile(...process.argv.slice(2));
module.exports = { adapt, serveGame };
