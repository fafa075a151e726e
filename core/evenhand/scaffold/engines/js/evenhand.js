// Attaches a game to Evenhand, protocol 1. It needs only Node, and is MIT-licensed.
//
// Call serve(game), with either or both of:
//   whole games  play(setup, bots, random, gifts) -> {scores, metrics, length}, or a promise of it
//   steps        start(setup, random, gifts) -> state, seat(state) -> a seat, or null at the end,
//                moves(state), apply(state, move, random), scores(state)
// Steps may add metrics(state), bots: {name(state, moves, random)}, copy(state), show(state),
// view(state, seat) and redeal(state, seat, random). With bots, they give whole games too.
// `setup` has players, rules, design and decks. Draw all chance from `random`.
"use strict";
const fs = require("fs");
const readline = require("readline");

const MOST_MOVES = 10000;
const FLUSH_MILLISECONDS = 100;

/** Mulberry32, so that a seed gives the same numbers in every helper. */
class Random {
  constructor(seed) {
    this.seed = seed;
    this.state = seed | 0;
  }

  /** From 0 up to, but not including, 1. */
  next() {
    let z = (this.state = (this.state + 0x6d2b79f5) | 0);
    z = Math.imul(z ^ (z >>> 15), z | 1);
    z ^= z + Math.imul(z ^ (z >>> 7), z | 61);
    return ((z ^ (z >>> 14)) >>> 0) / 4294967296;
  }

  below(limit) {
    return Math.floor(this.next() * limit);
  }

  choice(items) {
    return items[this.below(items.length)];
  }

  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}

function botNamed(game, name) {
  const bot = game.bots?.[name];
  if (!bot) throw new Error(`game.yaml lists the bot '${name}', which the game lacks`);
  return bot;
}

function playInSteps(game, setup, bots, random, gifts) {
  const state = game.start(setup, random, gifts);
  let length = 0;
  let seat;
  for (; (seat = game.seat(state)) !== null && length < MOST_MOVES; length++) {
    game.apply(state, botNamed(game, bots[seat])(state, game.moves(state), random), random);
  }
  const result = { scores: game.scores(state), metrics: game.metrics?.(state), length };
  if (seat !== null) result.finished = false;
  return result;
}

async function playAll(game, request, write) {
  const none = request.bots.map(() => []);
  let lines = "";
  let due = Date.now() + FLUSH_MILLISECONDS;
  try {
    for (let index = 0; index < request.seeds.length; index++) {
      const seed = request.seeds[index];
      const gifts = request.gifts?.[index] ?? none;
      const result = game.play
        ? await game.play(request, request.bots, new Random(seed), gifts)
        : playInSteps(game, request, request.bots, new Random(seed), gifts);
      result.seed = seed;
      lines += JSON.stringify(result) + "\n";
      if (Date.now() > due) {
        write(lines);
        [lines, due] = ["", Date.now() + FLUSH_MILLISECONDS];
      }
    }
  } finally {
    write(lines); // finished games count, even if the next has thrown
  }
}

function stepper(game) {
  const states = [];
  let setup;

  function standing(state) {
    const seat = game.seat(state);
    const scores = game.scores(state);
    if (seat === null) return { seat, scores, metrics: game.metrics?.(state) };
    return { seat, moves: game.moves(state), scores };
  }

  function take(step) {
    const state = states[step.game];
    const random = new Random(step.seed);
    switch (step.do) {
      case "move":
        game.apply(state, step.move, random);
        return standing(state);
      case "setup":
        setup = step;
        return {};
      case "start": {
        const gifts = step.gifts ?? Array.from({ length: setup.players }, () => []);
        return standing((states[step.game] = game.start(setup, random, gifts)));
      }
      case "copy":
        states[step.game] = (game.copy ?? structuredClone)(states[step.of]);
        return {};
      case "redeal":
        game.redeal(state, step.seat, random);
        return standing(state);
      case "look": {
        // It is written out at once, since a later step may change the state.
        const view = JSON.parse(JSON.stringify(game.view ? game.view(state, step.seat) : state));
        return { view, text: step.seat === null ? game.show?.(state) : undefined };
      }
      case "choose":
        return { move: botNamed(game, step.bot)(state, game.moves(state), random) };
      default:
        throw new Error(`unknown step '${step.do}'`);
    }
  }

  return (step) => {
    try {
      return take(step);
    } catch (error) {
      console.error(`In the step ${JSON.stringify(step).slice(0, 200)}:`);
      throw error;
    }
  };
}

/** Answers standard input; or, given two paths, the first file's requests into the second. */
async function serve(game, [requestFile, resultsFile] = process.argv.slice(2)) {
  console.log = console.info = console.debug = console.error; // standard output is for answers
  const input = resultsFile ? fs.createReadStream(requestFile) : process.stdin;
  const write = (text) =>
    resultsFile ? fs.appendFileSync(resultsFile, text) : process.stdout.write(text);
  const take = stepper(game);
  try {
    for await (const line of readline.createInterface({ input })) {
      const request = JSON.parse(line);
      if (request.protocol !== 1) throw new Error("this helper speaks protocol 1");
      if (request.do === "play") await playAll(game, request, write);
      else write(JSON.stringify({ steps: request.steps.map(take) }) + "\n");
    }
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  process.stdout.write("", () => process.exit()); // a game's timers must not keep it alive
}

module.exports = { serve, playInSteps, Random };
